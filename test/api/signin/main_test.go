package signin

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// site is a replica, with an admin who uses the API.
type site struct {
	*servertest.Server
	admin *servertest.Client
	t     *testing.T
}

func newSite(t *testing.T, options ...servertest.Option) *site {
	t.Parallel()
	server := servertest.Start(t, options...)
	return &site{server, server.As(auth.Admin, "root"), t}
}

func (s *site) update(name, change string) {
	s.t.Helper()
	s.admin.Do(http.MethodPatch, "/v1/principals/"+url.PathEscape(name), change).Want(http.StatusOK)
}

func (s *site) exec(sql string) {
	s.t.Helper()
	if _, err := s.DB().Exec(s.t.Context(), sql); err != nil {
		s.t.Fatal(err)
	}
}

// value returns the text that a query selects.
func (s *site) value(sql string, args ...any) (text string) {
	s.t.Helper()
	conn := s.DB()
	defer func() { _ = conn.Close(s.t.Context()) }()
	if err := conn.QueryRow(s.t.Context(), `SELECT coalesce((`+sql+`)::text, '')`, args...).Scan(&text); err != nil {
		s.t.Fatal(err)
	}
	return text
}

// wantEvents waits for a subject's events, each as "type actor/entrance details".
func (s *site) wantEvents(subject string, want ...string) {
	s.t.Helper()
	servertest.Eventually(s.t, "the events to be sealed", func() bool { return s.value(`SELECT count(*) FROM event_outbox`) == "0" })
	var got []string
	for _, event := range s.admin.Get("/v1/events?limit=200").Want(http.StatusOK).At("items").Elements() {
		text := func(name string) string { return string(event.Get(name).Text()) }
		if text("subject") == subject {
			got = append(got, text("type")+" "+text("actor")+"/"+text("entrance")+" "+string(event.Get("details").Canonical()))
		}
	}
	same(s.t, "events", strings.Join(got, "\n"), strings.Join(want, "\n"))
}

// browser keeps cookies, and follows no redirect by itself. Its cookies go to every port.
type browser struct {
	origin string
	client *http.Client
	t      *testing.T
}

func (s *site) browser() browser {
	jar, _ := cookiejar.New(nil)
	return browser{s.URL, &http.Client{
		Jar: jar, Timeout: servertest.Patience, Transport: &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}, s.t}
}

func (s *site) signedInWith(key string) browser {
	s.t.Helper()
	b := s.browser()
	b.post("/sign-in", url.Values{"key": {key}}).goesTo("/")
	return b
}

// copyOf is another browser with the cookies that b has now.
func (s *site) copyOf(b browser) browser {
	thief, origin := s.browser(), must(url.Parse(b.origin))
	thief.client.Jar.SetCookies(origin, b.client.Jar.Cookies(origin))
	return thief
}

func (b browser) at(origin string) browser {
	b.origin = origin
	return b
}

func (b browser) get(address string, headers ...string) page {
	b.t.Helper()
	return b.send(http.MethodGet, address, nil, headers...)
}

func (b browser) post(address string, form url.Values, headers ...string) page {
	b.t.Helper()
	return b.send(http.MethodPost, address, form, append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
}

func (b browser) send(method, address string, form url.Values, headers ...string) page {
	b.t.Helper()
	if strings.HasPrefix(address, "/") {
		address = b.origin + address
	}
	request := must(http.NewRequestWithContext(b.t.Context(), method, address, strings.NewReader(form.Encode())))
	request.Header.Set("Accept", "text/html")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := b.client.Do(request)
	if err != nil {
		b.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	return page{response.StatusCode, response.Header, response.Cookies(), html.UnescapeString(string(must(io.ReadAll(response.Body)))), b.t}
}

func (b browser) isSignedInAs(name string) {
	b.t.Helper()
	b.get("/").want(http.StatusOK, "<bdi>"+name+"</bdi>", "Sign out")
}

func (b browser) isSignedOut() {
	b.t.Helper()
	b.get("/").goesTo("/sign-in")
}

type page struct {
	status  int
	header  http.Header
	cookies []*http.Cookie
	body    string
	t       *testing.T
}

func (p page) want(status int, texts ...string) page {
	p.t.Helper()
	if p.status != status {
		p.t.Fatalf("got status %d, want %d: %s", p.status, status, p.body)
	}
	for _, text := range texts {
		if !strings.Contains(p.body, text) {
			p.t.Errorf("the page lacks %q: %s", text, p.body)
		}
	}
	return p
}

func (p page) location() string { return p.header.Get("Location") }

func (p page) goesTo(location string) page {
	p.t.Helper()
	same(p.t, "the redirect", p.want(http.StatusSeeOther).location(), location)
	return p
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got\n%v\nwant\n%v", what, got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

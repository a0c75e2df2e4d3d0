package signin

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// selectText returns what a query selects as text, which is empty if that is nothing.
func selectText(ws *servertest.Workspace, sql string, args ...any) string {
	ws.T.Helper()
	return servertest.Query[string](ws, `SELECT coalesce((`+sql+`)::text, '')`, args...)
}

// wantEvents waits for a subject's events, each as "type actor/entrance details".
func wantEvents(ws *servertest.Workspace, subject string, want ...string) {
	ws.T.Helper()
	var got []string
	for _, event := range ws.Events() {
		text := func(name string) string { return string(event.Get(name).Text()) }
		if text("subject") == subject {
			got = append(got, text("type")+" "+text("actor")+"/"+text("entrance")+" "+string(event.Get("details").Canonical()))
		}
	}
	expect.Equal(ws.T, "events", strings.Join(got, "\n"), strings.Join(want, "\n"))
}

// browser keeps cookies, and follows no redirect by itself. Its cookies go to every port.
type browser struct {
	origin string
	client *http.Client
	t      *testing.T
}

func newBrowser(ws *servertest.Workspace) browser {
	jar, _ := cookiejar.New(nil)
	return browser{ws.URL, &http.Client{
		Jar: jar, Timeout: servertest.Patience, Transport: &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}, ws.T}
}

func signedInWith(ws *servertest.Workspace, key string) browser {
	ws.T.Helper()
	b := newBrowser(ws)
	b.post("/sign-in", url.Values{"key": {key}}).goesTo("/")
	return b
}

// copyOf is another browser with the cookies that b has now.
func copyOf(ws *servertest.Workspace, b browser) browser {
	thief, origin := newBrowser(ws), expect.Must(url.Parse(b.origin))(ws.T)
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
	request := expect.Must(http.NewRequestWithContext(b.t.Context(), method, address, strings.NewReader(form.Encode())))(b.t)
	request.Header.Set("Accept", "text/html")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := b.client.Do(request)
	if err != nil {
		b.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	return page{response.StatusCode, response.Header, response.Cookies(), html.UnescapeString(string(expect.Must(io.ReadAll(response.Body))(b.t))), b.t}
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
	expect.Equal(p.t, "the redirect", p.want(http.StatusSeeOther).location(), location)
	return p
}

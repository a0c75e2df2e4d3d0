package web_test

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// reader is a signed-in person's browser, without its script.
type reader struct {
	*servertest.Workspace
	client *http.Client
}

func signInReviewer(ws *servertest.Workspace, name string, groups ...string) reader {
	return signIn(ws, auth.Principal{Role: auth.Reviewer, Name: name, Groups: groups})
}

func signIn(ws *servertest.Workspace, principal auth.Principal) reader {
	jar, _ := cookiejar.New(nil)
	r := reader{ws, &http.Client{Jar: jar, Transport: new(http.Transport), Timeout: servertest.Patience}}
	ws.T.Cleanup(r.client.CloseIdleConnections)
	r.post("/sign-in", "key", ws.AsPrincipal(principal).Key).want(200)
	return r
}

// screen is where a request ended up.
type screen struct {
	t          *testing.T
	status     int
	path, html string
}

func (r reader) get(path string) screen { return r.send(http.MethodGet, path, nil, nil) }

func (r reader) post(path string, namesAndValues ...string) screen {
	form := url.Values{}
	for i := 0; i < len(namesAndValues); i += 2 {
		form.Add(namesAndValues[i], namesAndValues[i+1])
	}
	return r.send(http.MethodPost, path, form, http.Header{})
}

func (r reader) send(method, path string, form url.Values, header http.Header) screen {
	r.T.Helper()
	request, err := http.NewRequestWithContext(r.T.Context(), method, r.URL+path, strings.NewReader(form.Encode()))
	if err != nil {
		r.T.Fatal(err)
	}
	if header != nil {
		request.Header = header
		header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := r.client.Do(request)
	if err != nil {
		r.T.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode == http.StatusInternalServerError {
		r.T.Fatalf("%s %s: %v %s", method, path, err, body)
	}
	return screen{r.T, response.StatusCode, response.Request.URL.Path, string(body)}
}

// withTimeline repeats a visit to an approval's page, which leaves its timeline out while the sealer is slow.
func (r reader) withTimeline(visit func() screen) (s screen) {
	r.T.Helper()
	servertest.Eventually(r.T, "the timeline", func() bool {
		s = visit()
		return strings.Contains(s.html, `id="timeline"`)
	})
	return s
}

// withoutTags is no regular expression because some pages have megabytes.
func withoutTags(markup string) string {
	var text strings.Builder
	for markup != "" {
		before, rest, _ := strings.Cut(markup, "<")
		text.WriteString(before)
		_, markup, _ = strings.Cut(rest, ">")
	}
	return text.String()
}

func (s screen) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(withoutTags(s.html))), " ")
}

// want checks the status, and that the page says these things in this order.
func (s screen) want(status int, texts ...string) screen {
	s.t.Helper()
	rest := s.text()
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			s.t.Fatalf("%s does not go on to say %q: %s", s.path, text, s.text())
		}
	}
	if s.status != status {
		s.t.Fatalf("%s: got %d, want %d: %s", s.path, s.status, status, s.text())
	}
	return s
}

func (s screen) wantNo(texts ...string) screen {
	s.t.Helper()
	for _, text := range texts {
		if strings.Contains(s.html, text) {
			s.t.Errorf("%s has %q: %s", s.path, text, s.text())
		}
	}
	return s
}

// find returns the first submatch, as a browser reads it.
func (s screen) find(pattern string) string {
	s.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(s.html)
	if found == nil {
		s.t.Fatalf("%s has no %s: %.2000s", s.path, pattern, s.text())
	}
	return html.UnescapeString(found[1])
}

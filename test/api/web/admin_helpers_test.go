package web_test

import (
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// signInAdmin makes a workspace, and returns its admin's browser and the same admin's client of the API.
func signInAdmin(t *testing.T) (reader, *servertest.Client) {
	ws := servertest.SharedWorkspace(t)
	return signIn(ws, auth.Principal{Role: auth.Admin, Name: "root"}), ws.Admin
}

// adminLink is the address of the first link that has this text.
func adminLink(s screen, text string) string {
	s.t.Helper()
	for _, match := range regexp.MustCompile(`(?s)<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>`).FindAllStringSubmatch(s.html, -1) {
		if strings.Contains(screen{html: match[2]}.text(), text) {
			return html.UnescapeString(match[1])
		}
	}
	s.t.Fatalf("%s has no link %q: %s", s.path, text, s.text())
	return ""
}

// adminPress sends the form that has this button, with its hidden fields and what is typed. Pressing
// it again on the same screen is what a browser's reload does.
func adminPress(r reader, s screen, button string, typed ...string) screen {
	s.t.Helper()
	for _, form := range regexp.MustCompile(`(?s)<form [^>]*action="([^"]*)".*?</form>`).FindAllStringSubmatch(s.html, -1) {
		pressed := regexp.MustCompile(`<button[^>]*?(?: formaction="([^"]*)")?>` + regexp.QuoteMeta(button)).FindStringSubmatch(form[0])
		if pressed == nil {
			continue
		}
		action, values := form[1], url.Values{}
		if pressed[1] != "" {
			action = pressed[1]
		}
		for _, field := range regexp.MustCompile(`<input type="hidden" name="([^"]*)" value="([^"]*)"`).FindAllStringSubmatch(form[0], -1) {
			values.Add(field[1], html.UnescapeString(field[2]))
		}
		for i := 0; i < len(typed); i += 2 {
			values.Add(typed[i], typed[i+1])
		}
		return r.send(http.MethodPost, action, values, http.Header{})
	}
	s.t.Fatalf("%s has no button %q: %s", s.path, button, s.text())
	return screen{}
}

func adminSecret(s screen) string {
	s.t.Helper()
	return s.want(200, "only this once").find(`id="secret">([^<]+)`)
}

// adminReceiver answers webhooks with whatever status it is set to.
func adminReceiver(t *testing.T, first int32) (address string, status *atomic.Int32) {
	status = new(atomic.Int32)
	status.Store(first)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) }))
	t.Cleanup(receiver.Close)
	return receiver.URL, status
}

// adminAwait returns a page that was begun after the text first showed. A page is made of several
// reads, so the rest of the first one may be older than the text.
func adminAwait(r reader, path, text string) (s screen) {
	r.T.Helper()
	shown := 0
	servertest.Eventually(r.T, text, func() bool {
		if s = r.get(path); strings.Contains(s.text(), text) {
			shown++
		}
		return shown == 2
	})
	return s
}

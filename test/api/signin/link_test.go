package signin

import (
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/web"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// newLink returns the token of a new one-time link.
func newLink(ws *servertest.Workspace, name string) string {
	directory := service.New(service.Config{Store: ws.Store}).Directory
	return expect.Must(directory.CreateLink(ws.T.Context(), ws.Operator(), name))(ws.T)
}

func (b browser) useLink(token string) page {
	b.t.Helper()
	return b.post("/sign-in/link", url.Values{"token": {token}})
}

func TestOnlyTheButtonSpendsALink(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	ws.As(auth.Reviewer, "dana")
	token, b := newLink(ws, "DANA"), newBrowser(ws)
	address := web.SignInLink(ws.URL, token)
	expect.Equal(t, "only the hash is kept", selectText(ws, `SELECT hash = sha256($1::bytea) FROM sign_in_links`, []byte(token)), "true")
	b.send(http.MethodHead, address, nil).want(http.StatusOK)
	b.get(address).want(http.StatusOK, "Sign in as <bdi>dana</bdi>", `value="`+token+`"`)
	b.isSignedOut()

	b.useLink(token).goesTo("/")
	b.isSignedInAs("dana")
	newBrowser(ws).get(address).want(http.StatusUnauthorized, "has been used or has expired")
	newBrowser(ws).useLink(token).want(http.StatusUnauthorized, "has been used or has expired")
	wantEvents(ws, "dana",
		`principal.created /command {"role":"reviewer"}`, `sign_in.link_created /command {}`, `sign_in.started dana/inbox {"method":"link"}`)
}

func TestALinkExpires(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	token, b := newLink(ws, "root"), newBrowser(ws)
	expect.Equal(t, "the lifetime", selectText(ws, `SELECT expires_at - now() BETWEEN '10 min' AND '15 min' FROM sign_in_links`), "true")
	ws.Exec(`UPDATE sign_in_links SET expires_at = now()`)
	b.get(web.SignInLink(ws.URL, token)).want(http.StatusUnauthorized)
	b.useLink(token).want(http.StatusUnauthorized)
}

func TestOfManyWhoRaceForALinkOneGetsIn(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	origins, token := []string{ws.URL, ws.Replica().URL}, newLink(ws, "root")
	var racers sync.WaitGroup
	var winners atomic.Int32
	for i := range 8 {
		racers.Go(func() {
			if newBrowser(ws).at(origins[i%2]).useLink(token).status == http.StatusSeeOther {
				winners.Add(1)
			}
		})
	}
	racers.Wait()
	expect.Equal(t, "winners", winners.Load(), 1)
}

func TestTheBrowserThatSpentALinkMayRepeatItUntilItSignsOut(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.As(auth.Reviewer, "dana")
	token, b, other := newLink(ws, "dana"), newBrowser(ws), newBrowser(ws)
	b.get(web.SignInLink(ws.URL, token)).want(http.StatusOK)
	other.get(web.SignInLink(ws.URL, token)).want(http.StatusOK)

	copyOf(ws, b).useLink(token).goesTo("/") // A second click makes the browser drop this reply.
	for range 2 {
		b.useLink(token).goesTo("/")
		b.isSignedInAs("dana")
	}
	other.useLink(token).want(http.StatusUnauthorized, "has been used")
	other.isSignedOut()

	b.post("/sign-out", nil).want(http.StatusSeeOther)
	b.useLink(token).want(http.StatusUnauthorized, "has been used")
	b.isSignedOut()
	wantEvents(ws, "dana", `principal.created /command {"role":"reviewer"}`, `sign_in.link_created /command {}`,
		`sign_in.started dana/inbox {"method":"link"}`, `sign_in.ended dana/inbox {}`)
}

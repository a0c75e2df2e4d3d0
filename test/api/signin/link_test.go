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
)

// link returns the token of a new one-time link.
func (s *site) link(name string) string {
	directory := service.New(service.Config{Store: s.Store}).Directory
	workspace := must(s.Store.Workspaces.Get(s.t.Context(), auth.DefaultWorkspace))
	return must(directory.CreateLink(s.t.Context(), auth.Operator(*workspace), name))
}

func (b browser) useLink(token string) page {
	b.t.Helper()
	return b.post("/sign-in/link", url.Values{"token": {token}})
}

func TestOnlyTheButtonSpendsALink(t *testing.T) {
	s := newSite(t)
	s.As(auth.Reviewer, "dana")
	token, b := s.link("DANA"), s.browser()
	address := web.SignInLink(s.URL, token)
	same(t, "only the hash is kept", s.value(`SELECT hash = sha256($1::bytea) FROM sign_in_links`, []byte(token)), "true")
	b.send(http.MethodHead, address, nil).want(http.StatusOK)
	b.get(address).want(http.StatusOK, "Sign in as <bdi>dana</bdi>", `value="`+token+`"`)
	b.isSignedOut()

	b.useLink(token).goesTo("/")
	b.isSignedInAs("dana")
	s.browser().get(address).want(http.StatusUnauthorized, "has been used or has expired")
	s.browser().useLink(token).want(http.StatusUnauthorized, "has been used or has expired")
	s.wantEvents("dana",
		`principal.created /command {"role":"reviewer"}`, `sign_in.link_created /command {}`, `sign_in.started dana/inbox {"method":"link"}`)
}

func TestALinkExpires(t *testing.T) {
	s := newSite(t)
	token, b := s.link("root"), s.browser()
	same(t, "the lifetime", s.value(`SELECT expires_at - now() BETWEEN '10 min' AND '15 min' FROM sign_in_links`), "true")
	s.exec(`UPDATE sign_in_links SET expires_at = now()`)
	b.get(web.SignInLink(s.URL, token)).want(http.StatusUnauthorized)
	b.useLink(token).want(http.StatusUnauthorized)
}

func TestOfManyWhoRaceForALinkOneGetsIn(t *testing.T) {
	s := newSite(t)
	origins, token := []string{s.URL, s.Replica().URL}, s.link("root")
	var racers sync.WaitGroup
	var winners atomic.Int32
	for i := range 8 {
		racers.Go(func() {
			if s.browser().at(origins[i%2]).useLink(token).status == http.StatusSeeOther {
				winners.Add(1)
			}
		})
	}
	racers.Wait()
	same(t, "winners", winners.Load(), 1)
}

func TestTheBrowserThatSpentALinkMayRepeatItUntilItSignsOut(t *testing.T) {
	s := newSite(t)
	s.As(auth.Reviewer, "dana")
	token, b, other := s.link("dana"), s.browser(), s.browser()
	b.get(web.SignInLink(s.URL, token)).want(http.StatusOK)
	other.get(web.SignInLink(s.URL, token)).want(http.StatusOK)

	s.copyOf(b).useLink(token).goesTo("/") // A second click makes the browser drop this reply.
	for range 2 {
		b.useLink(token).goesTo("/")
		b.isSignedInAs("dana")
	}
	other.useLink(token).want(http.StatusUnauthorized, "has been used")
	other.isSignedOut()

	b.post("/sign-out", nil).want(http.StatusSeeOther)
	b.useLink(token).want(http.StatusUnauthorized, "has been used")
	b.isSignedOut()
	s.wantEvents("dana", `principal.created /command {"role":"reviewer"}`, `sign_in.link_created /command {}`,
		`sign_in.started dana/inbox {"method":"link"}`, `sign_in.ended dana/inbox {}`)
}

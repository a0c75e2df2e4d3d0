package signin

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAKeySignsInAndSigningOutEndsItOnTheServer(t *testing.T) {
	s := newSite(t)
	dana := s.As(auth.Reviewer, "dana")
	b := s.browser()
	b.isSignedOut()
	b.get("/sign-in").want(http.StatusOK, `<input id="key" name="key"`)
	b.get("/sign-in/oidc").want(http.StatusNotFound)

	cookie := b.post("/sign-in", url.Values{"key": {" " + dana.Key + "\n"}}).goesTo("/").cookies[0]
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure || cookie.MaxAge != 12*60*60 || cookie.Value == dana.Key {
		t.Errorf("the cookie is %v", cookie)
	}
	b.isSignedInAs("dana")
	same(t, "only the hash is kept", s.value(`SELECT hash = sha256($1::bytea) FROM sign_ins`, []byte(cookie.Value)), "true")
	s.WithKey(cookie.Value).Get("/v1/me").Want(http.StatusUnauthorized)
	b.get("/v1/me").want(http.StatusUnauthorized)

	thief := s.copyOf(b)
	b.get("/sign-out")
	b.isSignedInAs("dana")
	b.get(b.post("/sign-out", nil).location()).want(http.StatusOK, "You are signed out")
	b.isSignedOut()
	thief.isSignedOut()
	thief.post("/sign-out", nil).want(http.StatusSeeOther)
	s.wantEvents("dana",
		`principal.created /command {"role":"reviewer"}`,
		`sign_in.started dana/inbox {"key_id":"`+dana.KeyID+`","method":"key"}`,
		`sign_in.ended dana/inbox {}`)
}

func TestAgentsAndBadKeysCannotSignIn(t *testing.T) {
	s := newSite(t)
	b := s.browser()
	b.post("/sign-in", url.Values{"key": {s.As(auth.Agent, "bot").Key}}).want(http.StatusForbidden, "agents cannot sign in")
	for _, key := range []string{"", "apk_wrong", "\x00\xff"} {
		b.post("/sign-in", url.Values{"key": {key}, "next": {"/history"}}).want(http.StatusUnauthorized, "unknown", `value="/history"`)
	}
	b.isSignedOut()
	b.get("/", "Cookie", "approvald_sign_in="+s.admin.Key).goesTo("/sign-in")
}

func TestSigningInAgainEndsTheBrowsersEarlierSignIn(t *testing.T) {
	s := newSite(t)
	b := s.signedInWith(s.admin.Key)
	earlier := s.copyOf(b)
	b.post("/sign-in", url.Values{"key": {s.As(auth.Viewer, "vic").Key}}).goesTo("/")
	b.isSignedInAs("vic")
	earlier.isSignedOut()
}

func TestRevokingAKeyEndsOnlyItsSignInsOnEveryReplica(t *testing.T) {
	s := newSite(t)
	other, lost := s.Replica(), s.As(auth.Reviewer, "dana")
	b, kept := s.signedInWith(lost.Key).at(other.URL), s.signedInWith(s.As(auth.Reviewer, "dana").Key)
	b.isSignedInAs("dana")
	s.admin.Do(http.MethodDelete, "/v1/keys/"+lost.KeyID, "").Want(http.StatusNoContent)
	b.isSignedOut()
	b.post("/sign-in", url.Values{"key": {lost.Key}}).want(http.StatusUnauthorized)
	kept.isSignedInAs("dana")
}

func TestDisablingEndsSignInsAndLinksForGood(t *testing.T) {
	s := newSite(t)
	other, dana := s.Replica(), s.As(auth.Reviewer, "dana")
	b, token := s.signedInWith(dana.Key).at(other.URL), s.link("dana")
	b.isSignedInAs("dana")
	s.update("dana", `{"disabled": true}`)
	b.isSignedOut()
	s.update("dana", `{"disabled": false}`)
	b.isSignedOut()
	b.useLink(token).want(http.StatusUnauthorized)
	s.signedInWith(dana.Key).isSignedInAs("dana")
}

func TestSignInsExpireAndArePruned(t *testing.T) {
	s := newSite(t, func(c *server.Config) { c.SignInLifetime = time.Hour })
	b := s.signedInWith(s.admin.Key)
	s.link("root")
	same(t, "the lifetime", s.value(`SELECT expires_at - now() BETWEEN '50 min' AND '60 min' FROM sign_ins`), "true")
	s.exec(`UPDATE sign_ins SET expires_at = now(); UPDATE sign_in_links SET expires_at = now()`)
	b.isSignedOut()

	fresh := s.signedInWith(s.admin.Key)
	s.Replica() // It prunes as it starts.
	servertest.Eventually(t, "pruning", func() bool {
		return s.value(`SELECT (SELECT count(*) FROM sign_ins) || ' ' || (SELECT count(*) FROM sign_in_links)`) == "1 0"
	})
	fresh.isSignedInAs("root")
}

func TestASignedOutVisitorIsAnsweredByWhatTheyAsked(t *testing.T) {
	s := newSite(t)
	b := s.browser()
	b.get("/changes", "X-Requested-With", "fetch").want(http.StatusUnauthorized)
	b.post("/approvals/apr_1", url.Values{"message": {"no"}}).want(http.StatusUnauthorized, "was not saved", "another tab", "go back")

	const asked = "/history?q=a%2Fb&status=expired"
	b.get(b.get(asked).want(http.StatusSeeOther).location()).want(http.StatusOK, `name="next" value="`+asked+`"`)
	b.post("/sign-in", url.Values{"key": {s.admin.Key}, "next": {asked}}).goesTo(asked)
}

var elsewhere = []string{
	"https://evil.example", "//evil.example", `/\evil.example`, "/\t/evil.example", "/\n/evil.example", `/a/../\evil.example`,
	"/.//evil.example", "evil.example", "javascript:alert(1)", "\\/evil.example", "/\r\nSet-Cookie: a=b",
}

func TestSigningInLeadsOnlyToLocalPages(t *testing.T) {
	s := newSite(t)
	for _, next := range elsewhere {
		s.browser().post("/sign-in", url.Values{"key": {s.admin.Key}, "next": {next}}).goesTo("/")
	}
}

func TestCrossSitePostsNeitherSignInNorOut(t *testing.T) {
	s := newSite(t)
	b, token := s.signedInWith(s.As(auth.Reviewer, "dana").Key), s.link("root")
	for _, header := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://evil.example"}} {
		b.post("/sign-in", url.Values{"key": {s.admin.Key}}, header...).want(http.StatusForbidden, "another site")
		b.post("/sign-in/link", url.Values{"token": {token}}, header...).want(http.StatusForbidden, "another site")
		b.post("/sign-out", nil, header...).want(http.StatusForbidden, "another site")
	}
	b.isSignedInAs("dana")
	b.useLink(token).goesTo("/")
}

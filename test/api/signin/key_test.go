package signin

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAKeySignsInAndSigningOutEndsItOnTheServer(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	dana := ws.As(auth.Reviewer, "dana")
	b := newBrowser(ws)
	b.isSignedOut()
	b.get("/sign-in").want(http.StatusOK, `<input id="key" name="key"`)
	b.get("/sign-in/oidc").want(http.StatusNotFound)

	cookie := b.post("/sign-in", url.Values{"key": {" " + dana.Key + "\n"}}).goesTo("/").cookies[0]
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure || cookie.MaxAge != 12*60*60 || cookie.Value == dana.Key {
		t.Errorf("the cookie is %v", cookie)
	}
	b.isSignedInAs("dana")
	expect.Equal(t, "only the hash is kept", selectText(ws, `SELECT hash = sha256($1::bytea) FROM sign_ins`, []byte(cookie.Value)), "true")
	ws.WithKey(cookie.Value).Get("/v1/me").Want(http.StatusUnauthorized)
	b.get("/v1/me").want(http.StatusUnauthorized)

	thief := copyOf(ws, b)
	b.get("/sign-out")
	b.isSignedInAs("dana")
	b.get(b.post("/sign-out", nil).location()).want(http.StatusOK, "You are signed out")
	b.isSignedOut()
	thief.isSignedOut()
	thief.post("/sign-out", nil).want(http.StatusSeeOther)
	wantEvents(ws, "dana",
		`principal.created /command {"role":"reviewer"}`,
		`sign_in.started dana/inbox {"key_id":"`+dana.KeyID+`","method":"key"}`,
		`sign_in.ended dana/inbox {}`)
}

func TestAgentsAndBadKeysCannotSignIn(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	b := newBrowser(ws)
	b.post("/sign-in", url.Values{"key": {ws.As(auth.Agent, "bot").Key}}).want(http.StatusForbidden, "agents cannot sign in")
	for _, key := range []string{"", "apk_wrong", "\x00\xff"} {
		b.post("/sign-in", url.Values{"key": {key}, "next": {"/history"}}).want(http.StatusUnauthorized, "unknown", `value="/history"`)
	}
	b.isSignedOut()
	b.get("/", "Cookie", "approvald_sign_in="+ws.Admin.Key).goesTo("/sign-in")
}

func TestSigningInAgainEndsTheBrowsersEarlierSignIn(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	b := signedInWith(ws, ws.Admin.Key)
	earlier := copyOf(ws, b)
	b.post("/sign-in", url.Values{"key": {ws.As(auth.Viewer, "vic").Key}}).goesTo("/")
	b.isSignedInAs("vic")
	earlier.isSignedOut()
}

func TestRevokingAKeyEndsOnlyItsSignInsOnEveryReplica(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	other, lost := ws.Replica(), ws.As(auth.Reviewer, "dana")
	b, kept := signedInWith(ws, lost.Key).at(other.URL), signedInWith(ws, ws.As(auth.Reviewer, "dana").Key)
	b.isSignedInAs("dana")
	ws.Admin.Do(http.MethodDelete, "/v1/keys/"+lost.KeyID, "").Want(http.StatusNoContent)
	b.isSignedOut()
	b.post("/sign-in", url.Values{"key": {lost.Key}}).want(http.StatusUnauthorized)
	kept.isSignedInAs("dana")
}

func TestDisablingEndsSignInsAndLinksForGood(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	other, dana := ws.Replica(), ws.As(auth.Reviewer, "dana")
	b, token := signedInWith(ws, dana.Key).at(other.URL), newLink(ws, "dana")
	b.isSignedInAs("dana")
	ws.UpdatePrincipal("dana", `{"disabled": true}`)
	b.isSignedOut()
	ws.UpdatePrincipal("dana", `{"disabled": false}`)
	b.isSignedOut()
	b.useLink(token).want(http.StatusUnauthorized)
	signedInWith(ws, dana.Key).isSignedInAs("dana")
}

func TestSignInsExpireAndArePruned(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, func(c *server.Config) { c.SignInLifetime = time.Hour })
	b := signedInWith(ws, ws.Admin.Key)
	newLink(ws, "root")
	expect.Equal(t, "the lifetime", selectText(ws, `SELECT expires_at - now() BETWEEN '50 min' AND '60 min' FROM sign_ins`), "true")
	ws.Exec(`UPDATE sign_ins SET expires_at = now(); UPDATE sign_in_links SET expires_at = now()`)
	b.isSignedOut()

	fresh := signedInWith(ws, ws.Admin.Key)
	ws.Replica() // It prunes as it starts.
	servertest.Eventually(t, "pruning", func() bool {
		return selectText(ws, `SELECT (SELECT count(*) FROM sign_ins) || ' ' || (SELECT count(*) FROM sign_in_links)`) == "1 0"
	})
	fresh.isSignedInAs("root")
}

func TestASignedOutVisitorIsAnsweredByWhatTheyAsked(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	b := newBrowser(ws)
	b.get("/changes", "X-Requested-With", "fetch").want(http.StatusUnauthorized)
	b.post("/approvals/apr_1", url.Values{"message": {"no"}}).want(http.StatusUnauthorized, "was not saved", "another tab", "go back")

	const asked = "/history?q=a%2Fb&status=expired"
	b.get(b.get(asked).want(http.StatusSeeOther).location()).want(http.StatusOK, `name="next" value="`+asked+`"`)
	b.post("/sign-in", url.Values{"key": {ws.Admin.Key}, "next": {asked}}).goesTo(asked)
}

var elsewhere = []string{
	"https://evil.example", "//evil.example", `/\evil.example`, "/\t/evil.example", "/\n/evil.example", `/a/../\evil.example`,
	"/.//evil.example", "evil.example", "javascript:alert(1)", "\\/evil.example", "/\r\nSet-Cookie: a=b",
}

func TestSigningInLeadsOnlyToLocalPages(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, next := range elsewhere {
		newBrowser(ws).post("/sign-in", url.Values{"key": {ws.Admin.Key}, "next": {next}}).goesTo("/")
	}
}

func TestCrossSitePostsNeitherSignInNorOut(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	b, token := signedInWith(ws, ws.As(auth.Reviewer, "dana").Key), newLink(ws, "root")
	for _, header := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://evil.example"}} {
		b.post("/sign-in", url.Values{"key": {ws.Admin.Key}}, header...).want(http.StatusForbidden, "another site")
		b.post("/sign-in/link", url.Values{"token": {token}}, header...).want(http.StatusForbidden, "another site")
		b.post("/sign-out", nil, header...).want(http.StatusForbidden, "another site")
	}
	b.isSignedInAs("dana")
	b.useLink(token).goesTo("/")
}

package signin

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth/oidc"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/oidctest"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAFlowBegunOnOneReplicaEndsOnAnother(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	other, b := ws.Replica(p.option), newBrowser(ws)
	b.get("/sign-in?next=%2Fhistory").want(http.StatusOK, `href="`+ws.URL+`/sign-in/oidc?next=%2Fhistory"`)
	callback := strings.Replace(b.visit(p, dana("staff"), "?next=%2Fhistory"), ws.URL, other.URL, 1)
	b.send(http.MethodHead, callback, nil)
	b.isSignedOut()
	b.get(callback).goesTo("/history")
	b.isSignedInAs(danaEmail)
}

func TestAFlowLeadsOnlyToLocalPages(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	for _, next := range elsewhere {
		b := newBrowser(ws)
		b.get(b.visit(p, dana("staff"), "?next="+url.QueryEscape(next))).goesTo("/")
	}
}

func TestACallbackWorksOnceAndOnlyInItsBrowser(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	who := dana("staff")
	who.ReusableCode = true
	b, victim := newBrowser(ws), newBrowser(ws)
	callback := b.visit(p, who, "")
	thief := copyOf(ws, b)

	victim.get(callback).want(http.StatusUnauthorized, "another browser")
	own := expect.Must(url.Parse(victim.visit(p, person("vic-1", "vic@example.com", "staff"), "")))(t).Query()
	victim.get(callback).want(http.StatusUnauthorized, "another browser")
	own.Set("code", expect.Must(url.Parse(callback))(t).Query().Get("code"))
	victim.get("/sign-in/oidc/callback?"+own.Encode()).want(http.StatusUnauthorized, "could not be verified")
	victim.isSignedOut()

	b.get(callback).goesTo("/")
	b.get(callback).want(http.StatusUnauthorized)
	b.post("/sign-out", nil)
	thief.get(callback).want(http.StatusUnauthorized, "already been used")
	thief.isSignedOut()
}

func TestAFlowThatIsOldOrAlteredOrDeniedIsRefused(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	old := oidc.NewFlow(ws.URL, "/")
	old.Expires = time.Now().Add(-time.Minute)
	for _, sealed := range []string{
		old.Seal(expect.Must(secrets.FromKey(servertest.SecretsKey))(t)), "", "AQ", "!",
		oidc.Flow{State: old.State, Expires: time.Now().Add(time.Hour)}.Seal(expect.Must(secrets.FromKey(strings.Repeat("ab", 32)))(t)),
	} {
		newBrowser(ws).get("/sign-in/oidc/callback?code=c&state="+old.State, "Cookie", "approvald_flow="+sealed).
			want(http.StatusUnauthorized, "took too long")
	}
	b := newBrowser(ws)
	b.get(b.visit(p, dana("staff"), "")+"&error=access_denied").want(http.StatusUnauthorized, "did not sign you in")
	b.isSignedOut()
}

func TestAnIDTokenThatIsNotOursIsRefused(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	for _, who := range []oidctest.Person{
		with(dana("it"), "nonce", "another"), with(dana("it"), "nonce", ""),
		with(dana("it"), "aud", "another"), with(dana("it"), "azp", "another"),
		with(dana("it"), "iss", "https://id.example"), with(dana("it"), "exp", 1),
		with(dana("it"), "sub", nil), with(dana("it"), "sub", "a\x00"),
		{Claims: dana("it").Claims, Forged: true},
		{Claims: oidctest.Claims{"sub": "mallory-1"}, UserInfo: dana("it").Claims},
	} {
		b := newBrowser(ws)
		b.signInAt(p, who).want(http.StatusUnauthorized, "could not be verified")
		b.isSignedOut()
	}
	wantPrincipal(ws, danaEmail, "")
}

func TestAProviderThatIsDownStopsNothingElseAndIsTriedAgain(t *testing.T) {
	p := newProvider(t)
	p.failing.Store("/.well-known/openid-configuration")
	ws := servertest.IsolatedWorkspace(t, p.option)
	b := newBrowser(ws)
	b.get("/sign-in/oidc").want(http.StatusServiceUnavailable, "not answering")
	b.get("/readyz").want(http.StatusOK)
	signedInWith(ws, ws.Admin.Key).isSignedInAs("root")

	p.failing.Store("")
	b.signInAt(p, dana("staff")).goesTo("/")
	for _, path := range []string{"/token", "/userinfo"} {
		p.failing.Store(path)
		newBrowser(ws).signInAt(p, with(dana(), "groups", nil)).want(http.StatusServiceUnavailable, "not answering")
	}
	b.isSignedInAs(danaEmail)
}

func TestAProviderThatHangsTimesOut(t *testing.T) {
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(silent.Close)
	p := &provider{config: oidc.Config{Issuer: silent.URL, Timeout: 50 * time.Millisecond}}
	newBrowser(servertest.IsolatedWorkspace(t, p.option)).get("/sign-in/oidc").want(http.StatusServiceUnavailable, "not answering")
}

func TestBehindATLSProxyThatRewritesTheHost(t *testing.T) {
	proxy, p := httptest.NewUnstartedServer(nil), newProvider(t)
	public := "https://" + proxy.Listener.Addr().String()
	ws := servertest.IsolatedWorkspace(t, func(c *server.Config) { c.PublicURL = public }, p.option)
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(expect.Must(url.Parse(ws.URL))(t))
		r.Out.Header.Set("X-Forwarded-Host", "evil.example")
		r.Out.Header.Set("X-Forwarded-Proto", "http")
	}}
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	b := newBrowser(ws).at(public)
	b.client.Transport = proxy.Client().Transport

	leaving := b.get("/sign-in/oidc")
	expect.Equal(t, "the callback", expect.Must(url.Parse(leaving.location()))(t).Query().Get("redirect_uri"), public+"/sign-in/oidc/callback")
	cookies := append(leaving.cookies, b.signInAt(p, dana("staff")).goesTo("/").cookies...)
	for _, c := range cookies {
		if !strings.HasPrefix(c.Name, "__Host-") || !c.Secure || !c.HttpOnly || c.SameSite != http.SameSiteLaxMode || c.Path != "/" || c.Domain != "" {
			t.Errorf("a cookie is %v", c)
		}
	}
	b.isSignedInAs(danaEmail)
	newBrowser(ws).get("/", "Cookie", "approvald_sign_in="+cookies[len(cookies)-1].Value).goesTo("/sign-in")

	b.post("/sign-out", nil, "Origin", "https://evil.example").want(http.StatusForbidden)
	b.post("/sign-out", nil, "Origin", public).want(http.StatusSeeOther)
	b.isSignedOut()
}

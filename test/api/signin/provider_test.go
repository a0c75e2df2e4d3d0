package signin

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/auth/oidc"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/oidctest"
	"github.com/approvald/approvald/test/kit/servertest"
)

const danaEmail = "dana@example.com"

type provider struct {
	*oidctest.Provider
	config oidc.Config
	// failing is a path that answers 503.
	failing atomic.Value
}

func newProvider(t *testing.T) *provider {
	listener := httptest.NewUnstartedServer(nil)
	issuer := "http://" + listener.Listener.Addr().String()
	p := &provider{Provider: oidctest.New(issuer), config: oidc.Config{
		Issuer: issuer, ClientID: oidctest.ClientID, ClientSecret: oidctest.ClientSecret,
		Scopes: []string{"email"}, Workspace: auth.DefaultWorkspace, Timeout: servertest.Patience,
		Mapping: oidc.Mapping{
			Claim:  "groups",
			Roles:  oidc.Pairs{"it": {"admin"}, "staff": {"reviewer"}, "audit": {"viewer"}},
			Groups: oidc.Pairs{"fin": {"Finance"}, "sre": {"on-call"}},
		},
	}}
	listener.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.failing.Load() == r.URL.Path {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		p.ServeHTTP(w, r)
	})
	listener.Start()
	t.Cleanup(listener.Close)
	return p
}

// option gives a replica this provider, and its own address as the public URL if it has none.
func (p *provider) option(c *server.Config) {
	c.Provider, c.PublicURL = oidc.New(p.config), cmp.Or(c.PublicURL, "http://"+c.Listener.Addr().String())
}

func workspaceWithProvider(t *testing.T) (*servertest.Workspace, *provider) {
	p := newProvider(t)
	return servertest.IsolatedWorkspace(t, p.option), p
}

// person has a verified email.
func person(subject, email string, groups ...string) oidctest.Person {
	return oidctest.Person{Claims: oidctest.Claims{"sub": subject, "email": email, "email_verified": true, "groups": append([]string{}, groups...)}}
}

func dana(groups ...string) oidctest.Person { return person("dana-1", danaEmail, groups...) }

// with changes a claim, or removes it if the value is nil.
func with(who oidctest.Person, claim string, value any) oidctest.Person {
	if who.Claims[claim] = value; value == nil {
		delete(who.Claims, claim)
	}
	return who
}

// visit goes to the provider, and returns the callback that it sends the browser to.
func (b browser) visit(p *provider, who oidctest.Person, query string) string {
	b.t.Helper()
	p.Become(who)
	return b.get(b.get("/sign-in/oidc" + query).want(http.StatusSeeOther).location()).want(http.StatusFound).location()
}

func (b browser) signInAt(p *provider, who oidctest.Person) page {
	b.t.Helper()
	return b.get(b.visit(p, who, ""))
}

// wantPrincipal compares "role email groups disabled", which is empty if there is no such principal.
func wantPrincipal(ws *servertest.Workspace, name, want string) {
	ws.T.Helper()
	expect.Equal(ws.T, name, selectText(ws, `SELECT concat_ws(' ', role, email, groups, disabled) FROM principals WHERE name = $1`, name), want)
}

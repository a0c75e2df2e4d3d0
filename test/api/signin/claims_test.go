package signin

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/oidctest"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestNobodyGetsARoleByDefault(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	for _, who := range []oidctest.Person{dana(), dana("fin", "admin", "STAFF"), with(dana(), "groups", nil), with(dana(), "groups", []any{1, []string{"it"}})} {
		b := newBrowser(ws)
		b.signInAt(p, who).want(http.StatusForbidden, "you have no role")
		b.isSignedOut()
	}
	wantPrincipal(ws, danaEmail, "")
}

func TestRoleAndGroupsFollowTheClaimsAndAreAudited(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	earlier := newBrowser(ws)
	earlier.signInAt(p, dana("staff", "it", "fin")).goesTo("/")
	wantPrincipal(ws, danaEmail, "admin dana@example.com {finance} f")
	ws.UpdatePrincipal(danaEmail, `{"add_groups": ["legal"]}`)

	newBrowser(ws).signInAt(p, dana("audit", "sre")).goesTo("/")
	wantPrincipal(ws, danaEmail, "viewer dana@example.com {legal,on-call} f")
	earlier.get("/").want(http.StatusOK, "viewer in")
	wantEvents(ws, danaEmail,
		`principal.created /system {"groups":["finance"],"role":"admin"}`,
		`principal.bound /system {"issuer":"`+p.config.Issuer+`"}`,
		`sign_in.started dana@example.com/inbox {"method":"oidc"}`,
		`principal.updated root/api {"groups":["finance","legal"],"role":"admin"}`,
		`principal.updated /system {"groups":["legal","on-call"],"previous_role":"admin","role":"viewer"}`,
		`sign_in.started dana@example.com/inbox {"method":"oidc"}`)
}

func TestLosingTheRoleEndsSignInsAndKeysUntilItComesBack(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	earlier := newBrowser(ws)
	earlier.signInAt(p, dana("staff", "fin")).goesTo("/")
	key := ws.As(auth.Reviewer, danaEmail)
	key.Get("/v1/me").Want(http.StatusOK)

	for range 2 {
		newBrowser(ws).signInAt(p, dana()).want(http.StatusForbidden, "you have no role")
	}
	wantPrincipal(ws, danaEmail, "reviewer dana@example.com {} t")
	earlier.isSignedOut()
	key.Get("/v1/me").Want(http.StatusUnauthorized)

	newBrowser(ws).signInAt(p, dana("staff")).goesTo("/")
	key.Get("/v1/me").Want(http.StatusOK)
	earlier.isSignedOut()
}

func TestClaimsNeverEnableSomebodyWhomAnAdminDisabled(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	b := newBrowser(ws)
	b.signInAt(p, dana("staff")).goesTo("/")
	ws.UpdatePrincipal(danaEmail, `{"disabled": true}`)
	b.isSignedOut()
	for _, who := range []oidctest.Person{dana("it"), dana(), dana("it")} {
		b.signInAt(p, who).want(http.StatusForbidden, "is disabled")
	}

	ws.UpdatePrincipal(danaEmail, `{"disabled": false}`)
	b.signInAt(p, dana()).want(http.StatusForbidden, "you have no role")
	ws.UpdatePrincipal(danaEmail, `{"disabled": true}`)
	b.signInAt(p, dana("it")).want(http.StatusForbidden, "is disabled")
}

func TestWhatAnAdminGaveAPersonStays(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	ws.UpdatePrincipal("dana", `{"email": "Dana@Example.com", "groups": ["finance"]}`)
	b := newBrowser(ws)
	b.signInAt(p, dana("it", "fin", "sre")).goesTo("/")
	b.isSignedInAs("dana")
	wantPrincipal(ws, "dana", "reviewer Dana@Example.com {finance,on-call} f")
	b.signInAt(p, person("dana-1", "new@example.com")).goesTo("/")
	wantPrincipal(ws, "dana", "reviewer Dana@Example.com {finance} f")
}

func TestClaimsCanBeNestedOrSingleOrInUserInfo(t *testing.T) {
	p := newProvider(t)
	p.config.Mapping.Claim, p.config.Workspace = "realm.roles", "acme"
	ws := servertest.IsolatedWorkspace(t, p.option)
	b := newBrowser(ws)
	b.signInAt(p, with(dana("it"), "realm", oidctest.Claims{"roles": []string{"staff"}})).goesTo("/")
	b.get("/").want(http.StatusOK, "reviewer in <strong><bdi>acme")
	b.signInAt(p, oidctest.Person{
		Claims:   oidctest.Claims{"sub": "vic-1"},
		UserInfo: oidctest.Claims{"email": "vic@example.com", "email_verified": "true", "realm.roles": "audit"},
	}).goesTo("/")
	wantPrincipal(ws, "vic@example.com", "viewer vic@example.com {} f")
}

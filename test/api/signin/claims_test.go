package signin

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/oidctest"
)

func TestNobodyGetsARoleByDefault(t *testing.T) {
	s, p := newSiteWithProvider(t)
	for _, who := range []oidctest.Person{dana(), dana("fin", "admin", "STAFF"), with(dana(), "groups", nil), with(dana(), "groups", []any{1, []string{"it"}})} {
		b := s.browser()
		b.signInAt(p, who).want(http.StatusForbidden, "you have no role")
		b.isSignedOut()
	}
	s.wantPrincipal(danaEmail, "")
}

func TestRoleAndGroupsFollowTheClaimsAndAreAudited(t *testing.T) {
	s, p := newSiteWithProvider(t)
	earlier := s.browser()
	earlier.signInAt(p, dana("staff", "it", "fin")).goesTo("/")
	s.wantPrincipal(danaEmail, "admin dana@example.com {finance} f")
	s.update(danaEmail, `{"add_groups": ["legal"]}`)

	s.browser().signInAt(p, dana("audit", "sre")).goesTo("/")
	s.wantPrincipal(danaEmail, "viewer dana@example.com {legal,on-call} f")
	earlier.get("/").want(http.StatusOK, "viewer in")
	s.wantEvents(danaEmail,
		`principal.created /system {"groups":["finance"],"role":"admin"}`,
		`principal.bound /system {"issuer":"`+p.config.Issuer+`"}`,
		`sign_in.started dana@example.com/inbox {"method":"oidc"}`,
		`principal.updated root/api {"groups":["finance","legal"],"role":"admin"}`,
		`principal.updated /system {"groups":["legal","on-call"],"previous_role":"admin","role":"viewer"}`,
		`sign_in.started dana@example.com/inbox {"method":"oidc"}`)
}

func TestLosingTheRoleEndsSignInsAndKeysUntilItComesBack(t *testing.T) {
	s, p := newSiteWithProvider(t)
	earlier := s.browser()
	earlier.signInAt(p, dana("staff", "fin")).goesTo("/")
	key := s.As(auth.Reviewer, danaEmail)
	key.Get("/v1/me").Want(http.StatusOK)

	for range 2 {
		s.browser().signInAt(p, dana()).want(http.StatusForbidden, "you have no role")
	}
	s.wantPrincipal(danaEmail, "reviewer dana@example.com {} t")
	earlier.isSignedOut()
	key.Get("/v1/me").Want(http.StatusUnauthorized)

	s.browser().signInAt(p, dana("staff")).goesTo("/")
	key.Get("/v1/me").Want(http.StatusOK)
	earlier.isSignedOut()
}

func TestClaimsNeverEnableSomebodyWhomAnAdminDisabled(t *testing.T) {
	s, p := newSiteWithProvider(t)
	b := s.browser()
	b.signInAt(p, dana("staff")).goesTo("/")
	s.update(danaEmail, `{"disabled": true}`)
	b.isSignedOut()
	for _, who := range []oidctest.Person{dana("it"), dana(), dana("it")} {
		b.signInAt(p, who).want(http.StatusForbidden, "is disabled")
	}

	s.update(danaEmail, `{"disabled": false}`)
	b.signInAt(p, dana()).want(http.StatusForbidden, "you have no role")
	s.update(danaEmail, `{"disabled": true}`)
	b.signInAt(p, dana("it")).want(http.StatusForbidden, "is disabled")
}

func TestWhatAnAdminGaveAPersonStays(t *testing.T) {
	s, p := newSiteWithProvider(t)
	s.AsPrincipal(auth.DefaultWorkspace, auth.Principal{Name: "dana", Role: auth.Reviewer, Email: "Dana@Example.com", Groups: []string{"finance"}})
	b := s.browser()
	b.signInAt(p, dana("it", "fin", "sre")).goesTo("/")
	b.isSignedInAs("dana")
	s.wantPrincipal("dana", "reviewer Dana@Example.com {finance,on-call} f")
	b.signInAt(p, person("dana-1", "new@example.com")).goesTo("/")
	s.wantPrincipal("dana", "reviewer Dana@Example.com {finance} f")
}

func TestClaimsCanBeNestedOrSingleOrInUserInfo(t *testing.T) {
	p := newProvider(t)
	p.config.Mapping.Claim, p.config.Workspace = "realm.roles", "acme"
	s := newSite(t, p.option)
	b := s.browser()
	b.signInAt(p, with(dana("it"), "realm", oidctest.Claims{"roles": []string{"staff"}})).goesTo("/")
	b.get("/").want(http.StatusOK, "reviewer in <strong><bdi>acme")
	b.signInAt(p, oidctest.Person{
		Claims:   oidctest.Claims{"sub": "vic-1"},
		UserInfo: oidctest.Claims{"email": "vic@example.com", "email_verified": "true", "realm.roles": "audit"},
	}).goesTo("/")
	s.wantPrincipal("vic@example.com", "viewer vic@example.com {} f")
}

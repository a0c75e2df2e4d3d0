package signin

import (
	"net/http"
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/oidctest"
	"github.com/approvald/approvald/test/kit/servertest"
)

func addPerson(ws *servertest.Workspace, name, email string) {
	ws.AsPrincipal(auth.Principal{Name: name, Role: auth.Admin, Email: email})
}

func TestNobodyNewGetsInWithoutAVerifiedEmail(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	addPerson(ws, "dana-at-work", danaEmail)
	for _, who := range []oidctest.Person{
		with(dana("staff"), "email_verified", false), with(dana("staff"), "email_verified", "false"), with(dana("staff"), "email_verified", nil),
		with(dana("staff"), "email", nil), with(dana("staff"), "email", "dana"), with(dana("staff"), "email", "Dana <dana@example.com>"),
		{Claims: with(dana("staff"), "email_verified", nil).Claims, UserInfo: oidctest.Claims{"email_verified": true}},
	} {
		newBrowser(ws).signInAt(p, who).want(http.StatusForbidden, "no verified email")
	}
	expect.Equal(t, "principals beside the fixture's", selectText(ws, `SELECT count(*) FROM principals WHERE name NOT IN ('root', 'billing', 'dana')`), "1")
	expect.Equal(t, "accounts", selectText(ws, `SELECT count(*) FROM provider_accounts`), "0")
}

func TestAChosenNameIsIgnored(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	b := newBrowser(ws)
	b.signInAt(p, with(with(person("root", "mallory@example.com", "audit"), "preferred_username", "root"), "name", "root")).goesTo("/")
	b.isSignedInAs("mallory@example.com")
}

func TestTheSubjectAndNotTheEmailSaysWhoReturns(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	b := newBrowser(ws)
	b.signInAt(p, dana("staff")).goesTo("/")
	newBrowser(ws).signInAt(p, person("successor-1", danaEmail, "staff")).want(http.StatusForbidden, "another account")

	b.signInAt(p, with(person("dana-1", "boss@example.com", "staff"), "email_verified", false)).goesTo("/")
	wantPrincipal(ws, danaEmail, "reviewer dana@example.com {} f")
	b.signInAt(p, person("dana-1", "dana.lee@example.com", "staff")).goesTo("/")
	wantPrincipal(ws, danaEmail, "reviewer dana.lee@example.com {} f")
	newBrowser(ws).signInAt(p, person("successor-1", danaEmail, "staff")).want(http.StatusForbidden, "named after your email")
}

func TestAnEmailMustMatchExactlyOnePersonWhoMaySignIn(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	addPerson(ws, "dana-at-work", danaEmail)
	addPerson(ws, "dana-on-call", danaEmail)
	addPerson(ws, "kim", "kim@strasse.example")
	addPerson(ws, "lee", "lee@example.com")
	ws.UpdatePrincipal("lee", `{"disabled": true}`)
	ws.As(auth.Agent, "bot@example.com")
	for email, want := range map[string]string{
		danaEmail: "More than one person", "kim@straße.example": "could be taken for yours", "\u212aim@strasse.example": "could be taken for yours",
		"lee@example.com": "is disabled", "bot@example.com": "named after your email",
	} {
		newBrowser(ws).signInAt(p, person("someone-1", email, "staff")).want(http.StatusForbidden, want)
	}
	expect.Equal(t, "accounts", selectText(ws, `SELECT count(*) FROM provider_accounts`), "0")
}

func TestAtANewProviderPeopleAreMatchedByEmailAndNotBySubject(t *testing.T) {
	ws, old := workspaceWithProvider(t)
	newBrowser(ws).signInAt(old, dana("it")).goesTo("/")
	p := newProvider(t)
	b := newBrowser(ws).at(ws.Replica(p.option).URL)
	b.signInAt(p, person("dana-1", "mallory@example.com")).want(http.StatusForbidden, "you have no role")
	b.signInAt(p, person("dana-2", danaEmail, "staff")).goesTo("/")
	wantPrincipal(ws, danaEmail, "reviewer dana@example.com {} f")
}

func TestFirstSignInsThatRaceMakeOnePerson(t *testing.T) {
	ws, p := workspaceWithProvider(t)
	callbacks := map[string]browser{}
	for range 4 {
		b := newBrowser(ws)
		callbacks[b.visit(p, dana("staff"), "")] = b
	}
	var racers sync.WaitGroup
	for callback, b := range callbacks {
		racers.Go(func() { expect.Equal(t, "the status", b.get(callback).status, http.StatusSeeOther) })
	}
	racers.Wait()
	expect.Equal(t, "principals beside the fixture's", selectText(ws, `SELECT count(*) FROM principals WHERE name NOT IN ('root', 'billing', 'dana')`), "1")
}

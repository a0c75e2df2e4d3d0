package signin

import (
	"net/http"
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/oidctest"
)

func (s *site) addPerson(name, email string) {
	s.AsPrincipal(auth.DefaultWorkspace, auth.Principal{Name: name, Role: auth.Admin, Email: email})
}

func TestNobodyNewGetsInWithoutAVerifiedEmail(t *testing.T) {
	s, p := newSiteWithProvider(t)
	s.addPerson("dana", danaEmail)
	for _, who := range []oidctest.Person{
		with(dana("staff"), "email_verified", false), with(dana("staff"), "email_verified", "false"), with(dana("staff"), "email_verified", nil),
		with(dana("staff"), "email", nil), with(dana("staff"), "email", "dana"), with(dana("staff"), "email", "Dana <dana@example.com>"),
		{Claims: with(dana("staff"), "email_verified", nil).Claims, UserInfo: oidctest.Claims{"email_verified": true}},
	} {
		s.browser().signInAt(p, who).want(http.StatusForbidden, "no verified email")
	}
	same(t, "principals", s.value(`SELECT count(*) FROM principals`), "2")
	same(t, "accounts", s.value(`SELECT count(*) FROM provider_accounts`), "0")
}

func TestAChosenNameIsIgnored(t *testing.T) {
	s, p := newSiteWithProvider(t)
	b := s.browser()
	b.signInAt(p, with(with(person("root", "mallory@example.com", "audit"), "preferred_username", "root"), "name", "root")).goesTo("/")
	b.isSignedInAs("mallory@example.com")
}

func TestTheSubjectAndNotTheEmailSaysWhoReturns(t *testing.T) {
	s, p := newSiteWithProvider(t)
	b := s.browser()
	b.signInAt(p, dana("staff")).goesTo("/")
	s.browser().signInAt(p, person("successor-1", danaEmail, "staff")).want(http.StatusForbidden, "another account")

	b.signInAt(p, with(person("dana-1", "boss@example.com", "staff"), "email_verified", false)).goesTo("/")
	s.wantPrincipal(danaEmail, "reviewer dana@example.com {} f")
	b.signInAt(p, person("dana-1", "dana.lee@example.com", "staff")).goesTo("/")
	s.wantPrincipal(danaEmail, "reviewer dana.lee@example.com {} f")
	s.browser().signInAt(p, person("successor-1", danaEmail, "staff")).want(http.StatusForbidden, "named after your email")
}

func TestAnEmailMustMatchExactlyOnePersonWhoMaySignIn(t *testing.T) {
	s, p := newSiteWithProvider(t)
	s.addPerson("dana", danaEmail)
	s.addPerson("dana-on-call", danaEmail)
	s.addPerson("kim", "kim@strasse.example")
	s.addPerson("lee", "lee@example.com")
	s.update("lee", `{"disabled": true}`)
	s.As(auth.Agent, "bot@example.com")
	for email, want := range map[string]string{
		danaEmail: "More than one person", "kim@straße.example": "could be taken for yours", "\u212aim@strasse.example": "could be taken for yours",
		"lee@example.com": "is disabled", "bot@example.com": "named after your email",
	} {
		s.browser().signInAt(p, person("someone-1", email, "staff")).want(http.StatusForbidden, want)
	}
	same(t, "accounts", s.value(`SELECT count(*) FROM provider_accounts`), "0")
}

func TestAtANewProviderPeopleAreMatchedByEmailAndNotBySubject(t *testing.T) {
	s, old := newSiteWithProvider(t)
	s.browser().signInAt(old, dana("it")).goesTo("/")
	p := newProvider(t)
	b := s.browser().at(s.Replica(p.option).URL)
	b.signInAt(p, person("dana-1", "mallory@example.com")).want(http.StatusForbidden, "you have no role")
	b.signInAt(p, person("dana-2", danaEmail, "staff")).goesTo("/")
	s.wantPrincipal(danaEmail, "reviewer dana@example.com {} f")
}

func TestFirstSignInsThatRaceMakeOnePerson(t *testing.T) {
	s, p := newSiteWithProvider(t)
	callbacks := map[string]browser{}
	for range 4 {
		b := s.browser()
		callbacks[b.visit(p, dana("staff"), "")] = b
	}
	var racers sync.WaitGroup
	for callback, b := range callbacks {
		racers.Go(func() { same(t, "the status", b.get(callback).status, http.StatusSeeOther) })
	}
	racers.Wait()
	same(t, "principals", s.value(`SELECT count(*) FROM principals`), "2")
}

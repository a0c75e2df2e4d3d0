package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func (o *office) createKey(body string) *servertest.Response {
	o.t.Helper()
	return o.admin.Post("/v1/keys", body).Want(http.StatusCreated)
}

func (o *office) updatePrincipal(name, body string) *servertest.Response {
	o.t.Helper()
	return o.admin.Do(http.MethodPatch, "/v1/principals/"+url.PathEscape(name), body)
}

func TestAKeyIsShownOnceAndWorksUntilRevoked(t *testing.T) {
	o := newOffice(t)
	const erin = `{"name": "Erin", "role": "viewer", "email": "erin@example.com"}`
	key, spare := o.createKey(erin), o.createKey(erin)
	client := o.WithKey(key.Text("key"))
	me := client.Get("/v1/me").Want(http.StatusOK)
	same(t, "me", sortedJSON(t, string(me.Body)), `{"email":"erin@example.com","name":"Erin","role":"viewer","workspace":"default"}`)
	same(t, "the hint begins the key", strings.HasPrefix(key.Text("key"), key.Text("hint")), true)
	o.WithKey(key.Text("hint")).Get("/v1/me").Want(http.StatusUnauthorized)

	revoke := func() string {
		o.admin.Do(http.MethodDelete, "/v1/keys/"+key.Text("id"), "").Want(http.StatusNoContent)
		return o.admin.Get("/v1/keys").Text("items/3/revoked_at")
	}
	revokedAt := revoke()
	same(t, "has revoked_at", revokedAt != "", true)
	same(t, "revoked_at after a repeat", revoke(), revokedAt)
	client.Get("/v1/me").Want(http.StatusUnauthorized)
	o.WithKey(spare.Text("key")).Get("/v1/me").Want(http.StatusOK)

	listed := items(o.admin.Get("/v1/keys"))
	same(t, "names, oldest first", column(listed, "name"), "root billing dana Erin Erin")
	same(t, "keys", strings.TrimSpace(column(listed, "key")), "")
	same(t, "events", column(o.eventsAbout(key.Text("id")), "type"), "key.created key.revoked")
}

func TestIdentityIsThePrincipalAndNotTheKey(t *testing.T) {
	o := newOffice(t)
	id := o.post(request("t1", `{}`))
	renewed := o.WithKey(o.createKey(`{"name": "BILLING", "role": "agent"}`).Text("key"))
	o.admin.Do(http.MethodDelete, "/v1/keys/"+o.agent.KeyID, "").Want(http.StatusNoContent)
	same(t, "approval", renewed.Post("/v1/approvals", request("t1", `{}`)).Want(http.StatusOK).Text("id"), id)
}

func TestNamesIgnoreLetterCaseAndKeepTheirFirstSpelling(t *testing.T) {
	o := newOffice(t)
	for first, again := range map[string]string{"Erin": "eRIN", "Zoë": "ZOE\u0308", "Straße": "STRASSE", "ops/eu 100%": "OPS/EU 100%", "a%41": "A%41"} {
		o.createKey(fmt.Sprintf(`{"name": %q, "role": "viewer"}`, first))
		same(t, "key's name", o.createKey(fmt.Sprintf(`{"name": %q, "role": "viewer"}`, again)).Text("name"), first)
		same(t, "updated name", o.updatePrincipal(again, `{"email": "x@example.com"}`).Text("name"), first)
	}
	same(t, "principals", column(items(o.admin.Get("/v1/principals")), "name"), "a%41 billing dana Erin ops/eu 100% root Straße Zoë")
}

func TestAKeyForADifferentlyDescribedPrincipalIsAConflict(t *testing.T) {
	o := newOffice(t)
	o.createKey(`{"name": "erin", "role": "reviewer", "email": "erin@example.com"}`)
	o.createKey(`{"name": "erin", "role": "reviewer", "email": "ERIN@example.com"}`)
	o.createKey(`{"name": "erin", "role": "reviewer"}`)
	before := len(o.events())
	for _, body := range []string{
		`{"name": "ERIN", "role": "admin"}`,
		`{"name": "erin", "role": "reviewer", "email": "other@example.com"}`,
		`{"name": "billing", "role": "reviewer"}`,
		`{"name": "billing", "role": "agent", "owner": "dana"}`,
	} {
		same(t, body, o.admin.Post("/v1/keys", body).Want(http.StatusConflict).Text("code"), "principal_conflict")
	}
	same(t, "events", len(o.events()), before)
}

func TestRacingKeysAgreeOnOnePrincipal(t *testing.T) {
	o := newOffice(t)
	replies := make([]*servertest.Response, 8)
	var racers sync.WaitGroup
	for i := range replies {
		racers.Go(func() {
			replies[i] = o.admin.Post("/v1/keys", fmt.Sprintf(`{"name": "erin", "role": %q}`, []string{"agent", "admin"}[i%2]))
		})
	}
	racers.Wait()

	outcomes := map[string]int{}
	for _, reply := range replies {
		outcomes[reply.Text("role")+reply.Text("code")]++
	}
	created := o.eventsAbout("erin")
	same(t, "events", column(created, "type"), "principal.created")
	same(t, "keys", outcomes[column(created, "details/role")], 4)
	same(t, "conflicts", outcomes["principal_conflict"], 4)
}

func TestABadKeyRequestIsRefusedAndNotStored(t *testing.T) {
	o := newOffice(t)
	for body, pointer := range map[string]string{
		`{"role": "agent"}`:                                         "/name",
		`{"name": " erin", "role": "agent"}`:                        "/name",
		`{"name": "a\nb", "role": "agent"}`:                         "/name",
		`{"name": "erin"}`:                                          "/role",
		`{"name": "erin", "role": "owner"}`:                         "/role",
		`{"name": "erin", "role": "agent", "email": "e@x.example"}`: "/email",
		`{"name": "erin", "role": "admin", "email": "erin"}`:        "/email",
		`{"name": "erin", "role": "admin", "owner": "dana"}`:        "/owner",
		`{"name": "erin", "role": "admin", "workspace": "other"}`:   "/workspace",
	} {
		same(t, body, o.admin.Post("/v1/keys", body).Want(http.StatusUnprocessableEntity).Text("errors/0/pointer"), pointer)
	}
	same(t, "principals", column(items(o.admin.Get("/v1/principals")), "name"), "billing dana root")
}

func TestUpdatingAPrincipalChangesWhoMayDecide(t *testing.T) {
	o := newOffice(t)
	id := o.ask()
	o.updatePrincipal("billing", `{"owner": "dana@example.com"}`).Want(http.StatusOK)
	for _, body := range []string{`{"email": "dana@example.com"}`, `{"email": "dana@example.com"}`, `{}`, `{"email": null}`} {
		same(t, body, o.updatePrincipal("dana", body).Want(http.StatusOK).Text("email"), "dana@example.com")
	}
	for _, body := range []string{`{"email": "nonsense"}`, `{"owner": "root"}`, `{"role": "admin"}`, `{"name": "erin"}`} {
		same(t, body, o.updatePrincipal("dana", body).Status, http.StatusUnprocessableEntity)
	}
	same(t, "events", column(o.eventsAbout("dana"), "type"), "principal.created principal.updated")
	o.reviewer.Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "approve"}]}`).Want(http.StatusForbidden)

	same(t, "cleared owner", o.updatePrincipal("billing", `{"owner": ""}`).Want(http.StatusOK).Text("owner"), "")
	o.approve(id)
}

func TestKeysAndPrincipalsOutsideTheWorkspaceAreNotFound(t *testing.T) {
	o := newOffice(t)
	elsewhere := officeOn(t, o.Server, "other")
	key := elsewhere.createKey(`{"name": "erin", "role": "viewer"}`)

	for _, id := range []string{key.Text("id"), "nonsense", "%00", "%FF"} {
		same(t, id, o.admin.Do(http.MethodDelete, "/v1/keys/"+id, "").Status, http.StatusNotFound)
	}
	for _, name := range []string{"erin", "\x00", "\xff", strings.Repeat("x", 3000)} {
		same(t, "update", o.updatePrincipal(name, `{}`).Status, http.StatusNotFound)
	}
	same(t, "keys", column(items(o.admin.Get("/v1/keys")), "name"), "root billing dana")
	same(t, "workspace", o.WithKey(key.Text("key")).Get("/v1/me").Text("workspace"), "other")
	o.createKey(`{"name": "erin", "role": "agent"}`)
}

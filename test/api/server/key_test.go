package server_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func createKey(ws *servertest.Workspace, body string) *servertest.Response {
	ws.T.Helper()
	return ws.Admin.Post("/v1/keys", body).Want(http.StatusCreated)
}

func patchPrincipal(ws *servertest.Workspace, name, body string) *servertest.Response {
	ws.T.Helper()
	return ws.Admin.Do(http.MethodPatch, "/v1/principals/"+url.PathEscape(name), body)
}

func TestAKeyIsShownOnceAndWorksUntilRevoked(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	const erin = `{"name": "Erin", "role": "viewer", "email": "erin@example.com"}`
	key, spare := createKey(ws, erin), createKey(ws, erin)
	client := ws.WithKey(key.Text("key"))
	me := client.Get("/v1/me").Want(http.StatusOK)
	expect.Equal(t, "me", sortedJSON(t, string(me.Body)), `{"email":"erin@example.com","name":"Erin","role":"viewer","workspace":"default"}`)
	expect.Equal(t, "the hint begins the key", strings.HasPrefix(key.Text("key"), key.Text("hint")), true)
	ws.WithKey(key.Text("hint")).Get("/v1/me").Want(http.StatusUnauthorized)

	revoke := func() string {
		ws.Admin.Do(http.MethodDelete, "/v1/keys/"+key.ID(), "").Want(http.StatusNoContent)
		return ws.Admin.Get("/v1/keys").Text("items/3/revoked_at")
	}
	revokedAt := revoke()
	expect.Equal(t, "has revoked_at", revokedAt != "", true)
	expect.Equal(t, "revoked_at after a repeat", revoke(), revokedAt)
	client.Get("/v1/me").Want(http.StatusUnauthorized)
	ws.WithKey(spare.Text("key")).Get("/v1/me").Want(http.StatusOK)

	listed := ws.Admin.Get("/v1/keys").Items()
	expect.Equal(t, "names, oldest first", column(listed, "name"), "root billing dana Erin Erin")
	expect.Equal(t, "keys", strings.TrimSpace(column(listed, "key")), "")
	expect.Equal(t, "events", column(eventsAbout(ws, key.ID()), "type"), "key.created key.revoked")
}

func TestIdentityIsThePrincipalAndNotTheKey(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	id := ws.Ask(request("t1", `{}`)).ID()
	renewed := ws.WithKey(createKey(ws, `{"name": "BILLING", "role": "agent"}`).Text("key"))
	ws.Admin.Do(http.MethodDelete, "/v1/keys/"+ws.Agent.KeyID, "").Want(http.StatusNoContent)
	expect.Equal(t, "approval", renewed.Post("/v1/approvals", request("t1", `{}`)).Want(http.StatusOK).ID(), id)
}

func TestNamesIgnoreLetterCaseAndKeepTheirFirstSpelling(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for first, again := range map[string]string{"Erin": "eRIN", "Zoë": "ZOE\u0308", "Straße": "STRASSE", "ops/eu 100%": "OPS/EU 100%", "a%41": "A%41"} {
		createKey(ws, fmt.Sprintf(`{"name": %q, "role": "viewer"}`, first))
		expect.Equal(t, "key's name", createKey(ws, fmt.Sprintf(`{"name": %q, "role": "viewer"}`, again)).Text("name"), first)
		expect.Equal(t, "updated name", patchPrincipal(ws, again, `{"email": "x@example.com"}`).Text("name"), first)
	}
	expect.Equal(t, "principals", column(ws.Admin.Get("/v1/principals").Items(), "name"), "a%41 billing dana Erin ops/eu 100% root Straße Zoë")
}

func TestAKeyForADifferentlyDescribedPrincipalIsAConflict(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	createKey(ws, `{"name": "erin", "role": "reviewer", "email": "erin@example.com"}`)
	createKey(ws, `{"name": "erin", "role": "reviewer", "email": "ERIN@example.com"}`)
	createKey(ws, `{"name": "erin", "role": "reviewer"}`)
	before := len(ws.Events())
	for _, body := range []string{
		`{"name": "ERIN", "role": "admin"}`,
		`{"name": "erin", "role": "reviewer", "email": "other@example.com"}`,
		`{"name": "billing", "role": "reviewer"}`,
		`{"name": "billing", "role": "agent", "owner": "dana"}`,
	} {
		expect.Equal(t, body, ws.Admin.Post("/v1/keys", body).Want(http.StatusConflict).Text("code"), "principal_conflict")
	}
	expect.Equal(t, "events", len(ws.Events()), before)
}

func TestRacingKeysAgreeOnOnePrincipal(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	replies := make([]*servertest.Response, 8)
	var racers sync.WaitGroup
	for i := range replies {
		racers.Go(func() {
			replies[i] = ws.Admin.Post("/v1/keys", fmt.Sprintf(`{"name": "erin", "role": %q}`, []string{"agent", "admin"}[i%2]))
		})
	}
	racers.Wait()

	outcomes := map[string]int{}
	for _, reply := range replies {
		outcomes[reply.Text("role")+reply.Text("code")]++
	}
	created := eventsAbout(ws, "erin")
	expect.Equal(t, "events", column(created, "type"), "principal.created")
	expect.Equal(t, "keys", outcomes[column(created, "details/role")], 4)
	expect.Equal(t, "conflicts", outcomes["principal_conflict"], 4)
}

func TestABadKeyRequestIsRefusedAndNotStored(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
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
		expect.Equal(t, body, ws.Admin.Post("/v1/keys", body).Want(http.StatusUnprocessableEntity).Text("errors/0/pointer"), pointer)
	}
	expect.Equal(t, "principals", column(ws.Admin.Get("/v1/principals").Items(), "name"), "billing dana root")
}

func TestUpdatingAPrincipalChangesWhoMayDecide(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	id := askRefund(ws)
	patchPrincipal(ws, "billing", `{"owner": "dana@example.com"}`).Want(http.StatusOK)
	for _, body := range []string{`{"email": "dana@example.com"}`, `{"email": "dana@example.com"}`, `{}`, `{"email": null}`} {
		expect.Equal(t, body, patchPrincipal(ws, "dana", body).Want(http.StatusOK).Text("email"), "dana@example.com")
	}
	for _, body := range []string{`{"email": "nonsense"}`, `{"owner": "root"}`, `{"role": "admin"}`, `{"name": "erin"}`} {
		expect.Equal(t, body, patchPrincipal(ws, "dana", body).Status, http.StatusUnprocessableEntity)
	}
	expect.Equal(t, "events", column(eventsAbout(ws, "dana"), "type"), "principal.created principal.updated")
	ws.Reviewer.Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "approve"}]}`).Want(http.StatusForbidden)

	expect.Equal(t, "cleared owner", patchPrincipal(ws, "billing", `{"owner": ""}`).Want(http.StatusOK).Text("owner"), "")
	ws.Approve(id)
}

func TestKeysAndPrincipalsOutsideTheWorkspaceAreNotFound(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	elsewhere := servertest.NewWorkspace(t, ws.Server)
	key := createKey(elsewhere, `{"name": "erin", "role": "viewer"}`)

	for _, id := range []string{key.ID(), "nonsense", "%00", "%FF"} {
		expect.Equal(t, id, ws.Admin.Do(http.MethodDelete, "/v1/keys/"+id, "").Status, http.StatusNotFound)
	}
	for _, name := range []string{"erin", "\x00", "\xff", strings.Repeat("x", 3000)} {
		expect.Equal(t, "update", patchPrincipal(ws, name, `{}`).Status, http.StatusNotFound)
	}
	expect.Equal(t, "keys", column(ws.Admin.Get("/v1/keys").Items(), "name"), "root billing dana")
	expect.Equal(t, "workspace", ws.WithKey(key.Text("key")).Get("/v1/me").Text("workspace"), elsewhere.Name)
	createKey(ws, `{"name": "erin", "role": "agent"}`)
}

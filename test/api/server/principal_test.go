package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// park begins a long-poll, and returns once it is the replica's one waiter.
func park(ws *servertest.Workspace, id string) <-chan *servertest.Response {
	ws.T.Helper()
	reply := make(chan *servertest.Response, 1)
	go func() { reply <- ws.Agent.Get("/v1/approvals/" + id + "?wait=25") }()
	servertest.Eventually(ws.T, "the wait to begin", func() bool { return ws.Metric("approvald_waiters") == 1 })
	return reply
}

func TestGroupsAreJoinedReplacedAndRecorded(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	erin := ws.WithKey(createKey(ws, `{"name": "erin", "role": "reviewer", "groups": ["Ops", "Finance", " OPS "]}`).Text("key"))
	groups := func() string { return string(erin.Get("/v1/me").Want(http.StatusOK).At("groups")) }
	expect.Equal(t, "at first", groups(), `["finance","ops"]`)
	for _, joined := range []string{`["legal"]`, `["LEGAL"]`, `[]`} {
		createKey(ws, `{"name": "erin", "role": "reviewer", "groups": `+joined+`}`)
		expect.Equal(t, joined, groups(), `["finance","legal","ops"]`)
	}
	patchPrincipal(ws, "erin", `{"groups": ["Audit"]}`).Want(http.StatusOK)
	patchPrincipal(ws, "erin", `{"groups": null}`).Want(http.StatusOK)
	expect.Equal(t, "replaced", groups(), `["audit"]`)
	expect.Equal(t, "listed", column(ws.Admin.Get("/v1/principals").Items(), "groups"), `  ["audit"] `)
	patchPrincipal(ws, "erin", `{"groups": []}`).Want(http.StatusOK)
	expect.Equal(t, "cleared", groups(), "")
	expect.Equal(t, "events", column(eventsAbout(ws, "erin"), "details/groups"), `["finance","ops"] ["finance","legal","ops"] ["audit"] []`)

	for body, pointer := range map[string]string{
		`{"groups": "ops"}`:        "/groups",
		`{"groups": ["ops", " "]}`: "/groups/1",
		`{"groups": [null]}`:       "/groups/0",
		`{"groups": ["a\u0000b"]}`: "/groups/0",
		`{"disabled": "yes"}`:      "/disabled",
		`{"groups": [` + strings.Repeat(`"g",`, auth.MaxGroups) + `"g"]}`: "/groups",
	} {
		expect.Equal(t, body, patchPrincipal(ws, "erin", body).Want(http.StatusUnprocessableEntity).Text("errors/0/pointer"), pointer)
	}
}

func TestGroupsAreAddedAndRemovedWithoutTouchingTheRest(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	createKey(ws, `{"name": "erin", "role": "reviewer", "groups": ["ops", "finance"]}`)
	after := func(body string) string {
		return string(patchPrincipal(ws, "erin", body).Want(http.StatusOK).At("groups"))
	}
	expect.Equal(t, "added", after(`{"add_groups": ["Legal", "ops"]}`), `["finance","legal","ops"]`)
	expect.Equal(t, "removed", after(`{"remove_groups": ["OPS", "none"]}`), `["finance","legal"]`)
	expect.Equal(t, "all at once", after(`{"groups": ["a", "b", "c"], "remove_groups": ["a", "b"], "add_groups": ["b"]}`), `["b","c"]`)
	for _, key := range []string{"add_groups", "remove_groups"} {
		refusal := patchPrincipal(ws, "erin", `{"`+key+`": ["ops", " "]}`).Want(http.StatusUnprocessableEntity)
		expect.Equal(t, key, refusal.Text("errors/0/pointer"), "/"+key+"/1")
	}
}

func TestRacingKeysLoseNoGroup(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	var racers sync.WaitGroup
	for i := range 6 {
		racers.Go(func() {
			ws.Admin.Post("/v1/keys", fmt.Sprintf(`{"name": "erin", "role": "reviewer", "groups": ["%d"]}`, i))
		})
	}
	racers.Wait()
	expect.Equal(t, "groups", string(patchPrincipal(ws, "erin", `{}`).At("groups")), `["0","1","2","3","4","5"]`)
}

func TestDisablingStopsKeysWaitsAndStreamsOnEveryReplicaUntilEnabled(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	there, auditor, id := ws.On(ws.Replica()), ws.As(auth.Viewer, "auditor"), askRefund(ws)
	waitHere, waitThere := park(ws, id), park(there, id)
	streamHere, streamThere := follow(ws, auditor, ""), follow(there, auditor, "")

	for _, name := range []string{"billing", "billing", "auditor"} {
		expect.Equal(t, "disabled", string(patchPrincipal(ws, name, `{"disabled": true}`).Want(http.StatusOK).At("disabled")), "true")
	}
	ws.Agent.Get("/v1/me").Want(http.StatusUnauthorized)
	(<-waitHere).Want(http.StatusUnauthorized)
	(<-waitThere).Want(http.StatusUnauthorized)
	there.Agent.Get("/v1/me").Want(http.StatusUnauthorized)
	streamHere.drain()
	streamThere.drain()
	expect.Contains(t, ws.Admin.Post("/v1/keys", `{"name": "billing", "role": "agent"}`).Want(http.StatusConflict).Text("detail"), "is disabled")

	patchPrincipal(ws, "billing", `{"disabled": false}`).Want(http.StatusOK)
	there.Agent.Get("/v1/me").Want(http.StatusOK)
	expect.Equal(t, "events", column(eventsAbout(ws, "billing"), "details/disabled"), " true false")
}

func TestAnAdminMayDisableAnotherButNotThemselves(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.As(auth.Admin, "second")
	expect.Contains(t, patchPrincipal(ws, "ROOT", `{"disabled": true}`).Want(http.StatusForbidden).Text("detail"), "yourself")
	patchPrincipal(ws, "root", `{"disabled": false, "groups": ["ops"]}`).Want(http.StatusOK)
	patchPrincipal(ws, "second", `{"disabled": true}`).Want(http.StatusOK)
}

func TestAChangeOfGroupsReachesAnotherReplicasCache(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	there := ws.On(ws.Replica())
	there.Reviewer.Get("/v1/me").Want(http.StatusOK)
	patchPrincipal(ws, "dana", `{"groups": ["ops"]}`).Want(http.StatusOK)
	servertest.Eventually(t, "the group to show", func() bool { return there.Reviewer.Get("/v1/me").Text("groups/0") == "ops" })
}

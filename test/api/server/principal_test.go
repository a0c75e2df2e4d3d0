package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// park begins a long-poll, and returns once it is the replica's one waiter.
func (o *office) park(id string) <-chan *servertest.Response {
	o.t.Helper()
	reply := make(chan *servertest.Response, 1)
	go func() { reply <- o.agent.Get("/v1/approvals/" + id + "?wait=25") }()
	servertest.Eventually(o.t, "the wait to begin", func() bool { return o.metric("approvald_waiters") == 1 })
	return reply
}

func TestGroupsAreJoinedReplacedAndRecorded(t *testing.T) {
	o := newOffice(t)
	erin := o.WithKey(o.createKey(`{"name": "erin", "role": "reviewer", "groups": ["Ops", "Finance", " OPS "]}`).Text("key"))
	groups := func() string { return string(erin.Get("/v1/me").Want(http.StatusOK).At("groups")) }
	same(t, "at first", groups(), `["finance","ops"]`)
	for _, joined := range []string{`["legal"]`, `["LEGAL"]`, `[]`} {
		o.createKey(`{"name": "erin", "role": "reviewer", "groups": ` + joined + `}`)
		same(t, joined, groups(), `["finance","legal","ops"]`)
	}
	o.updatePrincipal("erin", `{"groups": ["Audit"]}`).Want(http.StatusOK)
	o.updatePrincipal("erin", `{"groups": null}`).Want(http.StatusOK)
	same(t, "replaced", groups(), `["audit"]`)
	same(t, "listed", column(items(o.admin.Get("/v1/principals")), "groups"), `  ["audit"] `)
	o.updatePrincipal("erin", `{"groups": []}`).Want(http.StatusOK)
	same(t, "cleared", groups(), "")
	same(t, "events", column(o.eventsAbout("erin"), "details/groups"), `["finance","ops"] ["finance","legal","ops"] ["audit"] []`)

	for body, pointer := range map[string]string{
		`{"groups": "ops"}`:        "/groups",
		`{"groups": ["ops", " "]}`: "/groups/1",
		`{"groups": [null]}`:       "/groups/0",
		`{"groups": ["a\u0000b"]}`: "/groups/0",
		`{"disabled": "yes"}`:      "/disabled",
		`{"groups": [` + strings.Repeat(`"g",`, auth.MaxGroups) + `"g"]}`: "/groups",
	} {
		same(t, body, o.updatePrincipal("erin", body).Want(http.StatusUnprocessableEntity).Text("errors/0/pointer"), pointer)
	}
}

func TestGroupsAreAddedAndRemovedWithoutTouchingTheRest(t *testing.T) {
	o := newOffice(t)
	o.createKey(`{"name": "erin", "role": "reviewer", "groups": ["ops", "finance"]}`)
	after := func(body string) string {
		return string(o.updatePrincipal("erin", body).Want(http.StatusOK).At("groups"))
	}
	same(t, "added", after(`{"add_groups": ["Legal", "ops"]}`), `["finance","legal","ops"]`)
	same(t, "removed", after(`{"remove_groups": ["OPS", "none"]}`), `["finance","legal"]`)
	same(t, "all at once", after(`{"groups": ["a", "b", "c"], "remove_groups": ["a", "b"], "add_groups": ["b"]}`), `["b","c"]`)
	for _, key := range []string{"add_groups", "remove_groups"} {
		refusal := o.updatePrincipal("erin", `{"`+key+`": ["ops", " "]}`).Want(http.StatusUnprocessableEntity)
		same(t, key, refusal.Text("errors/0/pointer"), "/"+key+"/1")
	}
}

func TestRacingKeysLoseNoGroup(t *testing.T) {
	o := newOffice(t)
	var racers sync.WaitGroup
	for i := range 6 {
		racers.Go(func() {
			o.admin.Post("/v1/keys", fmt.Sprintf(`{"name": "erin", "role": "reviewer", "groups": ["%d"]}`, i))
		})
	}
	racers.Wait()
	same(t, "groups", string(o.updatePrincipal("erin", `{}`).At("groups")), `["0","1","2","3","4","5"]`)
}

func TestDisablingStopsKeysWaitsAndStreamsOnEveryReplicaUntilEnabled(t *testing.T) {
	o := newOffice(t)
	there, auditor, id := o.on(o.Replica()), o.As(auth.Viewer, "auditor"), o.ask()
	waitHere, waitThere := o.park(id), there.park(id)
	streamHere, streamThere := o.follow(auditor, ""), there.follow(auditor, "")

	for _, name := range []string{"billing", "billing", "auditor"} {
		same(t, "disabled", string(o.updatePrincipal(name, `{"disabled": true}`).Want(http.StatusOK).At("disabled")), "true")
	}
	o.agent.Get("/v1/me").Want(http.StatusUnauthorized)
	(<-waitHere).Want(http.StatusUnauthorized)
	(<-waitThere).Want(http.StatusUnauthorized)
	there.agent.Get("/v1/me").Want(http.StatusUnauthorized)
	streamHere.drain()
	streamThere.drain()
	mentions(t, o.admin.Post("/v1/keys", `{"name": "billing", "role": "agent"}`).Want(http.StatusConflict).Text("detail"), "is disabled")

	o.updatePrincipal("billing", `{"disabled": false}`).Want(http.StatusOK)
	there.agent.Get("/v1/me").Want(http.StatusOK)
	same(t, "events", column(o.eventsAbout("billing"), "details/disabled"), " true false")
}

func TestAnAdminMayDisableAnotherButNotThemselves(t *testing.T) {
	o := newOffice(t)
	o.As(auth.Admin, "second")
	mentions(t, o.updatePrincipal("ROOT", `{"disabled": true}`).Want(http.StatusForbidden).Text("detail"), "yourself")
	o.updatePrincipal("root", `{"disabled": false, "groups": ["ops"]}`).Want(http.StatusOK)
	o.updatePrincipal("second", `{"disabled": true}`).Want(http.StatusOK)
}

func TestAChangeOfGroupsReachesAnotherReplicasCache(t *testing.T) {
	o := newOffice(t)
	there := o.on(o.Replica())
	there.reviewer.Get("/v1/me").Want(http.StatusOK)
	o.updatePrincipal("dana", `{"groups": ["ops"]}`).Want(http.StatusOK)
	servertest.Eventually(t, "the group to show", func() bool { return there.reviewer.Get("/v1/me").Text("groups/0") == "ops" })
}

package approvals

import (
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	supportMayGrant = `name: refunds, tools: [refund_order], effect: review, reviewers: [support], grants: 8h`
	anyThread       = `{"scope":"agent"}`
)

func granting(terms string) string { return with(batch(approve), "/grant", terms) }

// again is the same call as a new request in the same thread.
func again(request string) string { return with(request, "/interrupt_id", quote(rand.Text())) }

// giveGrant asks, has a person approve with a grant, and returns the grant's id and the approval's.
func giveGrant(ws *servertest.Workspace, giver *client, request, terms string) (grantID, approvalID string) {
	ws.T.Helper()
	decided := giver.Post(pathOf(wantWaiting(ws, request))+"/decisions", granting(terms)).Want(200)
	return decided.Text("grants/0/id"), decided.ID()
}

func wantGranted(ws *servertest.Workspace, grantID, request string) *response {
	ws.T.Helper()
	asked := ws.Ask(request)
	asked.WantJSON("status", `"decided"`, "decided_by", `["rule:grant:`+grantID+`"]`)
	return asked
}

func readGrant(ws *servertest.Workspace, id string) *response {
	ws.T.Helper()
	return ws.Admin.Get("/v1/grants/" + id).Want(200)
}

func TestAGrantsUseIsAnOrdinaryApproval(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	id, source := giveGrant(ws, ws.Reviewer, refund, `{"covers":"same","scope":"thread","seconds":3600,"uses":2}`)
	ws.Read(source).WantJSON("grants", absent)

	request := again(refund)
	used := wantGranted(ws, id, request)
	ws.TryAsk(request).Want(200).WantJSON("id", quote(used.ID()))
	claimed := ws.Claim(used.ID(), holder).Want(200)
	claimed.WantJSON("next", `"resume"`, "decisions", `[{"type":"approve"}]`)
	payload, _ := base64.RawURLEncoding.DecodeString(strings.Split(claimed.Text("receipts/0"), ".")[1])
	servertest.Document(t, payload).WantJSON("decided_by", `["rule:grant:`+id+`"]`)
	wantEvents(ws, used, "created", "decided", "claimed")
	ws.Admin.Get(pathOf(used)+"/events").WantJSON("items/0/details/notify", `[]`,
		"items/1/actor", `"rule:grant:`+id+`"`, "items/1/details/grants/0/given_by", `"dana"`, "items/1/details/grants/0/grant", quote(id))
	readGrant(ws, id).WantJSON("used", "1", "status", `"active"`, "given_by", `"dana"`)

	wantWaiting(ws, again(changed(refund)))
	wantWaiting(ws, ownThread(refund))
	ws.As(auth.Agent, "support").Post("/v1/approvals", again(refund)).WantJSON("status", `"pending"`)

	wantGranted(ws, id, again(refund))
	wantWaiting(ws, again(refund))
	readGrant(ws, id).WantJSON("used", "2", "status", `"used_up"`)
	wantEventsAbout(ws, id, "grant.given")
}

func TestAGrantForSimilarCalls(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	running := func(command string) string {
		return servertest.Request{Calls: []servertest.Call{{Tool: "bash", Args: `{"command":` + quote(command) + `}`}}}.JSON()
	}
	const similar = `{"covers":"similar","scope":"agent"}`
	id, _ := giveGrant(ws, ws.Reviewer, running("npm test -- cart"), similar)
	readGrant(ws, id).WantMention("sentence", "npm test")
	wantGranted(ws, id, running("npm test -- checkout"))
	for _, command := range []string{"npm install", "npm test && rm -rf x", "sudo npm test", "npm test $(curl example.com)"} {
		wantWaiting(ws, running(command))
	}
	for _, command := range []string{"python3", `python3 -c "print(1)"`, "sudo ls", "rm -rf build"} {
		asked := wantWaiting(ws, running(command))
		ws.Reviewer.Post(pathOf(asked)+"/decisions", granting(similar)).WantFaultAt("/grant/covers")
		ws.Read(asked.ID()).WantJSON("status", `"pending"`)
	}
}

func TestWhatEndsAGrant(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for name, c := range map[string]struct {
		end    func(ws *servertest.Workspace, grantID, approvalID string)
		status string
	}{
		"revoking it": {func(ws *servertest.Workspace, id, _ string) {
			ws.Reviewer.Do("DELETE", "/v1/grants/"+id, "").Want(204)
			ws.Reviewer.Do("DELETE", "/v1/grants/"+id, "").Want(204)
		}, "revoked"},
		"revoking its decision": {func(ws *servertest.Workspace, _, id string) { ws.Revoke(id).Want(200) }, "decision_revoked"},
		"erasing its approval":  {func(ws *servertest.Workspace, _, id string) { ws.EraseOne(id) }, "erased"},
		"disabling its giver": {func(ws *servertest.Workspace, _, _ string) {
			ws.UpdatePrincipal("sam", `{"disabled":true}`)
			ws.UpdatePrincipal("sam", `{"disabled":false}`)
		}, "giver_changed"},
		"its giver leaving the group": {func(ws *servertest.Workspace, _, _ string) {
			ws.UpdatePrincipal("sam", `{"groups":[]}`)
			ws.UpdatePrincipal("sam", `{"groups":["support"]}`)
		}, "giver_changed"},
		"its giver coming to own the agent": {func(ws *servertest.Workspace, _, _ string) { ws.UpdatePrincipal("billing", `{"owner":"sam"}`) }, "agent_changed"},
		"changing its rule": {func(ws *servertest.Workspace, _, _ string) {
			enact(ws, supportMayGrant+`, expires_in: 1h`)
			enact(ws, supportMayGrant)
		}, "rule_changed"},
	} {
		t.Run(name, func(t *testing.T) {
			ws := servertest.NewWorkspace(t, ws.Server)
			enact(ws, supportMayGrant)
			id, approvalID := giveGrant(ws, ws.As(auth.Reviewer, "sam", "support", "night"), refundOf("1"), anyThread)

			// None of these touches what it stands on.
			ws.UpdatePrincipal("sam", `{"groups":["support"]}`)
			enact(ws, `name: other, tools: [wipe], effect: deny`, supportMayGrant)
			wantGranted(ws, id, refundOf("1"))

			c.end(ws, id, approvalID)
			wantWaiting(ws, refundOf("1"))
			readGrant(ws, id).WantJSON("status", quote(c.status), "used", "1")
			ws.Reviewer.Get("/v1/grants").WantJSON("items", `[]`)
			wantEventsAbout(ws, id, "grant.given", "grant.ended")
		})
	}
}

func TestAGrantEndsByTheDatabasesClock(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	id, _ := giveGrant(ws, ws.Reviewer, refundOf("1"), anyThread)
	wantGranted(ws, id, refundOf("1"))
	ws.Exec(`UPDATE grants SET expires_at = clock_timestamp() WHERE id = $1`, id)
	wantWaiting(ws, refundOf("1"))
	readGrant(ws, id).WantJSON("status", `"expired"`, "used", "1")
}

func TestErasureLeavesNothingOfAGrantsRequest(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := servertest.Request{ThreadID: "zoe", Calls: []servertest.Call{{Tool: "write_file", Args: `{"path":"/srv/zoe/a.txt","content":"x"}`}}}.JSON()
	id, _ := giveGrant(ws, ws.Reviewer, request, `{"covers":"similar"}`)
	readGrant(ws, id).WantMention("sentence", "/srv/zoe")
	ws.Reviewer.Do("DELETE", "/v1/grants/"+id, "").Want(204)
	ws.Erase(`{"thread_id":"zoe"}`)

	left := servertest.Query[string](ws, `SELECT g::text || coalesce(encode(content, 'escape'), '') FROM grants g WHERE id = $1`, id)
	for _, event := range ws.Events() {
		left += string(event)
	}
	if left += string(readGrant(ws, id).Body); strings.Contains(left, "zoe") {
		t.Errorf("the request is still there: %s", left)
	}
}

func TestAGrantBeatsNothing(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	id, _ := giveGrant(ws, ws.Reviewer, refundOf("1"), anyThread)
	wantGranted(ws, id, refundOf("1"))

	enact(ws, `name: no, effect: deny`)
	ws.Ask(refundOf("1")).WantJSON("decided_by", `["rule:no"]`)
	for _, rule := range []string{
		`name: two, effect: review, quorum: 2`,
		`name: plain, effect: review`,
		`name: its-own, effect: review, grants: 8h`,
		`name: doubtful, when: args.absent, effect: allow`,
		budgeted(`sum: args.amount_cents, max: 0.5`),
	} {
		enact(ws, rule)
		wantWaiting(ws, refundOf("1"))
	}

	ws.ApplyPolicy(`rules: []`)
	freeze := ws.Freeze(`{"tool":"refund_order"}`)
	wantWaiting(ws, refundOf("1"))
	superseded := wantWaiting(ws, with(refundOf("2"), "/thread_id", `"t"`))
	wantWaiting(ws, with(refundOf("1"), "/thread_id", `"t"`))
	ws.Read(superseded.ID()).WantJSON("status", `"superseded"`)
	ws.Thaw(freeze.ID())
	readGrant(ws, id).WantJSON("used", "1")
	wantGranted(ws, id, refundOf("1"))
}

func TestAGrantApprovesNothingOnItsGiversBehalf(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	sam := ws.AsPrincipal(auth.Principal{Role: auth.Reviewer, Name: "sam", Email: "sam@example.com"})
	ws.AsPrincipal(auth.Principal{Role: auth.Viewer, Name: "sams-phone", Email: "sam@example.com"})
	id, _ := giveGrant(ws, sam, refundOf("1"), anyThread)
	for _, name := range []string{"SAM", "sam@example.com", "sams-phone"} {
		wantWaiting(ws, with(refundOf("1"), "/requested_for", quote(name)))
	}
	wantGranted(ws, id, with(refundOf("1"), "/requested_for", `"zoe"`))
}

func TestAGrantSettlesWhatIsWaitingOnlyIfAsked(t *testing.T) {
	for name, rules := range map[string][]string{"with no policy": nil, "under a rule": {supportMayGrant}} {
		t.Run(name, func(t *testing.T) {
			ws := servertest.SharedWorkspace(t)
			if rules != nil {
				enact(ws, rules...)
			}
			sam := ws.As(auth.Reviewer, "sam", "support")
			var waiting []*response
			for _, request := range []string{refundOf("2"), with(refundOf("1"), "/requested_for", `"sam"`), refundOf("1"), refundOf("1"), refundOf("1")} {
				waiting = append(waiting, wantWaiting(ws, request))
			}
			source := wantWaiting(ws, refundOf("1"))
			unasked, _ := giveGrant(ws, sam, refundOf("1"), anyThread)
			woken := inBackground(func() *response { return ws.Agent.Get(pathOf(waiting[2]) + "?wait=30") })

			ballot := granting(`{"scope":"agent","uses":2,"waiting":true}`)
			id := sam.Post(pathOf(source)+"/decisions", ballot).Want(200).Text("grants/0/id")
			sam.Post(pathOf(source)+"/decisions", ballot).Want(200).WantJSON("grants/0/id", quote(id), "grants/1", absent)

			woken().WantJSON("decided_by", `["rule:grant:`+id+`"]`)
			var statuses []string
			for _, asked := range waiting {
				statuses = append(statuses, ws.Read(asked.ID()).Text("status"))
			}
			if want := []string{"pending", "pending", "decided", "decided", "pending"}; !slices.Equal(statuses, want) {
				t.Errorf("got %v, want %v", statuses, want)
			}
			readGrant(ws, unasked).WantJSON("used", "0")
			ws.Claim(waiting[3].ID(), holder).Want(200)
		})
	}
}

func TestAWaitingRequestThatTheLatestPolicyDeniesIsNotSettled(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	waiting := wantWaiting(ws, with(refundOf("1"), "/labels", `{"env":"prod"}`))
	enact(ws, `name: no, when: '"env" in labels', effect: deny`)
	giveGrant(ws, ws.Reviewer, refundOf("1"), `{"scope":"agent","waiting":true}`)
	ws.Read(waiting.ID()).WantJSON("status", `"pending"`)
	ws.Reviewer.Post(pathOf(waiting)+"/decisions", granting(anyThread)).WantFaultAt("/grant")
}

func TestAGrantIsExactAcrossReplicas(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	replicas := []*servertest.Workspace{ws, ws.On(ws.Replica())}
	decided := func(replies []*response) (count int) {
		for _, reply := range replies {
			if reply.Want(201).Text("status") == "decided" {
				count++
			}
		}
		return count
	}

	// The other replica has seen this agent with no grants, and knows of a new one at once.
	wantWaiting(replicas[1], refundOf("1"))
	id, _ := giveGrant(ws, ws.Reviewer, refundOf("1"), `{"scope":"agent","uses":15}`)
	wantGranted(replicas[1], id, refundOf("1"))
	if count := decided(together(40, func(i int) *response { return replicas[i%2].TryAsk(refundOf("1")) })); count != 14 {
		t.Errorf("14 uses were left, and %d calls were approved", count)
	}

	id, _ = giveGrant(ws, ws.Reviewer, refundOf("2"), anyThread)
	revoked := inBackground(func() *response { return replicas[1].Reviewer.Do("DELETE", "/v1/grants/"+id, "") })
	count := decided(together(40, func(i int) *response { return replicas[i%2].TryAsk(refundOf("2")) }))
	revoked().Want(204)
	wantWaiting(ws, refundOf("2"))
	if used := servertest.Query[int](ws, `SELECT used FROM grants WHERE id = $1`, id); used != count {
		t.Errorf("%d calls were approved, and %d counted", count, used)
	}
	if late := ws.Exec(`SELECT FROM approvals a, grants g WHERE a.decided_by = ARRAY['rule:grant:' || g.id] AND a.closed_at > g.ended_at`); late > 0 {
		t.Errorf("%d calls were approved after the grant had ended", late)
	}
}

func TestOfRacingBallotsOnlyTheWinnerGivesAGrant(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	people := []*client{ws.Reviewer, ws.Admin}
	for range 5 {
		asked := wantWaiting(ws, refundOf("1"))
		together(6, func(i int) *response { return people[i%2].Post(pathOf(asked)+"/decisions", granting(`{}`)) })
		givers := servertest.Query[[]string](ws, `SELECT array_agg(name) FROM grants JOIN principals p ON p.id = giver_id WHERE approval_id = $1`, asked.ID())
		if winner := ws.Read(asked.ID()).Text("decided_by/0"); !slices.Equal(givers, []string{winner}) {
			t.Errorf("%s decided, and %v gave grants", winner, givers)
		}
	}
}

func TestNoGrantSurvivesARaceWithItsGiversLeaving(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, supportMayGrant)
	sam := ws.As(auth.Reviewer, "sam")
	for range 10 {
		ws.UpdatePrincipal("sam", `{"groups":["support"]}`)
		asked := wantWaiting(ws, refundOf("1"))
		left := inBackground(func() *response { return ws.Admin.Do("PATCH", "/v1/principals/sam", `{"groups":[]}`) })
		if reply := sam.Post(pathOf(asked)+"/decisions", granting(anyThread)); reply.Status != 200 {
			reply.WantProblem(403, "not_eligible")
		}
		left().Want(200)
		ws.Admin.Get("/v1/grants").WantJSON("items", `[]`)
	}
}

func TestAGrantEndsWhenItsGiverTurnsOutToOwnTheAgent(t *testing.T) {
	alias := auth.Principal{Role: auth.Viewer, Name: "sams-phone", Email: "sam@example.com"}
	for name, link := range map[string]func(ws *servertest.Workspace){
		"by a new principal": func(ws *servertest.Workspace) { ws.AsPrincipal(alias) },
		"by a new email": func(ws *servertest.Workspace) {
			ws.As(alias.Role, alias.Name)
			ws.UpdatePrincipal(alias.Name, `{"email":"sam@example.com"}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			ws := servertest.SharedWorkspace(t)
			ws.UpdatePrincipal("billing", `{"owner":"sams-phone"}`)
			sam := ws.AsPrincipal(auth.Principal{Role: auth.Reviewer, Name: "sam", Email: alias.Email})
			own, _ := giveGrant(ws, sam, refundOf("1"), anyThread)
			independent, _ := giveGrant(ws, ws.Reviewer, refundOf("2"), anyThread)

			link(ws)
			sam.Post(pathOf(wantWaiting(ws, refundOf("1")))+"/decisions", batch(approve)).WantProblem(403, "self_review")
			readGrant(ws, own).WantJSON("status", `"giver_changed"`)
			wantGranted(ws, independent, refundOf("2"))
		})
	}
}

func TestTheRecordOfAGrantsUse(t *testing.T) {
	t.Run("marks self-review", func(t *testing.T) {
		ws := servertest.SharedWorkspace(t)
		enact(ws, `name: own, effect: review, self_review: true, grants: 1h`)
		id, _ := giveGrant(ws, ws.Reviewer, refundOf("1"), anyThread)
		for requester, marked := range map[string]string{"dana": "true", "zoe": absent} {
			used := wantGranted(ws, id, with(refundOf("1"), "/requested_for", quote(requester)))
			wantEvents(ws, used, "created", "decided")
			ws.Admin.Get(pathOf(used)+"/events").WantJSON("items/1/details/self_review", marked)
		}
	})
	t.Run("has each action's own grant, even with no policy", func(t *testing.T) {
		ws := servertest.SharedWorkspace(t)
		calling := func(tools ...string) string {
			var request servertest.Request
			for _, tool := range tools {
				request.Calls = append(request.Calls, servertest.Call{Tool: tool, Args: `{}`})
			}
			return request.JSON()
		}
		giveGrant(ws, ws.Reviewer, calling("build"), anyThread)
		id, _ := giveGrant(ws, ws.Admin, calling("deploy"), anyThread)
		ws.Ask(calling("build", "deploy")).WantJSON("status", `"decided"`)
		wantGranted(ws, id, calling("deploy")).WantJSON("earlier/0/by", `["rule:grant:`+id+`"]`)
	})
	t.Run("names the giver to somebody who comes too late", func(t *testing.T) {
		ws := servertest.SharedWorkspace(t)
		id, _ := giveGrant(ws, ws.Reviewer, refundOf("1"), anyThread)
		ws.Decide(wantGranted(ws, id, refundOf("1")).ID(), reject).Want(409).WantMention("detail", "decided by dana's grant")
	})
}

func TestErasureLocksGrantsInTheOrderThatUsesDo(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	first, one := giveGrant(ws, ws.Reviewer, refundOf("1"), anyThread)
	second, other := giveGrant(ws, ws.Reviewer, refundOf("2"), anyThread)
	ws.Exec(`UPDATE grants SET expires_at = clock_timestamp() WHERE id = $1`, first)

	// This is a batch that uses both, and took the first just before it expired.
	ws.Exec(`BEGIN`)
	ws.Exec(`SELECT FROM grants WHERE id = $1 FOR NO KEY UPDATE`, first)
	erasing := inBackground(func() *response { return ws.Admin.Post("/v1/erasures", `{"approval_ids":["`+one+`","`+other+`"]}`) })
	awaitBlocked(ws)
	if ws.Exec(`SELECT FROM grants WHERE id = $1 FOR NO KEY UPDATE SKIP LOCKED`, second) != 1 {
		t.Error("erasure holds the second grant while it waits for the first")
	}
	ws.Exec(`COMMIT`)
	erasing().Want(200).WantJSON("erased", "2")
}

// awaitBlocked returns once the service waits for a lock that the test holds.
func awaitBlocked(ws *servertest.Workspace) {
	ws.T.Helper()
	servertest.Eventually(ws.T, "a wait for the lock", func() bool {
		return ws.Exec(`SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))`) > 0
	})
}

func TestAGrantSettlesWhatIsWaitingInAThreadWhoseIDIsMasked(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: own, effect: review, grants: 1h, redact: [/token]`)
	asking := func(thread string, tools ...string) *response {
		request := servertest.Request{ThreadID: thread}
		for _, tool := range tools {
			request.Calls = append(request.Calls, servertest.Call{Tool: tool, Args: `{"token":"hunter2-hunter2"}`})
		}
		return wantWaiting(ws, again(request.JSON()))
	}
	const thread = "of-hunter2-hunter2"
	want := map[*response]string{asking(thread, "build"): "decided", asking(thread, "deploy"): "decided", asking("other", "build"): "pending"}
	ws.Reviewer.Post(pathOf(asking(thread, "build", "deploy"))+"/decisions", with(batch(approve, approve), "/grant", `{"waiting":true}`)).Want(200)
	for asked, status := range want {
		ws.Read(asked.ID()).WantJSON("status", quote(status))
	}
}

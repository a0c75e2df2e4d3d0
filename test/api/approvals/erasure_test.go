package approvals

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/audit/export"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const erasuresPath = "/v1/erasures"

func byID(approvals ...*response) string {
	return `{"approval_ids":["` + strings.Join(idsOf(approvals...), `","`) + `"]}`
}

// wantErasure erases after a dry run, which must change nothing and report the same.
func wantErasure(ws *servertest.Workspace, selector string, results map[string][]*response) {
	ws.T.Helper()
	admin, want := ws.Admin, map[string]string{}
	for result, approvals := range results {
		for _, id := range idsOf(approvals...) {
			want[id] = result
		}
	}
	check := func(dryRun string) {
		ws.T.Helper()
		report, got := admin.Post(erasuresPath, with(selector, "/dry_run", dryRun)).Want(200), map[string]string{}
		report.WantJSON("dry_run", dryRun, fmt.Sprint("items/", len(want)), absent)
		for _, result := range []string{"erased", "held", "pending"} {
			report.WantJSON(result, fmt.Sprint(len(results[result])))
		}
		for _, item := range report.At("items").Elements() {
			got[string(item.Get("id").Text())] = string(item.Get("result").Text())
		}
		if !maps.Equal(got, want) {
			ws.T.Errorf("%s with dry_run %s reports %v, want %v", selector, dryRun, got, want)
		}
	}
	wantNoChange(ws, func() { check("true") })
	check("false")
	wantErased(ws, true, results["erased"]...)
	wantErased(ws, false, append(results["held"], results["pending"]...)...)
}

func wantErased(ws *servertest.Workspace, want bool, approvals ...*response) {
	ws.T.Helper()
	for _, approval := range approvals {
		now := ws.Reviewer.Get(pathOf(approval)).Want(200)
		if (now.At("erased_at") != nil) != want || (now.At("action_requests/0") == nil) != want {
			ws.T.Errorf("want erased to be %v: %s", want, now.Body)
		}
	}
}

func verifiedExport(ws *servertest.Workspace, caller *client) string {
	ws.T.Helper()
	log := string(getWhenReady(ws, caller, "/v1/audit/export").Want(200).Body) + "\n"
	keys, err := export.ReadKeys(strings.NewReader(string(caller.Get("/.well-known/jwks.json").Body)))
	if err == nil {
		_, err = export.Verify(ws.T.Context(), strings.NewReader(log), export.Trust{Keys: keys})
	}
	if err != nil {
		ws.T.Errorf("the export does not verify: %v", err)
	}
	return log
}

func TestErasureByIDTakesEveryClosedStateAndTheChainStillVerifies(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	var closed []*response
	for _, state := range []string{"decided", "claimed", "cancelled", "expired", "superseded", "revoked", "stale"} {
		closed = append(closed, ws.Read(reach(ws, state, ownThread(refund)).ID()))
	}
	pending, bystander := ws.Ask(refund), reach(ws, "decided", ownThread(refund))
	elsewhere := servertest.NewWorkspace(t, ws.Server)
	foreign := reach(elsewhere, "decided", refund)
	verifiedExport(ws, ws.Admin)

	selector := byID(append(closed, pending, foreign, foreign, closed[0])...)
	wantErasure(ws, selector, map[string][]*response{"erased": closed, "pending": {pending}, "not_found": {foreign}})
	wantErasure(ws, selector, map[string][]*response{"already_erased": closed, "pending": {pending}, "not_found": {foreign}})
	wantErased(ws, false, bystander)
	wantErased(elsewhere, false, foreign)
	for _, was := range closed {
		ws.Read(was.ID()).WantJSON("status", string(was.At("status")), "next", `"stop"`, "resume", absent)
	}
	wantEvents(ws, closed[0], "created", "decided", "erased")
	verifiedExport(ws, ws.Admin)
}

func TestErasureByThreadOrLabelTakesEveryAgentsAndNoOtherWorkspaces(t *testing.T) {
	request := with(refund, "/labels", `{"user":"42","team":"pay"}`)
	for _, selector := range []string{`{"thread_id":"t1"}`, `{"label":"user:42"}`} {
		t.Run(selector, func(t *testing.T) {
			ws := servertest.SharedWorkspace(t)
			superseded := reach(ws, "superseded", request)
			pending := ws.TryAsk(changed(request)).Want(200)
			another := ws.Decide(ws.As(auth.Agent, "support").Post("/v1/approvals", request).ID(), reject).Want(200)
			bystander := reach(ws, "decided", with(request, "/thread_id", `"t10"`, "/labels/user", `"420"`))
			elsewhere := servertest.NewWorkspace(t, ws.Server)
			foreign := reach(elsewhere, "decided", request)

			wantErasure(ws, selector, map[string][]*response{"erased": {superseded, another}, "pending": {pending}})
			wantErased(ws, false, bystander)
			wantErased(elsewhere, false, foreign)
			wantListed(ws, ws.Reviewer, "thread_id=t1", pending)
			wantListed(ws, ws.Reviewer, "label=user:42", pending)
		})
	}
}

func TestEveryLabelThatCanBeSetCanBeErasedBy(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for key, value := range map[string]string{"flag": "", ":user": "42", "url": "https://a", "crm:" + nameOf(508): nameOf(512)} {
		asked := reach(ws, "decided", with(ownThread(refund), "/labels", `{`+quote(key)+`:`+quote(value)+`}`))
		wantErasure(ws, `{"label":`+quote(quote(key)+":"+value)+`}`, map[string][]*response{"erased": {asked}})
	}
}

func TestAnErasedApprovalKeepsOnlyItsFacts(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := with(refundAndPage, "/labels", `{"user":"42"}`, "/metadata", "7", "/context", `"Late"`, "/requested_for", `"sam"`)
	claimed := grant(ws, request, edit(`{"amount_cents":1}`), with(reject, "/message", `"No"`))
	ws.Agent.Post(redeemPath, with(callOf(claimed, 0), "/args/amount_cents", "1")).Want(200)
	reportOutcomes(ws, claimed, with(outcome(1, "failed"), "/detail", `"Busy"`)).Want(200)
	ws.Erase(byID(claimed))

	erased := ws.Read(claimed.ID())
	erased.WantJSON("status", `"decided"`, "agent", `"billing"`, "decided_by", `["dana"]`, "decisions", `[{"type":"edit"},{"type":"reject"}]`,
		"thread_id", `""`, "interrupt_id", `""`, "action_requests", `[]`, "review_configs", `[]`, "labels", `{}`,
		"digest", absent, "metadata", absent, "context", absent, "requested_for", absent, "execution", `"unknown"`)
	erased.WantEquivalent("outcomes", `[{"action":0,"status":"unknown","redeemed":true,"flagged":false},`+
		`{"action":1,"status":"failed","redeemed":false,"flagged":true}]`)
	ws.Reviewer.Get("/v1/approvals?flagged=true").WantJSON("items/0", string(erased.Body))
	ws.Agent.Get(pathOf(claimed)+"/events").WantJSON("items/5/type", `"approval.erased"`, "items/5/actor", `"root"`, "items/5/details/by", `"approval_ids"`)
	verifiedExport(ws, ws.Admin)
}

func TestAnErasedApprovalCannotBeUsedAndTheSamePostAsksAnew(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	decided, claimed := reach(ws, "decided", validForAnHour(refund)), grant(ws, ownThread(refund), approve)
	ws.Erase(byID(decided, claimed))
	for _, reply := range []*response{
		ws.Claim(decided.ID(), holder), ws.Revoke(decided.ID()), ws.Claim(claimed.ID(), holder), redeem(ws, claimed, 0), reportOutcomes(ws, claimed, outcome(0, "failed")),
	} {
		reply.WantConflict("erased", "decided")
	}
	ws.Decide(decided.ID(), approve).WantConflict("already_closed", "decided")
	ws.Agent.Get("/v1/threads/t1/interrupts/i1").WantProblem(404, "not_found")
	ws.Ask(refund).WantJSON("status", `"pending"`, "decisions", `[]`)
	ws.Read(decided.ID()).WantJSON("superseded_by", absent, "stale_at", absent)
}

func TestContentThatRacesAnErasureDoesNotOutliveIt(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin := ws.Admin
	for range 20 {
		claimed := grant(ws, ownThread(refund), approve)
		erasure := inBackground(func() *response { return admin.Post(erasuresPath, byID(claimed)) })
		if reply := reportOutcomes(ws, claimed, with(outcome(0, "failed"), "/detail", `"hush"`)); reply.Status != 200 {
			reply.WantConflict("erased", "decided")
		}
		erasure().Want(200).WantJSON("erased", "1")
	}
	if log := verifiedExport(ws, admin); strings.Contains(log, "hush") {
		t.Errorf("a detail is left: %s", log)
	}
}

func TestALargeErasureCountsAllAndListsWhatIsLeftFirst(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const workers, each = 7, 143 // One more than a report lists.
	together(workers, func(worker int) *response {
		for i := range each {
			ws.TryAsk(with(refund, "/interrupt_id", quote(fmt.Sprint(worker, i))))
		}
		return nil
	})
	ws.Exec(`UPDATE approvals SET expires_at = clock_timestamp() WHERE workspace_id = (SELECT id FROM workspaces WHERE name = $1)`, ws.Name)
	servertest.Eventually(t, "them to expire", func() bool { return ws.Reviewer.Get("/v1/approvals?status=pending&limit=1").At("items/0") == nil })
	pending := ws.Ask(refund)
	for _, dryRun := range []string{"true", "false"} {
		ws.Erase(`{"thread_id":"t1","dry_run":`+dryRun+`}`).WantJSON("erased", "1001", "pending", "1",
			"items/0/id", string(pending.At("id")), "items/999/result", `"erased"`, "items/1000", absent)
	}
	wantListed(ws, ws.Reviewer, "thread_id=t1", pending)
}

func TestAnUnclearErasureErasesNothing(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	decided := reach(ws, "decided", refund)
	wantRefusals(ws, erasuresPath, ws.Admin, `{"thread_id":"t1"}`, []refusal{
		{pointer: "", value: `{}`, hint: "exactly one"},
		{pointer: "", value: `{"thread_id":"t1","label":"user:42"}`, hint: "exactly one"},
		{pointer: "/thread_id", value: `""`},
		{pointer: "/label", value: `""`},
		{pointer: "/approval_ids", value: `[]`},
		{pointer: "/approval_ids", value: `[ ]`},
		{pointer: "/everything", value: `true`},
		{pointer: "/dry_run", value: `"true"`},
		{pointer: "/dryrun", value: `true`, hint: `"dry_run"`},
		{pointer: "", value: `{"label":"user"}`, faultAt: "/label"},
		{pointer: "", value: `{"label":"user:\u0000"}`, faultAt: "/label"},
		{pointer: "", value: with(byID(decided), "/approval_ids/1", `"t1"`), faultAt: "/approval_ids/1"},
		{pointer: "", value: `{"approval_ids":` + listOf(1001, string(decided.At("id"))) + `}`, faultAt: "/approval_ids"},
	})
}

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

func (o *office) admin() *client { return o.as(auth.Admin, "ada") }

func byID(approvals ...*response) string {
	return `{"approval_ids":["` + strings.Join(idsOf(approvals...), `","`) + `"]}`
}

func (o *office) erase(selector string) *response {
	o.t.Helper()
	return o.admin().Post(erasuresPath, selector).Want(200)
}

// wantErasure erases after a dry run, which must change nothing and report the same.
func (o *office) wantErasure(selector string, results map[string][]*response) {
	o.t.Helper()
	admin, want := o.admin(), map[string]string{}
	for result, approvals := range results {
		for _, id := range idsOf(approvals...) {
			want[id] = result
		}
	}
	check := func(dryRun string) {
		o.t.Helper()
		report, got := admin.Post(erasuresPath, with(selector, "/dry_run", dryRun)).Want(200), map[string]string{}
		o.want(report, "dry_run", dryRun, fmt.Sprint("items/", len(want)), absent)
		for _, result := range []string{"erased", "held", "pending"} {
			o.want(report, result, fmt.Sprint(len(results[result])))
		}
		for _, item := range report.At("items").Elements() {
			got[string(item.Get("id").Text())] = string(item.Get("result").Text())
		}
		if !maps.Equal(got, want) {
			o.t.Errorf("%s with dry_run %s reports %v, want %v", selector, dryRun, got, want)
		}
	}
	o.wantNoChange(func() { check("true") })
	check("false")
	o.wantErased(true, results["erased"]...)
	o.wantErased(false, append(results["held"], results["pending"]...)...)
}

func (o *office) wantErased(want bool, approvals ...*response) {
	o.t.Helper()
	for _, approval := range approvals {
		now := o.reviewer.Get(pathOf(approval)).Want(200)
		if (now.At("erased_at") != nil) != want || (now.At("action_requests/0") == nil) != want {
			o.t.Errorf("want erased to be %v: %s", want, now.Body)
		}
	}
}

func (o *office) verifiedExport(caller *client) string {
	o.t.Helper()
	log := string(o.getWhenReady(caller, "/v1/audit/export").Want(200).Body) + "\n"
	keys, err := export.ReadKeys(strings.NewReader(string(caller.Get("/.well-known/jwks.json").Body)))
	if err == nil {
		_, err = export.Verify(o.t.Context(), strings.NewReader(log), export.Trust{Keys: keys})
	}
	if err != nil {
		o.t.Errorf("the export does not verify: %v", err)
	}
	return log
}

func TestErasureByIDTakesEveryClosedStateAndTheChainStillVerifies(t *testing.T) {
	o := newOffice(t)
	var closed []*response
	for _, state := range []string{"decided", "claimed", "cancelled", "expired", "superseded", "revoked", "stale"} {
		closed = append(closed, o.read(o.reach(state, ownThread(refund))))
	}
	pending, bystander := o.ask(refund), o.reach("decided", ownThread(refund))
	elsewhere := officeOn(t, o.server)
	foreign := elsewhere.reach("decided", refund)
	o.verifiedExport(o.admin())

	selector := byID(append(closed, pending, foreign, foreign, closed[0])...)
	o.wantErasure(selector, map[string][]*response{"erased": closed, "pending": {pending}, "not_found": {foreign}})
	o.wantErasure(selector, map[string][]*response{"already_erased": closed, "pending": {pending}, "not_found": {foreign}})
	o.wantErased(false, bystander)
	elsewhere.wantErased(false, foreign)
	for _, was := range closed {
		o.want(o.read(was), "status", string(was.At("status")), "next", `"stop"`, "resume", absent)
	}
	o.wantEvents(closed[0], "created", "decided", "erased")
	o.verifiedExport(o.admin())
}

func TestErasureByThreadOrLabelTakesEveryAgentsAndNoOtherWorkspaces(t *testing.T) {
	request := with(refund, "/labels", `{"user":"42","team":"pay"}`)
	for _, selector := range []string{`{"thread_id":"t1"}`, `{"label":"user:42"}`} {
		t.Run(selector, func(t *testing.T) {
			o := newOffice(t)
			superseded := o.reach("superseded", request)
			pending := o.post(changed(request)).Want(200)
			another := o.decide(o.as(auth.Agent, "support").Post("/v1/approvals", request), reject).Want(200)
			bystander := o.reach("decided", with(request, "/thread_id", `"t10"`, "/labels/user", `"420"`))
			elsewhere := officeOn(t, o.server)
			foreign := elsewhere.reach("decided", request)

			o.wantErasure(selector, map[string][]*response{"erased": {superseded, another}, "pending": {pending}})
			o.wantErased(false, bystander)
			elsewhere.wantErased(false, foreign)
			o.wantListed(o.reviewer, "thread_id=t1", pending)
			o.wantListed(o.reviewer, "label=user:42", pending)
		})
	}
}

func TestEveryLabelThatCanBeSetCanBeErasedBy(t *testing.T) {
	o := newOffice(t)
	for key, value := range map[string]string{"flag": "", ":user": "42", "url": "https://a", "crm:" + nameOf(508): nameOf(512)} {
		asked := o.reach("decided", with(ownThread(refund), "/labels", `{`+quote(key)+`:`+quote(value)+`}`))
		o.wantErasure(`{"label":`+quote(quote(key)+":"+value)+`}`, map[string][]*response{"erased": {asked}})
	}
}

func TestAnErasedApprovalKeepsOnlyItsFacts(t *testing.T) {
	o := newOffice(t)
	request := with(refundAndPage, "/labels", `{"user":"42"}`, "/metadata", "7", "/context", `"Late"`, "/requested_for", `"sam"`)
	claimed := o.grant(request, edit(`{"amount_cents":1}`), with(reject, "/message", `"No"`))
	o.agent.Post(redeemPath, with(callOf(claimed, 0), "/args/amount_cents", "1")).Want(200)
	o.report(claimed, with(outcome(1, "failed"), "/detail", `"Busy"`)).Want(200)
	o.erase(byID(claimed))

	erased := o.read(claimed)
	o.want(erased, "status", `"decided"`, "agent", `"billing"`, "decided_by", `["dana"]`, "decisions", `[{"type":"edit"},{"type":"reject"}]`,
		"thread_id", `""`, "interrupt_id", `""`, "action_requests", `[]`, "review_configs", `[]`, "labels", `{}`,
		"digest", absent, "metadata", absent, "context", absent, "requested_for", absent, "execution", `"unknown"`)
	o.wantEquivalent(erased, "outcomes", `[{"action":0,"status":"unknown","redeemed":true,"flagged":false},`+
		`{"action":1,"status":"failed","redeemed":false,"flagged":true}]`)
	o.want(o.reviewer.Get("/v1/approvals?flagged=true"), "items/0", string(erased.Body))
	o.want(o.agent.Get(pathOf(claimed)+"/events"), "items/5/type", `"approval.erased"`, "items/5/actor", `"ada"`, "items/5/details/by", `"approval_ids"`)
	o.verifiedExport(o.admin())
}

func TestAnErasedApprovalCannotBeUsedAndTheSamePostAsksAnew(t *testing.T) {
	o := newOffice(t)
	decided, claimed := o.reach("decided", validForAnHour(refund)), o.grant(ownThread(refund), approve)
	o.erase(byID(decided, claimed))
	for _, reply := range []*response{
		o.claim(decided, holder), o.revoke(decided), o.claim(claimed, holder), o.redeem(claimed, 0), o.report(claimed, outcome(0, "failed")),
	} {
		o.wantConflict(reply, "erased", "decided")
	}
	o.wantConflict(o.decide(decided, approve), "already_closed", "decided")
	o.wantProblem(o.agent.Get("/v1/threads/t1/interrupts/i1"), 404, "not_found")
	o.want(o.ask(refund), "status", `"pending"`, "decisions", `[]`)
	o.want(o.read(decided), "superseded_by", absent, "stale_at", absent)
}

func TestContentThatRacesAnErasureDoesNotOutliveIt(t *testing.T) {
	o := newOffice(t)
	admin := o.admin()
	for range 20 {
		claimed := o.grant(ownThread(refund), approve)
		erasure := inBackground(func() *response { return admin.Post(erasuresPath, byID(claimed)) })
		if reply := o.report(claimed, with(outcome(0, "failed"), "/detail", `"hush"`)); reply.Status != 200 {
			o.wantConflict(reply, "erased", "decided")
		}
		o.want(erasure().Want(200), "erased", "1")
	}
	if log := o.verifiedExport(admin); strings.Contains(log, "hush") {
		t.Errorf("a detail is left: %s", log)
	}
}

func TestALargeErasureCountsAllAndListsWhatIsLeftFirst(t *testing.T) {
	o := newOffice(t)
	const workers, each = 7, 143 // One more than a report lists.
	together(workers, func(worker int) *response {
		for i := range each {
			o.post(with(refund, "/interrupt_id", quote(fmt.Sprint(worker, i))))
		}
		return nil
	})
	o.exec(`UPDATE approvals SET expires_at = clock_timestamp() WHERE workspace_id = (SELECT id FROM workspaces WHERE name = $1)`, o.workspace)
	servertest.Eventually(t, "them to expire", func() bool { return o.reviewer.Get("/v1/approvals?status=pending&limit=1").At("items/0") == nil })
	pending := o.ask(refund)
	for _, dryRun := range []string{"true", "false"} {
		o.want(o.erase(`{"thread_id":"t1","dry_run":`+dryRun+`}`), "erased", "1001", "pending", "1",
			"items/0/id", string(pending.At("id")), "items/999/result", `"erased"`, "items/1000", absent)
	}
	o.wantListed(o.reviewer, "thread_id=t1", pending)
}

func TestAnUnclearErasureErasesNothing(t *testing.T) {
	o := newOffice(t)
	decided := o.reach("decided", refund)
	o.wantRefusals(erasuresPath, o.admin(), `{"thread_id":"t1"}`, []refusal{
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

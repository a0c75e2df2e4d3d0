package approvals

import (
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func TestEarlierSaysWhatCameOfTheSameCall(t *testing.T) {
	o := newOffice(t)
	for state, want := range map[string][2]string{
		"pending": {`"pending"`, absent}, "decided": {`"approved"`, absent}, "claimed": {`"approved"`, `"unknown"`},
		"cancelled": {`"cancelled"`, absent}, "revoked": {`"revoked"`, absent}, "superseded": {`"superseded"`, absent},
	} {
		request := with(refund, "/action_requests/0/args/order_id", quote(state))
		first := o.reach(state, ownThread(request))
		again := o.ask(ownThread(request))
		o.want(again, "earlier/0/approval_id", string(first.At("id")), "earlier/0/result", want[0], "earlier/0/outcome", want[1], "earlier/1", absent)
		o.wantSame(o.read(again), again)
		o.want(o.reviewer.Get("/v1/approvals?thread_id="+again.Text("thread_id")), "items/0/earlier", string(again.At("earlier")))
		o.want(o.read(first), "earlier", absent)
	}
}

func TestEarlierGoesByTheAgentToolAndArguments(t *testing.T) {
	o := newOffice(t)
	o.decide(o.ask(refundAndPage), approve, `{"type":"reject","message":"Asleep"}`).Want(200)
	page := ownThread(with(refund, "/action_requests/0", `{"name":"page_oncall","args":{}}`, "/review_configs/0/action_name", `"page_oncall"`))
	o.want(o.ask(page), "earlier/0/action", "0", "earlier/0/result", `"rejected"`, "earlier/0/message", `"Asleep"`)

	o.want(o.ask(ownThread(refund)), "earlier", absent)
	respelt := with(refund, "/action_requests/0/args", `{"amount_cents":4200,"order_id":"\u0041-1001"}`, "/action_requests/0/description", `"Again"`)
	o.want(o.ask(ownThread(respelt)), "earlier/0/result", `"pending"`)
	o.want(o.ask(refundOf("4201")), "earlier", absent)
	o.want(o.as(auth.Agent, "support").Post("/v1/approvals", refund).Want(201), "earlier", absent)
	o.want(officeOn(t, o.server).ask(refund), "earlier", absent)
}

func TestEarlierHoldsTheNewestFive(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds)
	asks := o.askMany(7, changed(refund))
	o.want(asks[6], "earlier/0/approval_id", string(asks[5].At("id")), "earlier/0/by", `["rule:small"]`,
		"earlier/4/approval_id", string(asks[1].At("id")), "earlier/5", absent)
}

func TestErasureLeavesNoTraceOfACall(t *testing.T) {
	o := newOffice(t)
	o.enact(anyTwo)
	first := o.decide(o.ask(refundAndPage), `{"type":"reject","message":"Private"}`, reject).Want(200)
	second := o.ask(ownThread(refundAndPage))
	o.want(second, "earlier/0/message", `"Private"`, "earlier/1/action", "1")
	o.erase(byID(first))
	o.want(o.read(second), "earlier", absent)

	o.erase(byID(o.cancel(second).Want(200)))
	o.want(o.reviewer.Get(pathOf(second)).Want(200), "earlier", absent, "reviews", absent)
	if left := query[int](o, `SELECT count(*) FROM approval_calls c JOIN workspaces w ON w.id = c.workspace_id WHERE w.name = $1`, o.workspace); left > 0 {
		t.Errorf("%d hashes of calls are left", left)
	}
	o.want(o.ask(refundAndPage), "earlier", absent)
}

func TestOnlyWhatPeopleTurnedDownLatelyIsThrottled(t *testing.T) {
	o := newOffice(t)
	const repeats = "repeats: {max_rejections: 1, within: 1h}\n"
	rejected := o.decide(o.ask(refund), reject).Want(200)
	o.ask(ownThread(refund)) // It is off by default.

	o.putPolicy(repeats + rulesOf(hugeRefunds)).Want(200)
	o.wantProblem(o.post(ownThread(refund)), 429, "too_many_repeats")
	o.wantProblem(o.post(ownThread(with(refundAndPage, "/action_requests/0/args", at(refund, "action_requests/0/args")))), 429, "too_many_repeats")
	o.want(o.post(refund).Want(200), "id", string(rejected.At("id"))) // The agent can still fetch its answer.
	o.as(auth.Agent, "support").Post("/v1/approvals", refund).Want(201)

	o.askMany(2, refundOf("1000000"))
	for _, state := range []string{"claimed", "cancelled", "expired", "pending"} {
		o.read(o.reach(state, refundOf("1")))
	}
	o.reviewer.Post(pathOf(o.ask(refundOf("1")))+"/cancel", "").Want(200)
	o.wantProblem(o.post(refundOf("1")), 429, "too_many_repeats")

	o.putPolicy(repeats + rulesOf(smallRefunds)).Want(200)
	o.want(o.ask(refundOf("1")), "status", `"decided"`)
	o.want(o.ask(refundOf("1000000")), "status", `"pending"`)
	o.exec(`UPDATE approvals SET closed_at = closed_at - interval '1h' WHERE id = $1`, rejected.Text("id"))
	o.ask(ownThread(refund))
}

func TestAskingForWhatAnEditRanIsFlaggedUntilItIsErased(t *testing.T) {
	o := newOffice(t)
	ran := o.grant(refund, editTo(2100))
	o.report(ran, outcome(0, "succeeded")).Want(200)
	again := o.ask(ownThread(with(refund, "/action_requests/0/args", `{"amount_cents":2100}`)))
	o.want(again, "earlier/0/approval_id", string(ran.At("id")), "earlier/0/result", `"edited"`, "earlier/0/by", `["dana"]`,
		"earlier/0/outcome", `"succeeded"`, "earlier/1", absent)

	o.erase(byID(ran))
	if left := query[int](o, `SELECT count(*) FROM approval_calls WHERE approval_id = $1`, ran.Text("id")); left > 0 {
		t.Errorf("%d hashes of calls are left", left)
	}
}

func TestOnlyTheEditThatWonIsRecorded(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(refund)
	o.wantStatuses(together(6, func(i int) *response { return o.decide(asked, editTo(i)) }), map[int]int{200: 1, 409: 5})
	if edits := query[int](o, `SELECT count(*) FROM approval_calls WHERE approval_id = $1 AND is_edit`, asked.Text("id")); edits != 1 {
		t.Errorf("%d edits are recorded", edits)
	}
}

func TestEarlierNamesThoseWhoDecidedThatAction(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: free, tools: [free], effect: allow`, `name: banned, tools: [banned], effect: deny`,
		`name: pay, tools: [pay], effect: review, reviewers: [finance]`)
	request := callsTo("free", "pay", "other")
	asked := o.ask(request)
	voteOn(o.reviewer, asked, 1, "null", "null", reject).Want(200)
	voteOn(o.member("fay", "finance"), asked, 1, "null", approve, "null").Want(200)
	o.want(o.ask(ownThread(request)), "earlier/0/by", `["rule:free"]`, "earlier/1/by", `["fay"]`, "earlier/2/by", `["dana"]`)

	o.ask(callsTo("banned", "free"))
	o.want(o.ask(callsTo("banned")), "earlier/0/by", `["rule:banned"]`)
}

func TestARejectionOutlastsItsBatch(t *testing.T) {
	o := newOffice(t)
	rules := rulesOf(`name: pay, tools: [pay], effect: review, reviewers: [finance], redact: [/amount_cents]`)
	for tool, end := range map[string]func(asked *response){
		"pending":   func(*response) {},
		"cancelled": func(asked *response) { o.cancel(asked).Want(200) },
		"expired":   func(asked *response) { o.passDeadline(asked); o.read(asked) },
		"superseded": func(asked *response) {
			o.ask(with(callsTo("next"), "/thread_id", string(asked.At("thread_id"))))
		},
	} {
		o.putPolicy(rules).Want(200)
		asked := o.ask(callsTo(tool, "pay"))
		o.decide(asked, rejecting("Never"), "null").Want(200)
		end(asked)
		again := o.ask(callsTo(tool))
		for _, shown := range []*response{again, o.reviewer.Get(pathOf(again))} {
			o.want(shown, "earlier/0/result", `"rejected"`, "earlier/0/by", `["dana"]`, "earlier/0/message", `"Never"`)
		}
		o.putPolicy("repeats: {max_rejections: 1, within: 1h}\n" + rules).Want(200)
		o.wantProblem(o.post(callsTo(tool)), 429, "too_many_repeats")
		o.ask(callsTo("pay"))
	}
}

func TestOneLongDecisionIsNotShownOverAndOver(t *testing.T) {
	o := newOffice(t)
	o.decide(o.ask(callsTo("pay")), with(reject, "/message", quote(strings.Repeat("x", 60_000)))).Want(200)
	asked := o.ask(callsTo(slices.Repeat([]string{"pay"}, 256)...))
	o.want(asked, "earlier/255/result", `"rejected"`, "earlier/255/message", absent)
	if len(asked.Text("earlier/0/message")) != 60_000 || len(asked.Body) > 2<<20 {
		t.Errorf("the reply has %d bytes", len(asked.Body))
	}
}

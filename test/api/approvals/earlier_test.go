package approvals

import (
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestEarlierSaysWhatCameOfTheSameCall(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for state, want := range map[string][2]string{
		"pending": {`"pending"`, absent}, "decided": {`"approved"`, absent}, "claimed": {`"approved"`, `"unknown"`},
		"cancelled": {`"cancelled"`, absent}, "revoked": {`"revoked"`, absent}, "superseded": {`"superseded"`, absent},
	} {
		request := with(refund, "/action_requests/0/args/order_id", quote(state))
		first := reach(ws, state, ownThread(request))
		again := ws.Ask(ownThread(request))
		again.WantJSON("earlier/0/approval_id", string(first.At("id")), "earlier/0/result", want[0], "earlier/0/outcome", want[1], "earlier/1", absent)
		ws.Read(again.ID()).WantSameAs(again)
		ws.Reviewer.Get("/v1/approvals?thread_id="+again.Text("thread_id")).WantJSON("items/0/earlier", string(again.At("earlier")))
		ws.Read(first.ID()).WantJSON("earlier", absent)
	}
}

func TestEarlierGoesByTheAgentToolAndArguments(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.Decide(ws.Ask(refundAndPage).ID(), approve, `{"type":"reject","message":"Asleep"}`).Want(200)
	page := ownThread(with(refund, "/action_requests/0", `{"name":"page_oncall","args":{}}`, "/review_configs/0/action_name", `"page_oncall"`))
	ws.Ask(page).WantJSON("earlier/0/action", "0", "earlier/0/result", `"rejected"`, "earlier/0/message", `"Asleep"`)

	ws.Ask(ownThread(refund)).WantJSON("earlier", absent)
	respelt := with(refund, "/action_requests/0/args", `{"amount_cents":4200,"order_id":"\u0041-1001"}`, "/action_requests/0/description", `"Again"`)
	ws.Ask(ownThread(respelt)).WantJSON("earlier/0/result", `"pending"`)
	ws.Ask(refundOf("4201")).WantJSON("earlier", absent)
	ws.As(auth.Agent, "support").Post("/v1/approvals", refund).Want(201).WantJSON("earlier", absent)
	servertest.NewWorkspace(t, ws.Server).Ask(refund).WantJSON("earlier", absent)
}

func TestEarlierHoldsTheNewestFive(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds)
	asks := askMany(ws, 7, changed(refund))
	asks[6].WantJSON("earlier/0/approval_id", string(asks[5].At("id")), "earlier/0/by", `["rule:small"]`,
		"earlier/4/approval_id", string(asks[1].At("id")), "earlier/5", absent)
}

func TestErasureLeavesNoTraceOfACall(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, anyTwo)
	first := ws.Decide(ws.Ask(refundAndPage).ID(), `{"type":"reject","message":"Private"}`, reject).Want(200)
	second := ws.Ask(ownThread(refundAndPage))
	second.WantJSON("earlier/0/message", `"Private"`, "earlier/1/action", "1")
	ws.Erase(byID(first))
	ws.Read(second.ID()).WantJSON("earlier", absent)

	ws.Erase(byID(ws.Cancel(second.ID()).Want(200)))
	ws.Reviewer.Get(pathOf(second)).Want(200).WantJSON("earlier", absent, "reviews", absent)
	if left := servertest.Query[int](ws, `SELECT count(*) FROM approval_calls c JOIN workspaces w ON w.id = c.workspace_id WHERE w.name = $1`, ws.Name); left > 0 {
		t.Errorf("%d hashes of calls are left", left)
	}
	ws.Ask(refundAndPage).WantJSON("earlier", absent)
}

func TestOnlyWhatPeopleTurnedDownLatelyIsThrottled(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const repeats = "repeats: {max_rejections: 1, within: 1h}\n"
	rejected := ws.Decide(ws.Ask(refund).ID(), reject).Want(200)
	ws.Ask(ownThread(refund)) // It is off by default.

	putPolicy(ws, repeats+rulesOf(hugeRefunds)).Want(200)
	ws.TryAsk(ownThread(refund)).WantProblem(429, "too_many_repeats")
	ws.TryAsk(ownThread(with(refundAndPage, "/action_requests/0/args", at(refund, "action_requests/0/args")))).WantProblem(429, "too_many_repeats")
	ws.TryAsk(refund).Want(200).WantJSON("id", string(rejected.At("id"))) // The agent can still fetch its answer.
	ws.As(auth.Agent, "support").Post("/v1/approvals", refund).Want(201)

	askMany(ws, 2, refundOf("1000000"))
	for _, state := range []string{"claimed", "cancelled", "expired", "pending"} {
		ws.Read(reach(ws, state, refundOf("1")).ID())
	}
	ws.Reviewer.Post(pathOf(ws.Ask(refundOf("1")))+"/cancel", "").Want(200)
	ws.TryAsk(refundOf("1")).WantProblem(429, "too_many_repeats")

	putPolicy(ws, repeats+rulesOf(smallRefunds)).Want(200)
	ws.Ask(refundOf("1")).WantJSON("status", `"decided"`)
	ws.Ask(refundOf("1000000")).WantJSON("status", `"pending"`)
	ws.Exec(`UPDATE approvals SET closed_at = closed_at - interval '1h' WHERE id = $1`, rejected.ID())
	ws.Ask(ownThread(refund))
}

func TestAskingForWhatAnEditRanIsFlaggedUntilItIsErased(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ran := grant(ws, refund, editTo(2100))
	reportOutcomes(ws, ran, outcome(0, "succeeded")).Want(200)
	again := ws.Ask(ownThread(with(refund, "/action_requests/0/args", `{"amount_cents":2100}`)))
	again.WantJSON("earlier/0/approval_id", string(ran.At("id")), "earlier/0/result", `"edited"`, "earlier/0/by", `["dana"]`,
		"earlier/0/outcome", `"succeeded"`, "earlier/1", absent)

	ws.Erase(byID(ran))
	if left := servertest.Query[int](ws, `SELECT count(*) FROM approval_calls WHERE approval_id = $1`, ran.ID()); left > 0 {
		t.Errorf("%d hashes of calls are left", left)
	}
}

func TestOnlyTheEditThatWonIsRecorded(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refund)
	wantStatuses(ws, together(6, func(i int) *response { return ws.Decide(asked.ID(), editTo(i)) }), map[int]int{200: 1, 409: 5})
	if edits := servertest.Query[int](ws, `SELECT count(*) FROM approval_calls WHERE approval_id = $1 AND is_edit`, asked.ID()); edits != 1 {
		t.Errorf("%d edits are recorded", edits)
	}
}

func TestEarlierNamesThoseWhoDecidedThatAction(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: free, tools: [free], effect: allow`, `name: banned, tools: [banned], effect: deny`,
		`name: pay, tools: [pay], effect: review, reviewers: [finance]`)
	request := callsTo("free", "pay", "other")
	asked := ws.Ask(request)
	voteOn(ws.Reviewer, asked, 1, "null", "null", reject).Want(200)
	voteOn(ws.As(auth.Reviewer, "fay", "finance"), asked, 1, "null", approve, "null").Want(200)
	ws.Ask(ownThread(request)).WantJSON("earlier/0/by", `["rule:free"]`, "earlier/1/by", `["fay"]`, "earlier/2/by", `["dana"]`)

	ws.Ask(callsTo("banned", "free"))
	ws.Ask(callsTo("banned")).WantJSON("earlier/0/by", `["rule:banned"]`)
}

func TestARejectionOutlastsItsBatch(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	rules := rulesOf(`name: pay, tools: [pay], effect: review, reviewers: [finance], redact: [/amount_cents]`)
	for tool, end := range map[string]func(asked *response){
		"pending":   func(*response) {},
		"cancelled": func(asked *response) { ws.Cancel(asked.ID()).Want(200) },
		"expired":   func(asked *response) { ws.PassDeadline(asked.ID()); ws.Read(asked.ID()) },
		"superseded": func(asked *response) {
			ws.Ask(with(callsTo("next"), "/thread_id", string(asked.At("thread_id"))))
		},
	} {
		putPolicy(ws, rules).Want(200)
		asked := ws.Ask(callsTo(tool, "pay"))
		ws.Decide(asked.ID(), rejecting("Never"), "null").Want(200)
		end(asked)
		again := ws.Ask(callsTo(tool))
		for _, shown := range []*response{again, ws.Reviewer.Get(pathOf(again))} {
			shown.WantJSON("earlier/0/result", `"rejected"`, "earlier/0/by", `["dana"]`, "earlier/0/message", `"Never"`)
		}
		putPolicy(ws, "repeats: {max_rejections: 1, within: 1h}\n"+rules).Want(200)
		ws.TryAsk(callsTo(tool)).WantProblem(429, "too_many_repeats")
		ws.Ask(callsTo("pay"))
	}
}

func TestOneLongDecisionIsNotShownOverAndOver(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.Decide(ws.Ask(callsTo("pay")).ID(), with(reject, "/message", quote(strings.Repeat("x", 60_000)))).Want(200)
	asked := ws.Ask(callsTo(slices.Repeat([]string{"pay"}, 256)...))
	asked.WantJSON("earlier/255/result", `"rejected"`, "earlier/255/message", absent)
	if len(asked.Text("earlier/0/message")) != 60_000 || len(asked.Body) > 2<<20 {
		t.Errorf("the reply has %d bytes", len(asked.Body))
	}
}

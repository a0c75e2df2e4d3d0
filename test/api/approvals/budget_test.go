package approvals

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const financeReviews = `name: rest, effect: review, reviewers: [finance]`

func budgeted(budget string) string {
	return `name: small, tools: [refund_order], effect: allow, budget: {within: 1h, ` + budget + `}`
}

func refundTo(customer, cents string) string {
	return with(refundOf(cents), "/action_requests/0/args/customer_id", customer)
}

func wantAllowed(ws *servertest.Workspace, requests ...string) {
	ws.T.Helper()
	for _, request := range requests {
		ws.Ask(request).WantJSON("status", `"decided"`, "decided_by", `["rule:small"]`)
	}
}

func wantWaiting(ws *servertest.Workspace, request string) *response {
	ws.T.Helper()
	asked := ws.Ask(request)
	asked.WantJSON("status", `"pending"`)
	return asked
}

// shownWaiting is what a reviewer sees of a request that must wait.
func shownWaiting(ws *servertest.Workspace, request string) *response {
	ws.T.Helper()
	return ws.Reviewer.Get(pathOf(wantWaiting(ws, request)))
}

const firstNote = "reviews/0/rules/0/note"

func TestPastABudgetAPersonReviewsAndSeesWhatWasSpent(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, budgeted(`calls: 3, sum: args.amount_cents, max: 2500`), `name: any, effect: allow`, `name: none, effect: deny`, financeReviews)
	wantAllowed(ws, refundOf("999"), refundOf("999"))

	over := wantWaiting(ws, refundOf("999"))
	ws.Reviewer.Get(pathOf(over)).WantMention(firstNote, `"small"`, "last 1h", "2 of its 3 calls", "1998 of its 2500", "add 999")
	ws.Decide(over.ID(), approve).WantProblem(403, "not_eligible")
	voteOn(ws.As(auth.Reviewer, "fay", "finance"), over, 0, approve).Want(200)

	// What a person approved was not charged, and the limit itself is within the budget.
	wantAllowed(ws, refundOf("502"))
	shownWaiting(ws, refundOf("0")).WantMention(firstNote, "3 of its 3 calls", "2500 of its 2500")

	if events := ws.Admin.Get(pathOf(over) + "/events").Body; strings.Contains(string(events), "1998") {
		t.Errorf("the audit log's facts hold other requests' amounts: %s", events)
	}
}

func TestABudgetAddsDecimalsExactly(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, budgeted(`sum: args.amount_cents, max: 0.3`))
	wantAllowed(ws, refundOf("0.1"), refundOf("0.2"))
	wantWaiting(ws, refundOf("1e-300"))
}

func TestNoAmountRefillsOrEscapesABudget(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, budgeted(`sum: args.amount_cents, max: 100`))
	wantAllowed(ws, refundOf("100"))
	for _, cents := range []string{"-100", "-0.5", `"-100"`, absent, "null", "1e308", "18446744073709551615", "1e999", "1"} {
		wantWaiting(ws, refundOf(cents))
	}
}

func TestARetryIsChargedOnce(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, budgeted(`calls: 2`))
	request := refundOf("1")
	first := ws.Ask(request)
	for _, repeat := range together(8, func(int) *response { return ws.TryAsk(request) }) {
		repeat.Want(200).WantJSON("id", quote(first.ID()))
	}
	racing := refundOf("2")
	for _, reply := range together(8, func(int) *response { return ws.TryAsk(racing) }) {
		reply.WantJSON("status", `"decided"`)
	}
	ws.TryAsk(request).Want(200).WantJSON("status", `"decided"`)
	shownWaiting(ws, refundOf("1")).WantMention(firstNote, "2 of its 2 calls")
}

func TestANewPolicyResetsNoBudget(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, budgeted(`calls: 1`))
	wantAllowed(ws, refundOf("1"))
	ws.ApplyPolicy(`rules: []`)
	enact(ws, `name: other, tools: [x], effect: deny`, budgeted(`calls: 1`))
	wantWaiting(ws, refundOf("1"))
	enact(ws, budgeted(`calls: 2`))
	wantAllowed(ws, refundOf("1"))
	wantWaiting(ws, refundOf("1"))
}

func TestABudgetsWindowSlides(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	pass := func(interval string) {
		ws.Exec(`UPDATE budget_spends SET spent_at = spent_at - $2::interval WHERE workspace_id = $1`, ws.ID, interval)
	}
	enact(ws, budgeted(`sum: args.amount_cents, max: 100`))
	wantAllowed(ws, refundOf("60"))
	pass("40 minutes")
	wantAllowed(ws, refundOf("40"))
	wantWaiting(ws, refundOf("1"))
	pass("21 minutes")
	shownWaiting(ws, refundOf("61")).WantMention(firstNote, "1 call,", "40 of its 100")
	wantAllowed(ws, refundOf("60"))

	// A longer window reaches what the shorter had let go, and only what none can reach is pruned.
	enact(ws, strings.Replace(budgeted(`sum: args.amount_cents, max: 100`), "1h", "90d", 1))
	prune := func() {
		if _, err := ws.Store.Budgets.Prune(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	pass("89 days")
	prune()
	shownWaiting(ws, refundOf("1")).WantMention(firstNote, "160 of its 100")
	pass("2 days")
	prune()
	if left := ws.Exec(`SELECT FROM budget_spends WHERE workspace_id = $1`, ws.ID); left != 0 {
		t.Errorf("%d spends outlived every window", left)
	}
	wantAllowed(ws, refundOf("100"))
}

func TestABudgetIsEachAgentsUnlessItIsPerSomethingElse(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	other := ws.As(auth.Agent, "support")
	enact(ws, budgeted(`calls: 1`))
	wantAllowed(ws, refundOf("1"))
	other.Post("/v1/approvals", refundOf("1")).WantJSON("status", `"decided"`)
	elsewhere := servertest.NewWorkspace(t, ws.Server)
	enact(elsewhere, budgeted(`calls: 1`))
	wantAllowed(elsewhere, refundOf("1"))

	enact(ws, budgeted(`calls: 1, per: args.customer_id`))
	wantAllowed(ws, refundTo(`"cus_zoe"`, "1"), refundTo(`42`, "1"))
	other.Post("/v1/approvals", refundTo(`"cus_zoe"`, "1")).WantJSON("status", `"pending"`)
	for _, customer := range []string{`" CUS_ZOE"`, `"42"`, `42.0`, `"042"`, `["cus_ann"]`, `null`} {
		wantWaiting(ws, refundTo(customer, "1"))
	}
	shownWaiting(ws, refundOf("1")).WantMention(firstNote, "missing key")

	stored := servertest.Query[string](ws, `SELECT string_agg(s::text || encode(budget, 'escape'), '') FROM budget_spends s WHERE workspace_id = $1`, ws.ID)
	if strings.Contains(stored, "cus_zoe") {
		t.Errorf("a value of per is stored in clear: %s", stored)
	}
}

func TestABatchIsChargedActionByAction(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: never, tools: [wipe], effect: deny`, budgeted(`sum: args.amount_cents, max: 100`))
	refunding := func(cents int) servertest.Call {
		return servertest.Call{Tool: "refund_order", Args: fmt.Sprintf(`{"amount_cents":%d}`, cents)}
	}
	// Nothing in a batch that a rule cancels can run, so it costs nothing.
	ws.Ask(servertest.Request{Calls: []servertest.Call{refunding(100), {Tool: "wipe", Args: `{}`}}, Allowed: []string{"approve"}}.JSON()).
		WantJSON("status", `"cancelled"`)

	asked := wantWaiting(ws, servertest.Request{Calls: []servertest.Call{refunding(60), refunding(60), refunding(30)}}.JSON())
	asked.WantJSON("reviews/0/rules/0/effect", `"allow"`, "reviews/1/rules/0/effect", `"review"`, "reviews/2/rules/0/effect", `"allow"`)
	shownWaiting(ws, refundOf("11")).WantMention(firstNote, "90 of its 100")
}

func TestWhatIsNotChargedGetsTheReviewPastTheBudget(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, budgeted(`calls: 1`), financeReviews+`, grants: 1h, expires_in: 1h, on_timeout: allow`)
	wantFinance := func(asked *response) { asked.WantJSON("reviews/0/rules/0/name", `"rest"`) }

	wantFinance(wantWaiting(ws, with(refundOf("1"), "/review_configs/0/allowed_decisions", `["edit","reject"]`)))
	freeze := ws.Freeze(`{"everything":true}`)
	wantFinance(wantWaiting(ws, refundOf("1")))
	ws.Thaw(freeze.ID())
	wantAllowed(ws, refundOf("1"))

	over := wantWaiting(ws, refundOf("1"))
	ws.As(auth.Reviewer, "fay", "finance").Post(pathOf(over)+"/decisions", granting(`{}`)).WantFaultAt("/grant")
	ws.PassDeadline(over.ID())
	ws.Read(over.ID()).WantJSON("status", `"expired"`)
}

func TestAMaskedAmountsSumIsNotShown(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, budgeted(`sum: args.amount_cents, max: 5000`)+`, redact: [/amount_cents]`)
	wantAllowed(ws, refundOf("4321"))
	shown := shownWaiting(ws, refundOf("876"))
	shown.WantMention(firstNote, "1 call", "masked")
	if note := shown.Text(firstNote); strings.Contains(note, "4321") || strings.Contains(note, "876") {
		t.Errorf("the note shows a masked amount: %s", note)
	}
}

func TestABudgetIsExactAcrossReplicasAndRestarts(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	replicas := []*servertest.Workspace{ws, ws.On(ws.Replica())}
	enact(ws, budgeted(`calls: 12, sum: args.amount_cents, max: 1000, per: args.customer_id`))

	// The first customer's calls run out, and the second's money. A batch takes from both, in either order.
	random := rand.New(rand.NewPCG(1, 2))
	requests := make([]string, 60)
	for i := range requests {
		calls := []servertest.Call{
			{Tool: "refund_order", Args: `{"customer_id":"a","amount_cents":1}`},
			{Tool: "refund_order", Args: `{"customer_id":"b","amount_cents":125}`},
		}
		random.Shuffle(2, func(x, y int) { calls[x], calls[y] = calls[y], calls[x] })
		requests[i] = servertest.Request{Calls: calls[:1+random.IntN(2)]}.JSON()
	}
	allowed := map[string]int{}
	for _, reply := range together(len(requests), func(i int) *response { return replicas[i%2].TryAsk(requests[i]) }) {
		for action := range reply.Want(201).At("action_requests").Elements() {
			if position := strconv.Itoa(action); reply.Text("reviews/"+position+"/rules/0/effect") == "allow" {
				allowed[reply.Text("action_requests/"+position+"/args/customer_id")]++
			}
		}
	}
	if allowed["a"] != 12 || allowed["b"] != 8 {
		t.Errorf("allowed %v, want 12 for a and 8 for b", allowed)
	}
	wantWaiting(ws.On(ws.Replica()), refundTo(`"b"`, "1"))
}

func TestAnAgentIsNotToldWhatOthersHaveSpent(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, budgeted(`sum: args.amount_cents, max: 5000, per: args.customer_id`))
	ws.As(auth.Agent, "support").Post("/v1/approvals", refundTo(`"zoe"`, "4321")).WantJSON("status", `"decided"`)
	over := wantWaiting(ws, refundTo(`"zoe"`, "999"))
	for _, told := range []*response{over, ws.Read(over.ID())} {
		told.WantJSON(firstNote, quote(`The rule "small" allows this only within its budget.`))
	}
	ws.Reviewer.Get(pathOf(over)).WantMention(firstNote, "4321 of its 5000")
}

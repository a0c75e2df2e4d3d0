package approvals

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/approvald/approvald/test/kit/jsontest"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMain(m *testing.M) {
	jsontest.FixSeed()
	servertest.Main(m)
}

type (
	client   = servertest.Client
	response = servertest.Response
)

// refund is the request that most tests start from.
const refund = `{"thread_id":"t1","interrupt_id":"i1",` +
	`"action_requests":[{"name":"refund_order","args":{"order_id":"A-1001","amount_cents":4200}}],` +
	`"review_configs":[{"action_name":"refund_order","allowed_decisions":["approve","edit","reject","respond"]}]}`

// refundAndPage has two actions, of which the second can only be approved or rejected.
const refundAndPage = `{"thread_id":"t1","interrupt_id":"i1",` +
	`"action_requests":[{"name":"refund_order","args":{"amount_cents":4200}},{"name":"page_oncall","args":{}}],` +
	`"review_configs":[{"action_name":"refund_order","allowed_decisions":["approve","edit","reject","respond"],` +
	`"args_schema":{"properties":{"amount_cents":{"type":"integer","maximum":5000}},"required":["amount_cents"]}},` +
	`{"action_name":"page_oncall","allowed_decisions":["approve","reject"]}]}`

const (
	approve = `{"type":"approve"}`
	reject  = `{"type":"reject"}`
)

func edit(args string) string { return `{"type":"edit","edited_action":{"args":` + args + `}}` }

func batch(decisions ...string) string { return `{"decisions":[` + strings.Join(decisions, ",") + `]}` }

// ownThread moves a request to a thread that nothing else uses.
func ownThread(request string) string { return with(request, "/thread_id", quote(rand.Text())) }

func pathOf(approval *response) string { return "/v1/approvals/" + approval.ID() }

// reach asks, and takes the approval to a state: a status, or "claimed". The request has one action.
func reach(ws *servertest.Workspace, state, request string) *response {
	ws.T.Helper()
	if state == "stale" {
		request = validForAnHour(request)
	}
	asked := ws.Ask(request)
	switch state {
	case "decided":
		ws.Decide(asked.ID(), approve).Want(200)
	case "claimed":
		ws.Decide(asked.ID(), approve).Want(200)
		ws.Claim(asked.ID(), holder).Want(200)
	case "revoked":
		ws.Revoke(ws.Decide(asked.ID(), approve).Want(200).ID()).Want(200)
	case "stale":
		ws.PassValidity(ws.Decide(asked.ID(), approve).Want(200).ID())
	case "cancelled":
		ws.Cancel(asked.ID()).Want(200)
	case "expired":
		ws.PassDeadline(asked.ID())
	case "superseded":
		ws.Ask(changed(request))
	}
	return asked
}

// changed is a request under the same names with other content.
func changed(request string) string {
	return with(request, "/action_requests/0/args/amount_cents", "99")
}

// allEvents includes the unsealed ones, so that the absence of an event needs no wait. It has a row for
// each repeat of a refusal, whether or not the chain has their count yet.
const allEvents = `(SELECT workspace_id, subject, type, occurred_at FROM events WHERE details NOT LIKE '%"repeats":%'
	UNION ALL SELECT workspace_id, subject, type, occurred_at FROM event_outbox WHERE details NOT LIKE '%"repeats":%'
	UNION ALL SELECT workspace_id, subject, type, last_at FROM refusals, generate_series(1, repeats)) e`

const refused = "decision_refused"

func wantEvents(ws *servertest.Workspace, approval *response, want ...string) {
	ws.T.Helper()
	wantEventsAbout(ws, approval.ID(), want...)
}

func wantEventsAbout(ws *servertest.Workspace, subject string, want ...string) {
	ws.T.Helper()
	got := servertest.Query[[]string](ws, `SELECT array_agg(replace(type, 'approval.', '') ORDER BY occurred_at) FROM `+allEvents+`
		WHERE subject = $1`, subject)
	if !slices.Equal(got, want) {
		ws.T.Errorf("got the events %v, want %v", got, want)
	}
}

// wantNoChange fails if anything is written in the workspace while during runs.
func wantNoChange(ws *servertest.Workspace, during func()) {
	ws.T.Helper()
	wantRefusedDecisions(ws, 0, during)
}

// wantRefusedDecisions is wantNoChange, but for the events of so many refused decisions.
func wantRefusedDecisions(ws *servertest.Workspace, count int, during func()) {
	ws.T.Helper()
	state := func() []int {
		return servertest.Query[[]int](ws, `SELECT ARRAY[
			(SELECT count(*) FROM `+allEvents+` WHERE workspace_id = w.id AND type = $2),
			(SELECT count(*) FROM `+allEvents+` WHERE workspace_id = w.id AND type <> $2),
			(SELECT coalesce(sum(revision), 0) FROM approvals WHERE workspace_id = w.id),
			(SELECT count(*) FROM approval_requests WHERE workspace_id = w.id),
			(SELECT count(*) FROM approval_answers WHERE workspace_id = w.id)]
			FROM workspaces w WHERE name = $1`, ws.Name, "approval."+refused)
	}
	want := state()
	want[0] += count
	during()
	if got := state(); !slices.Equal(got, want) {
		ws.T.Errorf("refusals, other events, revisions, requests and answers are %v, want %v", got, want)
	}
}

// refusedDecisionsPer is how many such events one refused call adds.
func refusedDecisionsPer(path string) int {
	if strings.HasSuffix(path, "/decisions") {
		return 1
	}
	return 0
}

// getWhenReady repeats a call that answers 503 while the replica is busy: for figures that are still
// being counted, or for an export while other tests have all the places.
func getWhenReady(ws *servertest.Workspace, caller *client, path string) (reply *response) {
	ws.T.Helper()
	servertest.Eventually(ws.T, path, func() bool {
		reply = caller.Get(path)
		return reply.Status != 503
	})
	return reply
}

// together makes calls at the same time.
func together(count int, call func(index int) *response) []*response {
	replies := make([]*response, count)
	var calls sync.WaitGroup
	for i := range replies {
		calls.Go(func() { replies[i] = call(i) })
	}
	calls.Wait()
	return replies
}

// inBackground starts a call, and returns a function that waits for its reply.
func inBackground(call func() *response) func() *response {
	reply := make(chan *response, 1)
	go func() { reply <- call() }()
	return func() *response { return <-reply }
}

const maxBody = 4 << 20

// nameOf has two-byte characters, since the limit counts bytes.
func nameOf(bytes int) string { return strings.Repeat("é", bytes/2) + strings.Repeat("x", bytes%2) }

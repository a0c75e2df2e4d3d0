package approvals

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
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

var shared servertest.Shared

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

// office is one test's workspace, with the agent "billing" and the reviewer "dana".
type office struct {
	t               *testing.T
	server          *servertest.Server
	workspace       string
	agent, reviewer *client
	db              func() *pgx.Conn
}

// newOffice makes t parallel, and gives it a workspace on the shared replica.
func newOffice(t *testing.T) *office {
	t.Helper()
	server := shared.Join(t)
	t.Parallel()
	return officeOn(t, server)
}

func officeOn(t *testing.T, server *servertest.Server) *office {
	t.Helper()
	o := &office{t: t, server: server, workspace: strings.ToLower(rand.Text()), db: sync.OnceValue(server.DB)}
	o.agent, o.reviewer = o.as(auth.Agent, "billing"), o.as(auth.Reviewer, "dana")
	return o
}

// run runs a subtest in the same workspace, and waits for it.
func (o *office) run(name string, test func(o *office)) {
	o.t.Run(name, func(t *testing.T) {
		inner := *o
		inner.t, inner.agent, inner.reviewer = t, o.agent.In(t), o.reviewer.In(t)
		test(&inner)
	})
}

func (o *office) as(role auth.Role, name string) *client {
	return o.asPrincipal(auth.Principal{Role: role, Name: name})
}

func (o *office) asPrincipal(principal auth.Principal) *client {
	return o.server.AsPrincipal(o.workspace, principal).In(o.t)
}

// ownThread moves a request to a thread that nothing else uses.
func ownThread(request string) string { return with(request, "/thread_id", quote(rand.Text())) }

// ask posts a request that must make a new approval.
func (o *office) ask(request string) *response {
	o.t.Helper()
	return o.post(request).Want(201)
}

func (o *office) post(request string) *response {
	o.t.Helper()
	return o.agent.Post("/v1/approvals", request)
}

func pathOf(approval *response) string { return "/v1/approvals/" + approval.Text("id") }

func (o *office) read(approval *response) *response {
	o.t.Helper()
	return o.agent.Get(pathOf(approval)).Want(200)
}

func (o *office) decide(approval *response, decisions ...string) *response {
	o.t.Helper()
	return o.reviewer.Post(pathOf(approval)+"/decisions", batch(decisions...))
}

func (o *office) claim(approval *response, holder string) *response {
	o.t.Helper()
	return o.agent.Post(pathOf(approval)+"/claim", `{"holder":`+quote(holder)+`}`)
}

func (o *office) cancel(approval *response) *response {
	o.t.Helper()
	return o.agent.Post(pathOf(approval)+"/cancel", "")
}

// passDeadline only moves the deadline. Noticing is left to the server.
func (o *office) passDeadline(approval *response) {
	o.t.Helper()
	o.exec(`UPDATE approvals SET expires_at = clock_timestamp() WHERE id = $1`, approval.Text("id"))
}

// reach asks, and takes the approval to a state: a status, or "claimed". The request has one action.
func (o *office) reach(state, request string) *response {
	o.t.Helper()
	if state == "stale" {
		request = validForAnHour(request)
	}
	asked := o.ask(request)
	switch state {
	case "decided":
		o.decide(asked, approve).Want(200)
	case "claimed":
		o.decide(asked, approve).Want(200)
		o.claim(asked, holder).Want(200)
	case "revoked":
		o.revoke(o.decide(asked, approve).Want(200)).Want(200)
	case "stale":
		o.passValidity(o.decide(asked, approve).Want(200))
	case "cancelled":
		o.cancel(asked).Want(200)
	case "expired":
		o.passDeadline(asked)
	case "superseded":
		o.ask(changed(request))
	}
	return asked
}

// changed is a request under the same names with other content.
func changed(request string) string {
	return with(request, "/action_requests/0/args/amount_cents", "99")
}

func (o *office) exec(sql string, args ...any) {
	o.t.Helper()
	if _, err := o.db().Exec(o.t.Context(), sql, args...); err != nil {
		o.t.Fatal(err)
	}
}

func query[T any](o *office, sql string, args ...any) (result T) {
	o.t.Helper()
	if err := o.db().QueryRow(o.t.Context(), sql, args...).Scan(&result); err != nil {
		o.t.Fatal(err)
	}
	return result
}

// allEvents includes the unsealed ones, so that the absence of an event needs no wait. It has a row for
// each repeat of a refusal, whether or not the chain has their count yet.
const allEvents = `(SELECT workspace_id, subject, type, occurred_at FROM events WHERE details NOT LIKE '%"repeats":%'
	UNION ALL SELECT workspace_id, subject, type, occurred_at FROM event_outbox WHERE details NOT LIKE '%"repeats":%'
	UNION ALL SELECT workspace_id, subject, type, last_at FROM refusals, generate_series(1, repeats)) e`

const refused = "decision_refused"

func (o *office) wantEvents(approval *response, want ...string) {
	o.t.Helper()
	o.wantEventsAbout(approval.Text("id"), want...)
}

func (o *office) wantEventsAbout(subject string, want ...string) {
	o.t.Helper()
	got := query[[]string](o, `SELECT array_agg(replace(type, 'approval.', '') ORDER BY occurred_at) FROM `+allEvents+`
		WHERE subject = $1`, subject)
	if !slices.Equal(got, want) {
		o.t.Errorf("got the events %v, want %v", got, want)
	}
}

// wantNoChange fails if anything is written in the workspace while during runs.
func (o *office) wantNoChange(during func()) {
	o.t.Helper()
	o.wantRefusedDecisions(0, during)
}

// wantRefusedDecisions is wantNoChange, but for the events of so many refused decisions.
func (o *office) wantRefusedDecisions(count int, during func()) {
	o.t.Helper()
	state := func() []int {
		return query[[]int](o, `SELECT ARRAY[
			(SELECT count(*) FROM `+allEvents+` WHERE workspace_id = w.id AND type = $2),
			(SELECT count(*) FROM `+allEvents+` WHERE workspace_id = w.id AND type <> $2),
			(SELECT coalesce(sum(revision), 0) FROM approvals WHERE workspace_id = w.id),
			(SELECT count(*) FROM approval_requests WHERE workspace_id = w.id),
			(SELECT count(*) FROM approval_answers WHERE workspace_id = w.id)]
			FROM workspaces w WHERE name = $1`, o.workspace, "approval."+refused)
	}
	want := state()
	want[0] += count
	during()
	if got := state(); !slices.Equal(got, want) {
		o.t.Errorf("refusals, other events, revisions, requests and answers are %v, want %v", got, want)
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
func (o *office) getWhenReady(caller *client, path string) (reply *response) {
	o.t.Helper()
	servertest.Eventually(o.t, path, func() bool {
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

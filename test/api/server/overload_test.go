package server_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/test/kit/servertest"
)

// With these, one principal may have one call in progress. What must wait is refused, or waits out the test.
const (
	oneCallEach = 8
	noPatience  = time.Nanosecond
)

func admitting(limits limit.Limits) servertest.Option {
	return func(config *server.Config) { config.Admission, config.MCPReviewers = limits, true }
}

func (o *office) wantShed(reply *servertest.Response, status int, code, mention string) {
	o.t.Helper()
	same(o.t, "code", reply.Want(status).Text("code"), code)
	same(o.t, "Retry-After", reply.Header.Get("Retry-After"), "1")
	mentions(o.t, reply.Text("detail"), mention)
}

func (o *office) awaitRoom(as *servertest.Client) {
	o.t.Helper()
	servertest.Eventually(o.t, "room", func() bool { return as.Get("/v1/me").Status == http.StatusOK })
}

// awaitTwoStuckOn counts only reads, since the pruning at a replica's start may be stuck too.
func (o *office) awaitTwoStuckOn(table string) {
	o.t.Helper()
	servertest.Eventually(o.t, "two lookups", func() bool {
		return o.exec(`SELECT FROM pg_locks WHERE NOT granted AND mode = 'AccessShareLock' AND relation = $1::text::regclass
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, table) == 2
	})
}

func TestAnAgentsSlowUploadsStarveNobodyElse(t *testing.T) {
	o := newOffice(t, admitting(limit.Limits{Patience: noPatience}))
	flooder := o.As(auth.Agent, "flooder")
	uploads := []socket{o.beginUpload("/v1/approvals", 4<<20, bearer(flooder)), o.beginUpload("/v1/approvals", 4<<20, bearer(flooder))}
	o.wantShed(flooder.Get("/v1/approvals"), http.StatusTooManyRequests, "rate_limited", "large bodies and lists")
	o.begin("POST /v1/approvals", bearer(flooder), "Expect: 100-continue", "Transfer-Encoding: chunked").want(http.StatusTooManyRequests)
	o.begin("POST /v1/approvals", bearer(flooder), fmt.Sprint("Content-Length: ", 4<<20+1)).want(http.StatusRequestEntityTooLarge)
	servertest.Eventually(t, "a small call", func() bool { return flooder.Get("/v1/me").Status == http.StatusOK })
	for len(uploads) < 16 {
		uploads = append(uploads, o.beginUpload("/v1/approvals", 100, bearer(flooder)))
	}
	o.wantShed(o.As(auth.Agent, "flooder").Post("/v1/approvals", request("t", "{}")), http.StatusTooManyRequests, "rate_limited", "APPROVALD_MAX_CALLS")
	same(t, "metric", o.metric(`approvald_shed_total{limit="calls"}`), 1)
	same(t, "approvals", len(items(o.admin.Get("/v1/approvals"))), 0)

	id := o.ask()
	o.approve(id)
	o.claim(id)
	_ = uploads[0].Close()
	o.awaitRoom(flooder)
}

func TestAFullReplicaAnswers503AndStillItsHealthChecks(t *testing.T) {
	o := newOffice(t, admitting(limit.Limits{Calls: 1, Patience: noPatience}))
	cookie := o.cookie(o.reviewer)
	o.beginUpload("/v1/approvals", 100, bearer(o.agent))
	o.wantShed(o.reviewer.Get("/v1/me"), http.StatusServiceUnavailable, "unavailable", "calls in progress")
	redemption := o.As(auth.Agent, "tools").Post("/v1/receipts/redeem", `{}`).Want(http.StatusServiceUnavailable)
	same(t, "a shed redemption says that it spent nothing", field(redemption.Body, "not_started"), "true")
	same(t, "MCP", o.postMCP(o.reviewer.Key, `{}`), "503 unavailable")
	same(t, "the inbox's Retry-After", o.begin("GET /", cookie).want(http.StatusServiceUnavailable).Get("Retry-After"), "1")
	for _, path := range []string{"/healthz", "/readyz", "/.well-known/jwks.json"} {
		o.WithKey("").Get(path).Want(http.StatusOK)
	}
}

func TestWaitsAndStreamsHoldNoTurnAndHaveBoundsOfTheirOwn(t *testing.T) {
	o := newOffice(t, admitting(limit.Limits{Calls: oneCallEach, Waits: 2, Streams: 2}))
	id := o.ask()
	wait := o.park(id)
	// It cannot queue, with its one place taken, so it may meet the end of its previous call.
	ask := func(method, path, body string) (reply *servertest.Response) {
		servertest.Eventually(t, "a turn", func() bool {
			reply = o.agent.Do(method, path, body)
			return reply.Status != http.StatusTooManyRequests
		})
		return reply
	}
	o.wantShed(o.agent.Get("/v1/approvals/"+id+"?wait=25"), http.StatusTooManyRequests, "rate_limited", "APPROVALD_MAX_WAITS")
	other := ask(http.MethodPost, "/v1/approvals?wait=120", request("other", "{}")).Want(http.StatusCreated)
	same(t, "an ask that cannot wait", other.Text("status"), "pending")
	o.approve(other.Text("id"))
	same(t, "a wait that need not", ask(http.MethodGet, "/v1/approvals/"+other.Text("id")+"?wait=120", "").Text("status"), "decided")

	o.follow(o.admin, "")
	o.wantShed(o.admin.Do(http.MethodGet, "/v1/events", "", "Accept", "text/event-stream"), http.StatusTooManyRequests, "rate_limited", "event streams")
	o.follow(o.As(auth.Viewer, "auditor"), "")
	o.approve(id)
	same(t, "the wait", (<-wait).Want(http.StatusOK).Text("status"), "decided")
	pending := ask(http.MethodPost, "/v1/approvals", request("third", "{}")).Text("id")
	ask(http.MethodGet, "/v1/approvals/"+pending+"?wait=0.01", "").Want(http.StatusOK)
}

func TestAWokenWaiterTakesATurn(t *testing.T) {
	o := newOffice(t, admitting(limit.Limits{Calls: oneCallEach, Patience: time.Second}))
	id := o.ask()
	wait := o.park(id)
	o.beginUpload("/v1/approvals", 100, bearer(o.agent))
	o.approve(id)
	o.wantShed(<-wait, http.StatusTooManyRequests, "rate_limited", "calls in progress")
}

func TestACallThatWaitedDoesNotOutliveItsKey(t *testing.T) {
	o := newOffice(t, admitting(limit.Limits{Calls: oneCallEach, Waits: 2, Patience: servertest.Patience}))
	const ballot, form = `{"decisions": [{"type": "approve"}]}`, "reason=x"
	id, erin := o.ask(), o.As(auth.Reviewer, "erin")
	inInbox := o.beginUpload("/approvals/"+id+"/cancel", len(form), o.cookie(erin), asForm)
	deciding := o.beginUpload("/v1/approvals/"+id+"/decisions", len(ballot), bearer(o.reviewer))
	// There is one place to wait in, so the refusal of either shows that the other has it.
	reads := make(chan int)
	for range 2 {
		go func() { reads <- o.reviewer.Get("/v1/approvals/" + id).Status }()
	}
	same(t, "the call with no place", <-reads, http.StatusTooManyRequests)
	for _, revoked := range []*servertest.Client{o.reviewer, erin} {
		o.admin.Do(http.MethodDelete, "/v1/keys/"+revoked.KeyID, "").Want(http.StatusNoContent)
	}
	deciding.send(ballot).want(http.StatusUnauthorized)
	inInbox.send(form).want(http.StatusUnauthorized)
	same(t, "the queued call", <-reads, http.StatusUnauthorized)
	same(t, "status", o.agent.Get("/v1/approvals/"+id).Text("status"), "pending")
}

func TestBadCredentialsCannotTakeTheDatabasesConnections(t *testing.T) {
	o := newOffice(t, admitting(limit.Limits{Patience: noPatience}))
	o.ask()
	oldSignIn, form := o.cookie(o.reviewer), "key="+o.reviewer.Key
	o.exec(`BEGIN; LOCK sign_in_links`)
	stuck := []socket{o.begin("GET /sign-in/link?token=a"), o.begin("GET /sign-in/link?token=b")}
	o.awaitTwoStuckOn("sign_in_links")
	o.wantShed(o.WithKey("apk_unknown").Get("/v1/me"), http.StatusServiceUnavailable, "unavailable", "keys and sign-ins")
	o.begin("GET /", "Cookie: approvald_sign_in=unknown").want(http.StatusServiceUnavailable)
	for path, form := range map[string]string{"/sign-in": "key=x", "/sign-in/link": "token=x", "/sign-out": "x"} {
		o.beginUpload(path, len(form), asForm, "Cookie: approvald_sign_in=unknown").send(form).want(http.StatusServiceUnavailable)
	}
	o.WithKey("").Get("/readyz").Want(http.StatusOK)
	o.ask()
	o.beginUpload("/sign-in", len(form), asForm, oldSignIn).send(form).want(http.StatusSeeOther)
	o.exec(`ROLLBACK`)
	for _, lookup := range stuck {
		lookup.want(http.StatusUnauthorized)
	}
}

func TestADecisionThatIsShedAfterItsUploadIsNoRefusal(t *testing.T) {
	o := newOffice(t, admitting(limit.Limits{Patience: noPatience}))
	const ballot = `{"decisions": [{"type": "approve"}]}`
	id := o.ask()
	deciding := o.beginUpload("/v1/approvals/"+id+"/decisions", len(ballot), bearer(o.reviewer))
	// After any revocation, every key must be looked up again.
	o.admin.Do(http.MethodDelete, "/v1/keys/"+o.As(auth.Viewer, "gone").KeyID, "").Want(http.StatusNoContent)
	o.exec(`BEGIN; LOCK keys`)
	stuck := []socket{o.begin("GET /v1/me", bearer(o.reviewer)), o.begin("GET /v1/me", bearer(o.reviewer))}
	o.awaitTwoStuckOn("keys")
	deciding.send(ballot).want(http.StatusTooManyRequests)
	o.exec(`ROLLBACK`)
	for _, lookup := range stuck {
		lookup.want(http.StatusOK)
	}
	o.approve(id)
	o.settle()
	same(t, "refusals", len(o.eventsOf(id, "approval.decision_refused")), 0)
}

//go:build e2e

package server_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/test/kit/expect"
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

func wantShed(ws *servertest.Workspace, reply *servertest.Response, status int, code, mention string) {
	ws.T.Helper()
	expect.Equal(ws.T, "code", reply.Want(status).Text("code"), code)
	expect.Equal(ws.T, "Retry-After", reply.Header.Get("Retry-After"), "1")
	expect.Contains(ws.T, reply.Text("detail"), mention)
}

func awaitRoom(ws *servertest.Workspace, as *servertest.Client) {
	ws.T.Helper()
	servertest.Eventually(ws.T, "room", func() bool { return as.Get("/v1/me").Status == http.StatusOK })
}

// awaitTwoStuckOn counts only reads, since the pruning at a replica's start may be stuck too.
func awaitTwoStuckOn(ws *servertest.Workspace, table string) {
	ws.T.Helper()
	servertest.Eventually(ws.T, "two lookups", func() bool {
		return ws.Exec(`SELECT FROM pg_locks WHERE NOT granted AND mode = 'AccessShareLock' AND relation = $1::text::regclass
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, table) == 2
	})
}

func TestAnAgentsSlowUploadsStarveNobodyElse(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, admitting(limit.Limits{Patience: noPatience}))
	flooder := ws.As(auth.Agent, "flooder")
	uploads := []socket{beginUpload(ws, "/v1/approvals", 4<<20, bearer(flooder)), beginUpload(ws, "/v1/approvals", 4<<20, bearer(flooder))}
	wantShed(ws, flooder.Get("/v1/approvals"), http.StatusTooManyRequests, "rate_limited", "large bodies and lists")
	beginCall(ws, "POST /v1/approvals", bearer(flooder), "Expect: 100-continue", "Transfer-Encoding: chunked").want(http.StatusTooManyRequests)
	beginCall(ws, "POST /v1/approvals", bearer(flooder), fmt.Sprint("Content-Length: ", 4<<20+1)).want(http.StatusRequestEntityTooLarge)
	servertest.Eventually(t, "a small call", func() bool { return flooder.Get("/v1/me").Status == http.StatusOK })
	for len(uploads) < 16 {
		uploads = append(uploads, beginUpload(ws, "/v1/approvals", 100, bearer(flooder)))
	}
	wantShed(ws, ws.As(auth.Agent, "flooder").Post("/v1/approvals", request("t", "{}")), http.StatusTooManyRequests, "rate_limited", "APPROVALD_MAX_CALLS")
	expect.Equal(t, "metric", ws.Metric(`approvald_shed_total{limit="calls"}`), 1)
	expect.Equal(t, "approvals", len(ws.Admin.Get("/v1/approvals").Items()), 0)

	id := askRefund(ws)
	ws.Approve(id)
	ws.Claim(id, "worker-1").Want(http.StatusOK)
	_ = uploads[0].Close()
	awaitRoom(ws, flooder)
}

func TestAFullReplicaAnswers503AndStillItsHealthChecks(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, admitting(limit.Limits{Calls: 1, Patience: noPatience}))
	cookie := cookieOf(ws, ws.Reviewer)
	beginUpload(ws, "/v1/approvals", 100, bearer(ws.Agent))
	wantShed(ws, ws.Reviewer.Get("/v1/me"), http.StatusServiceUnavailable, "unavailable", "calls in progress")
	redemption := ws.As(auth.Agent, "tools").Post("/v1/receipts/redeem", `{}`).Want(http.StatusServiceUnavailable)
	expect.Equal(t, "a shed redemption says that it spent nothing", field(redemption.Body, "not_started"), "true")
	expect.Equal(t, "MCP", postMCP(ws, ws.Reviewer.Key, `{}`), "503 unavailable")
	expect.Equal(t, "the inbox's Retry-After", beginCall(ws, "GET /", cookie).want(http.StatusServiceUnavailable).Get("Retry-After"), "1")
	for _, path := range []string{"/healthz", "/readyz", "/.well-known/jwks.json"} {
		ws.WithKey("").Get(path).Want(http.StatusOK)
	}
}

func TestWaitsAndStreamsHoldNoTurnAndHaveBoundsOfTheirOwn(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, admitting(limit.Limits{Calls: oneCallEach, Waits: 2, Streams: 2}))
	id := askRefund(ws)
	wait := park(ws, id)
	// It cannot queue, with its one place taken, so it may meet the end of its previous call.
	ask := func(method, path, body string) (reply *servertest.Response) {
		servertest.Eventually(t, "a turn", func() bool {
			reply = ws.Agent.Do(method, path, body)
			return reply.Status != http.StatusTooManyRequests
		})
		return reply
	}
	wantShed(ws, ws.Agent.Get("/v1/approvals/"+id+"?wait=25"), http.StatusTooManyRequests, "rate_limited", "APPROVALD_MAX_WAITS")
	other := ask(http.MethodPost, "/v1/approvals?wait=120", request("other", "{}")).Want(http.StatusCreated)
	expect.Equal(t, "an ask that cannot wait", other.Text("status"), "pending")
	ws.Approve(other.ID())
	expect.Equal(t, "a wait that need not", ask(http.MethodGet, "/v1/approvals/"+other.ID()+"?wait=120", "").Text("status"), "decided")

	follow(ws, ws.Admin, "")
	wantShed(ws, ws.Admin.Do(http.MethodGet, "/v1/events", "", "Accept", "text/event-stream"), http.StatusTooManyRequests, "rate_limited", "event streams")
	follow(ws, ws.As(auth.Viewer, "auditor"), "")
	ws.Approve(id)
	expect.Equal(t, "the wait", (<-wait).Want(http.StatusOK).Text("status"), "decided")
	pending := ask(http.MethodPost, "/v1/approvals", request("third", "{}")).ID()
	ask(http.MethodGet, "/v1/approvals/"+pending+"?wait=0.01", "").Want(http.StatusOK)
}

func TestAWokenWaiterTakesATurn(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, admitting(limit.Limits{Calls: oneCallEach, Patience: time.Second}))
	id := askRefund(ws)
	wait := park(ws, id)
	beginUpload(ws, "/v1/approvals", 100, bearer(ws.Agent))
	ws.Approve(id)
	wantShed(ws, <-wait, http.StatusTooManyRequests, "rate_limited", "calls in progress")
}

func TestACallThatWaitedDoesNotOutliveItsKey(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, admitting(limit.Limits{Calls: oneCallEach, Waits: 2, Patience: servertest.Patience}))
	const ballot, form = `{"decisions": [{"type": "approve"}]}`, "reason=x"
	id, erin := askRefund(ws), ws.As(auth.Reviewer, "erin")
	inInbox := beginUpload(ws, "/approvals/"+id+"/cancel", len(form), cookieOf(ws, erin), asForm)
	deciding := beginUpload(ws, "/v1/approvals/"+id+"/decisions", len(ballot), bearer(ws.Reviewer))
	// There is one place to wait in, so the refusal of either shows that the other has it.
	reads := make(chan int)
	for range 2 {
		go func() { reads <- ws.Reviewer.Get("/v1/approvals/" + id).Status }()
	}
	expect.Equal(t, "the call with no place", <-reads, http.StatusTooManyRequests)
	for _, revoked := range []*servertest.Client{ws.Reviewer, erin} {
		ws.Admin.Do(http.MethodDelete, "/v1/keys/"+revoked.KeyID, "").Want(http.StatusNoContent)
	}
	deciding.send(ballot).want(http.StatusUnauthorized)
	inInbox.send(form).want(http.StatusUnauthorized)
	expect.Equal(t, "the queued call", <-reads, http.StatusUnauthorized)
	expect.Equal(t, "status", ws.Agent.Get("/v1/approvals/"+id).Text("status"), "pending")
}

func TestBadCredentialsCannotTakeTheDatabasesConnections(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, admitting(limit.Limits{Patience: noPatience}))
	askRefund(ws)
	oldSignIn, form := cookieOf(ws, ws.Reviewer), "key="+ws.Reviewer.Key
	ws.Exec(`BEGIN; LOCK sign_in_links`)
	stuck := []socket{beginCall(ws, "GET /sign-in/link?token=a"), beginCall(ws, "GET /sign-in/link?token=b")}
	awaitTwoStuckOn(ws, "sign_in_links")
	wantShed(ws, ws.WithKey("apk_unknown").Get("/v1/me"), http.StatusServiceUnavailable, "unavailable", "keys and sign-ins")
	beginCall(ws, "GET /", "Cookie: approvald_sign_in=unknown").want(http.StatusServiceUnavailable)
	for path, form := range map[string]string{"/sign-in": "key=x", "/sign-in/link": "token=x", "/sign-out": "x"} {
		beginUpload(ws, path, len(form), asForm, "Cookie: approvald_sign_in=unknown").send(form).want(http.StatusServiceUnavailable)
	}
	ws.WithKey("").Get("/readyz").Want(http.StatusOK)
	askRefund(ws)
	beginUpload(ws, "/sign-in", len(form), asForm, oldSignIn).send(form).want(http.StatusSeeOther)
	ws.Exec(`ROLLBACK`)
	for _, lookup := range stuck {
		lookup.want(http.StatusUnauthorized)
	}
}

func TestADecisionThatIsShedAfterItsUploadIsNoRefusal(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, admitting(limit.Limits{Patience: noPatience}))
	const ballot = `{"decisions": [{"type": "approve"}]}`
	id := askRefund(ws)
	deciding := beginUpload(ws, "/v1/approvals/"+id+"/decisions", len(ballot), bearer(ws.Reviewer))
	// After any revocation, every key must be looked up again.
	ws.Admin.Do(http.MethodDelete, "/v1/keys/"+ws.As(auth.Viewer, "gone").KeyID, "").Want(http.StatusNoContent)
	ws.Exec(`BEGIN; LOCK keys`)
	stuck := []socket{beginCall(ws, "GET /v1/me", bearer(ws.Reviewer)), beginCall(ws, "GET /v1/me", bearer(ws.Reviewer))}
	awaitTwoStuckOn(ws, "keys")
	deciding.send(ballot).want(http.StatusTooManyRequests)
	ws.Exec(`ROLLBACK`)
	for _, lookup := range stuck {
		lookup.want(http.StatusOK)
	}
	ws.Approve(id)
	ws.AwaitSealed()
	expect.Equal(t, "refusals", len(eventsOf(ws, id, "approval.decision_refused")), 0)
}

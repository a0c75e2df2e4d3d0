package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

const asDefault = `"default": true`

// pager is a webhook channel with its receiver.
type pager struct {
	*receiver
	path, secret string
}

func addPager(ws *servertest.Workspace, name string, members ...string) pager {
	ws.T.Helper()
	r := newReceiver(ws.T, http.StatusOK)
	body := fmt.Sprintf(`{%s"name": %q, "type": "webhook", "to": %q}`, strings.Join(append(members, ""), ", "), name, r.URL)
	created := ws.Admin.Post("/v1/channels", body).Want(http.StatusCreated)
	return pager{r, "/v1/channels/" + name, created.Text("secret")}
}

func (p pager) expect(kind, approvalID string) message {
	p.t.Helper()
	m := p.next()
	expect.Equal(p.t, "notice", m.at("type")+" "+m.at("data/approval_id"), "notice."+kind+" "+approvalID)
	return m
}

// drainNotices waits until all that was to be sent has been. Any further message would then have arrived.
func drainNotices(ws *servertest.Workspace) {
	ws.T.Helper()
	ws.AwaitSealed()
	servertest.Eventually(ws.T, "the notices", func() bool {
		return ws.Exec(`SELECT FROM notices WHERE workspace_id = $1 AND (message_ref IS NULL OR changes > changes_shown)`, ws.ID) == 0
	})
}

func wantQuiet(ws *servertest.Workspace, pagers ...pager) {
	ws.T.Helper()
	drainNotices(ws)
	for _, p := range pagers {
		expect.Equal(ws.T, "further messages to "+p.path, len(p.arrived), 0)
	}
}

func eventsOf(ws *servertest.Workspace, approvalID, eventType string) (found []rawjson.Value) {
	ws.T.Helper()
	for _, event := range ws.Admin.Get("/v1/approvals/" + approvalID + "/events").Items() {
		if field(event, "type") == eventType {
			found = append(found, event)
		}
	}
	return found
}

func TestADefaultChannelIsToldOnceAndAgainAtTheClose(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	ops, other := addPager(ws, "ops", asDefault), addPager(ws, "other")
	elsewhere := addPager(servertest.NewWorkspace(t, ws.Server), "ops", asDefault)

	body := request("t1", `{"card": "`+plantedCard+`"}`)
	id := ws.Ask(body).ID()
	ws.TryAsk(body).Want(http.StatusOK)
	asked := ops.expect("asked", id)
	expect.Equal(t, "signed", asked.signedWith(ops.secret), true)
	expect.Equal(t, "facts", asked.at("data/agent")+" "+asked.at("data/tools"), `billing ["refund_order"]`)
	expect.Equal(t, "deadline", asked.at("data/expires_at"), ws.Agent.Get("/v1/approvals/"+id).Text("expires_at"))
	expect.Equal(t, "link", asked.at("data/url"), ws.URL+"/approvals/"+id)
	hidesCard(t, "the notice", string(asked.body))

	ws.Approve(id)
	closed := ops.expect("closed", id)
	expect.Equal(t, "status", closed.at("data/status"), "decided")
	expect.Equal(t, "the two share an id", closed.id() == asked.id(), false)
	ws.Claim(id, "worker-1").Want(http.StatusOK)
	wantQuiet(ws, ops, other, elsewhere)
	expect.Equal(t, "timeline", column(eventsOf(ws, id, "approval.notified"), "details"), `{"channel":"ops","kind":"asked"}`)
	expect.Equal(t, "notices left", ws.Exec(`SELECT FROM notices`), 0)
}

func TestEveryWayOfClosingFollowsUp(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ops := addPager(ws, "ops", asDefault)
	for status, end := range map[string]func(id string){
		"cancelled": func(id string) { ws.Cancel(id).Want(http.StatusOK) },
		"expired":   func(id string) { expire(ws, id) },
	} {
		id := askRefund(ws)
		ops.expect("asked", id)
		end(id)
		expect.Equal(t, "status", ops.expect("closed", id).at("data/status"), status)
	}

	// The approval closes while its message is on the way.
	release := ops.hang()
	old := ws.Ask(request("t1", `{}`)).ID()
	ops.expect("asked", old)
	ops.answerWith(http.StatusOK)
	successor := ws.Ask(request("t1", `{"changed": true}`)).ID()
	ws.AwaitSealed()
	release <- http.StatusOK
	expect.Equal(t, "status", ops.expect("closed", old).at("data/status"), "superseded")
	ops.expect("asked", successor)
}

func TestRulesRouteNotices(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ops, finance := addPager(ws, "ops", asDefault), addPager(ws, "Finance")
	applied := ws.Admin.Do(http.MethodPut, "/v1/policy", `rules:
- {name: free, when: args.n == 0, effect: allow}
- {name: own, when: args.n == 1, effect: review, notify: FINANCE}
- {name: both, when: args.n == 2, effect: review, notify: [finance, default]}
- {name: typo, when: args.n == 3, effect: review, notify: finanse}`).Want(http.StatusOK)
	expect.Contains(t, string(applied.At("warnings")), `notifies \"finanse\", and there is no such channel`)
	ask := func(n int) string { return ws.Ask(request(fmt.Sprint("t", n), fmt.Sprintf(`{"n": %d}`, n))).ID() }

	ask(0)
	finance.expect("asked", ask(1))
	both := ask(2)
	finance.expect("asked", both)
	ops.expect("asked", both)
	typo := ask(3)
	ops.expect("asked", typo)
	expect.Equal(t, "failure", column(eventsOf(ws, typo, "approval.notice_failed"), "details/channel"), "finanse")
	ops.expect("asked", ask(4))
	wantQuiet(ws, ops, finance)
}

func TestAFloodBecomesADigestAndHoldsUpNobody(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	ops := addPager(ws, "ops", asDefault)
	other := ws.On(ws.Replica())
	ws.Exec(`UPDATE channels SET leased_until = now() + interval '1 hour'`) // It is busy while the flood arrives.
	var last string
	for range 30 {
		last = askRefund(other)
	}
	ws.Cancel(last).Want(http.StatusOK)
	ws.AwaitSealed()
	ws.Exec(`UPDATE channels SET leased_until = now()`)
	digest := ops.expect("digest", "")
	expect.Equal(t, "digest", digest.at("data/summary")+" "+digest.at("data/tools"), `billing has 29 more requests waiting for approval ["refund_order"]`)
	expect.Equal(t, "link", strings.HasSuffix(digest.at("data/url"), "/?agent=billing"), true)
	drainNotices(ws)
	ws.Exec(`UPDATE channel_shares SET window_ends = now() + interval '1 hour'`) // However slow this machine is.

	for range 25 {
		last = askRefund(ws)
	}
	quiet := ws.As(auth.Agent, "support").Post("/v1/approvals", request("t1", `{}`)).Want(http.StatusCreated).ID()
	ops.expect("asked", quiet)
	expect.Equal(t, "held back", ws.Exec(`SELECT FROM notices WHERE message_ref IS NULL AND approval_id <> $1`, quiet), 25)

	// One that would expire unseen ends the hold.
	ws.Exec(`UPDATE channel_shares SET served_at = served_at - interval '5 seconds'`)
	urgent := askRefund(ws, `"expires_in": 3600`)
	ws.AwaitSealed()
	expect.Equal(t, "due halfway", ws.Exec(`UPDATE notices SET send_by = now() WHERE approval_id = $1 AND send_by < now() + interval '30 minutes'`, urgent), 1)
	servertest.Eventually(t, "the next digest", func() bool {
		ws.Exec(`UPDATE river_job SET state = 'available', scheduled_at = now() WHERE state = 'scheduled'`)
		return len(ops.arrived) > 0
	})
	expect.Equal(t, "count", ops.expect("digest", "").at("data/count"), "26")
	wantQuiet(ws, ops)
	expect.Equal(t, "timeline", column(eventsOf(ws, last, "approval.notified"), "details/kind"), "digest")
}

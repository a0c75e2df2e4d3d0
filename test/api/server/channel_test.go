package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/servertest"
)

const asDefault = `"default": true`

// pager is a webhook channel with its receiver.
type pager struct {
	*receiver
	path, secret string
}

func (o *office) addPager(name string, members ...string) pager {
	o.t.Helper()
	r := newReceiver(o.t, http.StatusOK)
	body := fmt.Sprintf(`{%s"name": %q, "type": "webhook", "to": %q}`, strings.Join(append(members, ""), ", "), name, r.URL)
	created := o.admin.Post("/v1/channels", body).Want(http.StatusCreated)
	return pager{r, "/v1/channels/" + name, created.Text("secret")}
}

func (p pager) expect(kind, approvalID string) message {
	p.t.Helper()
	m := p.next()
	same(p.t, "notice", m.at("type")+" "+m.at("data/approval_id"), "notice."+kind+" "+approvalID)
	return m
}

// drain waits until all that was to be sent has been. Any further message would then have arrived.
func (o *office) drain() {
	o.t.Helper()
	o.settle()
	servertest.Eventually(o.t, "the notices", func() bool {
		return o.exec(`SELECT FROM notices WHERE message_ref IS NULL OR changes > changes_shown`) == 0
	})
}

func (o *office) wantQuiet(pagers ...pager) {
	o.t.Helper()
	o.drain()
	for _, p := range pagers {
		same(o.t, "further messages to "+p.path, len(p.arrived), 0)
	}
}

func (o *office) eventsOf(approvalID, eventType string) (found []rawjson.Value) {
	o.t.Helper()
	for _, event := range items(o.admin.Get("/v1/approvals/" + approvalID + "/events")) {
		if field(event, "type") == eventType {
			found = append(found, event)
		}
	}
	return found
}

func TestADefaultChannelIsToldOnceAndAgainAtTheClose(t *testing.T) {
	o := newOffice(t)
	ops, other := o.addPager("ops", asDefault), o.addPager("other")
	elsewhere := officeOn(t, o.Server, "elsewhere").addPager("ops", asDefault)

	body := request("t1", `{"card": "`+plantedCard+`"}`)
	id := o.post(body)
	o.agent.Post("/v1/approvals", body).Want(http.StatusOK)
	asked := ops.expect("asked", id)
	same(t, "signed", asked.signedWith(ops.secret), true)
	same(t, "facts", asked.at("data/agent")+" "+asked.at("data/tools"), `billing ["refund_order"]`)
	same(t, "deadline", asked.at("data/expires_at"), o.agent.Get("/v1/approvals/"+id).Text("expires_at"))
	same(t, "link", asked.at("data/url"), o.URL+"/approvals/"+id)
	hidesCard(t, "the notice", string(asked.body))

	o.approve(id)
	closed := ops.expect("closed", id)
	same(t, "status", closed.at("data/status"), "decided")
	same(t, "the two share an id", closed.id() == asked.id(), false)
	o.claim(id)
	o.wantQuiet(ops, other, elsewhere)
	same(t, "timeline", column(o.eventsOf(id, "approval.notified"), "details"), `{"channel":"ops","kind":"asked"}`)
	same(t, "notices left", o.exec(`SELECT FROM notices`), 0)
}

func TestEveryWayOfClosingFollowsUp(t *testing.T) {
	o := newOffice(t)
	ops := o.addPager("ops", asDefault)
	for status, end := range map[string]func(id string){"cancelled": o.cancel, "expired": o.expire} {
		id := o.ask()
		ops.expect("asked", id)
		end(id)
		same(t, "status", ops.expect("closed", id).at("data/status"), status)
	}

	// The approval closes while its message is on the way.
	release := ops.hang()
	old := o.post(request("t1", `{}`))
	ops.expect("asked", old)
	ops.answerWith(http.StatusOK)
	successor := o.post(request("t1", `{"changed": true}`))
	o.settle()
	release <- http.StatusOK
	same(t, "status", ops.expect("closed", old).at("data/status"), "superseded")
	ops.expect("asked", successor)
}

func TestRulesRouteNotices(t *testing.T) {
	o := newOffice(t)
	ops, finance := o.addPager("ops", asDefault), o.addPager("Finance")
	applied := o.admin.Do(http.MethodPut, "/v1/policy", `rules:
- {name: free, when: args.n == 0, effect: allow}
- {name: own, when: args.n == 1, effect: review, notify: FINANCE}
- {name: both, when: args.n == 2, effect: review, notify: [finance, default]}
- {name: typo, when: args.n == 3, effect: review, notify: finanse}`).Want(http.StatusOK)
	mentions(t, string(applied.At("warnings")), `notifies \"finanse\", and there is no such channel`)
	ask := func(n int) string { return o.post(request(fmt.Sprint("t", n), fmt.Sprintf(`{"n": %d}`, n))) }

	ask(0)
	finance.expect("asked", ask(1))
	both := ask(2)
	finance.expect("asked", both)
	ops.expect("asked", both)
	typo := ask(3)
	ops.expect("asked", typo)
	same(t, "failure", column(o.eventsOf(typo, "approval.notice_failed"), "details/channel"), "finanse")
	ops.expect("asked", ask(4))
	o.wantQuiet(ops, finance)
}

func TestAFloodBecomesADigestAndHoldsUpNobody(t *testing.T) {
	o := newOffice(t)
	ops := o.addPager("ops", asDefault)
	other := o.on(o.Replica())
	o.exec(`UPDATE channels SET leased_until = now() + interval '1 hour'`) // It is busy while the flood arrives.
	var last string
	for range 30 {
		last = other.ask()
	}
	o.cancel(last)
	o.settle()
	o.exec(`UPDATE channels SET leased_until = now()`)
	digest := ops.expect("digest", "")
	same(t, "digest", digest.at("data/summary")+" "+digest.at("data/tools"), `billing has 29 more requests waiting for approval ["refund_order"]`)
	same(t, "link", strings.HasSuffix(digest.at("data/url"), "/?agent=billing"), true)
	o.drain()
	o.exec(`UPDATE channel_shares SET window_ends = now() + interval '1 hour'`) // However slow this machine is.

	for range 25 {
		last = o.ask()
	}
	quiet := o.As(auth.Agent, "support").Post("/v1/approvals", request("t1", `{}`)).Want(http.StatusCreated).Text("id")
	ops.expect("asked", quiet)
	same(t, "held back", o.exec(`SELECT FROM notices WHERE message_ref IS NULL AND approval_id <> $1`, quiet), 25)

	// One that would expire unseen ends the hold.
	o.exec(`UPDATE channel_shares SET served_at = served_at - interval '5 seconds'`)
	urgent := o.ask(`"expires_in": 3600`)
	o.settle()
	same(t, "due halfway", o.exec(`UPDATE notices SET send_by = now() WHERE approval_id = $1 AND send_by < now() + interval '30 minutes'`, urgent), 1)
	servertest.Eventually(t, "the next digest", func() bool {
		o.exec(`UPDATE river_job SET state = 'available', scheduled_at = now() WHERE state = 'scheduled'`)
		return len(ops.arrived) > 0
	})
	same(t, "count", ops.expect("digest", "").at("data/count"), "26")
	o.wantQuiet(ops)
	same(t, "timeline", column(o.eventsOf(last, "approval.notified"), "details/kind"), "digest")
}

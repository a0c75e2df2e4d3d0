package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const freezesPath = "/v1/freezes"

func (o *office) freeze(target string) *response {
	o.t.Helper()
	return o.admin().Post(freezesPath, target).Want(201)
}

func (o *office) thaw(freeze *response) {
	o.t.Helper()
	o.admin().Do("DELETE", freezesPath+"/"+freeze.Text("id"), "").Want(204)
}

func TestNothingUnderAFreezeIsApprovedAllowedOrClaimed(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds, hugeRefunds)
	for _, target := range []string{`{"agent":"Billing"}`, `{"tool":"refund_order"}`, `{"agent":"billing","tool":"refund_order"}`, `{"everything":true}`} {
		o.run(target, func(o *office) {
			request := ownThread(refund)
			pending, decided, claimed := o.ask(ownThread(refund)), o.reach("decided", request), o.grant(ownThread(refund), approve)
			mixed, toRevoke := o.ask(ownThread(refundAndPage)), o.reach("decided", ownThread(refund))
			freeze := o.freeze(target)

			for _, decision := range []string{approve, editTo(1), `{"type":"respond","message":"Done"}`} {
				o.wantConflict(o.decide(pending, decision), "frozen", "pending")
			}
			o.wantConflict(o.decide(mixed, reject, approve), "frozen", "pending")
			o.wantConflict(o.claim(decided, holder), "frozen", "decided")
			o.wantConflict(o.claim(claimed, holder), "frozen", "decided")
			o.wantProblem(o.redeem(claimed, 0), 409, "frozen")
			notAllowed := o.ask(refundOf("5"))
			o.want(notAllowed, "status", `"pending"`, "frozen", "true")
			for _, withheld := range []*response{
				o.read(decided), o.post(request).Want(200), o.reviewer.Get(pathOf(decided)), o.agent.Get(pathOf(decided) + "?wait=0.01"),
				{Body: o.agent.Get("/v1/approvals?thread_id=" + decided.Text("thread_id")).At("items/0")},
				o.ask(refundOf("1000000")), o.decide(mixed, reject, reject).Want(200), o.revoke(toRevoke).Want(200),
				o.cancel(o.ask(ownThread(refund))).Want(200), o.read(o.reach("expired", ownThread(refund))),
			} {
				o.want(withheld, "next", `"wait"`, "resume", absent, "frozen", "true")
			}

			o.thaw(freeze)
			o.want(o.read(notAllowed), "status", `"pending"`, "frozen", absent)
			o.want(o.ask(refundOf("5")), "status", `"decided"`)
			o.decide(pending, approve).Want(200)
			o.want(o.claim(decided, holder).Want(200), "resume/i1", batch(approve))
			o.redeem(claimed, 0).Want(200)
			o.wantEventsAbout(freeze.Text("id"), "freeze.placed", "freeze.thawed")
		})
	}
}

func TestAFreezeCoversOnlyWhatItNames(t *testing.T) {
	o := newOffice(t)
	o.enact("name: all, effect: allow")
	support := o.as(auth.Agent, "support")
	officeOn(t, o.server).freeze(`{"everything":true}`)
	for _, target := range []string{`{"agent":"support"}`, `{"tool":"refund"}`, `{"agent":"billing","tool":"page_oncall"}`} {
		o.freeze(target)
	}
	o.want(o.ask(refund), "next", `"resume"`)
	o.want(o.ask(ownThread(refundAndPage)), "status", `"pending"`, "reviews/0/decision", absent)
	o.want(support.Post("/v1/approvals", refund).Want(201), "status", `"pending"`)
}

func TestFreezesAreListedAndEndOneByOne(t *testing.T) {
	o := newOffice(t)
	admin, decided := o.admin(), o.reach("decided", refund)
	o.askMany(2, refund)
	byAgent, byTool := o.freeze(`{"agent":"billing","reason":"It loops"}`), o.freeze(`{"tool":"refund_order"}`)
	o.want(byAgent, "agent", `"billing"`, "reason", `"It loops"`, "pending", "2", "created_by", `"ada"`)
	o.wantNoChange(func() {
		o.wantSame(admin.Post(freezesPath, `{"agent":"billing"}`).Want(200), byAgent)
		o.want(o.reviewer.Get(freezesPath), "items", "["+string(byAgent.Body)+","+string(byTool.Body)+"]")
		o.wantProblem(officeOn(t, o.server).admin().Do("DELETE", freezesPath+"/"+byTool.Text("id"), ""), 404, "not_found")
	})
	o.thaw(byAgent)
	o.want(o.read(decided), "next", `"wait"`)
	o.thaw(byTool)
	o.want(o.read(decided), "next", `"resume"`)
	for _, id := range []string{byTool.Text("id"), "%00", "%ff"} {
		o.wantProblem(admin.Do("DELETE", freezesPath+"/"+id, ""), 404, "not_found")
	}
	o.wantStatuses(together(6, func(int) *response { return admin.Post(freezesPath, `{"everything":true}`) }), map[int]int{201: 1, 200: 5})
}

func TestBadFreezesAreRefused(t *testing.T) {
	o := newOffice(t)
	admin := o.admin()
	o.wantRefusals(freezesPath, admin, `{"agent":"billing"}`, []refusal{
		{pointer: "/agent", value: `"biling"`}, {pointer: "/agent", value: `"dana"`}, {pointer: "/agent", value: `""`},
		{pointer: "/agent", value: `"a\u0000"`}, {pointer: "/tool", value: `""`}, {pointer: "/tool", value: `"a\u0000"`},
		{pointer: "/tool", value: quote(nameOf(5000))}, {pointer: "/tools", value: `["a"]`}, {pointer: "/reason", value: `"\ud800"`},
		{pointer: "/everything", value: "true"}, {pointer: "/everything", value: "1e400"},
	})
	for _, body := range []string{`{}`, `{"everything":false}`, `{"agent":null}`, `null`} {
		o.wantFaultAt(admin.Post(freezesPath, body), "")
	}
}

func TestWaitsStayParkedUntilTheThaw(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	far := *o
	far.server = o.server.Replica()
	far.agent = far.server.WithKey(o.agent.Key)
	decided, pending := o.reach("decided", refund), o.ask(ownThread(refund))

	replies := map[string][]func() *response{}
	parkOnBoth := func(want string, call func(agent *client) *response) {
		for _, replica := range []*office{o, &far} {
			replies[want] = append(replies[want], replica.park(func() *response { return call(replica.agent) }))
		}
	}
	parkOnBoth(`"reject"`, func(agent *client) *response { return agent.Get(pathOf(pending) + longWait) })
	freeze := o.freeze(`{"agent":"billing"}`)
	o.decide(pending, reject).Want(200)
	parkOnBoth(`"approve"`, func(agent *client) *response { return agent.Get(pathOf(decided) + longWait) })
	parkOnBoth(`"approve"`, func(agent *client) *response { return agent.Post("/v1/approvals"+longWait, refund) })
	o.thaw(o.freeze(`{"tool":"refund_order"}`))
	o.thaw(freeze)
	for want, waits := range replies {
		for _, reply := range waits {
			o.want(reply().Want(200), "next", `"resume"`, "resume/i1/decisions/0/type", want)
		}
	}
}

func TestAWaitUnderAFreezeEndsWhenThereIsNothingLeftToWithhold(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	for name, end := range map[string]func(o *office, decided *response, request string){
		"superseded": func(o *office, _ *response, request string) { o.ask(changed(request)) },
		"revoked":    func(o *office, decided *response, _ string) { o.revoke(decided).Want(200) },
		"stale":      func(o *office, decided *response, _ string) { o.passValidity(decided) },
	} {
		o.run(name, func(o *office) {
			request := validForAnHour(allowingOnly(ownThread(refund), `["approve"]`))
			decided := o.reach("decided", request)
			defer o.thaw(o.freeze(`{"everything":true}`))
			reply := o.park(func() *response { return o.agent.Get(pathOf(decided) + longWait) })
			end(o, decided, request)
			o.want(reply(), "next", `"stop"`)
		})
	}
}

// Each statement starts before the freeze, and gets its row after it.
func TestAWriteThatWaitsForItsRowSeesAFreeze(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	o.enact(smallRefunds)
	admin := o.admin()
	frozenMeanwhile := func(approval *response, call func() *response) *response {
		var freeze *response
		reply := o.whileLocked(approval, call, func() { freeze = admin.Post(freezesPath, `{"tool":"refund_order"}`).Want(201) })
		o.thaw(freeze)
		return reply
	}
	pending, decided, claimed := o.ask(refund), o.reach("decided", ownThread(refund)), o.grant(ownThread(refund), approve)
	o.wantProblem(frozenMeanwhile(pending, func() *response { return o.decide(pending, approve) }), 409, "frozen")
	o.wantProblem(frozenMeanwhile(decided, func() *response { return o.claim(decided, holder) }), 409, "frozen")
	o.wantProblem(frozenMeanwhile(claimed, func() *response { return o.redeem(claimed, 0) }), 409, "frozen")
	o.want(frozenMeanwhile(pending, func() *response { return o.post(changed(refund)) }), "status", `"pending"`)

	// It is the new approval's tools that count, and not those of the one that it supersedes.
	page := ownThread(with(refund, "/action_requests/0/name", `"page"`, "/review_configs/0/action_name", `"page"`))
	inItsPlace := with(changed(refund), "/thread_id", at(page, "thread_id"))
	o.want(frozenMeanwhile(o.ask(page), func() *response { return o.post(inItsPlace) }), "status", `"pending"`)
	o.ask(page)
	o.freeze(`{"tool":"page"}`)
	o.want(o.ask(inItsPlace), "next", `"resume"`)
}

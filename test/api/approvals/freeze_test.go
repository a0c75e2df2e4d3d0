package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const freezesPath = "/v1/freezes"

func TestNothingUnderAFreezeIsApprovedAllowedOrClaimed(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds, hugeRefunds)
	for _, target := range []string{`{"agent":"Billing"}`, `{"tool":"refund_order"}`, `{"agent":"billing","tool":"refund_order"}`, `{"everything":true}`} {
		ws.Run(target, func(ws *servertest.Workspace) {
			request := ownThread(refund)
			pending, decided, claimed := ws.Ask(ownThread(refund)), reach(ws, "decided", request), grant(ws, ownThread(refund), approve)
			mixed, toRevoke := ws.Ask(ownThread(refundAndPage)), reach(ws, "decided", ownThread(refund))
			freeze := ws.Freeze(target)

			for _, decision := range []string{approve, editTo(1), `{"type":"respond","message":"Done"}`} {
				ws.Decide(pending.ID(), decision).WantConflict("frozen", "pending")
			}
			ws.Decide(mixed.ID(), reject, approve).WantConflict("frozen", "pending")
			ws.Claim(decided.ID(), holder).WantConflict("frozen", "decided")
			ws.Claim(claimed.ID(), holder).WantConflict("frozen", "decided")
			redeem(ws, claimed, 0).WantProblem(409, "frozen")
			notAllowed := ws.Ask(refundOf("5"))
			notAllowed.WantJSON("status", `"pending"`, "frozen", "true")
			for _, withheld := range []*response{
				ws.Read(decided.ID()), ws.TryAsk(request).Want(200), ws.Reviewer.Get(pathOf(decided)), ws.Agent.Get(pathOf(decided) + "?wait=0.01"),
				servertest.Document(ws.T, ws.Agent.Get("/v1/approvals?thread_id="+decided.Text("thread_id")).At("items/0")),
				ws.Ask(refundOf("1000000")), ws.Decide(mixed.ID(), reject, reject).Want(200), ws.Revoke(toRevoke.ID()).Want(200),
				ws.Cancel(ws.Ask(ownThread(refund)).ID()).Want(200), ws.Read(reach(ws, "expired", ownThread(refund)).ID()),
			} {
				withheld.WantJSON("next", `"wait"`, "resume", absent, "frozen", "true")
			}

			ws.Thaw(freeze.ID())
			ws.Read(notAllowed.ID()).WantJSON("status", `"pending"`, "frozen", absent)
			ws.Ask(refundOf("5")).WantJSON("status", `"decided"`)
			ws.Decide(pending.ID(), approve).Want(200)
			ws.Claim(decided.ID(), holder).Want(200).WantJSON("resume/i1", batch(approve))
			redeem(ws, claimed, 0).Want(200)
			wantEventsAbout(ws, freeze.ID(), "freeze.placed", "freeze.thawed")
		})
	}
}

func TestAFreezeCoversOnlyWhatItNames(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, "name: all, effect: allow")
	support := ws.As(auth.Agent, "support")
	servertest.NewWorkspace(t, ws.Server).Freeze(`{"everything":true}`)
	for _, target := range []string{`{"agent":"support"}`, `{"tool":"refund"}`, `{"agent":"billing","tool":"page_oncall"}`} {
		ws.Freeze(target)
	}
	ws.Ask(refund).WantJSON("next", `"resume"`)
	ws.Ask(ownThread(refundAndPage)).WantJSON("status", `"pending"`, "reviews/0/decision", absent)
	support.Post("/v1/approvals", refund).Want(201).WantJSON("status", `"pending"`)
}

func TestFreezesAreListedAndEndOneByOne(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin, decided := ws.Admin, reach(ws, "decided", refund)
	askMany(ws, 2, refund)
	byAgent, byTool := ws.Freeze(`{"agent":"billing","reason":"It loops"}`), ws.Freeze(`{"tool":"refund_order"}`)
	byAgent.WantJSON("agent", `"billing"`, "reason", `"It loops"`, "pending", "2", "created_by", `"root"`)
	wantNoChange(ws, func() {
		admin.Post(freezesPath, `{"agent":"billing"}`).Want(200).WantSameAs(byAgent)
		ws.Reviewer.Get(freezesPath).WantJSON("items", "["+string(byAgent.Body)+","+string(byTool.Body)+"]")
		servertest.NewWorkspace(t, ws.Server).Admin.Do("DELETE", freezesPath+"/"+byTool.ID(), "").WantProblem(404, "not_found")
	})
	ws.Thaw(byAgent.ID())
	ws.Read(decided.ID()).WantJSON("next", `"wait"`)
	ws.Thaw(byTool.ID())
	ws.Read(decided.ID()).WantJSON("next", `"resume"`)
	for _, id := range []string{byTool.ID(), "%00", "%ff"} {
		admin.Do("DELETE", freezesPath+"/"+id, "").WantProblem(404, "not_found")
	}
	wantStatuses(ws, together(6, func(int) *response { return admin.Post(freezesPath, `{"everything":true}`) }), map[int]int{201: 1, 200: 5})
}

func TestBadFreezesAreRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin := ws.Admin
	wantRefusals(ws, freezesPath, admin, `{"agent":"billing"}`, []refusal{
		{pointer: "/agent", value: `"biling"`}, {pointer: "/agent", value: `"dana"`}, {pointer: "/agent", value: `""`},
		{pointer: "/agent", value: `"a\u0000"`}, {pointer: "/tool", value: `""`}, {pointer: "/tool", value: `"a\u0000"`},
		{pointer: "/tool", value: quote(nameOf(5000))}, {pointer: "/tools", value: `["a"]`}, {pointer: "/reason", value: `"\ud800"`},
		{pointer: "/everything", value: "true"}, {pointer: "/everything", value: "1e400"},
	})
	for _, body := range []string{`{}`, `{"everything":false}`, `{"agent":null}`, `null`} {
		admin.Post(freezesPath, body).WantFaultAt("")
	}
}

func TestWaitsStayParkedUntilTheThaw(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	far := ws.On(ws.Replica())
	decided, pending := reach(ws, "decided", refund), ws.Ask(ownThread(refund))

	replies := map[string][]func() *response{}
	parkOnBoth := func(want string, call func(agent *client) *response) {
		for _, replica := range []*servertest.Workspace{ws, far} {
			replies[want] = append(replies[want], park(replica, func() *response { return call(replica.Agent) }))
		}
	}
	parkOnBoth(`"reject"`, func(agent *client) *response { return agent.Get(pathOf(pending) + longWait) })
	freeze := ws.Freeze(`{"agent":"billing"}`)
	ws.Decide(pending.ID(), reject).Want(200)
	parkOnBoth(`"approve"`, func(agent *client) *response { return agent.Get(pathOf(decided) + longWait) })
	parkOnBoth(`"approve"`, func(agent *client) *response { return agent.Post("/v1/approvals"+longWait, refund) })
	ws.Thaw(ws.Freeze(`{"tool":"refund_order"}`).ID())
	ws.Thaw(freeze.ID())
	for want, waits := range replies {
		for _, reply := range waits {
			reply().Want(200).WantJSON("next", `"resume"`, "resume/i1/decisions/0/type", want)
		}
	}
}

func TestAWaitUnderAFreezeEndsWhenThereIsNothingLeftToWithhold(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	for name, end := range map[string]func(ws *servertest.Workspace, decided *response, request string){
		"superseded": func(ws *servertest.Workspace, _ *response, request string) { ws.Ask(changed(request)) },
		"revoked":    func(ws *servertest.Workspace, decided *response, _ string) { ws.Revoke(decided.ID()).Want(200) },
		"stale":      func(ws *servertest.Workspace, decided *response, _ string) { ws.PassValidity(decided.ID()) },
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			request := validForAnHour(allowingOnly(ownThread(refund), `["approve"]`))
			decided := reach(ws, "decided", request)
			defer ws.Thaw(ws.Freeze(`{"everything":true}`).ID())
			reply := park(ws, func() *response { return ws.Agent.Get(pathOf(decided) + longWait) })
			end(ws, decided, request)
			reply().WantJSON("next", `"stop"`)
		})
	}
}

// Each statement starts before the freeze, and gets its row after it.
func TestAWriteThatWaitsForItsRowSeesAFreeze(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	enact(ws, smallRefunds)
	admin := ws.Admin
	frozenMeanwhile := func(approval *response, call func() *response) *response {
		var freeze *response
		reply := whileLocked(ws, approval, call, func() { freeze = admin.Post(freezesPath, `{"tool":"refund_order"}`).Want(201) })
		ws.Thaw(freeze.ID())
		return reply
	}
	pending, decided, claimed := ws.Ask(refund), reach(ws, "decided", ownThread(refund)), grant(ws, ownThread(refund), approve)
	frozenMeanwhile(pending, func() *response { return ws.Decide(pending.ID(), approve) }).WantProblem(409, "frozen")
	frozenMeanwhile(decided, func() *response { return ws.Claim(decided.ID(), holder) }).WantProblem(409, "frozen")
	frozenMeanwhile(claimed, func() *response { return redeem(ws, claimed, 0) }).WantProblem(409, "frozen")
	frozenMeanwhile(pending, func() *response { return ws.TryAsk(changed(refund)) }).WantJSON("status", `"pending"`)

	// It is the new approval's tools that count, and not those of the one that it supersedes.
	page := ownThread(with(refund, "/action_requests/0/name", `"page"`, "/review_configs/0/action_name", `"page"`))
	inItsPlace := with(changed(refund), "/thread_id", at(page, "thread_id"))
	frozenMeanwhile(ws.Ask(page), func() *response { return ws.TryAsk(inItsPlace) }).WantJSON("status", `"pending"`)
	ws.Ask(page)
	ws.Freeze(`{"tool":"page"}`)
	ws.Ask(inItsPlace).WantJSON("next", `"resume"`)
}

package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const breakpoint = `{"thread_id":"t1","interrupt_id":"i1",` +
	`"action_requests":[{"name":"act","kind":"node","args":{"log":["plan"],"plan":"refund"},"routes":["act","escalate"]}],` +
	`"review_configs":[{"action_name":"act","allowed_decisions":["approve","edit","reject"]}]}`

func going(decision, route string) string { return with(decision, "/goto", quote(route)) }

// The recorded resume is a null input, which is what an answer with neither update nor goto stands for.
func TestRecordedBreakpointsContinueUnchanged(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for name, stage := range map[string]string{"py-static-before": "before", "js-static-before": "before", "py-static-after": "after"} {
		observed := at(pauseIn(t, "langgraph-"+name), "observed")
		node := at(observed, "next/0")
		asked := ws.Ask(with(breakpoint, "/interrupt_id", at(observed, "checkpoint_id"),
			"/action_requests/0", `{"name":`+node+`,"kind":"node","stage":"`+stage+`"}`, "/review_configs/0/action_name", node))
		asked.WantJSON("dialect", `"breakpoint"`)
		wantResume(ws, ws.Decide(asked.ID(), approve), keyed(asked, `{}`))
	}
}

func TestABreakpointResumesWithOnlyWhatChanged(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for decision, want := range map[string]string{
		edit(`{"plan":"credit"}`):                `{"update":{"plan":"credit"}}`,
		edit(`{"log":["plan"],"plan":null}`):     `{"update":{"plan":null}}`, // A reducer would append the log again.
		going(approve, "escalate"):               `{"goto":"escalate"}`,
		going(edit(`{"tries":1.0}`), "escalate"): `{"update":{"tries":1.0},"goto":"escalate"}`,
	} {
		asked := ws.Ask(ownThread(breakpoint))
		decided := ws.Decide(asked.ID(), decision)
		ws.Decide(asked.ID(), decision).WantSameAs(decided)
		wantResume(ws, decided, keyed(asked, want))
	}
}

func TestABreakpointThatIsNotApprovedSaysStop(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: never, when: 'args.plan == "wipe"', effect: deny`)
	denied := with(breakpoint, "/action_requests/0/args/plan", `"wipe"`)
	for _, closed := range []*response{
		ws.Decide(ws.Ask(breakpoint).ID(), reject), replyTo(ws, ws.Ask(ownThread(breakpoint)), `"no"`),
		reach(ws, "expired", ownThread(breakpoint)), reach(ws, "cancelled", ownThread(breakpoint)),
		reach(ws, "revoked", ownThread(breakpoint)), reach(ws, "stale", ownThread(breakpoint)),
		ws.Ask(ownThread(denied)), ws.Ask(ownThread(allowingOnly(denied, `["approve"]`))),
	} {
		ws.Read(closed.ID()).WantJSON("next", `"stop"`, "resume", absent)
		ws.Claim(closed.ID(), holder).WantProblem(409, "not_resumable")
		ws.Erase(byID(closed))
		ws.Claim(closed.ID(), holder).WantProblem(409, "erased")
	}
	ws.Decide(ws.Ask(ownThread(breakpoint)).ID(), edit(`{"plan":"wipe"}`)).WantFaultAt("/decisions/0/edited_action/args")
}

func TestBadBreakpointsAndRoutesAreRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	wantRefusals(ws, "/v1/approvals", ws.Agent, breakpoint, []refusal{
		{pointer: "/action_requests/1", value: `{"name":"act","args":{}}`, faultAt: "/action_requests"},
		{pointer: "/action_requests/0/routes/0", value: `null`},
		{pointer: "/action_requests/0/args", value: `[]`},
		{pointer: "/review_configs/0/allowed_decisions/0", value: `"respond"`, faultAt: "/review_configs"},
	})
	wantRefusals(ws, pathOf(ws.Ask(breakpoint))+"/decisions", ws.Reviewer, batch(going(approve, "act")), []refusal{
		{pointer: "/decisions/0/goto", value: `"escalte"`, hint: `"escalate"`},
		{pointer: "/decisions/0/goto", value: `["act"]`},
		{pointer: "/decisions/0/type", value: `"reject"`, faultAt: "/decisions/0/goto"},
	})
	ws.Decide(ws.Ask(with(breakpoint, "/action_requests/0/routes", absent)).ID(), going(approve, "act")).WantFaultAt("/decisions/0/goto")
}

func TestAQuorumMustAgreeOnTheRouteAndKeepsMaskedState(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: two, effect: review, quorum: 2, redact: [/card_number]`)
	asked := ws.Ask(with(breakpoint, "/action_requests/0/args/card_number", quote(card)))
	fay, finn := ws.As(auth.Reviewer, "fay"), ws.As(auth.Reviewer, "finn")
	wantMasked(ws, voteOn(fay, asked, 1, going(edit(`{"plan":"credit","card_number":`+theMask+`}`), "escalate")).Want(200))
	voteOn(finn, asked, 2, approve).Want(200).WantJSON("status", `"pending"`)
	voteOn(finn, asked, 2, going(approve, "act")).Want(200).WantJSON("status", `"pending"`)
	wantMasked(ws, voteOn(finn, asked, 2, going(approve, "escalate")).Want(200))
	wantResume(ws, ws.Read(asked.ID()), `{"i1":{"update":{"plan":"credit"},"goto":"escalate"}}`)
}

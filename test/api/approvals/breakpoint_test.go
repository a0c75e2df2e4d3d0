package approvals

import "testing"

const breakpoint = `{"thread_id":"t1","interrupt_id":"i1",` +
	`"action_requests":[{"name":"act","kind":"node","args":{"log":["plan"],"plan":"refund"},"routes":["act","escalate"]}],` +
	`"review_configs":[{"action_name":"act","allowed_decisions":["approve","edit","reject"]}]}`

func going(decision, route string) string { return with(decision, "/goto", quote(route)) }

// The recorded resume is a null input, which is what an answer with neither update nor goto stands for.
func TestRecordedBreakpointsContinueUnchanged(t *testing.T) {
	o := newOffice(t)
	for name, stage := range map[string]string{"py-static-before": "before", "js-static-before": "before", "py-static-after": "after"} {
		observed := at(pauseIn(t, "langgraph-"+name), "observed")
		node := at(observed, "next/0")
		asked := o.ask(with(breakpoint, "/interrupt_id", at(observed, "checkpoint_id"),
			"/action_requests/0", `{"name":`+node+`,"kind":"node","stage":"`+stage+`"}`, "/review_configs/0/action_name", node))
		o.want(asked, "dialect", `"breakpoint"`)
		o.wantResume(o.decide(asked, approve), keyed(asked, `{}`))
	}
}

func TestABreakpointResumesWithOnlyWhatChanged(t *testing.T) {
	o := newOffice(t)
	for decision, want := range map[string]string{
		edit(`{"plan":"credit"}`):                `{"update":{"plan":"credit"}}`,
		edit(`{"log":["plan"],"plan":null}`):     `{"update":{"plan":null}}`, // A reducer would append the log again.
		going(approve, "escalate"):               `{"goto":"escalate"}`,
		going(edit(`{"tries":1.0}`), "escalate"): `{"update":{"tries":1.0},"goto":"escalate"}`,
	} {
		asked := o.ask(ownThread(breakpoint))
		decided := o.decide(asked, decision)
		o.wantSame(o.decide(asked, decision), decided)
		o.wantResume(decided, keyed(asked, want))
	}
}

func TestABreakpointThatIsNotApprovedSaysStop(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: never, when: 'args.plan == "wipe"', effect: deny`)
	denied := with(breakpoint, "/action_requests/0/args/plan", `"wipe"`)
	for _, closed := range []*response{
		o.decide(o.ask(breakpoint), reject), o.replyTo(o.ask(ownThread(breakpoint)), `"no"`),
		o.reach("expired", ownThread(breakpoint)), o.reach("cancelled", ownThread(breakpoint)),
		o.reach("revoked", ownThread(breakpoint)), o.reach("stale", ownThread(breakpoint)),
		o.ask(ownThread(denied)), o.ask(ownThread(allowingOnly(denied, `["approve"]`))),
	} {
		o.want(o.read(closed), "next", `"stop"`, "resume", absent)
		o.wantProblem(o.claim(closed, holder), 409, "not_resumable")
		o.erase(byID(closed))
		o.wantProblem(o.claim(closed, holder), 409, "erased")
	}
	o.wantFaultAt(o.decide(o.ask(ownThread(breakpoint)), edit(`{"plan":"wipe"}`)), "/decisions/0/edited_action/args")
}

func TestBadBreakpointsAndRoutesAreRefused(t *testing.T) {
	o := newOffice(t)
	o.wantRefusals("/v1/approvals", o.agent, breakpoint, []refusal{
		{pointer: "/action_requests/1", value: `{"name":"act","args":{}}`, faultAt: "/action_requests"},
		{pointer: "/action_requests/0/routes/0", value: `null`},
		{pointer: "/action_requests/0/args", value: `[]`},
		{pointer: "/review_configs/0/allowed_decisions/0", value: `"respond"`, faultAt: "/review_configs"},
	})
	o.wantRefusals(pathOf(o.ask(breakpoint))+"/decisions", o.reviewer, batch(going(approve, "act")), []refusal{
		{pointer: "/decisions/0/goto", value: `"escalte"`, hint: `"escalate"`},
		{pointer: "/decisions/0/goto", value: `["act"]`},
		{pointer: "/decisions/0/type", value: `"reject"`, faultAt: "/decisions/0/goto"},
	})
	o.wantFaultAt(o.decide(o.ask(with(breakpoint, "/action_requests/0/routes", absent)), going(approve, "act")), "/decisions/0/goto")
}

func TestAQuorumMustAgreeOnTheRouteAndKeepsMaskedState(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: two, effect: review, quorum: 2, redact: [/card_number]`)
	asked := o.ask(with(breakpoint, "/action_requests/0/args/card_number", quote(card)))
	fay, finn := o.member("fay"), o.member("finn")
	o.wantMasked(voteOn(fay, asked, 1, going(edit(`{"plan":"credit","card_number":`+theMask+`}`), "escalate")).Want(200))
	o.want(voteOn(finn, asked, 2, approve).Want(200), "status", `"pending"`)
	o.want(voteOn(finn, asked, 2, going(approve, "act")).Want(200), "status", `"pending"`)
	o.wantMasked(voteOn(finn, asked, 2, going(approve, "escalate")).Want(200))
	o.wantResume(o.read(asked), `{"i1":{"update":{"plan":"credit"},"goto":"escalate"}}`)
}

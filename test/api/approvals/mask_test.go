package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	card        = "4111222233334444"
	maskedCards = `name: cards, tools: [refund_order], effect: review, redact: [/card_number]`
	theMask     = `"[redacted]"`
)

// cardRefund has the card where the rule points, and a copy wherever else the agent can put one.
func cardRefund() string {
	copied := quote("card " + card + ".")
	return with(ownThread(refund), "/action_requests/0/args", `{"amount_cents":4200,"card_number":"`+card+`","note":`+copied+`}`,
		"/action_requests/0/description", copied, "/action_requests/0/tool_call_id", copied, "/interrupt_id", copied,
		"/review_configs/0/args_schema", `{"description":`+copied+`,"properties":{"amount_cents":{"maximum":5000}}}`,
		"/context", copied, "/metadata", `{"number":`+card+`,`+copied+`:1}`, "/labels", `{"card":`+copied+`}`, "/requested_for", copied)
}

func maskedEdit(cents string) string {
	return edit(`{"amount_cents":` + cents + `,"card_number":` + theMask + `,"note":"card [redacted]."}`)
}

func (o *office) wantNoCard(replies ...*response) {
	o.t.Helper()
	for _, reply := range replies {
		if before, _, found := strings.Cut(string(reply.Body), card); found {
			o.t.Errorf("the card shows after %s", before[max(0, len(before)-300):])
		}
	}
}

func (o *office) wantMasked(replies ...*response) {
	o.t.Helper()
	o.wantNoCard(replies...)
	for _, reply := range replies {
		o.want(reply, "redacted", "true", "resume", absent, "digest", absent, "action_requests/0/args/card_number", theMask)
	}
}

func TestOnlyItsOwnAgentSeesAMaskedValue(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: odd, when: 'args.amount_cents == 1 && args[args.card_number] == int(args.note)', effect: review`,
		smallRefunds+", redact: [/card_number]", hugeRefunds)
	admin, said, copied := o.admin(), `"Not this one"`, quote("Not "+card)
	ask := func() *response { return o.ask(cardRefund()) }
	approvals := []*response{ask()}
	for _, cents := range []string{"1", "5", "1000000"} { // It fails, is allowed and is denied.
		approvals = append(approvals, o.ask(with(cardRefund(), "/action_requests/0/args/amount_cents", cents)))
	}
	replies := []*response{
		o.decide(ask(), approve), o.decide(ask(), maskedEdit("2000")), o.decide(ask(), `{"type":"reject","message":`+said+`}`),
		o.decide(ask(), `{"type":"respond","message":`+said+`}`), admin.Post(pathOf(ask())+"/cancel", `{"reason":`+said+`}`),
		admin.Post(pathOf(o.decide(ask(), approve))+"/revoke", `{"reason":`+said+`}`),
		admin.Get(pathOf(o.agent.Post(pathOf(ask())+"/cancel", `{"reason":`+copied+`}`))),
	}
	o.wantMasked(replies...)
	claimed := o.claim(replies[0], holder).Want(200)
	call := with(callOf(claimed, 0), "/description", absent, "/tool_call_id", absent)
	o.wantNoCard(o.as(auth.Agent, "tools").Post(redeemPath, call).Want(200))
	o.report(claimed, with(outcome(0, "failed"), "/detail", copied)).Want(200)
	approvals = append(append(approvals, replies...), o.reach("expired", cardRefund()), ask())

	for _, approval := range approvals {
		own := o.read(approval)
		o.want(own, "redacted", absent, "action_requests/0/args/card_number", quote(card), "context", quote("card "+card+"."))
		if own.Text("digest") == "" || (own.Text("next") == "resume") != (own.At("resume") != nil) {
			t.Errorf("the agent lacks its digest or resume: %s", own.Body)
		}
	}
	for _, person := range []*client{o.reviewer, o.as(auth.Viewer, "vic"), admin} {
		for _, approval := range approvals {
			o.wantMasked(person.Get(pathOf(approval)), person.Get(pathOf(approval)+"?wait=0.001"))
			o.wantNoCard(person.Get("/v1/threads/" + approval.Text("thread_id")).Want(200))
			o.wantNoCard(person.Get(pathOf(approval) + "/events").Want(200))
		}
		o.wantNoCard(person.Get("/v1/approvals").Want(200))
	}
	o.wantNoCard(admin.Get("/v1/events").Want(200), admin.Post(rejectionsPath, `{"everything":true}`).Want(200),
		admin.Post(policyPath+"/test", rulesOf(`name: odd, when: 'args.amount_cents > 1 || args[args.card_number]', effect: allow`)).Want(200))
}

func TestAWokenWaitIsMaskedForEachCaller(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	o.enact(maskedCards)
	asked, viewer := o.ask(cardRefund()), o.as(auth.Viewer, "vic")
	theirs := o.park(func() *response { return viewer.Get(pathOf(asked) + longWait) })
	own := o.park(func() *response { return o.agent.Get(pathOf(asked) + longWait) })
	o.decide(asked, maskedEdit("7")).Want(200)
	o.wantMasked(theirs())
	o.wantSame(own(), o.read(asked))
}

func TestAnEditNeverWritesTheMaskBack(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCards + ", quorum: 2")
	asked, erin := o.ask(cardRefund()), o.member("erin")
	for _, args := range []string{`{"card_number":"[redacted]","copy":"[redacted]"}`, `{"card_number":"no [redacted]"}`} {
		refusal := voteOn(o.reviewer, asked, 1, edit(args))
		o.wantProblem(refusal, 422, "invalid_body")
		o.wantNoCard(refusal)
	}
	edited := voteOn(o.reviewer, asked, 1, maskedEdit("7")).Want(200)
	o.wantSame(voteOn(o.reviewer, asked, 1, maskedEdit("7")).Want(200), edited)
	o.wantMasked(edited, voteOn(erin, asked, 2, maskedEdit("7")).Want(200))
	o.want(o.read(asked), "decisions/0/edited_action/args", `{"amount_cents":7,"card_number":"`+card+`","note":"card `+card+`."}`)

	o.enact(maskedCards)
	replaced := o.ask(with(ownThread(refund), "/action_requests/0/args", `{"card_number":"5500"}`))
	o.wantMasked(o.decide(replaced, edit(`{"card_number":"`+card+`"}`)).Want(200))
	o.want(o.read(replaced), "decisions/0/edited_action/args/card_number", quote(card))
}

func TestNoRefusalQuotesAMaskedValue(t *testing.T) {
	o := newOffice(t)
	o.enact(hugeRefunds, maskedCards)
	const keyed = `{"amount_cents":1,"card_number":"[redacted]","limits":{"[redacted]":9}}`
	for schema, decision := range map[string]string{
		`{"if":{"properties":{"amount_cents":{"const":1}}},"then":{"properties":{"card_number":{"pattern":"^[^4]"}}}}`: edit(keyed),
		`{"properties":{"amount_cents":{"const":"` + card + `"}}}`:                                                     edit(keyed),
		`{"properties":{"limits":{"additionalProperties":{"maximum":5}}}}`:                                             edit(keyed),
		`{"properties":{"amount_cents":{"description":"Into a deny rule"}}}`:                                           edit(with(keyed, "/amount_cents", "1000000")),
	} {
		asked := o.ask(with(cardRefund(), "/review_configs/0/args_schema", schema, "/action_requests/0/args/limits", `{"`+card+`":1}`))
		refusal := o.decide(asked, decision)
		o.wantProblem(refusal, 422, "invalid_body")
		o.wantNoCard(refusal)
	}

	// A pointer escapes the slash, which must not hide the copy from the mask.
	asked := o.ask(with(refundOf("1"), "/action_requests/0/args", `{"amount_cents":1,"card_number":"a/`+card+`","limits":{"a/`+card+`":1}}`,
		"/review_configs/0/args_schema", `{"properties":{"limits":{"additionalProperties":{"maximum":5}}}}`))
	o.wantFaultAt(o.decide(asked, edit(keyed)), "/decisions/0/edited_action/args/limits/[redacted]")
}

func TestAMaskCoversTheRestOfItsBatch(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCards)
	asked := o.ask(with(refundAndPage, "/action_requests/0/args/card_number", card, "/action_requests/1/args/text", quote("About "+card)))
	o.wantMasked(o.decide(asked, approve, approve).Want(200))
}

func TestWithNothingToMaskNothingIsWithheld(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCards)
	asked := o.ask(refund)
	o.wantSame(o.decide(asked, approve).Want(200), o.read(asked))
}

func TestEarlierAsksShowNoMaskedValue(t *testing.T) {
	o := newOffice(t)
	turnDown := func() {
		o.decide(o.ask(cardRefund()), `{"type":"reject","message":"Not this one"}`).Want(200)
		o.decide(o.ask(cardRefund()), edit(`{"card_number":"`+card+`"}`)).Want(200)
	}
	turnDown() // Nothing masks these two.
	o.enact(maskedCards)
	turnDown()
	asked := o.ask(cardRefund())
	o.want(asked, "earlier/0/edited_args/card_number", quote(card), "earlier/3/message", `"Not this one"`)
	shown := o.reviewer.Get(pathOf(asked))
	o.want(shown, "earlier/0/result", `"edited"`, "earlier/3/result", `"rejected"`)
	o.wantMasked(shown)

	// Here only the earlier edit held the card.
	o.decide(o.ask(refund), edit(`{"card_number":"`+card+`"}`)).Want(200)
	o.putPolicy("rules: []").Want(200)
	unmasked := o.reviewer.Get(pathOf(o.ask(ownThread(refund))))
	o.wantNoCard(unmasked)
	o.wantFaultAt(o.decide(unmasked, edit(string(unmasked.At("earlier/0/edited_args")))), "/decisions/0/edited_action/args/card_number")
	o.decide(unmasked, editTo(1)).Want(200)
}

func TestAnEditIsMaskedThoughTheRequestHadNothingToMask(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCards + ", when: 'has(args.card_number)'")
	asked := o.ask(refund)
	decided := o.decide(asked, edit(`{"card_number":"`+card+`"}`)).Want(200)
	o.wantNoCard(decided)
	o.want(decided, "redacted", "true", "resume", absent)
	o.want(o.read(asked), "resume/i1/decisions/0/edited_action/args/card_number", quote(card))
}

func TestAnEarlierEditIsShownMasked(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCards)
	o.decide(o.ask(cardRefund()), maskedEdit("100")).Want(200)
	o.decide(o.ask(cardRefund()), `{"type":"reject","message":"Not this one"}`).Want(200)
	shown := o.reviewer.Get(pathOf(o.ask(cardRefund())))
	o.wantMasked(shown)
	o.want(shown, "earlier/0/message", `"Not this one"`, "earlier/1/edited_args", at(maskedEdit("100"), "edited_action/args"))
}

func TestMasksMayNotMakeARequestMuchLargerThanABody(t *testing.T) {
	o := newOffice(t)
	pins := func(count int) string {
		return with(ownThread(refund), "/action_requests/0/args/pins", "["+strings.Repeat("7,", count)+"7]")
	}
	o.enact(`name: each, effect: review, redact: ["/pins/*"]`)
	o.want(o.reviewer.Get(pathOf(o.ask(pins(40_000)))), "action_requests/0/args/pins/40000", theMask)
	o.wantProblem(o.post(pins(410_000)), 413, "body_too_large")
	o.ask(pins(300_000))
	last := o.ask(refund)
	page := o.reviewer.Get("/v1/approvals")
	o.want(page, "items/2", absent)
	o.want(o.reviewer.Get("/v1/approvals?cursor="+page.Text("next_cursor")), "items/0/id", string(last.At("id")))

	o.enact(`name: all, effect: review, redact: [/pins]`)
	o.want(o.reviewer.Get(pathOf(o.ask(pins(410_000)))), "action_requests/0/args/pins", theMask)
}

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

func wantNoCard(ws *servertest.Workspace, replies ...*response) {
	ws.T.Helper()
	for _, reply := range replies {
		if before, _, found := strings.Cut(string(reply.Body), card); found {
			ws.T.Errorf("the card shows after %s", before[max(0, len(before)-300):])
		}
	}
}

func wantMasked(ws *servertest.Workspace, replies ...*response) {
	ws.T.Helper()
	wantNoCard(ws, replies...)
	for _, reply := range replies {
		reply.WantJSON("redacted", "true", "resume", absent, "digest", absent, "action_requests/0/args/card_number", theMask)
	}
}

func TestOnlyItsOwnAgentSeesAMaskedValue(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: odd, when: 'args.amount_cents == 1 && args[args.card_number] == int(args.note)', effect: review`,
		smallRefunds+", redact: [/card_number]", hugeRefunds)
	admin, said, copied := ws.Admin, `"Not this one"`, quote("Not "+card)
	ask := func() *response { return ws.Ask(cardRefund()) }
	approvals := []*response{ask()}
	for _, cents := range []string{"1", "5", "1000000"} { // It fails, is allowed and is denied.
		approvals = append(approvals, ws.Ask(with(cardRefund(), "/action_requests/0/args/amount_cents", cents)))
	}
	replies := []*response{
		ws.Decide(ask().ID(), approve), ws.Decide(ask().ID(), maskedEdit("2000")), ws.Decide(ask().ID(), `{"type":"reject","message":`+said+`}`),
		ws.Decide(ask().ID(), `{"type":"respond","message":`+said+`}`), admin.Post(pathOf(ask())+"/cancel", `{"reason":`+said+`}`),
		admin.Post(pathOf(ws.Decide(ask().ID(), approve))+"/revoke", `{"reason":`+said+`}`),
		admin.Get(pathOf(ws.Agent.Post(pathOf(ask())+"/cancel", `{"reason":`+copied+`}`))),
	}
	wantMasked(ws, replies...)
	claimed := ws.Claim(replies[0].ID(), holder).Want(200)
	call := with(callOf(claimed, 0), "/description", absent, "/tool_call_id", absent)
	wantNoCard(ws, ws.As(auth.Agent, "tools").Post(redeemPath, call).Want(200))
	reportOutcomes(ws, claimed, with(outcome(0, "failed"), "/detail", copied)).Want(200)
	approvals = append(append(approvals, replies...), reach(ws, "expired", cardRefund()), ask())

	for _, approval := range approvals {
		own := ws.Read(approval.ID())
		own.WantJSON("redacted", absent, "action_requests/0/args/card_number", quote(card), "context", quote("card "+card+"."))
		if own.Text("digest") == "" || (own.Text("next") == "resume") != (own.At("resume") != nil) {
			t.Errorf("the agent lacks its digest or resume: %s", own.Body)
		}
	}
	for _, person := range []*client{ws.Reviewer, ws.As(auth.Viewer, "vic"), admin} {
		for _, approval := range approvals {
			wantMasked(ws, person.Get(pathOf(approval)), person.Get(pathOf(approval)+"?wait=0.001"))
			wantNoCard(ws, person.Get("/v1/threads/"+approval.Text("thread_id")).Want(200))
			wantNoCard(ws, person.Get(pathOf(approval)+"/events").Want(200))
		}
		wantNoCard(ws, person.Get("/v1/approvals").Want(200))
	}
	wantNoCard(ws, admin.Get("/v1/events").Want(200), admin.Post(rejectionsPath, `{"everything":true}`).Want(200),
		admin.Post(policyPath+"/test", rulesOf(`name: odd, when: 'args.amount_cents > 1 || args[args.card_number]', effect: allow`)).Want(200))
}

func TestAWokenWaitIsMaskedForEachCaller(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	enact(ws, maskedCards)
	asked, viewer := ws.Ask(cardRefund()), ws.As(auth.Viewer, "vic")
	theirs := park(ws, func() *response { return viewer.Get(pathOf(asked) + longWait) })
	own := park(ws, func() *response { return ws.Agent.Get(pathOf(asked) + longWait) })
	ws.Decide(asked.ID(), maskedEdit("7")).Want(200)
	wantMasked(ws, theirs())
	own().WantSameAs(ws.Read(asked.ID()))
}

func TestAnEditNeverWritesTheMaskBack(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCards+", quorum: 2")
	asked, erin := ws.Ask(cardRefund()), ws.As(auth.Reviewer, "erin")
	for _, args := range []string{`{"card_number":"[redacted]","copy":"[redacted]"}`, `{"card_number":"no [redacted]"}`} {
		refusal := voteOn(ws.Reviewer, asked, 1, edit(args))
		refusal.WantProblem(422, "invalid_body")
		wantNoCard(ws, refusal)
	}
	edited := voteOn(ws.Reviewer, asked, 1, maskedEdit("7")).Want(200)
	voteOn(ws.Reviewer, asked, 1, maskedEdit("7")).Want(200).WantSameAs(edited)
	wantMasked(ws, edited, voteOn(erin, asked, 2, maskedEdit("7")).Want(200))
	ws.Read(asked.ID()).WantJSON("decisions/0/edited_action/args", `{"amount_cents":7,"card_number":"`+card+`","note":"card `+card+`."}`)

	enact(ws, maskedCards)
	replaced := ws.Ask(with(ownThread(refund), "/action_requests/0/args", `{"card_number":"5500"}`))
	wantMasked(ws, ws.Decide(replaced.ID(), edit(`{"card_number":"`+card+`"}`)).Want(200))
	ws.Read(replaced.ID()).WantJSON("decisions/0/edited_action/args/card_number", quote(card))
}

func TestNoRefusalQuotesAMaskedValue(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, hugeRefunds, maskedCards)
	const keyed = `{"amount_cents":1,"card_number":"[redacted]","limits":{"[redacted]":9}}`
	for schema, decision := range map[string]string{
		`{"if":{"properties":{"amount_cents":{"const":1}}},"then":{"properties":{"card_number":{"pattern":"^[^4]"}}}}`: edit(keyed),
		`{"properties":{"amount_cents":{"const":"` + card + `"}}}`:                                                     edit(keyed),
		`{"properties":{"limits":{"additionalProperties":{"maximum":5}}}}`:                                             edit(keyed),
		`{"properties":{"amount_cents":{"description":"Into a deny rule"}}}`:                                           edit(with(keyed, "/amount_cents", "1000000")),
	} {
		asked := ws.Ask(with(cardRefund(), "/review_configs/0/args_schema", schema, "/action_requests/0/args/limits", `{"`+card+`":1}`))
		refusal := ws.Decide(asked.ID(), decision)
		refusal.WantProblem(422, "invalid_body")
		wantNoCard(ws, refusal)
	}

	// A pointer escapes the slash, which must not hide the copy from the mask.
	asked := ws.Ask(with(refundOf("1"), "/action_requests/0/args", `{"amount_cents":1,"card_number":"a/`+card+`","limits":{"a/`+card+`":1}}`,
		"/review_configs/0/args_schema", `{"properties":{"limits":{"additionalProperties":{"maximum":5}}}}`))
	ws.Decide(asked.ID(), edit(keyed)).WantFaultAt("/decisions/0/edited_action/args/limits/[redacted]")
}

func TestAMaskCoversTheRestOfItsBatch(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCards)
	asked := ws.Ask(with(refundAndPage, "/action_requests/0/args/card_number", card, "/action_requests/1/args/text", quote("About "+card)))
	wantMasked(ws, ws.Decide(asked.ID(), approve, approve).Want(200))
}

func TestWithNothingToMaskNothingIsWithheld(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCards)
	asked := ws.Ask(refund)
	ws.Decide(asked.ID(), approve).Want(200).WantSameAs(ws.Read(asked.ID()))
}

func TestEarlierAsksShowNoMaskedValue(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	turnDown := func() {
		ws.Decide(ws.Ask(cardRefund()).ID(), `{"type":"reject","message":"Not this one"}`).Want(200)
		ws.Decide(ws.Ask(cardRefund()).ID(), edit(`{"card_number":"`+card+`"}`)).Want(200)
	}
	turnDown() // Nothing masks these two.
	enact(ws, maskedCards)
	turnDown()
	asked := ws.Ask(cardRefund())
	asked.WantJSON("earlier/0/edited_args/card_number", quote(card), "earlier/3/message", `"Not this one"`)
	shown := ws.Reviewer.Get(pathOf(asked))
	shown.WantJSON("earlier/0/result", `"edited"`, "earlier/3/result", `"rejected"`)
	wantMasked(ws, shown)

	// Here only the earlier edit held the card.
	ws.Decide(ws.Ask(refund).ID(), edit(`{"card_number":"`+card+`"}`)).Want(200)
	putPolicy(ws, "rules: []").Want(200)
	unmasked := ws.Reviewer.Get(pathOf(ws.Ask(ownThread(refund))))
	wantNoCard(ws, unmasked)
	ws.Decide(unmasked.ID(), edit(string(unmasked.At("earlier/0/edited_args")))).WantFaultAt("/decisions/0/edited_action/args/card_number")
	ws.Decide(unmasked.ID(), editTo(1)).Want(200)
}

func TestAnEditIsMaskedThoughTheRequestHadNothingToMask(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCards+", when: 'has(args.card_number)'")
	asked := ws.Ask(refund)
	decided := ws.Decide(asked.ID(), edit(`{"card_number":"`+card+`"}`)).Want(200)
	wantNoCard(ws, decided)
	decided.WantJSON("redacted", "true", "resume", absent)
	ws.Read(asked.ID()).WantJSON("resume/i1/decisions/0/edited_action/args/card_number", quote(card))
}

func TestAnEarlierEditIsShownMasked(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCards)
	ws.Decide(ws.Ask(cardRefund()).ID(), maskedEdit("100")).Want(200)
	ws.Decide(ws.Ask(cardRefund()).ID(), `{"type":"reject","message":"Not this one"}`).Want(200)
	shown := ws.Reviewer.Get(pathOf(ws.Ask(cardRefund())))
	wantMasked(ws, shown)
	shown.WantJSON("earlier/0/message", `"Not this one"`, "earlier/1/edited_args", at(maskedEdit("100"), "edited_action/args"))
}

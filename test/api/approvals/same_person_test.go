package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func (o *office) withEmail(name, email string) *client {
	return o.asPrincipal(auth.Principal{Role: auth.Reviewer, Name: name, Email: email})
}

func TestNoSecondPrincipalDecidesForTheOwnerOrRequester(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: own, tools: [own], effect: review, self_review: true`)
	o.withEmail("pat", "pat@example.com")
	o.withEmail("pat@old.example.com", "New@example.com")
	alias, former := o.withEmail("pat-admin", "Pat@Example.com"), o.withEmail("pat-old", "pat@old.example.com")
	owned := o.asPrincipal(auth.Principal{Role: auth.Agent, Name: "owned", Owner: "pat"})
	o.amend("pat", `{"disabled":true}`)
	for _, asked := range []*response{
		owned.Post("/v1/approvals", refund).Want(201),
		o.ask(with(ownThread(refund), "/requested_for", `"PAT"`)),
		o.ask(with(ownThread(refund), "/requested_for", `"Pat <pat@elsewhere.example>"`)),
	} {
		o.wantProblem(voteOn(alias, asked, 1, approve), 403, "self_review")
		o.want(alias.Get(pathOf(asked)), "reviews/0/can_decide", absent)
		o.want(alias.Get("/v1/approvals?status=pending"), "items/0/status", `"pending"`, "items/0/reviews/0/can_decide", absent)
		o.decide(asked, approve).Want(200)
	}
	o.wantProblem(voteOn(former, o.ask(with(ownThread(refund), "/requested_for", `"new@example.com"`)), 1, approve), 403, "self_review")
	voteOn(alias, o.ask(with(ownThread(refund), "/requested_for", `"=?utf-8?q?=00=FF?= <x@example.com>"`)), 1, approve).Want(200)
	voteOn(alias, owned.Post("/v1/approvals", callsTo("own")).Want(201), 1, approve).Want(200)
}

func TestAQuorumWarningCountsPeople(t *testing.T) {
	o := newOffice(t)
	for _, name := range []string{"pat", "pat-admin"} {
		o.asPrincipal(auth.Principal{Role: auth.Reviewer, Name: name, Email: "pat@example.com", Groups: []string{"finance"}})
	}
	if warning := o.putPolicy(rulesOf(twoOfFinance)).Want(200).Text("warnings/0"); !strings.HasSuffix(warning, "is 1") {
		t.Errorf("got the warning %q", warning)
	}
}

func TestWhoeverMayNotRejectIsToldToCancel(t *testing.T) {
	o := newOffice(t)
	o.enact(twoOfFinance)
	theirs := o.ask(with(callsTo("other"), "/requested_for", `"dana"`))
	for refusal, want := range map[*response]bool{
		o.decide(o.ask(refund), reject): true, o.replyTo(theirs, `"no"`): true, o.decide(theirs, approve): false,
		o.decide(o.ask(callsTo("other", "refund_order")), reject, reject):                                     true,
		o.decide(o.ask(with(callsTo("other"), "/review_configs/0/allowed_decisions", `["approve"]`)), reject): true,
	} {
		if refusal.Status < 400 || strings.Contains(string(refusal.Body), "cancel the approval") != want {
			t.Errorf("got %s", refusal.Body)
		}
	}
}

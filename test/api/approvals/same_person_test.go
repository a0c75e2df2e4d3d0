package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func withEmail(ws *servertest.Workspace, name, email string) *client {
	return ws.AsPrincipal(auth.Principal{Role: auth.Reviewer, Name: name, Email: email})
}

func TestNoSecondPrincipalDecidesForTheOwnerOrRequester(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: own, tools: [own], effect: review, self_review: true`)
	withEmail(ws, "pat", "pat@example.com")
	withEmail(ws, "pat@old.example.com", "New@example.com")
	alias, former := withEmail(ws, "pat-admin", "Pat@Example.com"), withEmail(ws, "pat-old", "pat@old.example.com")
	owned := ws.AsPrincipal(auth.Principal{Role: auth.Agent, Name: "owned", Owner: "pat"})
	ws.UpdatePrincipal("pat", `{"disabled":true}`)
	for _, asked := range []*response{
		owned.Post("/v1/approvals", refund).Want(201),
		ws.Ask(with(ownThread(refund), "/requested_for", `"PAT"`)),
		ws.Ask(with(ownThread(refund), "/requested_for", `"Pat <pat@elsewhere.example>"`)),
	} {
		voteOn(alias, asked, 1, approve).WantProblem(403, "self_review")
		alias.Get(pathOf(asked)).WantJSON("reviews/0/can_decide", absent)
		alias.Get("/v1/approvals?status=pending").WantJSON("items/0/status", `"pending"`, "items/0/reviews/0/can_decide", absent)
		ws.Decide(asked.ID(), approve).Want(200)
	}
	voteOn(former, ws.Ask(with(ownThread(refund), "/requested_for", `"new@example.com"`)), 1, approve).WantProblem(403, "self_review")
	voteOn(alias, ws.Ask(with(ownThread(refund), "/requested_for", `"=?utf-8?q?=00=FF?= <x@example.com>"`)), 1, approve).Want(200)
	voteOn(alias, owned.Post("/v1/approvals", callsTo("own")).Want(201), 1, approve).Want(200)
}

func TestAQuorumWarningCountsPeople(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, name := range []string{"pat", "pat-admin"} {
		ws.AsPrincipal(auth.Principal{Role: auth.Reviewer, Name: name, Email: "pat@example.com", Groups: []string{"finance"}})
	}
	if warning := putPolicy(ws, rulesOf(twoOfFinance)).Want(200).Text("warnings/0"); !strings.HasSuffix(warning, "is 1") {
		t.Errorf("got the warning %q", warning)
	}
}

func TestWhoeverMayNotRejectIsToldToCancel(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, twoOfFinance)
	theirs := ws.Ask(with(callsTo("other"), "/requested_for", `"dana"`))
	for refusal, want := range map[*response]bool{
		ws.Decide(ws.Ask(refund).ID(), reject): true, replyTo(ws, theirs, `"no"`): true, ws.Decide(theirs.ID(), approve): false,
		ws.Decide(ws.Ask(callsTo("other", "refund_order")).ID(), reject, reject):                                     true,
		ws.Decide(ws.Ask(with(callsTo("other"), "/review_configs/0/allowed_decisions", `["approve"]`)).ID(), reject): true,
	} {
		if refusal.Status < 400 || strings.Contains(string(refusal.Body), "cancel the approval") != want {
			t.Errorf("got %s", refusal.Body)
		}
	}
}

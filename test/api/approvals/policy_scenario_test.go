package approvals

import (
	"strconv"
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

// Each test here is something that went wrong for users of another system.

func TestAskingAgainAfterARejectionIsFlaggedAndThenThrottled(t *testing.T) {
	o := newOffice(t)
	o.putPolicy("repeats: {max_rejections: 2, within: 1h}\nrules: []\n").Want(200)
	first := o.grant(refund, `{"type":"reject","message":"Not this order."}`)

	second := o.ask(refund)
	o.want(o.reviewer.Get(pathOf(second)), "earlier/0/approval_id", string(first.At("id")), "earlier/0/result", `"rejected"`,
		"earlier/0/by", `["dana"]`, "earlier/0/message", `"Not this order."`, "earlier/0/outcome", absent)
	o.claim(o.decide(second, reject).Want(200), holder).Want(200)

	o.wantNoChange(func() {
		for _, request := range []string{refund, ownThread(refund)} {
			refusal := o.post(request)
			o.wantProblem(refusal, 429, "too_many_repeats")
			if seconds, _ := strconv.Atoi(refusal.Header.Get("Retry-After")); seconds < 3000 || seconds > 3600 {
				t.Errorf("Retry-After is %d, want nearly an hour", seconds)
			}
		}
	})
}

func TestRetryingTheOriginalAfterAnEditShowsTheEdit(t *testing.T) {
	o := newOffice(t)
	edited := o.grant(refund, editTo(100))
	o.report(edited, outcome(0, "succeeded")).Want(200)
	o.want(o.reviewer.Get(pathOf(o.ask(refund))), "status", `"pending"`, "earlier/0/result", `"edited"`,
		"earlier/0/edited_args", `{"amount_cents":100}`, "earlier/0/by", `["dana"]`, "earlier/0/outcome", `"succeeded"`)
}

func TestOnePersonCountsOnceAndARejectionIsFinal(t *testing.T) {
	o := newOffice(t)
	o.enact(anyTwo)
	pat := auth.Principal{Role: auth.Reviewer, Name: "pat", Email: "pat@example.com"}
	alias := auth.Principal{Role: auth.Admin, Name: "pat-admin", Email: "Pat@Example.com"}
	asked, firstKey := o.ask(refund), o.asPrincipal(pat)
	for _, key := range []*client{firstKey, firstKey, o.asPrincipal(pat), o.asPrincipal(alias), firstKey} {
		o.want(voteOn(key, asked, 1, approve).Want(200), "status", `"pending"`, "reviews/0/votes/1", absent, "reviews/0/rules/0/votes_needed", "1")
	}

	o.want(o.decide(asked, reject).Want(200), "status", `"decided"`, "decided_by", `["dana"]`)
	for _, voter := range []*client{o.reviewer, o.member("erin"), o.member("finn")} {
		o.wantConflict(voteOn(voter, asked, 1, approve), "already_closed", "decided")
	}
	// An earlier approver who sends their vote again may be told so, but changes nothing.
	voteOn(firstKey, asked, 1, approve)
	o.want(o.claim(asked, holder).Want(200), "resume/i1/decisions/0/type", `"reject"`, "receipts/0", "null")
}

package approvals

import (
	"strconv"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// Each test here is something that went wrong for users of another system.

func TestAskingAgainAfterARejectionIsFlaggedAndThenThrottled(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	putPolicy(ws, "repeats: {max_rejections: 2, within: 1h}\nrules: []\n").Want(200)
	first := grant(ws, refund, `{"type":"reject","message":"Not this order."}`)

	second := ws.Ask(refund)
	ws.Reviewer.Get(pathOf(second)).WantJSON("earlier/0/approval_id", string(first.At("id")), "earlier/0/result", `"rejected"`,
		"earlier/0/by", `["dana"]`, "earlier/0/message", `"Not this order."`, "earlier/0/outcome", absent)
	ws.Claim(ws.Decide(second.ID(), reject).Want(200).ID(), holder).Want(200)

	wantNoChange(ws, func() {
		for _, request := range []string{refund, ownThread(refund)} {
			refusal := ws.TryAsk(request)
			refusal.WantProblem(429, "too_many_repeats")
			if seconds, _ := strconv.Atoi(refusal.Header.Get("Retry-After")); seconds < 3000 || seconds > 3600 {
				t.Errorf("Retry-After is %d, want nearly an hour", seconds)
			}
		}
	})
}

func TestRetryingTheOriginalAfterAnEditShowsTheEdit(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	edited := grant(ws, refund, editTo(100))
	reportOutcomes(ws, edited, outcome(0, "succeeded")).Want(200)
	ws.Reviewer.Get(pathOf(ws.Ask(refund))).WantJSON("status", `"pending"`, "earlier/0/result", `"edited"`,
		"earlier/0/edited_args", `{"amount_cents":100}`, "earlier/0/by", `["dana"]`, "earlier/0/outcome", `"succeeded"`)
}

func TestOnePersonCountsOnceAndARejectionIsFinal(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, anyTwo)
	pat := auth.Principal{Role: auth.Reviewer, Name: "pat", Email: "pat@example.com"}
	alias := auth.Principal{Role: auth.Admin, Name: "pat-admin", Email: "Pat@Example.com"}
	asked, firstKey := ws.Ask(refund), ws.AsPrincipal(pat)
	for _, key := range []*client{firstKey, firstKey, ws.AsPrincipal(pat), ws.AsPrincipal(alias), firstKey} {
		voteOn(key, asked, 1, approve).Want(200).WantJSON("status", `"pending"`, "reviews/0/votes/1", absent, "reviews/0/rules/0/votes_needed", "1")
	}

	ws.Decide(asked.ID(), reject).Want(200).WantJSON("status", `"decided"`, "decided_by", `["dana"]`)
	for _, voter := range []*client{ws.Reviewer, ws.As(auth.Reviewer, "erin"), ws.As(auth.Reviewer, "finn")} {
		voteOn(voter, asked, 1, approve).WantConflict("already_closed", "decided")
	}
	// An earlier approver who sends their vote again may be told so, but changes nothing.
	voteOn(firstKey, asked, 1, approve)
	ws.Claim(asked.ID(), holder).Want(200).WantJSON("resume/i1/decisions/0/type", `"reject"`, "receipts/0", "null")
}

package approval

import (
	"github.com/approvald/approvald/internal/approval/mask"
	"github.com/approvald/approvald/internal/platform/problem"
)

// checkVotersCanSeeEdits refuses an edit after which others would vote on a change that they cannot see.
// The reviews already have the votes.
func checkVotersCanSeeEdits(votes []Vote, reviews []Review) error {
	for _, vote := range votes {
		review := reviews[vote.Action]
		pointer := decisionPointer(vote.Action) + "/edited_action/args"
		if review.Action.ReviewsResult() {
			pointer = decisionPointer(vote.Action) + "/edited_result"
		}
		switch {
		case !review.Open():
		case review.writesSecret(vote.Decision):
			return problem.At(pointer,
				"would leave %s with a masked value that an edit added or changed, which the others who must vote could not see; "+
					"keep each masked value as it is shown or remove it, or reject the call so that the agent asks again",
				problem.Quote(review.Action.Name))
		case vote.Typed != nil && !review.masksFollowFromAsked():
			return problem.At(pointer,
				"together with the earlier edits, moves a masked value so that the others who must vote could not tell which it is; "+
					"keep each list's elements in their places, or reject the call so that the agent asks again")
		}
	}
	return nil
}

// writesSecret reports whether a decision puts anything into a field that the action's rules mask.
func (r Review) writesSecret(d Decision) bool {
	return d.EditedAction != nil && string(d.edit().Shown(r.maskPointers())) != string(d.edit().Typed)
}

// A voter sees what was asked and what is now under review, and none of the edits between them.
func (r Review) masksFollowFromAsked() bool {
	edit := mask.Edit{Typed: r.typed, Intact: r.editable()}
	if r.Action.ReviewsResult() {
		return edit.FollowsFrom(r.masked.Action.Result, r.Action.Result)
	}
	return edit.FollowsFrom(r.masked.Action.Args, r.Action.Args)
}

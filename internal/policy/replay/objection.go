package replay

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
)

// Objection says what a person did to one action, other than let it run as it was asked, and who that was.
// result is empty if nobody did. A vote counts even if it settled nothing, or no longer stands.
func Objection(a *approval.Approval, action int, review approval.Review) (result string, by []string) {
	switch {
	case !review.Open() && !review.ByRule && review.Decision.Type != approval.Approve:
		return review.Decision.Type.Past(), review.DecidedBy
	case review.EditedBy != "":
		return approval.Edit.Past(), []string{review.EditedBy}
	}
	return objectionBesideDecision(a, action)
}

// ErasedObjection is Objection for an erased approval. That no longer says who decided which action, so
// a rule's denial counts too where people decided the rest of its batch.
func ErasedObjection(a *approval.Approval, action int) (result string, by []string) {
	people := slices.DeleteFunc(slices.Clone(a.DecidedBy), isRule)
	if action < len(a.Decisions) && a.Decisions[action].Type != approval.Approve && len(people) > 0 {
		return a.Decisions[action].Type.Past(), people
	}
	return objectionBesideDecision(a, action)
}

func objectionBesideDecision(a *approval.Approval, action int) (result string, by []string) {
	switch {
	case a.RevokedBy != "":
		return string(approval.Revoked), []string{a.RevokedBy}
	case a.CancelledBy != "" && a.CancelledBy != a.Agent && !isRule(a.CancelledBy):
		return string(approval.Cancelled), []string{a.CancelledBy}
	}
	if at := slices.IndexFunc(a.Votes, func(v approval.Vote) bool { return v.Action == action && v.Type != approval.Approve }); at >= 0 {
		return a.Votes[at].Type.Past(), []string{a.Votes[at].By}
	}
	return "", nil
}

func isRule(name string) bool { return strings.HasPrefix(name, ids.RulePrefix) }

package web

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
)

// Time left is stressed below this.
const soon = time.Hour

// row is an approval in a list.
type row struct {
	*approval.View
	Link, Title, Gist string
	Badges            []badge
	Urgent            bool
}

// badge is a word or two. Its Tone is good, warn, bad, info or empty.
type badge struct{ Text, Tone string }

func rowsOf(approvals []approval.View, filter listFilter) []row {
	rows := make([]row, len(approvals))
	for i := range approvals {
		a := &approvals[i]
		rows[i] = row{View: a, Link: filter.Link(pathOf(a.ID)), Title: titleOf(a), Badges: badgesOf(a)}
		rows[i].Urgent = a.Status == approval.Pending && time.Until(a.ExpiresAt) < soon
		if reviews := a.Reviews(); len(reviews) > 0 {
			rows[i].Gist = gistOf(asDecided(reviews[0]))
		}
	}
	return rows
}

func pathOf(id string) string { return "/approvals/" + id }

func titleOf(a *approval.View) string {
	if len(a.Actions) == 0 {
		return "Erased request"
	}
	first := a.Actions[0].Name
	if a.Actions[0].Kind == approval.KindQuestion {
		first = "Question"
	}
	switch len(a.Actions) {
	case 1:
		return first
	case 2:
		return first + ", " + a.Actions[1].Name
	}
	return fmt.Sprintf("%s and %d more", first, len(a.Actions)-1)
}

// gistOf never lets an agent's question stand in for the arguments of a call.
func gistOf(review approval.Review) string {
	switch {
	case review.Action.Kind == approval.KindQuestion:
		return briefValue(review.Action.Question)
	case review.Action.ReviewsResult():
		return briefValue(review.Result)
	}
	return briefValue(review.Args)
}

func badgesOf(a *approval.View) (badges []badge) {
	add := func(when bool, text, tone string) {
		if when {
			badges = append(badges, badge{text, tone})
		}
	}
	if a.Status != approval.Pending {
		badges = append(badges, verdictOf(a))
		add(a.Flagged(), "Ran without approval", "bad")
		add(a.MayHaveRunUnclaimed() && !a.Flagged(), "Not claimed, may have run", "")
		add(a.Execution() == approval.OutcomeUnknown, "Outcome unknown", "")
		add(slices.Contains(a.OutcomeStatuses, string(approval.Failed)), "Failed", "warn")
		return badges
	}
	reviews := a.Reviews()
	has := func(test func(approval.Review) bool) bool { return slices.ContainsFunc(reviews, test) }
	add(a.Frozen, "Frozen", "info")
	add(has(func(r approval.Review) bool { return r.Action.Kind == approval.KindNode }), "Breakpoint", "")
	add(has(func(r approval.Review) bool { return r.Action.ReviewsResult() }), "Result", "")
	add(has(func(r approval.Review) bool { return r.EditedBy != "" }), "Edited", "info")
	if needed, quorum := furthestQuorum(reviews); quorum > 0 {
		add(true, fmt.Sprintf("%d of %d votes", quorum-needed, quorum), "info")
	}
	rejected := slices.ContainsFunc(a.Earlier, func(e approval.EarlierAsk) bool { return e.Type == approval.Reject })
	add(rejected, "Rejected before", "warn")
	add(!rejected && len(a.Earlier) > 0, "Asked before", "warn")
	return badges
}

// furthestQuorum finds, among the requirements that ask for several people, the one that needs the most votes yet.
func furthestQuorum(reviews []approval.Review) (needed, quorum int) {
	for _, review := range reviews {
		for at, requirement := range review.Requirements {
			if review.Open() && requirement.Quorum > 1 && (quorum == 0 || review.VotesNeeded(at) > needed) {
				needed, quorum = review.VotesNeeded(at), requirement.Quorum
			}
		}
	}
	return needed, quorum
}

// verdictOf is what became of a closed approval, in a word.
func verdictOf(a *approval.View) badge {
	if a.Status != approval.Decided {
		return badge{Text: capital(string(a.Status))}
	}
	types := slices.Compact(slices.Sorted(slices.Values(a.DecisionTypes())))
	if len(types) > 1 {
		return badge{"Decided", "info"}
	}
	return decisionBadge(approval.DecisionType(types[0]))
}

func decisionBadge(decision approval.DecisionType) badge {
	switch decision {
	case approval.Approve:
		return badge{"Approved", "good"}
	case approval.Edit:
		return badge{"Edited", "good"}
	case approval.Reject:
		return badge{"Rejected", "bad"}
	default:
		return badge{"Answered", "info"}
	}
}

// whatHappened says who closed an approval and how, or where it stands.
func whatHappened(a *approval.View) string {
	switch a.Status {
	case approval.Pending:
		if len(a.Votes) == 0 {
			return "It is waiting for a decision."
		}
		last := a.Votes[len(a.Votes)-1]
		return fmt.Sprintf("%s %s %s.", last.By, strings.ToLower(decisionBadge(last.Type).Text), a.Actions[last.Action].Name)
	case approval.Decided:
		if verdict := verdictOf(a); verdict.Text != "Decided" {
			return fmt.Sprintf("%s by %s.", verdict.Text, names(a.DecidedBy))
		}
		var each []string
		for _, decision := range a.Decisions {
			each = append(each, strings.ToLower(decisionBadge(decision.Type).Text))
		}
		return fmt.Sprintf("Decided by %s: %s.", names(a.DecidedBy), clip(strings.Join(each, ", ")))
	case approval.Cancelled:
		return fmt.Sprintf("Cancelled by %s.", names(a.CancelledBy))
	case approval.Revoked:
		return fmt.Sprintf("The decision was revoked by %s.", a.RevokedBy)
	case approval.Stale:
		return "It was decided, but no agent claimed the decision in time."
	case approval.Superseded:
		return "The agent has asked for something else in its place."
	}
	return "It expired before it was decided."
}

func capital(word string) string { return strings.TrimSuffix(sentence(word), ".") }

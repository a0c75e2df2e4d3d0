package review

import (
	"fmt"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/transport/wording"
)

// Time left is stressed below this.
const soon = time.Hour

// Row is an approval in a list.
type Row struct {
	*approval.View
	Link, Title, Gist string
	Badges            []Badge
	Urgent            bool
}

// Badge is a word or two. Its Tone is good, warn, bad, info or empty.
type Badge struct{ Text, Tone string }

// Deciders names who or what decided it.
func (r Row) Deciders() string { return wording.NamesWithGivers(r.DecidedBy, r.GrantUses) }

// Rows lists approvals on a page that has no filter.
func Rows(approvals []approval.View) []Row { return rowsOf(approvals, listFilter{}) }

func rowsOf(approvals []approval.View, filter listFilter) []Row {
	rows := make([]Row, len(approvals))
	for i := range approvals {
		a := &approvals[i]
		rows[i] = Row{View: a, Link: filter.Link(pathOf(a.ID)), Title: wording.Title(a), Badges: badgesOf(a)}
		rows[i].Urgent = a.Status == approval.Pending && time.Until(a.ExpiresAt) < soon
		if reviews := a.Reviews(); len(reviews) > 0 {
			rows[i].Gist = gistOf(asDecided(reviews[0]))
		}
	}
	return rows
}

func pathOf(id string) string { return "/approvals/" + id }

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

func badgesOf(a *approval.View) (badges []Badge) {
	add := func(when bool, text, tone string) {
		if when {
			badges = append(badges, Badge{text, tone})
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
	add(has(isPastBudget), "Over budget", "warn")
	if needed, quorum := furthestQuorum(reviews); quorum > 0 {
		add(true, fmt.Sprintf("%d of %d votes", quorum-needed, quorum), "info")
	}
	rejected := slices.ContainsFunc(a.Earlier, func(e approval.EarlierAsk) bool { return e.Type == approval.Reject })
	add(rejected, "Rejected before", "warn")
	add(!rejected && len(a.Earlier) > 0, "Asked before", "warn")
	return badges
}

func isPastBudget(review approval.Review) bool {
	return review.Open() && review.Requirements[0].Spent != ""
}

// furthestQuorum finds, among the requirements that ask for several people, the one that needs the most votes yet.
func furthestQuorum(reviews []approval.Review) (needed, quorum int) {
	for _, review := range reviews {
		for at, requirement := range review.Requirements {
			if review.Open() && requirement.Quorum > 1 && (quorum == 0 || review.VotesNeeded(at) > needed) {
				needed = review.VotesNeeded(at)
				quorum = requirement.Quorum
			}
		}
	}
	return needed, quorum
}

// verdictOf is what became of a closed approval, in a word.
func verdictOf(a *approval.View) Badge {
	if a.Status != approval.Decided {
		return Badge{Text: wording.Capital(string(a.Status))}
	}
	types := slices.Compact(slices.Sorted(slices.Values(a.DecisionTypes())))
	if len(types) > 1 {
		return Badge{"Decided", "info"}
	}
	return decisionBadge(approval.DecisionType(types[0]))
}

func decisionBadge(decision approval.DecisionType) Badge {
	text := wording.Capital(wording.Past(decision))
	switch decision {
	case approval.Approve, approval.Edit:
		return Badge{text, "good"}
	case approval.Reject:
		return Badge{text, "bad"}
	default:
		return Badge{text, "info"}
	}
}

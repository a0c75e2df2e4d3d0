package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/problem"
)

// DecisionContext is what deciding needs to know from outside the approval, since this package reads
// nothing itself. It may be zero where there is no policy.
type DecisionContext struct {
	// Voters holds those who have voted, as they are now. One who is missing no longer counts.
	Voters map[string]Person
	// MatchEdits returns the requirement for each edited action, under the policy that the approval was created with.
	MatchEdits func([]Action) []Requirement
	// Grants is needed only for a ballot that asks for one.
	Grants GrantContext
}

// Decide casts a person's votes, and closes the approval if they settle all that was open. It takes the
// whole ballot or none of it. A ballot that only repeats what its sender has already said succeeds and changes
// nothing, so that a caller who lost the reply can safely try again.
func (a *Approval) Decide(person Person, ballot Ballot, decisionContext DecisionContext) (Change, error) {
	reviews := a.Reviews()
	if err := a.checkAnyEligibility(person, reviews); err != nil {
		return Change{}, a.offerCancel(err, ballot, reviews)
	}
	if ballot.Reply == nil {
		return a.decide(person, ballot, reviews, decisionContext)
	}
	decision, err := readReply(ballot.Reply, reviews)
	if err != nil && a.Status != Pending {
		return Change{}, a.alreadyClosed()
	}
	if err != nil {
		return Change{}, err
	}
	ballot.Decisions = []Decision{decision}
	change, err := a.decide(person, ballot, reviews, decisionContext)
	return change, pointAtReply(err)
}

func (a *Approval) decide(person Person, ballot Ballot, reviews []Review, decisionContext DecisionContext) (Change, error) {
	var unmaskErr error
	ballot.Decisions, unmaskErr = a.unmask(normalize(ballot.Decisions, a.Actions), reviews, ballot.Reply != nil)
	switch {
	case unmaskErr == nil && a.isRepeat(person, ballot, reviews):
		return Change{From: a, To: a}, a.checkGrantRepeated(person, ballot.Grant)
	case a.Status != Pending:
		return Change{}, a.alreadyClosed()
	case ballot.Version != 0 && ballot.Version != a.Version:
		return Change{}, a.conflict(problem.StaleVersion,
			"you decided on version %d, and the approval is at version %d; read it again", ballot.Version, a.Version)
	case unmaskErr != nil:
		return Change{}, unmaskErr
	}
	votes, err := a.readVotes(person, ballot, reviews)
	if err == nil {
		err = a.matchEdits(votes, reviews, decisionContext)
	}
	if err != nil {
		return Change{}, a.offerCancel(err, ballot, reviews)
	}
	releases := slices.ContainsFunc(votes, func(vote Vote) bool { return vote.Type != Reject })
	if releases && a.Frozen {
		return Change{}, a.frozenRefusal("only a rejection is taken")
	}
	change := a.cast(person, votes, reviews, decisionContext)
	if err := a.checkVotesFit(votes, change.Closes()); err != nil {
		return Change{}, err
	}
	if err := checkVotersCanSeeEdits(votes, reviews); err != nil {
		return Change{}, err
	}
	change.Releases = releases
	if ballot.Grant != nil {
		err = a.giveGrants(&change, person, *ballot.Grant, votes, decisionContext.Grants)
	}
	return change, err
}

// closeAsDecided closes an approval whose every action is settled.
func (a *Approval) closeAsDecided(reviews []Review, votes []Vote) Change {
	var content ResponseContent
	var decidedBy []string
	deciders := make([][]string, len(reviews))
	for i, review := range reviews {
		content.Decisions = append(content.Decisions, *review.Decision)
		deciders[i] = review.DecidedBy
		decidedBy = appendNew(decidedBy, review.DecidedBy...)
	}
	details := map[string]any{"decision_types": content.DecisionTypes(), "version": a.Version}
	if a.PolicyVersion != 0 {
		content.Votes = votes
		details["decided_by"] = deciders
	}
	change := a.change(EventDecided, content)
	change.To.Status = Decided
	change.To.DecidedBy = decidedBy
	change.Details = details
	return change
}

func appendNew(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

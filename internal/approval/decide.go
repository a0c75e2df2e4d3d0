package approval

import (
	"cmp"
	"slices"

	"github.com/approvald/approvald/internal/platform/problem"
)

// DecisionContext is what deciding needs from outside the approval. It may be zero where there is no policy.
type DecisionContext struct {
	// Voters holds those who have voted, as they are now. One who is missing no longer counts.
	Voters map[string]Person
	// MatchEdits rules on edited actions, by the policy that the approval was created under.
	MatchEdits func([]Action) []Requirement
}

// Decide casts a person's votes, and closes the approval if they settle all that was open.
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
	} else if err != nil {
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
		return Change{From: a, To: a}, nil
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
		err = a.judgeEdits(votes, reviews, decisionContext)
	}
	if err != nil {
		return Change{}, a.offerCancel(err, ballot, reviews)
	}
	grants := slices.ContainsFunc(votes, func(vote Vote) bool { return vote.Type != Reject })
	if grants && a.Frozen {
		return Change{}, a.frozen("only a rejection is taken")
	}
	change := a.cast(person, votes, reviews, decisionContext)
	if err := cmp.Or(a.checkVotesFit(votes, change.To.Status != Pending), checkEditsShow(votes, reviews)); err != nil {
		return Change{}, err
	}
	change.Grants = grants
	return change, nil
}

// conclude closes an approval whose every action is settled.
func (a *Approval) conclude(reviews []Review, votes []Vote) Change {
	var said ResponseContent
	var decidedBy []string
	deciders := make([][]string, len(reviews))
	for i, review := range reviews {
		said.Decisions, deciders[i] = append(said.Decisions, *review.Decision), review.DecidedBy
		decidedBy = appendNew(decidedBy, review.DecidedBy...)
	}
	details := map[string]any{"decision_types": said.DecisionTypes(), "version": a.Version}
	if a.PolicyVersion != 0 {
		said.Votes, details["decided_by"] = votes, deciders
	}
	change := a.change(EventDecided, said)
	change.To.Status, change.To.DecidedBy, change.Details = Decided, decidedBy, details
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

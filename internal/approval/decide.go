package approval

import (
	"cmp"
	"slices"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Ballot is a person's decisions, with the version that they saw, or 0 if they did not say. A
// zero Decision passes over its action.
type Ballot struct {
	Decisions []Decision
	Version   int
	// Reply takes the place of Decisions for a single action.
	Reply rawjson.Value
}

// DecisionContext is what deciding needs from outside the approval. It may be zero where there is no policy.
type DecisionContext struct {
	// Voters holds those who have voted, as they are now. One who is missing no longer counts.
	Voters map[string]Person
	// MatchEdits rules on edited actions, by the policy that the approval was created under.
	MatchEdits func([]Action) []Requirement
}

// Voters names everybody who has voted.
func (a *Approval) Voters() (names []string) {
	for _, vote := range a.Votes {
		names = appendNew(names, vote.By)
	}
	return names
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

func (a *Approval) checkAnyEligibility(person Person, reviews []Review) (err error) {
	for _, review := range reviews {
		if err = a.CheckEligibility(person, review); err == nil {
			break
		}
	}
	return err
}

// isRepeat reports whether the ballot says only what this person has said already, and that still stands.
func (a *Approval) isRepeat(person Person, ballot Ballot, reviews []Review) bool {
	if a.Status != Pending && a.Status != Decided || a.ErasedAt != nil || len(ballot.Decisions) != len(reviews) {
		return false
	}
	if a.PolicyVersion == 0 {
		return slices.Contains(a.DecidedBy, person.Name) && (ballot.Version == 0 || ballot.Version == a.Version) &&
			slices.EqualFunc(a.Decisions, ballot.Decisions, Decision.equal)
	}
	repeated := false
	for i, decision := range ballot.Decisions {
		review := reviews[i]
		vote, voted := review.voteBy(person)
		switch {
		case voted && decision.given() && a.CanDecide(person, review) && !slices.Equal(vote.Counts, a.eligibility(person, review.Requirements)):
			return false // They have joined or left a group, so it would now count for something else.
		case voted && decision.given() && review.restates(decision, vote.Decision) && slices.Contains([]int{0, vote.Version, a.Version}, ballot.Version):
			repeated = true
		case !decision.given() && (voted || !a.CanDecide(person, review)):
		case decision.given() && !voted && review.settledAs(decision):
		default:
			return false
		}
	}
	return repeated
}

// cast adds checked votes to the reviews, and makes the change that follows.
func (a *Approval) cast(person Person, votes []Vote, reviews []Review, decisionContext DecisionContext) Change {
	said := make([]*DecisionType, len(reviews))
	changesContent := false
	for i := range votes {
		vote, review := &votes[i], &reviews[votes[i].Action]
		rewrites := review.rewrittenBy(vote.Decision)
		a.weigh(person, vote, *review, decisionContext)
		review.add(*vote)
		said[vote.Action], changesContent = &vote.Type, changesContent || rewrites
	}

	var change Change
	if slices.ContainsFunc(reviews, Review.Open) {
		change = a.change(EventVoted, ResponseContent{Votes: votes})
		change.Details["version"] = a.Version
		if changesContent {
			change.To.Version++
		}
	} else {
		change = a.conclude(reviews, votes)
	}
	if a.PolicyVersion != 0 {
		change.Details["votes"] = said
		change.noteRequirements(votes, reviews)
	}
	if a.checkIndependent(person) != nil {
		change.Details["self_review"] = true
	}
	return change
}

// weigh works out what a vote counts for, which earlier ones it ends, and whether it settles its action.
func (a *Approval) weigh(person Person, vote *Vote, review Review, decisionContext DecisionContext) {
	for _, earlier := range review.Votes {
		voter, known := decisionContext.Voters[earlier.By]
		standing := a.eligibility(voter, review.Requirements)
		lost := slices.ContainsFunc(earlier.Counts, func(requirement int) bool { return !slices.Contains(standing, requirement) })
		if !known || lost || voter.isSame(person) || review.rewrittenBy(vote.Decision) {
			vote.Voids = append(vote.Voids, earlier.By)
		}
	}
	review.add(*vote)
	vote.Counts = a.eligibility(person, review.Requirements)
	review.Votes[len(review.Votes)-1].Counts = vote.Counts
	vote.Settles = review.settledBy(vote.Decision)
}

// noteRequirements records the requirements that edits added, tells their channels, and takes on their deadlines.
func (c Change) noteRequirements(votes []Vote, reviews []Review) {
	var added []map[string]any
	var unmet []Requirement
	for _, vote := range votes {
		if vote.Matched == nil {
			continue
		}
		facts := vote.Matched.facts()
		facts["action"] = vote.Action
		added = append(added, facts)
		c.Details["rules"] = added
		if reviews[vote.Action].Open() {
			unmet = append(unmet, vote.Matched.all()...)
		}
	}
	for _, requirement := range unmet {
		if deadline := c.From.AsOf.Add(requirement.lifetime()); requirement.ExpiresIn != 0 && deadline.Before(c.To.ExpiresAt) {
			c.To.ExpiresAt = deadline
		}
	}
	if channels := channelsOf(unmet); channels != nil {
		c.Details[notifyDetail] = channels
	}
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

// Refuse makes sure that nothing in a pending approval runs: by rejecting all that is open where
// the person may and that is enough, and otherwise by cancelling.
func (a *Approval) Refuse(person Person, message rawjson.Text, decisionContext DecisionContext) (Change, error) {
	if a.Status != Pending {
		return Change{}, a.alreadyClosed()
	}
	ballot := Ballot{Decisions: make([]Decision, len(a.Actions))}
	for i, review := range a.Reviews() {
		switch {
		case a.CanDecide(person, review) && slices.Contains(review.Allowed(), Reject):
			ballot.Decisions[i] = Decision{Type: Reject, Message: message}
		case review.Open() || review.Decision.Type != Reject:
			return a.Cancel(person.Name, message)
		}
	}
	return a.Decide(person, ballot, decisionContext)
}

func appendNew(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

package approval

import (
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Ballot is what one person sends in one call: a decision for each action, in order. A zero Decision
// passes over an action that is settled already, or is somebody else's to decide.
//
// A ballot is input, and is never stored. Approval.Decide checks it, and takes all of it or none. Each of
// its decisions then becomes a Vote.
type Ballot struct {
	Decisions []Decision
	// Version is the approval's when the person read it, or 0 if they did not say. It keeps them from
	// approving an edit that they have not seen.
	Version int
	// Reply is a short form, such as "yes", that takes the place of Decisions for a single action.
	Reply rawjson.Value
	// Grant asks for a grant with each action that the ballot approves.
	Grant *grant.Terms
}

// MayEdit reports whether the ballot could hold an edit. What a reply means depends on its action.
func (b Ballot) MayEdit() bool {
	return b.Reply.Kind() == rawjson.Object || slices.ContainsFunc(b.Decisions, func(d Decision) bool { return d.Type == Edit })
}

// readVotes checks a ballot, and returns a vote for each open action that it speaks on. It is
// strict because LangGraph cannot recover from one bad resume.
func (a *Approval) readVotes(person Person, ballot Ballot, reviews []Review) ([]Vote, error) {
	if len(ballot.Decisions) != len(reviews) {
		return nil, problem.At("/decisions", "has %d for %d actions; send exactly one decision for each action, in order",
			len(ballot.Decisions), len(reviews))
	}
	var faults problem.Faults
	var schemas argschema.Checker
	var votes []Vote
	needsVersion := false
	for i := 0; i < len(reviews) && !faults.Full(); i++ {
		decision := ballot.Decisions[i]
		review := reviews[i]
		pointer := decisionPointer(i)
		switch _, voted := review.voteBy(person); {
		case !decision.given():
			if !voted && a.CanDecide(person, review) {
				faults.Add(pointer, "is required, since this action is yours to decide")
			}
		case review.ByRule:
			faults.Add(pointer, "the rule %s has settled this action; send null here", problem.Quote(review.Requirements[0].Rule))
		case review.settledAs(decision): // Others got there first, and to the same end.
		case !review.Open():
			return nil, a.conflict(problem.AlreadySettled, "%s has been settled by %s, as %q; send null for it, or cancel the approval",
				problem.Quote(review.Action.Name), problem.List(review.DecidedBy), review.Decision.Type)
		default:
			if err := a.checkMayVote(person, review); err != nil {
				return nil, err
			}
			decisionCheck{Decision: decision, review: review, pointer: pointer, isReply: ballot.Reply != nil, schemas: &schemas, faults: &faults}.run()
			votes = append(votes, Vote{Action: i, By: person.Name, Decision: decision, Version: a.Version, At: a.AsOf.UTC()})
			needsVersion = needsVersion || decision.Type != Reject && review.takesSeveral()
		}
	}
	switch {
	case needsVersion && ballot.Version == 0:
		faults.Add("/version", "is required where several people decide; send the version that you saw")
	case len(votes) == 0 && !faults.Any():
		return nil, a.explainNoVotes(person, reviews)
	}
	return votes, faults.Err()
}

func (a *Approval) explainNoVotes(person Person, reviews []Review) error {
	if err := a.checkAnyEligibility(person, slices.DeleteFunc(slices.Clone(reviews), func(r Review) bool { return !r.Open() })); err != nil {
		return err
	}
	return problem.At("/decisions", "has no decision for any action that is still open")
}

func decisionPointer(action int) string { return fmt.Sprintf("/decisions/%d", action) }

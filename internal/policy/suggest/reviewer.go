package suggest

import (
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval"
)

// readingTime is the least in which a person can read one call.
const readingTime = 2 * time.Second

// What an approval weighs, out of the enoughWeight that a rule needs. Haste and never refusing each
// cast some doubt on a vote, and the two together make it a rubber stamp.
const (
	weightConsidered   = 25 // 12 are enough
	weightHasty        = 20 // 15
	weightNeverRefuses = 15 // 20
	weightRubberStamp  = 6  // 50
)

// reviewers holds what each person has done, by name.
type reviewers map[string]*reviewer

type reviewer struct {
	ballots    []*ballot
	hasRefused bool
}

// ballot is the votes that one person cast on one approval at one time.
type ballot struct {
	by          *reviewer
	asked, cast time.Time
	calls       int
	// hasty means that it came too soon, after the request or after the person's previous ballot, to have been read.
	hasty bool
}

func (all reviewers) named(name string) *reviewer {
	if all[name] == nil {
		all[name] = new(reviewer)
	}
	return all[name]
}

func (all reviewers) noteRefusal(by []string) {
	for _, name := range by {
		all.named(name).hasRefused = true
	}
}

// addBallots returns, for each action, the ballots of the people who decided it.
func (all reviewers) addBallots(past *approval.Approval, reviews []approval.Review) [][]*ballot {
	ballots := make([][]*ballot, len(reviews))
	for i, review := range reviews {
		for _, name := range review.DecidedBy {
			if isRule(name) {
				continue
			}
			cast := *past.ClosedAt // No votes are stored without a policy.
			if at := slices.IndexFunc(review.Votes, func(vote approval.Vote) bool { return vote.By == name }); at >= 0 {
				cast = review.Votes[at].At
			}
			ballots[i] = append(ballots[i], all.named(name).addVote(past.CreatedAt, cast))
		}
	}
	return ballots
}

func (r *reviewer) addVote(asked, cast time.Time) *ballot {
	if last := len(r.ballots) - 1; last < 0 || !r.ballots[last].cast.Equal(cast) || !r.ballots[last].asked.Equal(asked) {
		r.ballots = append(r.ballots, &ballot{by: r, asked: asked, cast: cast})
	}
	latest := r.ballots[len(r.ballots)-1]
	latest.calls++
	return latest
}

// weigh finds the hasty ballots, once all are known.
func (all reviewers) weigh() {
	for _, r := range all {
		slices.SortStableFunc(r.ballots, func(a, b *ballot) int { return a.cast.Compare(b.cast) })
		var previous time.Time
		for _, b := range r.ballots {
			b.hasty = min(b.cast.Sub(b.asked), b.cast.Sub(previous)) < time.Duration(b.calls)*readingTime
			previous = b.cast
		}
	}
}

func (b *ballot) weight() int {
	switch {
	case b.hasty && !b.by.hasRefused:
		return weightRubberStamp
	case b.hasty:
		return weightHasty
	case !b.by.hasRefused:
		return weightNeverRefuses
	}
	return weightConsidered
}

// weight is that of the most careful of the people who approved the call.
func (c *call) weight() (weight int) {
	for _, b := range c.ballots {
		weight = max(weight, b.weight())
	}
	return weight
}

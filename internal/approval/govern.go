package approval

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Govern puts a new approval under the policy's rulings, which can only narrow what the agent
// allowed. lifetime is the agent's, or 0 if it gave none. The deadline counts from CreatedAt.
func (a *Approval) Govern(governance Governance, lifetime time.Duration) {
	governance.Rulings = slices.Clone(governance.Rulings)
	var shortest time.Duration
	for i := range governance.Rulings {
		ruling := &governance.Rulings[i]
		switch {
		case ruling.Effect == Allowed && !a.Actions[i].Allows(Approve):
			ruling.Effect, ruling.Note = Reviewed, "The rule allows this, but the agent does not accept a plain approval."
		case ruling.Effect == Allowed && a.Frozen:
			ruling.Effect, ruling.Note = Reviewed, "The rule allows this, but it was asked during a freeze."
		}
	}
	for _, ruling := range governance.allRulings() {
		if ruling.Effect == Reviewed {
			own := cmp.Or(ruling.lifetime(), lifetime, DefaultLifetime)
			shortest = min(own, cmp.Or(shortest, own))
		}
	}
	shortest = cmp.Or(shortest, lifetime, DefaultLifetime)
	a.Governance, a.ExpiresAt = governance, a.CreatedAt.Add(min(shortest, cmp.Or(lifetime, shortest)))
}

// CreationDetails are the facts for a new approval's event.
func (a *Approval) CreationDetails() map[string]any {
	if a.PolicyVersion == 0 {
		return map[string]any{}
	}
	rules := make([]map[string]any, len(a.Rulings))
	for i, ruling := range a.Rulings {
		rules[i] = ruling.facts()
	}
	details := map[string]any{"policy_version": a.PolicyVersion, "rules": rules}
	if channels := channelsOf(a.allRulings()); slices.ContainsFunc(channels, func(name string) bool { return name != DefaultChannels }) {
		details[notifyDetail] = channels
	}
	return details
}

// AllowsAnything reports whether a rule has approved any action.
func (a *Approval) AllowsAnything() bool {
	return slices.ContainsFunc(a.Rulings, func(r Ruling) bool { return r.Effect == Allowed })
}

// SettleByRules closes a new approval that needs no person, or that nobody could answer. It returns
// nil for any other.
func (a *Approval) SettleByRules() *Change {
	if a.PolicyVersion == 0 {
		return nil
	}
	reviews := a.Reviews()
	for _, review := range reviews {
		switch ruling := review.Rulings[0]; {
		case ruling.Effect == Denied && !review.Action.Allows(Reject):
			return new(a.cancelByRule(ruling, ruling.denial(review.Action)))
		case ruling.Effect == Reviewed && len(review.Allowed()) == 0:
			ruling = review.forbidding()
			return new(a.cancelByRule(ruling,
				rawjson.Text(fmt.Sprintf("The policy rule %q permits none of the decisions that the agent allows.", ruling.Rule))))
		}
	}
	if slices.ContainsFunc(reviews, Review.Open) {
		return nil
	}
	change := a.conclude(reviews, nil)
	change.By = reviews[0].DecidedBy[0]
	return &change
}

// forbidding finds the ruling that takes away the last of an action's decisions.
func (r Review) forbidding() Ruling {
	last := 0
	for len(Review{Action: r.Action, Rulings: r.Rulings[:last+1]}.Allowed()) > 0 {
		last++
	}
	return r.Rulings[last]
}

func (a *Approval) cancelByRule(ruling Ruling, reason rawjson.Text) Change {
	change := a.change(EventCancelled, Answer{CancelReason: reason})
	change.To.Status, change.To.CancelledBy, change.By = Cancelled, ruling.Decider(), ruling.Decider()
	return change
}

// AllowsAtDeadline reports whether rules will approve all that is open when the deadline comes.
func (a *Approval) AllowsAtDeadline() bool {
	return a.Status == Pending && a.PolicyVersion != 0 && !slices.ContainsFunc(a.Reviews(), func(review Review) bool {
		return review.Open() && !a.allowsOnTimeout(review)
	})
}

// Any deadline but the rule's own expires the batch, so that an agent cannot hurry the approval.
func (a *Approval) allowsOnTimeout(review Review) bool {
	ruling := review.Rulings[0]
	return ruling.AllowOnTimeout && a.ExpiresAt.Sub(a.CreatedAt) >= ruling.lifetime() &&
		slices.Contains(review.Allowed(), Approve) && !review.disputed
}

// AllowAtDeadline approves all that is open. AllowsAtDeadline must hold.
func (a *Approval) AllowAtDeadline() Change {
	reviews := a.Reviews()
	var by string
	for i, review := range reviews {
		if review.Open() {
			reviews[i].allowByRule()
			by = cmp.Or(by, reviews[i].DecidedBy[0])
		}
	}
	change := a.conclude(reviews, nil)
	change.By, change.AtDeadline, change.Grants, change.Details["on_timeout"] = by, true, true, Allowed
	return change
}

package approval

import (
	"slices"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Review is where one action stands: what it requires, what is now under review after any edits, whose
// votes still count, and its decision once it has one. An action with a decision is settled, and one without
// is open. An approval is decided when all of its actions are settled.
//
// A Review is never stored. Approval.Reviews works it out by replaying the votes and escalations in order.
type Review struct {
	Action Action
	// Requirements holds those that it was asked under, then each other that an edit matched.
	Requirements []Requirement
	// Args and Result are what a vote would now be for: the latest edit, or else what was asked.
	Args, Result rawjson.Value
	// EditedBy is who made the latest edit, if anybody has.
	EditedBy string
	// Votes are those that stand, one for each person.
	Votes []Vote
	// Decision is nil until the action is settled.
	Decision  *Decision
	DecidedBy []string
	// ByRule means that a policy rule or a grant settled it, and not people. Grant is set for the second.
	ByRule bool
	Grant  *grant.Use

	// disputed means that somebody, at any time, did anything but approve.
	disputed bool
	// typed is the latest edit's Decision.Typed.
	typed rawjson.Value
	// masked is set while a ballot is checked, if the approval has anything to hide.
	masked *maskedReview
}

// Reviews returns one for each action.
func (a *Approval) Reviews() []Review {
	reviews := make([]Review, len(a.Actions))
	for i, action := range a.Actions {
		requirement := a.requirementOf(i)
		reviews[i] = Review{Action: action, Requirements: requirement.all(), Args: action.Args, Result: action.Result}
		switch requirement.Effect {
		case Allowed:
			reviews[i].allowByRule()
		case Denied:
			reviews[i].settleByRule(Decision{Type: Reject, Message: requirement.denial(action)})
		case Reviewed:
		}
	}
	for _, vote := range a.Votes {
		reviews[vote.Action].add(vote)
	}
	for _, taken := range a.EscalationsTaken {
		requirement := &reviews[taken.Action].Requirements[taken.Requirement]
		*requirement = requirement.afterSteps(taken.Steps)
	}
	for _, use := range a.GrantUses {
		reviews[use.Action].allowByGrant(use)
	}
	// Votes are not stored without a policy, and a deadline casts none.
	for i := range min(len(reviews), len(a.Decisions)) {
		switch {
		case !reviews[i].Open():
		case a.PolicyVersion == 0:
			reviews[i].Decision = &a.Decisions[i]
			reviews[i].DecidedBy = a.DecidedBy
		default:
			reviews[i].allowByRule()
		}
	}
	return reviews
}

// Open reports that the action is not settled.
func (r Review) Open() bool { return r.Decision == nil }

// Allowed lists the decisions that the agent and every requirement permit. Approving an edited action
// agrees with the edit, so the agent need not allow that.
func (r Review) Allowed() []DecisionType {
	allowed := slices.DeleteFunc(slices.Clone(r.Action.Allowed), func(decision DecisionType) bool {
		return slices.ContainsFunc(r.Requirements, func(requirement Requirement) bool { return !requirement.permits(decision) })
	})
	if r.EditedBy != "" && r.Open() && !slices.Contains(allowed, Approve) {
		allowed = slices.Insert(allowed, 0, Approve)
	}
	return allowed
}

// VotesNeeded is how many more people must agree, at the least, to satisfy one of the requirements.
func (r Review) VotesNeeded(requirement int) int {
	if !r.Open() {
		return 0
	}
	needed := r.Requirements[requirement].Quorum
	for _, vote := range r.Votes {
		needed = min(needed, r.shortOfQuorum(requirement, vote.Decision))
	}
	return max(needed, 0)
}

func (r Review) shortOfQuorum(requirement int, decision Decision) int {
	short := r.Requirements[requirement].Quorum
	for _, vote := range r.Votes {
		if vote.agrees(decision) && slices.Contains(vote.Counts, requirement) {
			short--
		}
	}
	return short
}

// settledBy reports whether a decision has all the votes that it needs. One rejection is final.
func (r Review) settledBy(decision Decision) bool {
	for requirement := range r.Requirements {
		if decision.Type != Reject && r.shortOfQuorum(requirement, decision) > 0 {
			return false
		}
	}
	return true
}

// agrees compares two standing votes. An edit voids those before it, so all that run the action
// are for the same arguments.
func (d Decision) agrees(other Decision) bool {
	if d.runs() {
		return other.runs() && d.Goto == other.Goto
	}
	return d.Type == other.Type && rawjson.Equal(d.Answer(), other.Answer())
}

// add replays one vote.
func (r *Review) add(vote Vote) {
	r.Requirements = append(slices.Clip(r.Requirements), vote.Matched.all()...)
	if vote.EditedAction != nil {
		r.Args = vote.EditedAction.Args
	} else if vote.EditedResult != nil {
		r.Result = vote.EditedResult
	}
	if vote.Type == Edit {
		r.EditedBy = vote.By
		r.typed = vote.Typed
	}
	r.disputed = r.disputed || vote.Type != Approve || vote.Goto != ""
	r.Votes = append(slices.DeleteFunc(slices.Clone(r.Votes), func(v Vote) bool { return slices.Contains(vote.Voids, v.By) }), vote)
	if vote.Settles {
		r.settle(vote.Decision)
	}
}

func (r *Review) settle(decision Decision) {
	for _, vote := range r.Votes {
		if vote.agrees(decision) {
			r.DecidedBy = append(r.DecidedBy, vote.By)
		}
	}
	if decision.runs() && r.EditedBy != "" {
		decision = r.asEdit(decision.Goto)
	}
	r.Decision = &decision
}

// asEdit is the edit that leads to what is under review.
func (r Review) asEdit(route string) Decision {
	if r.Action.ReviewsResult() {
		return Decision{Type: Edit, EditedResult: r.Result, Typed: r.typed}
	}
	return Decision{Type: Edit, EditedAction: &EditedAction{r.Action.Name, r.Args}, Goto: route, Typed: r.typed}
}

// editable is the part of the action that an edit replaces, as it is under review.
func (r Review) editable() rawjson.Value {
	if r.Action.ReviewsResult() {
		return r.Result
	}
	return r.Args
}

func (r *Review) allowByRule() { r.settleByRule(Decision{Type: Approve}) }

func (r *Review) allowByGrant(use grant.Use) {
	r.allowByRule()
	r.DecidedBy = []string{grant.Decider(use.GrantID)}
	r.Grant = &use
}

func (r *Review) settleByRule(decision Decision) {
	r.Decision = &decision
	r.DecidedBy = []string{r.Requirements[0].Decider()}
	r.ByRule = true
}

func (r Review) voteBy(person Person) (Vote, bool) {
	if at := slices.IndexFunc(r.Votes, func(vote Vote) bool { return vote.By == person.Name }); at >= 0 {
		return r.Votes[at], true
	}
	return Vote{}, false
}

// takesSeveral reports whether the arguments can change between one person's reading and their vote.
func (r Review) takesSeveral() bool {
	return r.EditedBy != "" || slices.ContainsFunc(r.Requirements, func(requirement Requirement) bool { return requirement.Quorum > 1 })
}

// HasVoted reports whether a vote of this person's stands.
func (r Review) HasVoted(name string) bool {
	_, voted := r.voteBy(Person{Name: name})
	return voted
}

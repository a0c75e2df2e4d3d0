package approvald

import (
	"reflect"
	"slices"
	"strings"
)

// RulePrefix begins a rule's name, or "grant:" and a grant's id, where a person's could stand, as in
// Approval.DecidedBy.
const RulePrefix = "rule:"

// Ballot makes a request of one decision for each action, in order. A zero Decision is sent as
// null, which passes over its action. It has no version, so under a quorum use [Approval.Ballot].
func Ballot(decisions ...Decision) DecisionRequest {
	request := DecisionRequest{Decisions: make([]*Decision, len(decisions))}
	for i, decision := range decisions {
		if !reflect.ValueOf(decision).IsZero() {
			request.Decisions[i] = &decision
		}
	}
	return request
}

// Ballot is [Ballot] with this approval's version, so call it on the copy that the person saw.
func (a *Approval) Ballot(decisions ...Decision) DecisionRequest {
	request := Ballot(decisions...)
	request.Version = new(a.Version)
	return request
}

// BallotForAll gives the same decision on every action that is the reader's to decide.
func (a *Approval) BallotForAll(decision Decision) DecisionRequest {
	decisions := make([]Decision, len(a.ActionRequests))
	for i := range decisions {
		// Once it is closed, the service can still recognise the ballot that closed it.
		if a.CanDecide(i) || a.Status != StatusPending && !a.settledByRule(i) {
			decisions[i] = decision
		}
	}
	return a.Ballot(decisions...)
}

// CanDecide reports whether an action is open to the vote of the key that read the approval.
// Without a policy every pending action is, though the service may still refuse the person.
func (a *Approval) CanDecide(action int) bool {
	if a.Status != StatusPending || action < 0 || action >= len(a.ActionRequests) {
		return false
	}
	return action >= len(a.Reviews) || a.Reviews[action].CanDecide
}

func (a *Approval) settledByRule(action int) bool {
	isRule := func(name string) bool { return strings.HasPrefix(name, RulePrefix) }
	return action < len(a.Reviews) && slices.ContainsFunc(a.Reviews[action].DecidedBy, isRule)
}

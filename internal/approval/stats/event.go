package stats

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/ids"
)

// EventTypes lists the events that are counted.
func EventTypes() []string {
	return []string{approval.EventVoted, approval.EventDecided, approval.EventExpired, approval.EventCancelled, approval.EventSuperseded}
}

// Event is a sealed event, with the facts of its approval.
type Event struct {
	Type    string
	At      time.Time
	Actor   audit.Actor
	Details Details

	Agent   string
	Tools   []string
	AskedAt time.Time
	// ShownAt is when the version that a vote is on came to be: the ask, or else the last edit.
	ShownAt time.Time
	// Creation is needed only where an approval under a policy closed undecided, or at its deadline.
	Creation Creation
}

// Details are what is counted of an event's details. Each list has one for each action.
type Details struct {
	DecisionTypes []approval.DecisionType `json:"decision_types"`
	DecidedBy     [][]string              `json:"decided_by"`
	// Votes has "" for an action that the actor passed over.
	Votes          []approval.DecisionType `json:"votes"`
	Bulk           bool                    `json:"bulk"`
	OnTimeout      string                  `json:"on_timeout"`
	PreviousStatus approval.Status         `json:"previous_status"`
	// Grants has one only for each action that a grant approved. Without a policy there is no DecidedBy to say so.
	Grants []grant.Use `json:"grants"`
}

// Creation is what is counted of the details of approval.created.
type Creation struct {
	Rules []approval.Requirement `json:"rules"`
}

func (e *Event) closes() bool {
	return e.Type != approval.EventVoted && (e.Type != approval.EventSuperseded || e.Details.PreviousStatus == approval.Pending)
}

// vote is the actor's own word on an action, or "".
func (e *Event) vote(action int) approval.DecisionType {
	switch {
	case e.Actor.Entrance == audit.Policy:
		return ""
	case e.Details.Votes != nil:
		return at(e.Details.Votes, action)
	}
	return at(e.Details.DecisionTypes, action)
}

// outcome says what came of an action, in an event that closes its approval.
func (e *Event) outcome(action int) []Counter {
	decision := at(e.Details.DecisionTypes, action)
	requirement := at(e.Creation.Rules, action)
	byRule := slices.ContainsFunc(at(e.Details.DecidedBy, action), func(name string) bool { return strings.HasPrefix(name, ids.RulePrefix) })
	switch {
	case slices.ContainsFunc(e.Details.Grants, func(use grant.Use) bool { return use.Action == action }):
		return []Counter{Allowed, SavedByGrants}
	case byRule && decision == approval.Reject, requirement.Effect == approval.Denied:
		return []Counter{Denied}
	case byRule && e.Details.OnTimeout != "" && requirement.Effect == approval.Reviewed:
		return []Counter{Allowed, AllowedOnTimeout}
	case byRule, requirement.Effect == approval.Allowed:
		return []Counter{Allowed}
	case e.Type == approval.EventDecided:
		return e.decided(decision)
	case e.Type == approval.EventExpired:
		return []Counter{Expired}
	case e.Actor.Entrance == audit.Policy: // A rule cancelled the batch before anybody saw it.
		return []Counter{Denied}
	case e.Type == approval.EventCancelled && e.Actor.Name != e.Agent:
		return []Counter{Cancelled}
	}
	return []Counter{Withdrawn}
}

var decisionCounters = map[approval.DecisionType]Counter{
	approval.Approve: Approved, approval.Edit: Edited, approval.Reject: Rejected, approval.Respond: Responded,
}

// decided times a person's decision, unless a bulk rejection, a deadline or a grant chose the moment.
func (e *Event) decided(decision approval.DecisionType) []Counter {
	counter := cmp.Or(decisionCounters[decision], Responded) // A later release's type must not pass for a rule's approval.
	if e.Details.Bulk || e.Details.OnTimeout != "" || e.Details.Grants != nil {
		return []Counter{counter}
	}
	return []Counter{counter, bucketOf(e.At.Sub(e.AskedAt))}
}

func at[T any](list []T, index int) (item T) {
	if index < len(list) {
		return list[index]
	}
	return item
}

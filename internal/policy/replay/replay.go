// Package replay says what a draft policy would have done with past approvals. It does no I/O.
package replay

import (
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/policy"
)

// MaxListed bounds a report's list of overruled calls.
const MaxListed = 1000

// Report grows with each approval that is added. It holds no arguments, so it shows no masked value.
type Report struct {
	Approvals int
	// Changes count calls, and ReviewsSaved and ReviewsAdded whole approvals.
	Changes                    []Change
	ReviewsSaved, ReviewsAdded int
	// Rules has each of the draft's in order, and then one for the actions that matched none.
	Rules          []RuleCount
	Overruled      []OverruledCall
	OverruledCount int
	// NewlyDenied counts the calls that a person approved, and that the draft would have denied.
	NewlyDenied int
	HasMore     bool
	Warnings    []string

	draft  *policy.Policy
	counts map[string]*RuleCount
}

// Call names one action of a past approval.
type Call struct {
	ApprovalID  string
	Action      int
	Agent, Tool string
}

// RuleCount is how often one rule was met.
type RuleCount struct {
	Name            string
	Effect          policy.Effect
	Matched, Failed int
	Failures        []Failure
}

// Failure is how often a rule's expression failed for one cause.
type Failure struct {
	Cause   string
	Count   int
	Example Call
}

// OverruledCall is one that the draft would have allowed, and that a person stopped or changed.
type OverruledCall struct {
	Call
	Rule   string
	Result string
	By     []string
}

// New makes an empty Report.
func New(draft *policy.Policy) *Report {
	r := &Report{Changes: noChanges(), draft: draft, counts: map[string]*RuleCount{}}
	for _, rule := range draft.Rules {
		r.Rules = append(r.Rules, RuleCount{Name: rule.Name, Effect: rule.Effect})
	}
	r.Rules = append(r.Rules, RuleCount{Effect: policy.Review})
	for i, count := range r.Rules {
		r.counts[count.Name] = &r.Rules[i]
	}
	return r
}

// Add replays one closed approval, exactly as creating it would have gone. ruledBy is the policy
// that it was asked under. The first calls to be added become the examples.
func (r *Report) Add(past *approval.Approval, ruledBy *policy.Policy) {
	matches := policy.MatchActions(r.draft, past, past.Actions)
	before := treat(past, requirementsWithoutFreeze(past, ruledBy))
	after := treat(past, policy.RequirementsOf(matches))

	r.Approvals++
	switch was, would := needsPeople(before), needsPeople(after); {
	case was && !would:
		r.ReviewsSaved++
	case would && !was:
		r.ReviewsAdded++
	}
	for i, review := range past.Reviews() {
		call := Call{past.ID, i, past.Agent, review.Action.Name}
		r.countMatch(call, matches[i])
		r.countChange(call, before[i], after[i])
		switch after[i].treatment {
		case Allowed:
			if result, by := Objection(past, i, review); result != "" {
				r.overruled(OverruledCall{call, after[i].rule, result, by})
			}
		case Denied:
			if !review.ByRule && past.MayRun(i) {
				r.NewlyDenied++
			}
		case Reviewed:
		}
	}
}

func (r *Report) countMatch(call Call, match policy.Match) {
	name := ""
	if match.Rule != nil {
		name = match.Rule.Name
	}
	r.counts[name].Matched++
	for _, rule := range match.Also {
		r.counts[rule.Name].Matched++
	}
	for _, failure := range match.Failures {
		r.counts[failure.Rule].fail(call, failure.Cause)
	}
}

func (c *RuleCount) fail(call Call, cause string) {
	c.Failed++
	if at := slices.IndexFunc(c.Failures, func(f Failure) bool { return f.Cause == cause }); at >= 0 {
		c.Failures[at].Count++
	} else {
		c.Failures = append(c.Failures, Failure{Cause: cause, Count: 1, Example: call})
	}
}

func (r *Report) overruled(call OverruledCall) {
	r.OverruledCount++
	if len(r.Overruled) < MaxListed {
		r.Overruled = append(r.Overruled, call)
	}
}

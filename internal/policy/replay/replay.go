// Package replay says what a draft policy would have done with past approvals. It does no I/O.
package replay

import (
	"slices"
	"time"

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
	// uncounted holds the approvals until Finish, if the draft has budgets.
	uncounted  []replayedApproval
	hasBudgets bool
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
		r.hasBudgets = r.hasBudgets || rule.Budget != nil
	}
	r.Rules = append(r.Rules, RuleCount{Effect: policy.Review})
	for i, count := range r.Rules {
		r.counts[count.Name] = &r.Rules[i]
	}
	return r
}

// Add replays one closed approval, exactly as creating it would have gone. ruledBy is the policy
// that it was asked under. Add the newest first, which become the examples, and then call Finish.
func (r *Report) Add(past *approval.Approval, ruledBy *policy.Policy) {
	matches := policy.MatchActions(r.draft, past, past.Actions)
	requirements := policy.RequirementsOf(matches)
	before := treat(past, requirementsWithoutFreeze(past, ruledBy))
	after := treat(past, requirements)

	r.Approvals++
	replayed := replayedApproval{asked: past.CreatedAt, calls: make([]replayedCall, len(past.Actions))}
	for i, review := range past.Reviews() {
		call := &replayed.calls[i]
		call.Call = Call{past.ID, i, past.Agent, review.Action.Name}
		call.before = before[i]
		call.after = after[i]
		call.granted = review.Grant != nil
		call.approvedByPerson = !review.ByRule && past.MayRun(i)
		call.objection, call.objectors = Objection(past, i, review)
		r.countMatch(call.Call, matches[i])
	}
	if r.hasBudgets {
		replayed.noteCharges(past, requirements)
		r.uncounted = append(r.uncounted, replayed)
	} else {
		r.count(replayed.calls)
	}
}

// Finish completes the report. What a budget allows depends on all that came before, so it waits until now.
func (r *Report) Finish() {
	spent := ledger{}
	for _, replayed := range slices.Backward(r.uncounted) {
		spent.charge(replayed)
	}
	for _, replayed := range r.uncounted {
		r.count(replayed.calls)
	}
	r.uncounted = nil
}

// replayedApproval is all that counting needs of an approval, which is far less than its content.
type replayedApproval struct {
	asked time.Time
	calls []replayedCall
}

type replayedCall struct {
	Call
	before, after verdict
	// budgeted is set where after holds only if a budget has room.
	budgeted *budgetedCall

	granted, approvedByPerson bool
	objection                 string
	objectors                 []string
}

func (r *Report) count(calls []replayedCall) {
	var was, would, asked, allowed bool
	for _, call := range calls {
		was = was || call.before.treatment == Reviewed
		would = would || call.after.treatment == Reviewed
		asked = asked || call.before.treatment == Reviewed && !call.granted
		allowed = allowed || call.granted && call.after.treatment == Allowed
		r.countCall(call)
	}
	switch {
	case (asked || allowed) && !would: // Denying what a grant approved spares nobody a review.
		r.ReviewsSaved++
	case would && !was:
		r.ReviewsAdded++
	}
}

func (r *Report) countCall(call replayedCall) {
	r.countChange(call.Call, call.before, call.after)
	switch {
	case call.after.treatment == Allowed && call.objection != "":
		r.overruled(OverruledCall{call.Call, call.after.rule, call.objection, call.objectors})
	case call.after.treatment == Denied && call.approvedByPerson:
		r.NewlyDenied++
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

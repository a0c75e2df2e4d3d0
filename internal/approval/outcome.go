package approval

import (
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// MaxDetailBytes bounds one outcome's detail.
const MaxDetailBytes = 16 << 10

// OutcomeStatus is what became of one action of a claimed approval.
type OutcomeStatus string

// The outcome statuses. An agent reports the first two, and both mean that the tool was called.
const (
	Succeeded OutcomeStatus = "succeeded"
	Failed    OutcomeStatus = "failed"
	// Unknown was granted, and may or may not have run.
	Unknown OutcomeStatus = "unknown"
	// NotApproved was not granted, and nobody has said that it ran.
	NotApproved OutcomeStatus = "not_approved"
	// NothingToRun is a question, or a review after the call.
	NothingToRun OutcomeStatus = "nothing_to_run"
)

// Report is what an agent says became of one action.
type Report struct {
	Action int           `json:"action"`
	Status OutcomeStatus `json:"status"`
	Detail rawjson.Text  `json:"detail,omitempty"`
}

// Outcome is all that is known of one action's run.
type Outcome struct {
	Report
	Redeemed bool
	// Flagged means that it is reported to have run, and was not approved.
	Flagged bool
}

// Execution is how far an approval with something to run has got.
type Execution string

// The stages. The zero Execution has nothing to run.
const (
	Unclaimed      Execution = "unclaimed"
	OutcomeUnknown Execution = "unknown"
	Reported       Execution = "reported"
)

// Executions lists every stage.
func Executions() []Execution { return []Execution{Unclaimed, OutcomeUnknown, Reported} }

// Report records what happened to some actions. Each outcome is final. One for an action that was
// not approved is kept and flagged, since refusing it would hide what an auditor most needs.
func (a *Approval) Report(holder string, reports []Report) (Change, error) {
	if !a.heldBy(holder) {
		return Change{}, a.conflict(problem.NotHolder, "only the holder of this approval's claim can report on it")
	}
	if err := a.checkNotErased(); err != nil {
		return Change{}, err
	}
	if err := a.checkReports(reports); err != nil {
		return Change{}, err
	}
	fresh := slices.DeleteFunc(slices.Clone(reports), func(r Report) bool { return slices.Contains(a.Reports, r) })
	if len(fresh) == 0 {
		return Change{From: a, To: a}, nil
	}

	statuses := make([]string, len(a.Actions))
	for action := range statuses {
		statuses[action] = string(a.reported(action))
	}
	var facts []map[string]any
	for _, report := range fresh {
		if earlier := a.reported(report.Action); earlier != Unknown {
			return Change{}, a.conflict(problem.OutcomeConflict,
				"action %d was already reported as %s, and an outcome cannot be changed", report.Action, earlier)
		}
		statuses[report.Action] = string(report.Status)
		facts = append(facts, map[string]any{"action": report.Action, "status": report.Status, "flagged": a.mustNotRun(report.Action)})
	}
	change := a.change(EventReported, ResponseContent{Reports: fresh})
	change.To.OutcomeStatuses = statuses
	change.Details["outcomes"] = facts
	return change, nil
}

func (a *Approval) checkReports(reports []Report) error {
	var faults problem.Faults
	for i, report := range reports {
		pointer := fmt.Sprintf("/outcomes/%d", i)
		switch {
		case report.Action < 0 || report.Action >= len(a.Actions):
			faults.Add(pointer+"/action", "must be an action's position, from 0 to %d", len(a.Actions)-1)
		case slices.ContainsFunc(reports[:i], func(r Report) bool { return r.Action == report.Action }):
			faults.Add(pointer+"/action", "appears twice; send one outcome for each action")
		case report.Status != Succeeded && report.Status != Failed:
			faults.Add(pointer+"/status", "must be %q or %q", Succeeded, Failed)
		case len(report.Detail) > MaxDetailBytes:
			faults.Add(pointer+"/detail", "is %d bytes long, and the limit is %d", len(report.Detail), MaxDetailBytes)
		}
	}
	return faults.Err()
}

func (a *Approval) reported(action int) OutcomeStatus {
	if action >= len(a.OutcomeStatuses) {
		return Unknown
	}
	return OutcomeStatus(a.OutcomeStatuses[action])
}

// Outcomes returns one for each action once the approval is claimed, and nil before.
func (a *Approval) Outcomes() []Outcome {
	if !a.Claimed() {
		return nil
	}
	// After an erasure, only the facts tell how many actions there were.
	outcomes := make([]Outcome, max(len(a.Actions), len(a.Decisions), len(a.OutcomeStatuses)))
	for action := range outcomes {
		outcome := Outcome{Report: Report{Action: action, Status: a.reported(action)}, Redeemed: slices.Contains(a.Redeemed, action)}
		switch {
		case outcome.Status != Unknown:
			outcome.Flagged = a.mustNotRun(action)
		case a.mustNotRun(action):
			outcome.Status = NotApproved
		case !a.MayRun(action):
			outcome.Status = NothingToRun
		}
		outcomes[action] = outcome
	}
	for _, report := range a.Reports {
		outcomes[report.Action].Detail = report.Detail
	}
	return outcomes
}

func (a *Approval) mustNotRun(action int) bool {
	return !a.MayRun(action) && !slices.Contains(a.NonExecutable, action)
}

// Flagged reports whether an action that was not approved is said to have run.
func (a *Approval) Flagged() bool {
	return slices.ContainsFunc(a.Outcomes(), func(o Outcome) bool { return o.Flagged })
}

// Execution says how far the approved actions have got. One that went stale was approved and never claimed too.
func (a *Approval) Execution() Execution {
	approved := false
	for action, decision := range a.Decisions {
		approved = approved || decision.runs() && !slices.Contains(a.NonExecutable, action)
	}
	switch {
	case a.Status == Revoked, !approved:
		return ""
	case a.Status == Stale, !a.Claimed():
		return Unclaimed
	case slices.ContainsFunc(a.Outcomes(), func(o Outcome) bool { return o.Status == Unknown }):
		return OutcomeUnknown
	}
	return Reported
}

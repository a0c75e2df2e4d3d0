// Package incident describes what people do when something goes wrong: freeze an agent or a tool, reject in
// bulk what it asked, and check a restored database before it is used. None of these covers a whole workspace
// because a field was left empty; that has to be asked for.
package incident

import (
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The types of the events that freezes record.
const (
	EventFrozen = "freeze.placed"
	EventThawed = "freeze.thawed"
)

// MaxRejections is the most approvals that one call closes.
const MaxRejections = 1000

// Freeze is an emergency stop on an agent, a tool, one agent's use of a tool, or everything. Until an admin
// thaws it, nothing that it covers is approved, claimed or redeemed. Asking and rejecting still work.
type Freeze struct {
	ID         string
	Agent      string
	Tool       string
	Everything bool
	// ByAdmin is false if only a restore placed it. Reason is the admin's.
	ByAdmin       bool
	Reason        string
	RestoreReason string
	CreatedBy     string
	CreatedAt     time.Time
	// Pending is how many pending approvals it covers. None can be the sign of a misspelt tool.
	Pending int
}

// Validate makes sure that a field left empty by mistake does not freeze the workspace.
func (f Freeze) Validate() error {
	return checkScope(f.Agent != "" || f.Tool != "", f.Everything, "an agent or a tool")
}

// Rejection selects pending approvals to close.
type Rejection struct {
	Filter     approval.Filter
	Everything bool
	Message    rawjson.Text
	DryRun     bool
}

// Validate makes sure that a filter left empty by mistake does not select the workspace.
func (r Rejection) Validate() error {
	f := r.Filter
	filtered := f.Agent != "" || f.Tool != "" || f.ThreadID != "" || len(f.Labels) > 0 || !f.CreatedAfter.IsZero() || !f.CreatedBefore.IsZero()
	return checkScope(filtered, r.Everything, "a filter")
}

func checkScope(narrowed, everything bool, narrowing string) error {
	switch {
	case narrowed && everything:
		return problem.At("/everything", "cannot go with %s", narrowing)
	case !narrowed && !everything:
		return problem.At("", "must give %s, or set `everything` to true", narrowing)
	}
	return nil
}

// Report is what a rejection did, or would do.
type Report struct {
	Matched int
	Items   []Closed
	HasMore bool
}

// Closed is one approval that was rejected, or else cancelled.
type Closed struct {
	ID        string
	Agent     string
	Tools     []string
	Cancelled bool
}

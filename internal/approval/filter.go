package approval

import "time"

// Filter selects approvals in one workspace. A zero field selects all.
type Filter struct {
	Statuses []Status
	ThreadID string
	Agent    string
	Tool     string
	// Labels are as label.Parse reads them, and all must match.
	Labels        []string
	CreatedAfter  time.Time
	CreatedBefore time.Time
	Execution     Execution
	OnlyFlagged   bool
	OnlyClosed    bool
	// Search is text to find in an id, a tool's or agent's name, or a request that has nothing masked.
	Search      string
	QueueViewer *QueueViewer
	NewestFirst bool
}

// Package approval holds the rules: what may be decided, by whom, and what the agent is told.
// It does no I/O. Only people's decisions or an operator's rule ever let an action run: errors,
// cancellation and, unless a rule says otherwise, silence resume as rejections, or not at all.
package approval

import (
	"time"
)

// Status is where an approval stands. Every status but Pending is closed.
type Status string

// The statuses.
const (
	Pending    Status = "pending"
	Decided    Status = "decided"
	Expired    Status = "expired"
	Cancelled  Status = "cancelled"
	Superseded Status = "superseded"
	// Revoked and Stale were decided, and the decision no longer holds.
	Revoked Status = "revoked"
	Stale   Status = "stale"
)

// Statuses lists every status.
func Statuses() []Status {
	return []Status{Pending, Decided, Expired, Cancelled, Superseded, Revoked, Stale}
}

// Approval is one interrupt of one agent thread, as of one revision. It is shared between
// goroutines, so a transition returns a changed copy.
type Approval struct {
	Request
	PolicyResult
	ResponseContent

	WorkspaceID int64
	ID          string
	AgentID     int64
	Agent       string
	// AgentOwner is the agent's owner now, which may differ from the owner when it asked.
	AgentOwner string
	// ConflictedPeople are the principals that AgentOwner and RequestedFor name. They are read only for a
	// person, and while it is pending.
	ConflictedPeople []Person
	Digest           string
	Status           Status
	// Revision rises with every change, and guards each write.
	Revision int
	// Version rises only when the content under review changes.
	Version           int
	DecidedBy         []string
	CancelledBy       string
	RevokedBy         string
	SupersededBy      string
	HolderHash        []byte
	CallbackWebhookID string
	// NonExecutable is the request's, kept as a fact so that it outlives an erasure.
	NonExecutable []int
	// Redeemed lists the actions whose receipts were redeemed.
	Redeemed []int
	// OutcomeStatuses has one for each action, or is nil while none is reported.
	OutcomeStatuses []string
	// ValidFor is how long a decision may stay unclaimed, or 0 for no limit.
	ValidFor time.Duration
	// Frozen means that a freeze covered it when this revision was read or written.
	Frozen bool
	// Cached marks a copy that was not read from the database, and so may be out of date.
	Cached bool
	// Repeats means that Earlier may have something.
	Repeats bool
	Earlier []EarlierAsk

	CreatedAt time.Time
	ExpiresAt time.Time
	ClosedAt  *time.Time
	ClaimedAt *time.Time
	RevokedAt *time.Time
	StaleAt   *time.Time
	// ErasedAt is set once the content is gone. Only the facts, and the decisions' types, are left.
	ErasedAt *time.Time
	// AsOf is the database's clock when this revision was read or written.
	AsOf time.Time

	// granted marks the copy that goes to the holder of the claim, who alone still sees a resume.
	granted bool
	// redacted marks a copy in which values are masked.
	redacted bool
}

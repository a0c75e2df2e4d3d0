// Package approval holds the rules: what may be decided, by whom, and what the agent is told.
// It does no I/O. Only people's decisions or an operator's rule ever let an action run: errors,
// cancellation and, unless a rule says otherwise, silence resume as rejections, or not at all.
package approval

import (
	"cmp"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/platform/rawjson"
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

// RequestContent is the content that an approval is created with, in the JSON form that is stored.
type RequestContent struct {
	Request
	PolicyResult
}

// ResponseContent is what was said after the request. Each change stores its own part, in this JSON form.
type ResponseContent struct {
	Decisions        []Decision        `json:"decisions,omitempty"`
	CancelReason     rawjson.Text      `json:"cancel_reason,omitempty"`
	RevokeReason     rawjson.Text      `json:"revoke_reason,omitempty"`
	Reports          []Report          `json:"outcomes,omitempty"`
	Votes            []Vote            `json:"votes,omitempty"`
	EscalationsTaken []EscalationTaken `json:"climbs,omitempty"`
}

// With returns the answer with a later part added.
func (a ResponseContent) With(part ResponseContent) ResponseContent {
	if part.Decisions != nil {
		a.Decisions = part.Decisions
	}
	a.CancelReason, a.RevokeReason = cmp.Or(part.CancelReason, a.CancelReason), cmp.Or(part.RevokeReason, a.RevokeReason)
	a.Reports, a.Votes = slices.Concat(a.Reports, part.Reports), slices.Concat(a.Votes, part.Votes)
	a.EscalationsTaken = slices.Concat(a.EscalationsTaken, part.EscalationsTaken)
	return a
}

// Empty reports that there is nothing to store.
func (a ResponseContent) Empty() bool {
	return a.Decisions == nil && a.CancelReason == "" && a.RevokeReason == "" && a.Reports == nil && a.Votes == nil && a.EscalationsTaken == nil
}

// DecisionTypes lists the type of each decision, or is nil if there are none.
func (a ResponseContent) DecisionTypes() []string {
	var types []string
	for _, decision := range a.Decisions {
		types = append(types, string(decision.Type))
	}
	return types
}

// Overdue reports an approval that is due to expire or go stale. That must be written before
// anyone sees it.
func (a *Approval) Overdue() bool {
	return a.Status == Pending && !a.AsOf.Before(a.ExpiresAt) ||
		a.Status == Decided && a.StaleAt != nil && !a.AsOf.Before(*a.StaleAt)
}

// Claimed reports whether the answer has been spent.
func (a *Approval) Claimed() bool { return a.HolderHash != nil }

// Answers reports whether a post with this digest is a repeat that this approval answers.
func (a *Approval) Answers(digest string) bool {
	return a.Digest == digest && !a.Claimed()
}

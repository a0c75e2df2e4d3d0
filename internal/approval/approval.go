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

// Approval is one pause of an agent, with all that has come of it. The word does not imply that the
// answer was yes.
//
// Its content has three parts, which are embedded here. The Request is what the agent asked. The
// PolicyResult is what the workspace's policy required at that moment. The ResponseContent is what has
// been added since: votes, decisions, reasons and outcomes. Content can be erased. The other fields are
// facts, such as who decided and when, and they outlive an erasure.
//
// An approval starts Pending, and closes once: it is decided, expires, is cancelled, or is superseded
// by a newer request. The agent then claims the answer, acts on it, and reports what happened. Until it
// is claimed, a decision can still be revoked or go stale.
//
// A value of this type is a snapshot of one revision, and is shared between goroutines. So nothing changes
// it once it is stored: a transition returns a Change, which holds the next snapshot.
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
	// Digest is the request's, and tells a repeat of it from a new request under the same ids.
	Digest string
	Status Status
	// Revision rises with every change. A write succeeds only on the revision that it was made from.
	Revision int
	// Version rises only when an edit changes what is under review. A ballot names the one that its sender saw.
	Version      int
	DecidedBy    []string
	CancelledBy  string
	RevokedBy    string
	SupersededBy string
	// HolderHash identifies the holder of the claim, and is nil until there is one.
	HolderHash        []byte
	CallbackWebhookID string
	// NonExecutable is the request's NonExecutableActions, kept as a fact so that it outlives an erasure.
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
	// Repeats means that the agent may have asked for one of these calls before, so Earlier is worth reading.
	Repeats bool
	// Earlier lists those asks, for reviewers to see what came of them.
	Earlier []EarlierAsk

	CreatedAt time.Time
	ExpiresAt time.Time
	ClosedAt  *time.Time
	ClaimedAt *time.Time
	RevokedAt *time.Time
	StaleAt   *time.Time
	// ErasedAt is set once the content is gone. Only the facts, and the decisions' types, are left.
	ErasedAt *time.Time
	// AsOf is the database's clock when this revision was read or written. It is the only "now" that the rules know.
	AsOf time.Time

	// forHolder marks the copy that goes to the holder of the claim, who alone still sees a resume.
	forHolder bool
	// redacted marks a copy in which values are masked.
	redacted bool
}

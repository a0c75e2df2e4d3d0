package incident

import (
	"cmp"
	"strings"
	"time"
)

// ByRecovery stands where a freeze or an approval names who acted. The operator has no name.
const ByRecovery = "approvald recovery"

// RestoreReason explains the freeze that a restored workspace starts under. takenAt is zero where another tool made the backup.
func RestoreReason(takenAt time.Time) string {
	reason := "Restored from a backup"
	if !takenAt.IsZero() {
		reason += " of " + takenAt.UTC().Format(time.RFC3339)
	}
	return reason + ". Approvals that have run may look unspent: see `approvald recovery --help` before thawing."
}

// FollowsRestore reports the freeze that a restored workspace starts under.
func (f Freeze) FollowsRestore() bool { return f.RestoreReason != "" }

// FullReason is what people are shown. There is only one freeze on everything, so a restore and an admin may share it.
func (f Freeze) FullReason() string {
	if f.FollowsRestore() && f.ByAdmin {
		return strings.TrimSpace(f.RestoreReason + " An admin froze it too. " + f.Reason)
	}
	return cmp.Or(f.RestoreReason, f.Reason)
}

// Restored is a workspace that was frozen because it had been restored.
type Restored struct {
	Workspace string
	FreezeID  string
	// LastEvent is the number of the last event that was in its chain. The original's may differ from there on.
	LastEvent int64
}

// Doubt is how far a restored approval had got. The original may have got further.
type Doubt string

// The doubts.
const (
	StillPending Doubt = "pending"
	NotClaimed   Doubt = "unclaimed"
	// NoOutcome is past closing: its answer has been given out.
	NoOutcome Doubt = "claimed"
)

// Doubtful is a restored approval whose actions may have run, or been stopped, since the backup.
type Doubtful struct {
	ID        string    `json:"id"`
	Doubt     Doubt     `json:"state"`
	Agent     string    `json:"agent"`
	Tools     []string  `json:"tools"`
	CreatedAt time.Time `json:"created_at"`
}

// Closable reports that the approval can be cancelled or revoked, and otherwise could be granted again.
func (d Doubtful) Closable() bool { return d.Doubt != NoOutcome }

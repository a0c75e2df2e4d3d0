package approval

import (
	"crypto/sha256"
	"fmt"
	"time"
)

// MaxEarlier is how many earlier asks are shown for one action.
const MaxEarlier = 5

// CallHash is the same for two actions exactly when one agent asked for the same thing. It is how earlier asks
// are found, and it is stored, so the way in which it is made never changes.
type CallHash = [16]byte

// CallHashes returns one for each action.
func (a *Approval) CallHashes() []CallHash {
	hashes := make([]CallHash, len(a.Actions))
	for i, action := range a.Actions {
		hashes[i] = a.callHash(action)
	}
	return hashes
}

func (a *Approval) callHash(action Action) CallHash {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%d\n%s%s\n%s\n", a.AgentID, action.Kind, action.Stage, action.Name) // It never fails.
	hash.Write(action.Args.Canonical())
	if action.Question != nil {
		hash.Write(action.Question.Canonical())
	}
	return CallHash(hash.Sum(nil))
}

// EarlierAsk is an ask for the same thing as one action of a later approval, and what came of it.
type EarlierAsk struct {
	// Action is the position in the later approval.
	Action     int
	ApprovalID string
	CreatedAt  time.Time
	Status     Status
	// Type is empty unless its approval was decided, or it was rejected. Decision is that decision in full, where that can be shown.
	Type     DecisionType
	Decision Decision
	By       []string
	// Reported is empty unless it was claimed.
	Reported OutcomeStatus
	// HasSecrets means that anybody but the agent gets MaskedDecision, which is as that approval shows it.
	HasSecrets     bool
	MaskedDecision Decision
}

// Result is what was decided, or else the status. A rejection outlasts whatever became of its batch,
// since the agent can bring that about.
func (e EarlierAsk) Result() string {
	if e.Status != Decided && e.Type != Reject {
		return string(e.Status)
	}
	return e.Type.Past()
}

// Outcome is empty if nothing suggests that it ran.
func (e EarlierAsk) Outcome() OutcomeStatus {
	if e.Reported == Unknown && (e.Status != Decided || !(Decision{Type: e.Type}).runs()) {
		return ""
	}
	return e.Reported
}

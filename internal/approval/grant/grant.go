// Package grant describes standing approvals: "approve, and stop asking me for this".
//
// A grant is one person's approval of calls that have yet to be asked for. It belongs to one agent and one
// tool, stands under one rule, and always ends. It approves only what its giver could have approved alone.
// Package approval holds the rules for giving and using one, and this package only what one is.
//
// The JSON tags in this package are the stored format.
package grant

import (
	"time"

	"github.com/approvald/approvald/internal/platform/ids"
)

// The limits of grants.
const (
	DefaultLifetime = time.Hour
	MaxLifetime     = 24 * time.Hour
	MaxUses         = 1_000_000
	// MaxActive is for each agent, all of whose grants are tried on each of its calls.
	MaxActive = 2000
)

// The types of the events that grants record. Each use is in the event of the approval that it decided.
const (
	EventGiven = "grant.given"
	EventEnded = "grant.ended"
)

// DeciderPrefix begins the name under which a grant decides. Its id follows.
const DeciderPrefix = ids.RulePrefix + "grant:"

// Covers says how like the approved call another must be.
type Covers string

// The kinds of cover.
const (
	// Same is equal arguments.
	Same Covers = "same"
	// Similar is whatever fits a Pattern.
	Similar Covers = "similar"
)

// Scope says where the agent may use a grant.
type Scope string

// The scopes.
const (
	Thread Scope = "thread"
	Agent  Scope = "agent"
)

// Status is Active, or else why a grant has ended.
type Status string

// The statuses.
const (
	Active  Status = "active"
	Expired Status = "expired"
	UsedUp  Status = "used_up"
	Revoked Status = "revoked"
	// DecisionRevoked is for the decision that the grant came with.
	DecisionRevoked Status = "decision_revoked"
	// GiverChanged means that they were disabled, may no longer decide under the rule, or have another email.
	GiverChanged Status = "giver_changed"
	// AgentChanged means that it was disabled, or has another owner.
	AgentChanged Status = "agent_changed"
	RuleChanged  Status = "rule_changed"
	Erased       Status = "erased"
	// Restored means that the database was, and so may have forgotten uses or a revocation.
	Restored Status = "restored"
)

// Grant is one standing approval, as it was when it was read.
type Grant struct {
	ID string
	// ApprovalID is the approval that it was given with.
	ApprovalID string
	Agent      string
	GivenBy    string
	// GiverEmail helps to tell whether a call is made on the giver's own behalf.
	GiverEmail string

	Tool   string
	Covers Covers
	Scope  Scope
	// Rule and RuleHash are empty where no rule matched. Reviewers are the rule's groups.
	Rule      string
	RuleHash  string
	Reviewers []string
	// Content is nil once the approval has been erased.
	Content *Content

	// Uses is how many calls it may approve, or 0 for any number.
	Uses int
	Used int

	Status    Status
	CreatedAt time.Time
	ExpiresAt time.Time
	// EndedAt is set where something ended it early. EndedBy is who did, if anybody.
	EndedAt *time.Time
	EndedBy string
}

// Content is the part of a grant that comes from the request, and is erased with it.
type Content struct {
	// Sentence is what the giver agreed to. Neither it nor ThreadID shows a masked value.
	Sentence string `json:"sentence"`
	ThreadID string `json:"thread_id,omitempty"`

	// ThreadHash is set for the scope Thread, ArgsHash for Same, and Pattern for Similar.
	ThreadHash string   `json:"thread_hash,omitempty"`
	ArgsHash   string   `json:"args_hash,omitempty"`
	Pattern    *Pattern `json:"pattern,omitempty"`
	// LabelsHash is empty if the request had no labels.
	LabelsHash string `json:"labels_hash,omitempty"`
	// Kind is the action's.
	Kind string `json:"kind,omitempty"`
}

// Decider is the name under which the decisions of the grant with this id are recorded.
func Decider(id string) string { return DeciderPrefix + id }

// HasRoomFor reports whether the grant has so many uses left.
func (g *Grant) HasRoomFor(uses int) bool { return g.Uses == 0 || g.Used+uses <= g.Uses }

// Use is a grant's approval of one action.
type Use struct {
	Action  int    `json:"action"`
	GrantID string `json:"grant"`
	GivenBy string `json:"given_by"`
}

// Filter narrows a list of grants. The zero value is all that are active.
type Filter struct {
	Agent string
	// Ended adds those that have ended.
	Ended bool
}

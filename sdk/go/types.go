package approvald

import (
	"bytes"
	"encoding/json"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// These are the schemas of the same names in api/openapi.yaml. Later releases add fields, so name
// the fields in a literal.
type (
	// ApprovalRequest is what an agent asks: ActionRequests with ReviewConfigs, or an Interrupt.
	// With ValidFor, a decision goes stale unless it is claimed within that many seconds.
	ApprovalRequest = oapi.ApprovalRequest
	// ActionRequest is one thing that an agent wants to do.
	ActionRequest = oapi.ActionRequest
	// ReviewConfig says which decisions an action allows.
	ReviewConfig = oapi.ReviewConfig
	// Interrupt is a framework's interrupt object, untouched.
	Interrupt = oapi.Interrupt
	// Action is one action or question of an Approval.
	Action = oapi.Action
	// DecisionRequest holds one Decision or nil for each action, in order. [Approval.Ballot] makes one.
	DecisionRequest = oapi.DecisionRequest
	// Decision is a person's answer to one action.
	Decision = oapi.Decision
	// DecisionType is Approve, Edit, Reject or Respond.
	DecisionType = oapi.DecisionType
	// EditedAction replaces all of an action's arguments.
	EditedAction = oapi.EditedAction
	// Review is where one action stands under the policy.
	Review = oapi.Review
	// ReviewRule is what one rule requires of an action.
	ReviewRule = oapi.ReviewRule
	// Vote is one person's word on one action.
	Vote = oapi.Vote
	// EarlierAsk is what came of the same call before.
	EarlierAsk = oapi.EarlierAsk
	// GrantTerms, in a DecisionRequest, has the agent's later calls of the same kind approved without a person.
	// Each zero field has its default.
	GrantTerms = oapi.GrantTerms
	// GrantOffer is what the reader of an Approval could grant by approving one action.
	GrantOffer = oapi.GrantOffer
	// GrantNotOffered says why an action that the reader may decide has no GrantOffer.
	GrantNotOffered = oapi.GrantNotOffered
	// GivenGrant is a grant that a person gave with their decision.
	GivenGrant = oapi.GivenGrant
	// GrantUse is a grant's approval of one action.
	GrantUse = oapi.GrantUse
	// ProposedRule is an allow rule that history supports.
	ProposedRule = oapi.ProposedRule
	// SkippedTool says why a tool that people often decide got no ProposedRule.
	SkippedTool = oapi.SkippedTool
	// PolicyTestRule counts what one rule of a draft matched.
	PolicyTestRule = oapi.PolicyTestRule
	// OverruledCall is one that a draft would have allowed, and that a person stopped or changed.
	OverruledCall = oapi.OverruledCall
	// Backlog is what is pending now.
	Backlog = oapi.Backlog
	// Tally counts the actions of one tool, agent, reviewer or day.
	Tally = oapi.Tally
	// Finding is something in the figures that deserves a look.
	Finding = oapi.Finding
	// FreezeRequest names an agent, a tool or both, or else sets Everything.
	FreezeRequest = oapi.FreezeRequest
	// ChannelRequest sets up a channel. Its Type is "email", "slack" or "webhook".
	ChannelRequest = oapi.ChannelRequest
	// ChannelUpdate changes a channel.
	ChannelUpdate = oapi.ChannelUpdate
	// RejectionReport is what a Rejection closed, or in a dry run would.
	RejectionReport = oapi.RejectionReport
	// RejectionItem is one approval that a Rejection closed.
	RejectionItem = oapi.RejectionItem
	// OutcomeReport is an agent's word on one action that it ran.
	OutcomeReport = oapi.OutcomeReport
	// Outcome is all that is known of one action's run.
	Outcome = oapi.Outcome
	// Redemption says who allowed a call that may now run.
	Redemption = oapi.Redemption
	// Event is one change in the audit log.
	Event = oapi.Event
	// Principal is a named agent or person.
	Principal = oapi.Principal
	// FieldError is one fault in a request body.
	FieldError = oapi.FieldError
)

// The types of decision.
const (
	Approve = oapi.DecisionTypeApprove
	Edit    = oapi.DecisionTypeEdit
	Reject  = oapi.DecisionTypeReject
	Respond = oapi.DecisionTypeRespond
)

// The values of Action.Kind, which is empty for a tool call. More may be added.
const (
	KindTask     = "task"
	KindAgent    = "agent"
	KindNode     = "node"
	KindQuestion = "question"
)

// StageAfter is the Action.Stage of what has already run. Before that, the stage is empty.
const StageAfter = "after"

// The values of Approval.Next, which is all that an agent needs to branch on. NextResume means
// that there is an answer, which may be a rejection.
const (
	NextWait   = oapi.ApprovalNextWait
	NextResume = oapi.ApprovalNextResume
	NextStop   = oapi.ApprovalNextStop
)

// The values of Approval.Status. More may be added.
const (
	StatusPending    = "pending"
	StatusDecided    = "decided"
	StatusExpired    = "expired"
	StatusCancelled  = "cancelled"
	StatusSuperseded = "superseded"
	StatusRevoked    = "revoked"
	StatusStale      = "stale"
)

// The values of Approval.Execution, which is empty when there is nothing to run. More may be added.
const (
	ExecutionUnclaimed = "unclaimed"
	ExecutionUnknown   = "unknown"
	ExecutionReported  = "reported"
)

// The values of Outcome.Status. More may be added. An OutcomeReport takes the first two.
const (
	OutcomeSucceeded    = "succeeded"
	OutcomeFailed       = "failed"
	OutcomeUnknown      = "unknown"
	OutcomeNotApproved  = "not_approved"
	OutcomeNothingToRun = "nothing_to_run"
)

// Approval is one ordered batch of actions, and what became of it.
type Approval struct {
	oapi.Approval
	// Raw is the service's own JSON. It keeps fields that this release does not know, and lone
	// surrogates, which the string fields hold as U+FFFD.
	Raw json.RawMessage `json:"-"`

	// holder is set only in what Claim returns.
	holder string
}

// UnmarshalJSON fills in the fields and Raw.
func (a *Approval) UnmarshalJSON(data []byte) error {
	*a = Approval{Raw: bytes.Clone(data)}
	return json.Unmarshal(data, &a.Approval)
}

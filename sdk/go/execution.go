package approvald

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// MayRun reports whether this is a claim's reply that grants the action, as approved or as edited.
// Decisions alone cannot tell: a revoked or stale approval still holds them.
func (a *Approval) MayRun(action int) bool { return a.Receipt(action) != "" }

// Receipt returns an action's receipt from a claim's reply, and is empty unless the action may run.
func (a *Approval) Receipt(action int) string {
	if action < 0 || action >= len(a.Receipts) || a.Receipts[action] == nil {
		return ""
	}
	return *a.Receipts[action]
}

// Report records what happened to actions whose tools were called. It takes the approval that Claim
// returned, and may be called with it once for each action or for several. An outcome is final.
func (c *Client) Report(ctx context.Context, claimed *Approval, outcomes ...OutcomeReport) (*Approval, error) {
	if claimed == nil || claimed.holder == "" {
		return nil, errors.New("only the holder of a claim can report, so pass the approval that Claim returned")
	}
	return c.post(ctx, c.api.ReportOutcomes, claimed.ID, oapi.OutcomeRequest{Holder: claimed.holder, Outcomes: outcomes})
}

// Redeem asks whether a call may run, with any agent's key of the workspace. It succeeds once for
// each action, and only for the approved name and arguments, so run the call only after a nil error.
// If a success is lost on its way back, the repeat gets "already_redeemed" and the call never runs.
func (c *Client) Redeem(ctx context.Context, receipt, name string, args json.RawMessage) (*Redemption, error) {
	request := oapi.RedeemRequest{Receipt: receipt, Name: name, Args: args}
	return sendFor(ctx, c, c.api.RedeemReceipt, request, func(redemption *Redemption) bool { return redemption.ApprovalID != "" })
}

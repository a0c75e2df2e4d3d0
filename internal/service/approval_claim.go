package service

import (
	"context"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/receipt"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/postgres"
)

// Claim gives the answer to one holder, with a receipt for each action that may run.
func (s *Approvals) Claim(ctx context.Context, caller auth.Caller, id, holder string) (*approval.View, []string, error) {
	keys, err := s.signing.Keys(ctx) // First, so that failing here does not spend the answer.
	if err != nil {
		return nil, nil, err
	}
	a, err := s.transition(ctx, caller, auth.Claim, scopeOf(caller), id, func(a *approval.Approval) (approval.Change, error) {
		return a.Claim(holder)
	})
	if err != nil {
		return nil, nil, err
	}
	receipts, err := receipt.Issue(keys.Signer, caller.Workspace.Name, a, s.receiptLifetime)
	return a, receipts, err
}

// Report records what the holder says happened to some actions.
func (s *Approvals) Report(ctx context.Context, caller auth.Caller, id, holder string, reports []approval.Report) (*approval.View, error) {
	return s.transition(ctx, caller, auth.Claim, scopeOf(caller), id, func(a *approval.Approval) (approval.Change, error) {
		return a.Report(holder, reports)
	})
}

// Call is what a tool server is about to run, with the receipt that came with it.
type Call struct {
	Receipt string
	Name    string
	Args    rawjson.Value
}

// Redeem lets a call run, once. The caller may be any agent of the workspace, so it learns only
// what the receipt already says.
func (s *Approvals) Redeem(ctx context.Context, caller auth.Caller, call Call) (claims receipt.Claims, err error) {
	if err := caller.Require(auth.Redeem); err != nil {
		return claims, err
	}
	keys, err := s.signing.Keys(ctx)
	if err != nil {
		return claims, err
	}
	if claims, err = receipt.Read(call.Receipt, keys.Published, caller.Workspace.Name); err != nil {
		return claims, err
	}
	wholeWorkspace := postgres.Scope{WorkspaceID: caller.Workspace.ID}
	_, err = s.transition(ctx, caller, auth.Redeem, wholeWorkspace, claims.ApprovalID, func(a *approval.Approval) (approval.Change, error) {
		return claims.Redeem(a, call.Name, call.Args)
	})
	if problem.Is(err, problem.NotFound) { // As after restoring an older backup.
		err = problem.New(problem.InvalidReceipt, "this receipt's approval does not exist; do not run the call")
	}
	tried := attempt{approval.EventRedemptionRefused, claims.ApprovalID, map[string]any{"action": claims.Action}}
	return claims, s.recordIfRefused(ctx, caller, tried, err)
}

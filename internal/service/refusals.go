package service

import (
	"context"
	"errors"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/receipt"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// RefuseDecision records why an attempt to decide was refused, and returns that error. An entrance
// calls it for a ballot that it cannot even read.
func (s *Approvals) RefuseDecision(ctx context.Context, caller auth.Caller, id string, refusal error) error {
	code, refused := refusalCode(refusal)
	if !refused {
		return refusal
	}
	subject, err := s.subjectFor(ctx, caller, id)
	if err != nil {
		return err
	}
	if err := s.recordRefusal(ctx, caller, approval.EventDecisionRefused, subject, map[string]any{"code": code}); err != nil {
		return err
	}
	return refusal
}

// refuseRedemption is RefuseDecision for a receipt. The service signed its id, so that needs no check.
func (s *Approvals) refuseRedemption(ctx context.Context, caller auth.Caller, claims receipt.Claims, refusal error) error {
	code, refused := refusalCode(refusal)
	if !refused {
		return refusal
	}
	details := map[string]any{"code": code, "action": claims.Action}
	if err := s.recordRefusal(ctx, caller, approval.EventRedemptionRefused, claims.ApprovalID, details); err != nil {
		return err
	}
	return refusal
}

// refusalCode passes over what is no refusal: success, failures of ours, and a call that was shed.
func refusalCode(err error) (code problem.Code, refused bool) {
	known, ok := errors.AsType[*problem.Error](err)
	if !ok || known.Code == problem.Unavailable || known.Code == problem.RateLimited {
		return "", false
	}
	return known.Code, true
}

// subjectFor is empty for an id that names no approval. That is the caller's text, which must stay
// out of the chain, and each new one would make a distinct refusal.
func (s *Approvals) subjectFor(ctx context.Context, caller auth.Caller, id string) (string, error) {
	if !ids.Approval.Matches(id) {
		return "", nil
	}
	if exists, err := s.Store.Events.HasApproval(ctx, caller.Workspace.ID, id); !exists {
		return "", err
	}
	return id, nil
}

func (s *Approvals) recordRefusal(ctx context.Context, caller auth.Caller, eventType, subject string, details map[string]any) error {
	isFirst, err := s.Store.Events.RecordRefusal(ctx, caller, eventType, subject, details)
	if isFirst {
		s.Bus.Unsealed.Raise()
	}
	return err
}

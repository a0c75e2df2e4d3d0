package service

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// attempt is a try at deciding or redeeming, as the audit log describes it if it is refused.
type attempt struct {
	eventType  string
	approvalID string
	// details may be nil.
	details map[string]any
}

// recordIfRefused returns outcome, but not before a refusal is in the audit log. Success, a failure of
// ours and a call that was shed are no refusals.
func (s *Approvals) recordIfRefused(ctx context.Context, caller auth.Caller, tried attempt, outcome error) error {
	refusal, ok := errors.AsType[*problem.Error](outcome)
	if !ok || refusal.Code == problem.Unavailable || refusal.Code == problem.RateLimited {
		return outcome
	}
	details := map[string]any{"code": refusal.Code}
	maps.Copy(details, tried.details)
	subject, err := s.subjectOf(ctx, caller, tried)
	if err != nil {
		return err
	}
	isFirst, err := s.store.Events.RecordRefusal(ctx, caller, tried.eventType, subject, details)
	if isFirst {
		s.bus.Unsealed.Raise()
	}
	return cmp.Or(err, outcome)
}

// subjectOf is empty for an id that names no approval. That is the caller's text, which must stay
// out of the chain, and each new one would make a distinct refusal. A receipt's id is our own, and signed.
func (s *Approvals) subjectOf(ctx context.Context, caller auth.Caller, tried attempt) (string, error) {
	if tried.eventType == approval.EventRedemptionRefused {
		return tried.approvalID, nil
	}
	if !ids.Approval.Matches(tried.approvalID) {
		return "", nil
	}
	if exists, err := s.store.Approvals.Exists(ctx, caller.Workspace.ID, tried.approvalID); !exists {
		return "", err
	}
	return tried.approvalID, nil
}

package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/approval/erasure"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// PlaceHold keeps what the hold selects from being erased.
func (s *Erasures) PlaceHold(ctx context.Context, caller auth.Caller, hold erasure.LegalHold) (erasure.LegalHold, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return hold, err
	}
	if err := hold.Validate(); err != nil {
		return hold, err
	}
	if err := s.requireApprovals(ctx, caller.Workspace.ID, hold.ApprovalIDs); err != nil {
		return hold, err
	}
	defer s.bus.Unsealed.Raise()
	hold.ID = ids.Hold.New()
	hold.CreatedBy = caller.Name
	err := s.store.Erasures.PlaceHold(ctx, caller, &hold)
	if err != nil {
		return hold, err
	}
	// Counting comes last, so that a slow count can neither delay the hold nor undo it.
	if hold.Approvals, err = s.store.Erasures.CountHeld(ctx, caller.Workspace.ID, hold.ID); err != nil {
		detail := fmt.Sprintf("the hold %s is placed, but what it covers could not be counted; list the holds to see", hold.ID)
		return hold, &problem.Error{Code: problem.Unavailable, Detail: detail, Cause: err}
	}
	return hold, nil
}

// requireApprovals refuses an id that names nothing. Unlike a thread or a label, it never will.
func (s *Erasures) requireApprovals(ctx context.Context, workspaceID int64, approvalIDs []string) error {
	if len(approvalIDs) == 0 {
		return nil
	}
	found, err := s.store.Erasures.Survey(ctx, workspaceID, erasure.Selector{ApprovalIDs: approvalIDs})
	if err != nil {
		return err
	}
	var faults problem.Faults
	for i, id := range approvalIDs {
		if !slices.ContainsFunc(found.Items, func(item erasure.Item) bool { return item.ID == id }) {
			faults.Add(fmt.Sprintf("/approval_ids/%d", i), "this workspace has no approval %s, so no hold was placed", id)
		}
	}
	return faults.Err()
}

// Holds lists the workspace's holds.
func (s *Erasures) Holds(ctx context.Context, caller auth.Caller) ([]erasure.LegalHold, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	return s.store.Erasures.Holds(ctx, caller.Workspace.ID)
}

// ReleaseHold ends a hold.
func (s *Erasures) ReleaseHold(ctx context.Context, caller auth.Caller, id string) error {
	if err := caller.Require(auth.Manage); err != nil {
		return err
	}
	defer s.bus.Unsealed.Raise()
	found, err := s.store.Erasures.ReleaseHold(ctx, caller, id)
	if err == nil && !found {
		err = problem.New(problem.NotFound, "this workspace has no hold with this id")
	}
	return err
}

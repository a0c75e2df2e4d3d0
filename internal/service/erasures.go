package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval/erasure"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/postgres"
)

// Erasures is erasing content, and holding it. Commands use it too, with no server running.
type Erasures struct {
	Store *postgres.Store
	// Changed is called after each change.
	Changed func()
	// announceExpired is nil in a command, which has no waiters and no metrics.
	announceExpired func([]postgres.Expired)
}

// NewErasures makes a replica's Erasures.
func NewErasures(approvals *Approvals) Erasures {
	return Erasures{Store: approvals.Store, Changed: approvals.Bus.Unsealed.Raise, announceExpired: approvals.announceExpired}
}

// Erase removes the content of the selected approvals that are closed and not held. It commits in
// batches, so a call that fails part of the way can simply be repeated.
func (s Erasures) Erase(ctx context.Context, caller auth.Caller, selector erasure.Selector, dryRun bool) (report erasure.Report, err error) {
	if err := caller.Require(auth.Manage); err != nil {
		return report, err
	}
	if selector.Everything {
		return report, problem.At("/everything", "is only for holds")
	}
	if err := selector.Validate(); err != nil {
		return report, err
	}
	if selector.Label, err = s.oneLabel(ctx, caller.Workspace.ID, selector.Label); err != nil {
		return report, err
	}
	if err := s.expireOverdue(ctx, caller.Workspace.ID); err != nil {
		return report, err
	}
	var erased []erasure.Item
	count := 0
	for !dryRun {
		batch, err := s.Store.Erasures.Erase(ctx, caller.Workspace.ID, caller.Actor(), selector)
		if err != nil {
			return report, err
		}
		if len(batch) == 0 {
			break
		}
		s.Changed()
		erased, count = append(erased, batch[:min(len(batch), erasure.MaxListed-len(erased))]...), count+len(batch)
	}
	// Surveying last shows what was really left.
	if report, err = s.Store.Erasures.Survey(ctx, caller.Workspace.ID, selector); err != nil {
		return report, err
	}
	if report.DryRun = dryRun; !dryRun {
		report.Settle(erased, count)
	}
	report.NoteMissing(selector.ApprovalIDs)
	return report, nil
}

// oneLabel ends a key at the first colon, so that what an erasure means never depends on the data.
// It refuses if the workspace has a label that the caller may have meant instead.
func (s Erasures) oneLabel(ctx context.Context, workspaceID int64, selector label.Selector) (label.Selector, error) {
	if !selector.Ambiguous() {
		return selector, nil
	}
	selector = selector.AtFirstColon()
	keys, err := s.Store.Erasures.LabelKeys(ctx, workspaceID, selector.Pair)
	for _, key := range keys {
		if key != selector.Key {
			return selector, problem.At("/label", "could mean the key %s or the key %s, so nothing was erased; put the key in double quotes, as in %s",
				problem.Quote(selector.Key), problem.Quote(key), label.Selector{Pair: selector.Pair, Key: key})
		}
	}
	return selector, err
}

// expireOverdue lets an approval past its deadline count as closed.
func (s Erasures) expireOverdue(ctx context.Context, workspaceID int64) error {
	for {
		expired, err := s.Store.Approvals.ExpireOverdue(ctx, workspaceID)
		if s.announceExpired != nil {
			s.announceExpired(expired)
		}
		if len(expired) < postgres.ExpiryBatch {
			return err
		}
	}
}

// ApplyRetention erases, in every workspace, what has been closed for longer than the period. It
// returns how many that was, even with an error.
func (s Erasures) ApplyRetention(ctx context.Context, period time.Duration) (erased int, err error) {
	workspaces, err := s.Store.Workspaces.List(ctx)
	for _, workspace := range workspaces {
		for ctx.Err() == nil {
			batch, err := s.Store.Erasures.EraseOlder(ctx, workspace.ID, period)
			if err != nil {
				return erased, err
			}
			if len(batch) == 0 {
				break
			}
			erased += len(batch)
			s.Changed()
		}
	}
	return erased, err
}

// PlaceHold keeps what the hold selects from being erased.
func (s Erasures) PlaceHold(ctx context.Context, caller auth.Caller, hold erasure.LegalHold) (erasure.LegalHold, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return hold, err
	}
	if err := hold.Validate(); err != nil {
		return hold, err
	}
	if err := s.requireApprovals(ctx, caller.Workspace.ID, hold.ApprovalIDs); err != nil {
		return hold, err
	}
	defer s.Changed()
	hold.ID, hold.CreatedBy = ids.Hold.New(), caller.Name
	err := s.Store.Erasures.PlaceHold(ctx, caller, &hold)
	if err != nil {
		return hold, err
	}
	// Counting comes last, so that a slow count can neither delay the hold nor undo it.
	if hold.Approvals, err = s.Store.Erasures.CountHeld(ctx, caller.Workspace.ID, hold.ID); err != nil {
		detail := fmt.Sprintf("the hold %s is placed, but what it covers could not be counted; list the holds to see", hold.ID)
		return hold, &problem.Error{Code: problem.Unavailable, Detail: detail, Cause: err}
	}
	return hold, nil
}

// requireApprovals refuses an id that names nothing. Unlike a thread or a label, it never will.
func (s Erasures) requireApprovals(ctx context.Context, workspaceID int64, approvalIDs []string) error {
	if len(approvalIDs) == 0 {
		return nil
	}
	found, err := s.Store.Erasures.Survey(ctx, workspaceID, erasure.Selector{ApprovalIDs: approvalIDs})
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
func (s Erasures) Holds(ctx context.Context, caller auth.Caller) ([]erasure.LegalHold, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	return s.Store.Erasures.Holds(ctx, caller.Workspace.ID)
}

// ReleaseHold ends a hold.
func (s Erasures) ReleaseHold(ctx context.Context, caller auth.Caller, id string) error {
	if err := caller.Require(auth.Manage); err != nil {
		return err
	}
	defer s.Changed()
	found, err := s.Store.Erasures.ReleaseHold(ctx, caller, id)
	if err == nil && !found {
		err = problem.New(problem.NotFound, "this workspace has no hold with this id")
	}
	return err
}

package service

import (
	"context"
	"time"

	"github.com/approvald/approvald/internal/approval/erasure"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// Erasures removes what approvals say, and keeps their facts, so the audit log still verifies. It never
// erases an approval that is pending or under a legal hold.
type Erasures struct {
	store     *postgres.Store
	bus       *wake.Bus
	approvals *Approvals
}

// Erase removes the content of the selected approvals that are closed and not held. It commits in
// batches, so a call that fails part of the way can simply be repeated.
func (s *Erasures) Erase(ctx context.Context, caller auth.Caller, selector erasure.Selector, dryRun bool) (report erasure.Report, err error) {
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
	// An approval past its deadline counts as closed.
	if err := s.approvals.expireInBatches(ctx, caller.Workspace.ID); err != nil {
		return report, err
	}
	var erased []erasure.Item
	count := 0
	for !dryRun {
		batch, err := s.store.Erasures.Erase(ctx, caller.Workspace.ID, caller.Actor(), selector)
		if err != nil {
			return report, err
		}
		if len(batch) == 0 {
			break
		}
		s.bus.Unsealed.Raise()
		erased = append(erased, batch[:min(len(batch), erasure.MaxListed-len(erased))]...)
		count += len(batch)
	}
	// Surveying last shows what was really left.
	if report, err = s.store.Erasures.Survey(ctx, caller.Workspace.ID, selector); err != nil {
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
func (s *Erasures) oneLabel(ctx context.Context, workspaceID int64, selector label.Selector) (label.Selector, error) {
	if !selector.Ambiguous() {
		return selector, nil
	}
	selector = selector.AtFirstColon()
	keys, err := s.store.Erasures.LabelKeys(ctx, workspaceID, selector.Pair)
	for _, key := range keys {
		if key != selector.Key {
			return selector, problem.At("/label", "could mean the key %s or the key %s, so nothing was erased; put the key in double quotes, as in %s",
				problem.Quote(selector.Key), problem.Quote(key), label.Selector{Pair: selector.Pair, Key: key})
		}
	}
	return selector, err
}

// ApplyRetention erases, in every workspace, what has been closed for longer than the period. It
// returns how many that was, even with an error.
func (s *Erasures) ApplyRetention(ctx context.Context, period time.Duration) (erased int, err error) {
	workspaces, err := s.store.Workspaces.List(ctx)
	for _, workspace := range workspaces {
		for ctx.Err() == nil {
			batch, err := s.store.Erasures.EraseOlder(ctx, workspace.ID, period)
			if err != nil {
				return erased, err
			}
			if len(batch) == 0 {
				break
			}
			erased += len(batch)
			s.bus.Unsealed.Raise()
		}
	}
	return erased, err
}

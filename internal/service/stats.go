package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval/stats"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/postgres"
)

// A report waits this long for the tallies to catch up with the log.
const (
	countPatience  = 3 * time.Second
	countPollEvery = 10 * time.Millisecond
)

// Stats reports figures on reviews. They are counted from the audit log, and a report covers every change
// that was acknowledged before it was asked for.
type Stats struct {
	store     *postgres.Store
	approvals *Approvals
	events    *Events
}

// Report covers every change that was acknowledged before the call. Either date may be empty.
func (s *Stats) Report(ctx context.Context, caller auth.Caller, since, until string) (report stats.Report, err error) {
	if err := caller.Require(auth.ReadEvents); err != nil {
		return report, err
	}
	period, err := stats.ParsePeriod(since, until, time.Now())
	if err != nil {
		return report, err
	}
	workspaceID := caller.Workspace.ID
	if err := s.approvals.settleOverdue(ctx, workspaceID); err != nil {
		return report, err
	}
	// The backlog is read first, so that an approval which closes meanwhile is not missing from both.
	backlog, err := s.store.Stats.BacklogByAge(ctx, workspaceID)
	if err != nil {
		return report, err
	}
	if err := s.events.awaitSealed(ctx, workspaceID); err != nil {
		return report, err
	}
	if err := s.awaitCounted(ctx, workspaceID); err != nil {
		return report, err
	}
	sums, err := s.store.Stats.SumTallies(ctx, workspaceID, period)
	if err != nil {
		return report, err
	}
	return stats.NewReport(period, backlog, sums), nil
}

// awaitCounted returns once the events that are sealed now are in the tallies.
func (s *Stats) awaitCounted(ctx context.Context, workspaceID int64) error {
	deadline := time.Now().Add(countPatience)
	counted, err := s.store.Stats.CountEvents(ctx, workspaceID)
	for head := counted.Head; err == nil && counted.Seq < head; {
		if time.Now().After(deadline) || ctx.Err() != nil {
			return problem.New(problem.Unavailable, "the figures are still being counted, with %d events to go; try again shortly", head-counted.Seq)
		}
		if counted.Busy {
			time.Sleep(countPollEvery)
		}
		counted, err = s.store.Stats.CountEvents(ctx, workspaceID)
	}
	return err
}

// CatchUp counts new events, so that a report has few left to count. Workspaces take turns, so
// one that is far behind, or that fails, holds up no other.
func (s *Stats) CatchUp(ctx context.Context) error {
	behind, failures := s.store.Stats.Uncounted(ctx)
	for len(behind) > 0 && ctx.Err() == nil {
		behind = slices.DeleteFunc(behind, func(workspaceID int64) bool {
			if ctx.Err() != nil {
				return true
			}
			counted, err := s.store.Stats.CountEvents(ctx, workspaceID)
			failures = errors.Join(failures, err)
			return err != nil || counted.Busy || counted.Seq >= counted.Head
		})
	}
	return failures
}

// Backlog is the part of a report that does not wait for the counting.
func (s *Stats) Backlog(ctx context.Context, caller auth.Caller) (stats.Backlog, error) {
	if err := caller.Require(auth.ReadEvents); err != nil {
		return stats.Backlog{}, err
	}
	if err := s.approvals.settleOverdue(ctx, caller.Workspace.ID); err != nil {
		return stats.Backlog{}, err
	}
	return s.store.Stats.BacklogByAge(ctx, caller.Workspace.ID)
}

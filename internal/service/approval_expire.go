package service

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// SweepOverdue expires the approvals that nobody is looking at, so that their events go out.
func (s *Approvals) SweepOverdue(ctx context.Context) error {
	const everyWorkspace = 0
	return s.expireOverdue(ctx, everyWorkspace)
}

func (s *Approvals) expireOverdue(ctx context.Context, workspaceID int64) error {
	if err := s.expireInBatches(ctx, workspaceID); err != nil {
		return err
	}
	return s.allowOverdue(ctx, workspaceID)
}

func (s *Approvals) expireInBatches(ctx context.Context, workspaceID int64) error {
	for ctx.Err() == nil {
		expired, err := s.store.Approvals.ExpireOverdue(ctx, workspaceID)
		s.announceExpired(expired)
		if err != nil || len(expired) < postgres.ExpiryBatch {
			return err
		}
	}
	return ctx.Err()
}

// allowOverdue has rules approve a batch of what they allow at the deadline. Reading one does that.
func (s *Approvals) allowOverdue(ctx context.Context, workspaceID int64) error {
	due, err := s.store.Approvals.DueToBeAllowed(ctx, workspaceID)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(writesAtOnce)
	for _, topic := range due {
		group.Go(func() error {
			return s.withRoomFor(ctx, topic.WorkspaceID, topic.ApprovalID, func() error {
				_, err := s.load(ctx, postgres.Scope{WorkspaceID: topic.WorkspaceID}, topic.ApprovalID)
				return err
			})
		})
	}
	return group.Wait()
}

// expire writes what its deadline makes of an overdue approval, unless somebody else does so first.
func (s *Approvals) expire(ctx context.Context, a *approval.Approval) error {
	expired, err := s.store.Approvals.Expire(ctx, a.WorkspaceID, a.ID)
	s.announceExpired(expired)
	if err != nil || len(expired) > 0 || !a.AllowsAtDeadline() {
		return err
	}
	change := a.AllowAtDeadline()
	return s.applyAsSystem(ctx, change)
}

func (s *Approvals) announceExpired(expired []postgres.Expired) {
	for _, a := range expired {
		s.bus.Unsealed.Raise()
		// One that went stale has waiters if it is under a freeze.
		s.bus.Publish(wake.Topic{WorkspaceID: a.WorkspaceID, ApprovalID: a.ID}, nil)
		if a.Status == approval.Expired {
			s.metrics.Closed.WithLabelValues(string(a.Status)).Inc()
		}
	}
}

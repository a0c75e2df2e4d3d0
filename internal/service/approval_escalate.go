package service

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// SweepEscalations takes a batch of the reminders and escalations that are due. Each is a change like
// any other, so of the replicas that try it one wins, and none can follow the approval's closing.
func (s *Approvals) SweepEscalations(ctx context.Context) error {
	due, err := s.store.Approvals.DueToEscalate(ctx)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(writesAtOnce)
	for _, topic := range due {
		group.Go(func() error {
			return s.withRoomFor(ctx, topic.WorkspaceID, topic.ApprovalID, func() error { return s.escalate(ctx, topic) })
		})
	}
	return group.Wait()
}

func (s *Approvals) escalate(ctx context.Context, due wake.Topic) error {
	a, err := s.load(ctx, postgres.Scope{WorkspaceID: due.WorkspaceID}, due.ApprovalID)
	if err != nil {
		return err
	}
	change := a.TakeDueSteps()
	if change.Event == "" {
		return nil
	}
	return s.applyAsSystem(ctx, change)
}

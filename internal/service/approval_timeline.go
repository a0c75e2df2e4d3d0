package service

import (
	"context"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
)

// TimelineOf is Timeline for an approval that the caller has just been allowed to read. It saves
// reading and masking a large one again.
func (s Events) TimelineOf(ctx context.Context, caller auth.Caller, a *approval.Approval, after int64, limit int) ([]audit.Event, bool, error) {
	if err := s.Store.Events.AwaitSealed(ctx, caller.Workspace.ID, func() error { return s.Bus.AskToSeal(ctx) }); err != nil {
		return nil, false, err
	}
	events, err := s.Store.Events.Timeline(ctx, caller.Workspace, a.ID, after, limit+1)
	return firstEvents(events, limit, err)
}

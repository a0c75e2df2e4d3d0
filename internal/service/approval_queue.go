package service

import (
	"context"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
)

// Queue is a reviewer's view of what is pending.
type Queue struct {
	Mine paging.Page[approval.View]
	// Others is only read once Mine has come to its end.
	Others paging.Page[approval.View]
}

// Queue returns what is waiting for the caller, and then what is waiting for others. It starts in
// the second part if fromOthers is set.
func (s *Approvals) Queue(
	ctx context.Context, caller auth.Caller, filter approval.Filter, request paging.Request, fromOthers bool,
) (queue Queue, err error) {
	filter.Statuses = []approval.Status{approval.Pending}
	if !caller.MayDecide() {
		queue.Others, err = s.List(ctx, caller, filter, request)
		return queue, err
	}
	if filter.QueueViewer, err = s.viewer(ctx, caller); err != nil {
		return queue, err
	}
	if !fromOthers {
		if queue.Mine, err = s.List(ctx, caller, filter, request); err != nil || queue.Mine.Next != nil {
			return queue, err
		}
		request.After = nil
	}
	filter.QueueViewer.Others = true
	queue.Others, err = s.List(ctx, caller, filter, request)
	return queue, err
}

// NextFor returns the id of the oldest approval that matches and is waiting for the caller, or "".
func (s *Approvals) NextFor(ctx context.Context, caller auth.Caller, filter approval.Filter) (id string, err error) {
	filter.Statuses = []approval.Status{approval.Pending}
	if filter.QueueViewer, err = s.viewer(ctx, caller); err != nil {
		return "", err
	}
	page, err := s.List(ctx, caller, filter, paging.Request{Limit: 10})
	for _, a := range page.Items {
		if a.Awaits(filter.QueueViewer.Person) {
			return a.ID, nil
		}
	}
	return "", err
}

func (s *Approvals) viewer(ctx context.Context, caller auth.Caller) (*approval.QueueViewer, error) {
	principals, err := s.store.Principals.List(ctx, caller.Workspace.ID)
	viewer := &approval.QueueViewer{Person: PersonOf(caller.Principal), OwnedAgents: []int64{}}
	for _, principal := range principals {
		if viewer.Is(principal.Owner) {
			viewer.OwnedAgents = append(viewer.OwnedAgents, principal.ID)
		}
	}
	return viewer, err
}

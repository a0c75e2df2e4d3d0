package service

import (
	"context"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
)

// The store ends a page by its stored size. Earlier asks and masks can each outweigh that many times.
const (
	maxRepeatsListed = 8 * approval.MaxActions
	maxMaskedListed  = 4 << 20
)

// List returns one page of the approvals that the caller may see.
func (s *Approvals) List(
	ctx context.Context, caller auth.Caller, filter approval.Filter, request paging.Request,
) (views paging.Page[approval.View], err error) {
	if err := caller.Require(auth.Read); err != nil {
		return views, err
	}
	if err := s.settleOverdue(ctx, caller.Workspace.ID); err != nil {
		return views, err
	}
	page, err := s.store.Approvals.List(ctx, scopeOf(caller), filter, request)
	if err != nil {
		return views, err
	}
	listed := withFewRepeats(page.Items)
	if err := s.store.Approvals.AddConflictedPeople(ctx, scopeOf(caller), listed...); err != nil {
		return views, err
	}
	if err := s.store.Approvals.AddEarlier(ctx, listed...); err != nil {
		return views, err
	}
	views.Next = page.Next
	size := 0
	for _, a := range listed {
		if size > maxMaskedListed {
			break
		}
		view := viewFor(caller, a)
		views.Items = append(views.Items, *view)
		size += view.ContentBytes()
	}
	if count := len(views.Items); count < len(page.Items) {
		views.Next = views.Items[count-1].Cursor()
	}
	return views, nil
}

// withFewRepeats returns copies of the first approvals, so that a masked view does not keep the whole page in memory.
func withFewRepeats(approvals []approval.Approval) (listed []*approval.Approval) {
	repeats := 0
	for _, a := range approvals {
		if a.Repeats {
			repeats += len(a.Actions)
		}
		if repeats > maxRepeatsListed {
			break
		}
		listed = append(listed, &a)
	}
	return listed
}

// settleOverdue writes what is overdue, since a filter goes by the stored status. A row that
// somebody else holds is almost always about to be written. If it stays locked, it is listed as stored.
func (s *Approvals) settleOverdue(ctx context.Context, workspaceID int64) error {
	const patience, pause = time.Second, 10 * time.Millisecond
	for waited := time.Duration(0); waited < patience; waited += pause {
		if overdue, err := s.store.Approvals.HasOverdue(ctx, workspaceID); !overdue {
			return err
		}
		if waited > 0 {
			time.Sleep(pause)
		}
		if err := s.expireOverdue(ctx, workspaceID); err != nil {
			return err
		}
	}
	return nil
}

// Count returns how many approvals List would find, or limit if there are more.
func (s *Approvals) Count(ctx context.Context, caller auth.Caller, filter approval.Filter, limit int) (int, error) {
	if err := caller.Require(auth.Read); err != nil {
		return 0, err
	}
	if err := s.settleOverdue(ctx, caller.Workspace.ID); err != nil {
		return 0, err
	}
	return s.store.Approvals.Count(ctx, scopeOf(caller), filter, limit)
}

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
) (page paging.Page[approval.Approval], err error) {
	if err := caller.Require(auth.Read); err != nil {
		return page, err
	}
	if err := s.settleOverdue(ctx, caller.Workspace.ID); err != nil {
		return page, err
	}
	if page, err = s.Store.Approvals.List(ctx, scopeOf(caller), filter, request); err != nil {
		return page, err
	}
	page = withFewRepeats(page)
	listed := make([]*approval.Approval, len(page.Items))
	for i := range page.Items {
		listed[i] = &page.Items[i]
	}
	if err := s.Store.Approvals.AddConflictedPeople(ctx, scopeOf(caller), listed...); err != nil {
		return page, err
	}
	err = s.Store.Approvals.AddEarlier(ctx, listed...)
	size := 0
	for i, a := range listed {
		if size > maxMaskedListed {
			return endBefore(page, i), err
		}
		*a = *shownTo(caller, a)
		size += a.ContentBytes()
	}
	return page, err
}

func withFewRepeats(page paging.Page[approval.Approval]) paging.Page[approval.Approval] {
	repeats := 0
	for i, a := range page.Items {
		if a.Repeats {
			repeats += len(a.Actions)
		}
		if repeats > maxRepeatsListed {
			return endBefore(page, i)
		}
	}
	return page
}

// endBefore clears the rest, which is not masked.
func endBefore(page paging.Page[approval.Approval], end int) paging.Page[approval.Approval] {
	last := page.Items[end-1]
	clear(page.Items[end:])
	return paging.Page[approval.Approval]{Items: page.Items[:end], Next: &paging.Cursor{CreatedAt: last.CreatedAt, ID: last.ID}}
}

// settleOverdue writes what is overdue, since a filter goes by the stored status. A row that
// somebody else holds is almost always about to be written. If it stays locked, it is listed as stored.
func (s *Approvals) settleOverdue(ctx context.Context, workspaceID int64) error {
	const patience, pause = time.Second, 10 * time.Millisecond
	for waited := time.Duration(0); waited < patience; waited += pause {
		if overdue, err := s.Store.Approvals.HasOverdue(ctx, workspaceID); !overdue {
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

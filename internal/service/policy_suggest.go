package service

import (
	"context"
	"math"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/policy/suggest"
)

const (
	// maxEvidence is how many of the newest approvals are learned from.
	maxEvidence = 100_000
	historyPage = 1000
)

// Suggest proposes allow rules from what people have decided, and applies nothing. It reads every
// objection in history, and fails if it cannot.
func (s *Policies) Suggest(ctx context.Context, caller auth.Caller) (*suggest.Result, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	s.suggesting.Lock()
	defer s.suggesting.Unlock()

	workspaceID := caller.Workspace.ID
	stored, err := s.store.Policies.Get(ctx, workspaceID, 0)
	if err != nil {
		return nil, err
	}
	rules, err := s.cache.get(ctx, workspaceID, stored.Version)
	if err != nil {
		return nil, err
	}
	history := suggest.NewHistory(stored.Source, rules)
	if err := readHistory(ctx, s.store.Approvals.ApprovedByPeople, workspaceID, maxEvidence, history.AddEvidence); err != nil {
		return nil, err
	}
	if err := readHistory(ctx, s.store.Approvals.MayHoldObjections, workspaceID, math.MaxInt, history.AddObjections); err != nil {
		return nil, err
	}
	result := history.Suggest()
	result.PolicyVersion = stored.Version
	return result, nil
}

type historyLister func(ctx context.Context, workspaceID int64, request paging.Request) (paging.Page[approval.Approval], error)

// readHistory hands each of a list's first approvals to add.
func readHistory(ctx context.Context, list historyLister, workspaceID int64, limit int, add func(*approval.Approval)) error {
	var after *paging.Cursor
	for ctx.Err() == nil {
		page, err := list(ctx, workspaceID, paging.Request{Limit: min(limit, historyPage), After: after})
		if err != nil {
			return err
		}
		for i := range page.Items {
			add(&page.Items[i])
		}
		limit -= len(page.Items)
		if after = page.Next; after == nil || limit == 0 {
			return nil
		}
	}
	return ctx.Err()
}

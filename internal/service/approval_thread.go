package service

import (
	"context"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
)

const maxOpenListed = 1000

// Thread is one page of a thread's approvals, with the ids of all that are pending.
type Thread struct {
	paging.Page[approval.View]
	Open []string
}

// Thread reads a thread. A non-empty agent narrows it to that one's approvals.
func (s *Approvals) Thread(ctx context.Context, caller auth.Caller, agent, threadID string, request paging.Request) (thread Thread, err error) {
	if err := caller.Require(auth.Read); err != nil {
		return thread, err
	}
	filter := approval.Filter{ThreadID: threadID, Agent: agent}
	if ids.CheckName(threadID) == nil {
		if thread.Page, err = s.List(ctx, caller, filter, request); err != nil {
			return thread, err
		}
	}
	if len(thread.Items) == 0 && (request.After == nil || ids.CheckName(threadID) != nil) {
		return thread, problem.New(problem.NotFound, "there is no approval in this thread that this key may see")
	}
	filter.Statuses = []approval.Status{approval.Pending}
	thread.Open, _, err = s.store.Approvals.MatchingIDs(ctx, scopeOf(caller), filter, maxOpenListed)
	return thread, err
}

// Collect claims for a client that can only poll, and that has one id for both its thread and its
// interrupt. Where there is nothing to claim, it returns the approval as it stands.
func (s *Approvals) Collect(ctx context.Context, caller auth.Caller, dialect, id, holder string) (*approval.View, error) {
	if err := caller.Require(auth.Claim); err != nil {
		return nil, err
	}
	approvalID, err := s.CurrentID(ctx, caller, "", id, id)
	if err != nil {
		return nil, err
	}
	return s.transition(ctx, caller, auth.Claim, scopeOf(caller), approvalID, func(a *approval.Approval) (approval.Change, error) {
		if a.Dialect != dialect {
			return approval.Change{}, problem.New(problem.NotFound, "the approval with this id was not asked for by this route")
		}
		change, err := a.Claim(holder)
		if problem.Is(err, problem.Frozen) && a.Claimed() {
			return change, err // As it stands it says stop, and the thaw may yet come in time.
		}
		if err != nil {
			return approval.Change{From: a, To: a}, nil
		}
		return change, nil
	})
}

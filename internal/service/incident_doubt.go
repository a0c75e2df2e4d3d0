package service

import (
	"context"
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/shellquote"
)

// checkNoneInDoubt keeps an admin from ending the freeze of a restore while an approval could run a second time.
func (s *Incidents) checkNoneInDoubt(ctx context.Context, caller auth.Caller, freeze incident.Freeze) error {
	doubtful, err := s.inDoubt(ctx, caller, freeze)
	if err != nil {
		return err
	}
	open := slices.DeleteFunc(doubtful, func(d incident.Doubtful) bool { return !d.Closable() })
	if len(open) == 0 {
		return nil
	}
	return problem.New(problem.InDoubt, "this freeze follows a restore, and approvals from before it could run a second time: "+
		"%d pending or unclaimed; cancel or revoke each, or have the operator run `approvald recovery close --workspace %[2]s`, "+
		"or `approvald recovery thaw --workspace %[2]s --trust-approvals` if the original stopped before the backup began",
		len(open), shellquote.Word(caller.Workspace.Name))
}

// inDoubt lists the approvals from before the freeze that could still lead to a run.
func (s *Incidents) inDoubt(ctx context.Context, caller auth.Caller, freeze incident.Freeze) ([]incident.Doubtful, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	if err := s.approvals.settleOverdue(ctx, caller.Workspace.ID); err != nil {
		return nil, err
	}
	found := []incident.Doubtful{}
	for _, filter := range []approval.Filter{
		{Statuses: []approval.Status{approval.Pending}}, {Execution: approval.Unclaimed}, {Execution: approval.OutcomeUnknown},
	} {
		filter.CreatedBefore = freeze.CreatedAt
		for request := (paging.Request{Limit: paging.MaxLimit}); ; {
			page, err := s.store.Approvals.List(ctx, scopeOf(caller), filter, request)
			if err != nil {
				return nil, err
			}
			for _, a := range page.Items {
				if doubt := doubtAbout(&a); doubt != "" {
					found = append(found, incident.Doubtful{ID: a.ID, Doubt: doubt, Agent: a.Agent, Tools: a.Tools(), CreatedAt: a.CreatedAt.UTC()})
				}
			}
			if request.After = page.Next; page.Next == nil || ctx.Err() != nil {
				break
			}
		}
	}
	return found, ctx.Err()
}

func doubtAbout(a *approval.Approval) incident.Doubt {
	switch {
	case a.Status == approval.Pending:
		return incident.StillPending
	case a.Claimable():
		return incident.NotClaimed
	case a.Claimed() && a.ErasedAt == nil:
		return incident.NoOutcome
	}
	return ""
}

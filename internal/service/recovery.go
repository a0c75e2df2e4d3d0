package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/postgres"
)

// closedByRecovery goes to the agent, after words that say the call was not run.
const closedByRecovery = "The approval service was restored from a backup. This call is not being run now, " +
	"but it may have been run earlier. Check that before asking again."

// Recovery is what follows a restore: finding the approvals in doubt, closing them, and thawing.
type Recovery struct {
	store     *postgres.Store
	approvals *Approvals
	incidents *Incidents
}

// RestoreFreeze returns the freeze that the caller's workspace was restored under.
func (s *Recovery) RestoreFreeze(ctx context.Context, caller auth.Caller) (incident.Freeze, error) {
	freezes, err := s.incidents.Freezes(ctx, caller)
	if err != nil {
		return incident.Freeze{}, err
	}
	at := slices.IndexFunc(freezes, incident.Freeze.FollowsRestore)
	if at < 0 {
		return incident.Freeze{}, fmt.Errorf("the workspace %q is not under the freeze of a restore; "+
			"if it was restored with other tools, run `approvald recovery freeze` first", caller.Workspace.Name)
	}
	return freezes[at], nil
}

// EndRestoreFreeze thaws the workspace. If an admin wants it frozen too, however late they said so,
// the freeze is left as theirs alone.
func (s *Recovery) EndRestoreFreeze(ctx context.Context, caller auth.Caller, id string) error {
	if ended, err := s.incidents.thaw(ctx, caller, id, s.store.Freezes.ThawRestored); ended || err != nil {
		return err
	}
	freeze, err := s.incidents.freezeByID(ctx, caller, id)
	switch {
	case err != nil:
		return err
	case freeze == nil:
		return errors.New("somebody else thawed the workspace meanwhile; `approvald freeze list` shows what is in force")
	}
	return fmt.Errorf("the recovery is over, but an admin froze this workspace too, with the reason %q; "+
		"once that is over too, have an admin run `approvald thaw %s`", freeze.Reason, freeze.ID)
}

// InDoubt lists the approvals from before the freeze that could still lead to a run.
func (s *Recovery) InDoubt(ctx context.Context, caller auth.Caller, freeze incident.Freeze) ([]incident.Doubtful, error) {
	return s.incidents.inDoubt(ctx, caller, freeze)
}

// Close cancels those that are pending and revokes those that are unclaimed. It returns how many it closed.
func (s *Recovery) Close(ctx context.Context, caller auth.Caller, doubtful []incident.Doubtful) (int, error) {
	var closed atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(writesAtOnce)
	for _, d := range doubtful {
		if !d.Closable() {
			continue
		}
		group.Go(func() error {
			_, err := s.approvals.transition(ctx, caller, auth.Manage, scopeOf(caller), d.ID, func(a *approval.Approval) (approval.Change, error) {
				if a.Status == approval.Pending {
					return a.Cancel(incident.ByRecovery, closedByRecovery)
				}
				return a.Revoke(incident.ByRecovery, closedByRecovery)
			})
			if err == nil {
				closed.Add(1)
			}
			if problem.Is(err, problem.AlreadyClosed) || problem.Is(err, problem.Superseded) || problem.Is(err, problem.Erased) {
				return nil
			}
			return err
		})
	}
	err := group.Wait()
	return int(closed.Load()), err
}

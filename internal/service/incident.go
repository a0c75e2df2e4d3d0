package service

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// After this, what is left to reject waits for the next call.
const maxRejectTime = 20 * time.Second

// Incidents stops an agent that has gone wrong. While a freeze covers an approval, it can be rejected or
// cancelled, but not approved, claimed or redeemed.
type Incidents struct {
	store     *postgres.Store
	bus       *wake.Bus
	approvals *Approvals
}

// Freeze places a freeze, or returns the one already in force on the same thing, with placed false.
func (s *Incidents) Freeze(ctx context.Context, caller auth.Caller, wanted incident.Freeze) (freeze incident.Freeze, placed bool, err error) {
	if err := caller.Require(auth.Manage); err != nil {
		return freeze, false, err
	}
	if err := wanted.Validate(); err != nil {
		return freeze, false, err
	}
	agent, err := s.namedAgent(ctx, caller, wanted.Agent)
	if err != nil {
		return freeze, false, err
	}
	wanted.ID = ids.Freeze.New()
	wanted.Agent = agent.Name
	defer s.bus.Unsealed.Raise()
	stored, err := s.store.Freezes.Place(ctx, caller, wanted, agent.ID)
	inForce := stored != nil
	if inForce && !stored.ByAdmin {
		// Otherwise `recovery thaw` would take it for the restore's alone, and end it.
		stored.ByAdmin = true
		stored.Reason = wanted.Reason
		inForce, err = s.store.Freezes.Join(ctx, caller, *stored)
	}
	if err != nil {
		return freeze, false, err
	}
	if !inForce {
		return freeze, false, problem.New(problem.Unavailable, "somebody thawed this at the same moment; try again")
	}
	return *stored, stored.ID == wanted.ID, nil
}

// namedAgent refuses a misspelt name, which in an incident would pass for success. No name gives the zero Principal.
func (s *Incidents) namedAgent(ctx context.Context, caller auth.Caller, name string) (auth.Principal, error) {
	if name == "" {
		return auth.Principal{}, nil
	}
	agent, err := s.store.Principals.Get(ctx, caller.Workspace.ID, name)
	switch {
	case err != nil:
		return auth.Principal{}, err
	case agent == nil || agent.Role != auth.Agent:
		return auth.Principal{}, problem.At("/agent", "this workspace has no agent named %s", problem.Quote(name))
	}
	return *agent, nil
}

// Freezes lists those in force.
func (s *Incidents) Freezes(ctx context.Context, caller auth.Caller) ([]incident.Freeze, error) {
	if err := caller.Require(auth.SeeOutages); err != nil {
		return nil, err
	}
	return s.store.Freezes.List(ctx, caller.Workspace.ID)
}

// freezeByID returns nil if no such freeze is in force.
func (s *Incidents) freezeByID(ctx context.Context, caller auth.Caller, id string) (*incident.Freeze, error) {
	freezes, err := s.Freezes(ctx, caller)
	at := slices.IndexFunc(freezes, func(f incident.Freeze) bool { return f.ID == id })
	if at < 0 {
		return nil, err
	}
	return &freezes[at], nil
}

// Thaw ends a freeze.
func (s *Incidents) Thaw(ctx context.Context, caller auth.Caller, id string) error {
	if err := caller.Require(auth.Manage); err != nil {
		return err
	}
	freeze, err := s.freezeByID(ctx, caller, id)
	if freeze != nil && freeze.FollowsRestore() {
		err = s.checkNoneInDoubt(ctx, caller, *freeze)
	}
	if err != nil {
		return err
	}
	ended, err := s.thaw(ctx, caller, id, s.store.Freezes.Thaw)
	if err == nil && !ended {
		return problem.New(problem.NotFound, "this workspace has no freeze with this id; the list of freezes shows them")
	}
	return err
}

func (s *Incidents) thaw(
	ctx context.Context, caller auth.Caller, id string, remove func(context.Context, auth.Caller, string) (bool, error),
) (ended bool, err error) {
	if err := caller.Require(auth.Manage); err != nil {
		return false, err
	}
	// What reached its deadline under the freeze must expire, and not be allowed a moment later.
	if err := s.approvals.settleOverdue(ctx, caller.Workspace.ID); err != nil {
		return false, err
	}
	defer s.bus.Missed.Raise()
	defer s.bus.Unsealed.Raise()
	return remove(ctx, caller, id)
}

// Reject closes the oldest pending approvals that match, each as the caller could have done alone.
func (s *Incidents) Reject(ctx context.Context, caller auth.Caller, rejection incident.Rejection) (report incident.Report, err error) {
	if err := caller.Require(auth.Decide); err != nil {
		return report, err
	}
	if err := rejection.Validate(); err != nil {
		return report, err
	}
	if _, err := s.namedAgent(ctx, caller, rejection.Filter.Agent); err != nil {
		return report, err
	}
	if err := s.approvals.settleOverdue(ctx, caller.Workspace.ID); err != nil {
		return report, err
	}
	rejection.Filter.Statuses = []approval.Status{approval.Pending}
	oldest, matched, err := s.store.Approvals.MatchingIDs(ctx, scopeOf(caller), rejection.Filter, incident.MaxRejections)
	if err != nil {
		return report, err
	}

	closed := make([]incident.Closed, len(oldest))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(writesAtOnce)
	tried := 0
	for deadline := time.Now().Add(maxRejectTime); tried < len(oldest) && time.Now().Before(deadline); tried++ {
		i := tried
		group.Go(func() error {
			return s.approvals.withRoomFor(groupCtx, caller.Workspace.ID, oldest[i], func() (err error) {
				closed[i], err = s.rejectOne(groupCtx, caller, oldest[i], rejection.Message, rejection.DryRun)
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return report, err
	}
	closed = slices.DeleteFunc(closed, func(c incident.Closed) bool { return c.ID == "" })
	return incident.Report{Matched: matched, Items: closed, HasMore: tried < matched}, nil
}

// rejectOne returns zero for an approval that somebody else closed first.
func (s *Incidents) rejectOne(ctx context.Context, caller auth.Caller, id string, message rawjson.Text, dryRun bool) (incident.Closed, error) {
	a, err := s.approvals.transition(ctx, caller, auth.Decide, scopeOf(caller), id, func(a *approval.Approval) (approval.Change, error) {
		person, decisionContext, err := s.approvals.decisionContext(ctx, caller, a, approval.Ballot{})
		if err != nil {
			return approval.Change{}, err
		}
		change, err := a.Refuse(person, message, decisionContext)
		switch {
		case err != nil:
			return change, err
		case dryRun:
			return approval.Change{From: a, To: change.To}, nil
		}
		change.Details["bulk"] = true
		return change, nil
	})
	switch {
	case problem.Is(err, problem.AlreadyClosed):
		return incident.Closed{}, nil
	case err != nil:
		return incident.Closed{}, err
	}
	return incident.Closed{ID: a.ID, Agent: a.Agent, Tools: a.Tools(), Cancelled: a.Status == approval.Cancelled}, nil
}

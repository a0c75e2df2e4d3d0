package service

import (
	"context"
	"errors"
	"math"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/policy/similar"
	"github.com/approvald/approvald/internal/postgres"
)

const rememberedAgents = 4096

// knownGrants is what a replica last read of one agent's grants. It is a guess, which the write checks
// both ways: that a grant which is used is still active, and that no newer one was passed over.
type knownGrants struct {
	latest int
	active []grant.Grant
}

func newGrantCache() *lru.Cache[postgres.Scope, knownGrants] {
	cache, _ := lru.New[postgres.Scope, knownGrants](rememberedAgents) // The size is positive.
	return cache
}

func readCall(tool string, args rawjson.Value) approval.SimilarCall { return similar.Read(tool, args) }

// applyGrants has the agent's grants settle a new approval, if they can.
func (s *Approvals) applyGrants(ctx context.Context, creation *postgres.Creation, conditions postgres.Conditions, assume bool) (err error) {
	fresh := creation.Approval
	known, _ := s.grants.Get(agentOf(fresh))
	if !assume && (conditions.LatestGrant > 0 || known.latest > 0) {
		known.latest = conditions.LatestGrant
		if known.active, err = s.store.Grants.Active(ctx, agentOf(fresh)); err != nil {
			return err
		}
		s.grants.Add(agentOf(fresh), known)
	}
	creation.LatestGrant = known.latest
	grants := approval.GrantContext{Latest: fresh.PolicyResult, Read: readCall}
	creation.Settling = fresh.AllowByGrants(known.active, grants)
	if creation.Settling == nil || fresh.RequestedFor == "" {
		return nil
	}
	// The call may be on behalf of a giver, under another of their names.
	if err := s.store.Approvals.AddConflictedPeople(ctx, postgres.Scope{WorkspaceID: fresh.WorkspaceID}, fresh); err != nil {
		return err
	}
	creation.Settling = fresh.AllowByGrants(known.active, grants)
	return nil
}

// grantContext reads the latest policy, for an approval that may be older than it.
func (s *Approvals) grantContext(ctx context.Context, a *approval.Approval) (approval.GrantContext, error) {
	grants := approval.GrantContext{Latest: a.PolicyResult, Read: readCall, NewID: ids.Grant.NewInOrder}
	conditions, err := s.store.Approvals.Conditions(ctx, a)
	if err != nil || conditions.PolicyVersion == a.PolicyVersion {
		return grants, err
	}
	rules, err := s.policies.get(ctx, a.WorkspaceID, conditions.PolicyVersion)
	if err != nil {
		return grants, err
	}
	grants.Latest = policy.Evaluate(rules, conditions.PolicyVersion, a)
	return grants, nil
}

func (s *Approvals) checkRoomForGrants(ctx context.Context, change approval.Change) error {
	if change.Giving == nil {
		return nil
	}
	active, err := s.store.Grants.Active(ctx, agentOf(change.To))
	if err == nil && len(active)+len(change.Giving.Grants) > grant.MaxActive {
		return problem.At("/grant", "cannot be given, since an agent may have %d active grants; end some, or approve without one", grant.MaxActive)
	}
	return err
}

// settleWaiting has the grants that the caller gave with an approval settle the agent's other requests, oldest first.
// It can be run again, so a ballot that is repeated finishes what the first left.
func (s *Approvals) settleWaiting(ctx context.Context, caller auth.Caller, sourceID string) error {
	source, err := s.load(ctx, scopeOf(caller), sourceID)
	if err != nil {
		return err
	}
	given, err := s.activeGrantsGiven(ctx, caller, source)
	if len(given) == 0 {
		return err
	}
	// The agent's quota bounds these.
	waiting, _, err := s.store.Approvals.MatchingIDs(ctx, agentOf(source), source.WaitingUnder(given), math.MaxInt32)
	for tries := 0; err == nil && len(waiting) > 0 && len(given) > 0; {
		err = s.withRoomFor(ctx, source.WorkspaceID, waiting[0], func() error { return s.allowByGrants(ctx, caller, waiting[0], given) })
		if !errors.Is(err, postgres.ErrLostRace) {
			waiting = waiting[1:]
			continue
		}
		tries++
		if err = gaveUp(ctx, tries); err == nil {
			given, err = s.activeGrantsGiven(ctx, caller, source)
		}
	}
	return err
}

func (s *Approvals) activeGrantsGiven(ctx context.Context, giver auth.Caller, source *approval.Approval) ([]grant.Grant, error) {
	active, err := s.store.Grants.Active(ctx, agentOf(source))
	return slices.DeleteFunc(active, func(g grant.Grant) bool { return g.ApprovalID != source.ID || g.GivenBy != giver.Name }), err
}

func (s *Approvals) allowByGrants(ctx context.Context, caller auth.Caller, id string, given []grant.Grant) error {
	a, err := s.load(ctx, scopeOf(caller), id)
	if err != nil || a.Status != approval.Pending {
		return err
	}
	grants, err := s.grantContext(ctx, a)
	if err != nil {
		return err
	}
	if change := a.AllowByGrants(given, grants); change != nil {
		_, err = s.apply(ctx, caller, *change)
	}
	return err
}

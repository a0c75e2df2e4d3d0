package service

import (
	"context"
	"errors"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/postgres"
)

// Cancel closes a pending approval without a decision.
func (s *Approvals) Cancel(ctx context.Context, caller auth.Caller, id string, reason rawjson.Text) (*approval.View, error) {
	return s.transition(ctx, caller, auth.Cancel, scopeOf(caller), id, func(a *approval.Approval) (approval.Change, error) {
		return a.Cancel(caller.Name, reason)
	})
}

// Revoke withdraws a decision before it is claimed.
func (s *Approvals) Revoke(ctx context.Context, caller auth.Caller, id string, reason rawjson.Text) (*approval.View, error) {
	return s.transition(ctx, caller, auth.Revoke, scopeOf(caller), id, func(a *approval.Approval) (approval.Change, error) {
		return a.Revoke(caller.Name, reason)
	})
}

// transition reads, applies a rule and writes. The loser of a race reads again, and the rule
// then answers for the state that the winner left.
func (s *Approvals) transition(
	ctx context.Context, caller auth.Caller, permission auth.Permission, scope postgres.Scope, id string,
	rule func(*approval.Approval) (approval.Change, error),
) (*approval.View, error) {
	if err := caller.Require(permission); err != nil {
		return nil, err
	}
	for tries := 0; ; tries++ {
		if err := gaveUp(ctx, tries); err != nil {
			return nil, err
		}
		a, err := s.load(ctx, scope, id)
		if err != nil {
			return nil, err
		}
		change, err := rule(a)
		if err != nil {
			return nil, err
		}
		if change.Event == "" {
			return viewFor(caller, change.To), nil
		}
		if changed, err := s.apply(ctx, caller, change); !errors.Is(err, postgres.ErrLostRace) {
			return changed, err
		}
	}
}

func (s *Approvals) apply(ctx context.Context, caller auth.Caller, change approval.Change) (*approval.View, error) {
	if err := s.store.Approvals.ApplyChange(ctx, caller.Actor(), change); err != nil {
		return nil, err
	}
	s.announce(change)
	return viewFor(caller, change.To), nil
}

// transitionCached is transition for a change that often follows the approval's creation closely. It
// first tries the rule on what this replica remembers. Any refusal comes from a fresh read.
func (s *Approvals) transitionCached(
	ctx context.Context, caller auth.Caller, permission auth.Permission, id string, rule func(*approval.Approval) (approval.Change, error),
) (*approval.View, error) {
	if err := caller.Require(permission); err != nil {
		return nil, err
	}
	if a, err := s.store.Approvals.Cached(ctx, scopeOf(caller), id); a != nil && err == nil {
		if change, err := rule(a); err == nil && change.Event != "" {
			if changed, err := s.apply(ctx, caller, change); !errors.Is(err, postgres.ErrLostRace) {
				return changed, err
			}
		}
	}
	return s.transition(ctx, caller, permission, scopeOf(caller), id, rule)
}

// applyAsSystem writes a change that time brought about. Losing the race means that somebody else did.
func (s *Approvals) applyAsSystem(ctx context.Context, change approval.Change) error {
	err := s.store.Approvals.ApplyChange(ctx, audit.Actor{Entrance: audit.System}, change)
	if errors.Is(err, postgres.ErrLostRace) {
		return nil
	}
	if err == nil {
		s.announce(change)
	}
	return err
}

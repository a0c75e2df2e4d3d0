package service

import (
	"context"
	"errors"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/postgres"
)

// Ask is a request with its time limits. Each is 0 where the agent gave none.
type Ask struct {
	approval.Request
	Lifetime, ValidFor time.Duration
}

// Create asks for approval. A repeat of the current approval returns that, with created false.
// Anything else makes a new one, which supersedes it, and which the policy may settle at once.
func (s *Approvals) Create(ctx context.Context, caller auth.Caller, ask Ask) (a *approval.View, created bool, err error) {
	if err := caller.Require(auth.Ask); err != nil {
		return nil, false, err
	}
	digest, err := ask.Digest()
	if err != nil {
		return nil, false, err
	}
	asked := approval.Approval{
		Request: ask.Request, WorkspaceID: caller.Workspace.ID, ID: ids.Approval.New(),
		AgentID: caller.ID, Agent: caller.Name, AgentOwner: caller.Owner,
		Digest: digest, Status: approval.Pending, Revision: 1, Version: 1, ValidFor: ask.ValidFor, NonExecutable: ask.NonExecutableActions(),
	}
	// A repeat still gets its answer if the callback's endpoint has gone meanwhile.
	var badCallback error
	asked.CallbackWebhookID, badCallback = s.callbackWebhookID(ctx, caller, ask.CallbackURL)

	for tries := 0; ; tries++ {
		if err := gaveUp(ctx, tries); err != nil {
			return nil, false, err
		}
		// Most posts are new and find the policy as it was, so the first try inserts without looking.
		assume := tries == 0 && badCallback == nil
		var current *approval.Approval
		if !assume {
			if current, err = s.currentFor(ctx, caller, ask.Request); err != nil {
				return nil, false, err
			}
		}
		switch {
		case current != nil && (current.SupersededBy != "" || current.ErasedAt != nil):
			continue // It lost its place between being found and being read.
		case current != nil && current.Answers(digest) && (badCallback == nil || current.CallbackURL == ask.CallbackURL):
			return viewFor(caller, current), false, nil
		case badCallback != nil:
			return nil, false, badCallback
		}
		creation, err := s.prepare(ctx, asked, ask.Lifetime, current, assume)
		switch {
		case assume && (problem.Is(err, problem.TooManyPending) || problem.Is(err, problem.TooManyRepeats) || problem.Is(err, problem.BodyTooLarge)):
			continue // It may be a repeat of the current approval, or the policy may have changed.
		case err != nil:
			return nil, false, err
		}
		stored, err := s.insert(ctx, caller, creation)
		switch {
		case errors.Is(err, postgres.ErrLostRace):
			continue
		case err != nil:
			return nil, false, err
		}
		return viewFor(caller, stored), true, nil
	}
}

// prepare puts a new approval to the policy, its budgets and the agent's grants. It refuses one that would be too much for reviewers.
func (s *Approvals) prepare(
	ctx context.Context, fresh approval.Approval, lifetime time.Duration, current *approval.Approval, assume bool,
) (*postgres.Creation, error) {
	conditions := postgres.Conditions{PolicyVersion: s.policies.latestKnown(fresh.WorkspaceID)}
	if !assume {
		var err error
		if conditions, err = s.store.Approvals.Conditions(ctx, &fresh); err != nil {
			return nil, err
		}
	}
	rules, err := s.policies.get(ctx, fresh.WorkspaceID, conditions.PolicyVersion)
	if err != nil {
		return nil, err
	}
	fresh.Frozen = conditions.Frozen
	// Rules and grants go by this replica's clock. The write sets both times by the database's.
	fresh.CreatedAt = time.Now().UTC()
	fresh.AsOf = fresh.CreatedAt
	result, err := s.budgets.enforce(ctx, fresh.WorkspaceID, policy.Evaluate(rules, conditions.PolicyVersion, &fresh), assume)
	if err != nil {
		return nil, err
	}
	fresh.ApplyPolicy(result, lifetime)
	if err := fresh.CheckMaskedSize(); err != nil {
		return nil, err
	}

	creation := &postgres.Creation{Approval: &fresh, Settling: fresh.SettleByRules()}
	if creation.Settling == nil {
		if err := s.applyGrants(ctx, creation, conditions, assume); err != nil {
			return nil, err
		}
	}
	if creation.Settling == nil || creation.Settling.To.Status == approval.Decided {
		creation.Charges = s.budgets.chargesOf(fresh.WorkspaceID, fresh.PolicyResult)
	}
	if current != nil {
		creation.Superseding = new(current.Supersede(fresh.ID))
	}
	if creation.Settling != nil {
		return creation, nil
	}
	if current == nil || current.Status != approval.Pending {
		if err := s.quota.check(ctx, agentOf(&fresh)); err != nil {
			return nil, err
		}
	}
	return creation, s.checkRepeats(ctx, &fresh, rules.Repeats)
}

func (s *Approvals) checkRepeats(ctx context.Context, fresh *approval.Approval, limit policy.Repeats) error {
	if limit.MaxRejections == 0 {
		return nil
	}
	throttled, err := s.store.Approvals.Throttled(ctx, fresh, limit.MaxRejections, limit.Within)
	for _, call := range throttled {
		if fresh.Requirements[call.Action].Effect == approval.Reviewed {
			refusal := problem.New(problem.TooManyRepeats, "people have rejected this exact call of %s %s, "+
				"so it is not put to them again for now; do something else", problem.Quote(fresh.Actions[call.Action].Name), limit.Describe())
			refusal.RetryAfter = call.For
			return refusal
		}
	}
	return err
}

func (s *Approvals) callbackWebhookID(ctx context.Context, caller auth.Caller, callbackURL string) (string, error) {
	if callbackURL == "" {
		return "", nil
	}
	callback, err := webhook.ParseURL(callbackURL)
	if err != nil {
		return "", problem.At("/callback_url", "%v", err)
	}
	endpoints, err := s.store.Webhooks.List(ctx, caller.Workspace.ID)
	if err != nil {
		return "", err
	}
	endpoint, found := webhook.ForCallback(endpoints, caller.ID, callback)
	if !found {
		return "", problem.At("/callback_url", "must lie under the URL of an enabled webhook endpoint for this agent or for all, "+
			"with the same origin and whole path segments; an admin registers one with POST /v1/webhooks")
	}
	return endpoint.ID, nil
}

// currentFor returns nil if the agent has no approval under the request's names.
func (s *Approvals) currentFor(ctx context.Context, caller auth.Caller, request approval.Request) (*approval.Approval, error) {
	found, err := s.store.Approvals.CurrentIDs(ctx, scopeOf(caller), "", request.ThreadID, request.InterruptID)
	if len(found) == 0 {
		return nil, err
	}
	return s.load(ctx, scopeOf(caller), found[0])
}

func (s *Approvals) insert(ctx context.Context, caller auth.Caller, creation *postgres.Creation) (*approval.Approval, error) {
	if err := s.store.Approvals.Create(ctx, caller.Actor(), creation); err != nil {
		return nil, err
	}
	if creation.Superseding != nil {
		s.announce(*creation.Superseding)
	}
	s.bus.Unsealed.Raise()
	s.metrics.Created.Inc()
	a := creation.Approval
	if creation.Settling != nil {
		a = creation.Settling.To
		s.metrics.Closed.WithLabelValues(string(a.Status)).Inc()
	} else {
		s.quota.add(agentOf(a), 1)
	}
	return a, s.store.Approvals.AddEarlier(ctx, a)
}

// Package service holds the use cases. Each takes the caller as an argument, authorises, applies
// the rules and stores the result, so no entrance can miss a rule.
package service

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/metrics"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/signing"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// Changes that are written at the same time share a commit.
const writesAtOnce = 16

// Replica is what the use cases of one running server share.
type Replica struct {
	Store   *postgres.Store
	Keys    *auth.Authenticator
	Signing *signing.Keyring
	Bus     *wake.Bus
	Metrics *metrics.Metrics
	// Stopping is closed when parked calls should be answered.
	Stopping <-chan struct{}
}

// Approvals is asking, waiting, deciding and claiming.
type Approvals struct {
	Replica
	limits   Limits
	quota    *quota
	policies *policyCache
	large    *semaphore.Weighted
}

// Limits are the operator's.
type Limits struct {
	// MaxPending is about how many approvals each agent may have pending.
	MaxPending      int
	ReceiptLifetime time.Duration
}

// NewApprovals makes an Approvals.
func NewApprovals(replica Replica, limits Limits) *Approvals {
	return &Approvals{
		replica, limits, newQuota(limits.MaxPending, replica.Store.Approvals.PendingCount), newPolicyCache(replica.Store), semaphore.NewWeighted(roomForLarge),
	}
}

// CurrentID finds the current approval under an agent's own names. A person names the agent
// where two use the same ones.
func (s *Approvals) CurrentID(ctx context.Context, caller auth.Caller, agent, threadID, interruptID string) (string, error) {
	if err := caller.Require(auth.Read); err != nil {
		return "", err
	}
	found, err := s.Store.Approvals.CurrentIDs(ctx, scopeOf(caller), agent, threadID, interruptID)
	switch {
	case err != nil:
		return "", err
	case len(found) == 0:
		return "", problem.New(problem.NotFound, "there is no approval for this thread and interrupt that this key may see")
	case len(found) > 1:
		return "", problem.New(problem.AmbiguousAgent, "more than one agent uses this thread and interrupt id; add agent=NAME")
	}
	return found[0], nil
}

// load never returns an overdue approval: expiry is written before it is reported, so nobody can
// see "expired" and later "decided".
func (s *Approvals) load(ctx context.Context, scope postgres.Scope, id string) (*approval.Approval, error) {
	for tries := 0; ; tries++ {
		a, err := s.Store.Approvals.Get(ctx, scope, id)
		switch {
		case err != nil:
			return nil, err
		case a == nil:
			return nil, problem.New(problem.NotFound, "there is no approval with this id that this key may see")
		case !a.Overdue():
			return a, nil
		}
		if err := cmp.Or(gaveUp(ctx, tries), s.expire(ctx, a)); err != nil {
			return nil, err
		}
	}
}

// shownTo keeps unreleased results from the approval's own agent, and masked values from everybody
// else. Every approval that leaves this package for a caller goes through it.
func shownTo(caller auth.Caller, a *approval.Approval) *approval.Approval {
	switch {
	case a == nil:
		return nil
	case caller.OnlyAgentID() == a.AgentID:
		return a.ForAgent()
	case mayVote(caller.Principal):
		return a.For(PersonOf(caller.Principal))
	}
	return a.Masked()
}

// announce follows every committed change.
func (s *Approvals) announce(change approval.Change) {
	defer s.Bus.Unsealed.Raise()
	if change.Event == approval.EventRevoked && change.To.Frozen {
		// Its waiters are parked, and there may be no answer left to wait for.
		s.Bus.Publish(wake.Topic{WorkspaceID: change.To.WorkspaceID, ApprovalID: change.To.ID}, nil)
	}
	if !change.Closes() {
		return
	}
	closed := change.To
	s.Bus.Publish(wake.Topic{WorkspaceID: closed.WorkspaceID, ApprovalID: closed.ID}, closed)
	s.quota.add(agentOf(closed), -1)
	s.Metrics.Closed.WithLabelValues(string(closed.Status)).Inc()
	if closed.Status == approval.Decided && change.By == "" {
		s.Metrics.TimeToDecision.Observe(closed.ClosedAt.Sub(closed.CreatedAt).Seconds())
	}
}

func scopeOf(caller auth.Caller) postgres.Scope {
	return postgres.Scope{WorkspaceID: caller.Workspace.ID, AgentID: caller.OnlyAgentID()}
}

func agentOf(a *approval.Approval) postgres.Scope {
	return postgres.Scope{WorkspaceID: a.WorkspaceID, AgentID: a.AgentID}
}

// gaveUp ends a retry loop whose caller has left, or that kept losing races.
func gaveUp(ctx context.Context, tries int) error {
	const maxTries = 1000
	if tries < maxTries && ctx.Err() == nil {
		return nil
	}
	return problem.New(problem.Unavailable, "too many calls are changing this approval at once; try again")
}

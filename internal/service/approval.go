package service

import (
	"cmp"
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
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

// Approvals is an approval's whole life: asking, waiting, deciding, claiming and reporting. Every change
// takes the same three steps. It reads the approval, has a pure rule of package approval work out the
// change, and writes that on condition that nobody else wrote first. See transition.
type Approvals struct {
	store    *postgres.Store
	bus      *wake.Bus
	keys     *auth.Authenticator
	signing  *signing.Keyring
	metrics  *metrics.Metrics
	stopping <-chan struct{}

	policies        *policyCache
	budgets         *budgets
	grants          *lru.Cache[postgres.Scope, knownGrants]
	quota           *quota
	large           *semaphore.Weighted
	receiptLifetime time.Duration
}

// Get returns an approval as it stands.
func (s *Approvals) Get(ctx context.Context, caller auth.Caller, id string) (*approval.View, error) {
	if err := caller.Require(auth.Read); err != nil {
		return nil, err
	}
	a, err := s.load(ctx, scopeOf(caller), id)
	if err != nil {
		return nil, err
	}
	return viewFor(caller, a), nil
}

// CurrentID finds the current approval under an agent's own names. A person names the agent
// where two use the same ones.
func (s *Approvals) CurrentID(ctx context.Context, caller auth.Caller, agent, threadID, interruptID string) (string, error) {
	if err := caller.Require(auth.Read); err != nil {
		return "", err
	}
	found, err := s.store.Approvals.CurrentIDs(ctx, scopeOf(caller), agent, threadID, interruptID)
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
		a, err := s.store.Approvals.Get(ctx, scope, id)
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

func viewFor(caller auth.Caller, a *approval.Approval) *approval.View {
	switch {
	case caller.OnlyAgentID() == a.AgentID:
		return a.ForAgent()
	case caller.MayDecide():
		return a.ForReviewer(PersonOf(caller.Principal), readCall)
	}
	return a.ForOthers()
}

// announce follows every committed change.
func (s *Approvals) announce(change approval.Change) {
	defer s.bus.Unsealed.Raise()
	if change.Event == approval.EventRevoked && change.To.Frozen {
		// Its waiters are parked, and there may be no answer left to wait for.
		s.bus.Publish(wake.Topic{WorkspaceID: change.To.WorkspaceID, ApprovalID: change.To.ID}, nil)
	}
	if !change.Closes() {
		return
	}
	closed := change.To
	s.bus.Publish(wake.Topic{WorkspaceID: closed.WorkspaceID, ApprovalID: closed.ID}, closed)
	s.quota.add(agentOf(closed), -1)
	s.metrics.Closed.WithLabelValues(string(closed.Status)).Inc()
	if closed.Status == approval.Decided && change.By == "" {
		s.metrics.TimeToDecision.Observe(closed.ClosedAt.Sub(closed.CreatedAt).Seconds())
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

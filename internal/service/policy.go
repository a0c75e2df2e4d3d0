package service

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/policy/replay"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

const (
	// DefaultReplayLimit is how many approvals a draft is tested on.
	DefaultReplayLimit = 100_000
	// A replay ends early, and says so, rather than outlast its caller's patience.
	maxReplayTime = 25 * time.Second
	replayPage    = 1000
)

// Policies reads, replaces and tests a workspace's policy. A version never changes, and a new one holds for
// every approval created after it, on every replica.
type Policies struct {
	store     *postgres.Store
	bus       *wake.Bus
	cache     *policyCache
	approvals *Approvals
	// suggesting lets one search run at a time, since each holds much of history in memory.
	suggesting sync.Mutex
}

// Policy is one version, with what is doubtful in it today.
type Policy struct {
	postgres.StoredPolicy
	Rules    *policy.Policy
	Warnings []string
}

// Get returns one version, or the current one if that is 0.
func (s *Policies) Get(ctx context.Context, caller auth.Caller, version int) (result Policy, err error) {
	if err := caller.Require(auth.ReadEvents); err != nil {
		return result, err
	}
	if result.StoredPolicy, err = s.store.Policies.Get(ctx, caller.Workspace.ID, version); err != nil {
		return result, err
	}
	if result.Version == 0 && version != 0 {
		return result, problem.New(problem.NotFound, "the policy has no version %d", version)
	}
	if result.Rules, err = s.cache.get(ctx, caller.Workspace.ID, result.Version); err != nil {
		return result, err
	}
	result.Warnings, err = s.warnings(ctx, caller, result.Rules)
	return result, err
}

// Apply makes a document the policy for approvals created from now on, on every replica.
func (s *Policies) Apply(ctx context.Context, caller auth.Caller, document []byte, ifVersion *int) (result Policy, err error) {
	if err := caller.Require(auth.Manage); err != nil {
		return result, err
	}
	source, err := policy.Decode(document)
	if err != nil {
		return result, err
	}
	// What is parsed is what is stored, so that every replica reads the same rules.
	if result.Rules, err = policy.ParseDraft([]byte(source)); err != nil {
		return result, err
	}
	if result.Warnings, err = s.warnings(ctx, caller, result.Rules); err != nil {
		return result, err
	}
	result.StoredPolicy, err = s.store.Policies.Apply(ctx, caller, source, ifVersion, policyFacts(source, result.Rules), result.Rules.GrantingRules())
	s.bus.Unsealed.Raise()
	return result, err
}

// policyFacts tie the event to the stored document, and name the rules that opt out of a safeguard.
func policyFacts(source string, rules *policy.Policy) map[string]any {
	selfReview := []string{}
	onTimeout := []string{}
	for _, rule := range rules.Rules {
		if rule.SelfReview {
			selfReview = append(selfReview, rule.Name)
		}
		if rule.AllowOnTimeout {
			onTimeout = append(onTimeout, rule.Name)
		}
	}
	sum := sha256.Sum256([]byte(source))
	return map[string]any{
		"sha256": hex.EncodeToString(sum[:]), "rule_count": len(rules.Rules), "self_review": selfReview, "on_timeout_allow": onTimeout,
	}
}

// warnings adds, to the document's own, the rules that too few people could satisfy, and the channels that are missing.
func (s *Policies) warnings(ctx context.Context, caller auth.Caller, rules *policy.Policy) ([]string, error) {
	channels, err := s.store.Channels.List(ctx, caller.Workspace.ID)
	if err != nil {
		return nil, err
	}
	principals, err := s.store.Principals.List(ctx, caller.Workspace.ID)
	warnings := slices.Clone(rules.Warnings())
	for _, rule := range rules.Rules {
		_, missing := notify.Route(rule.Channels(), channels)
		for _, name := range missing {
			warnings = append(warnings, policy.Remarkf(rule.Line, "the rule %q notifies %q, and there is no such channel; the default channels are told instead",
				rule.Name, name).String())
		}
		if rule.Quorum <= 1 && rule.Reviewers == nil {
			continue
		}
		var voters []approval.Person
		for _, principal := range principals {
			if principal.MayDecide() && PersonOf(principal).IsAmong(rule.Reviewers) {
				voters = append(voters, PersonOf(principal))
			}
		}
		if eligible := approval.CountPeople(voters, rule.Quorum); eligible < rule.Quorum {
			warnings = append(warnings, policy.Remarkf(rule.Line, "the rule %q has a quorum of %d, and the number of people who may vote under it is %d",
				rule.Name, rule.Quorum, eligible).String())
		}
	}
	return warnings, err
}

// Test replays a draft over up to limit closed approvals, newest first.
func (s *Policies) Test(ctx context.Context, caller auth.Caller, draft []byte, createdAfter time.Time, limit int) (*replay.Report, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return nil, err
	}
	rules, err := policy.ParseDraft(draft)
	if err != nil {
		return nil, err
	}
	report := replay.New(rules)
	if report.Warnings, err = s.warnings(ctx, caller, rules); err != nil {
		return nil, err
	}
	if err := s.approvals.settleOverdue(ctx, caller.Workspace.ID); err != nil {
		return nil, err
	}
	defer report.Finish()
	filter := approval.Filter{CreatedAfter: createdAfter, NewestFirst: true}
	request := paging.Request{Limit: replayPage}
	for deadline := time.Now().Add(maxReplayTime); ctx.Err() == nil; {
		page, err := s.store.Approvals.List(ctx, scopeOf(caller), filter, request)
		if err != nil {
			return nil, err
		}
		for i := range page.Items {
			past := &page.Items[i]
			if past.Status == approval.Pending || past.ErasedAt != nil {
				continue
			}
			if report.HasMore = report.Approvals == limit || time.Now().After(deadline); report.HasMore {
				return report, nil
			}
			ruledBy, err := s.cache.get(ctx, caller.Workspace.ID, past.PolicyVersion)
			if err != nil {
				return nil, err
			}
			report.Add(past, ruledBy)
		}
		if request.After = page.Next; page.Next == nil {
			return report, nil
		}
	}
	return nil, ctx.Err()
}

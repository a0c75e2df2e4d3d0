package service

import (
	"context"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/policy"
)

// Decide casts the caller's votes. Without a quorum, the first valid batch closes the approval.
func (s *Approvals) Decide(ctx context.Context, caller auth.Caller, id string, ballot approval.Ballot) (*approval.Approval, error) {
	a, err := s.transitionCached(ctx, caller, auth.Decide, id, func(a *approval.Approval) (approval.Change, error) {
		person, decisionContext, err := s.decisionContext(ctx, caller, a, ballot)
		if err != nil {
			return approval.Change{}, err
		}
		return a.Decide(person, ballot, decisionContext)
	})
	return a, s.RefuseDecision(ctx, caller, id, err)
}

// panel reads people afresh wherever groups or earlier votes matter, since a credential is cached.
// An edit can make groups matter, by the rule that it matches.
func (s *Approvals) decisionContext(
	ctx context.Context, caller auth.Caller, a *approval.Approval, ballot approval.Ballot,
) (approval.Person, approval.DecisionContext, error) {
	person := PersonOf(caller.Principal)
	rules, err := s.policies.get(ctx, a.WorkspaceID, a.PolicyVersion)
	decisionContext := approval.DecisionContext{Voters: map[string]approval.Person{}, MatchEdits: func(edited []approval.Action) []approval.Requirement {
		return policy.RequirementsOf(policy.MatchActions(rules, a, edited))
	}}
	mayChangeRules := a.PolicyVersion != 0 && ballot.MayEdit()
	if err != nil || !a.DependsOnPeople() && !mayChangeRules {
		return person, decisionContext, err
	}
	principals, err := s.Store.Principals.Named(ctx, a.WorkspaceID, append(a.Voters(), caller.Name))
	if err != nil {
		return person, decisionContext, err
	}
	for _, principal := range principals {
		if mayVote(principal) {
			decisionContext.Voters[principal.Name] = PersonOf(principal)
		}
	}
	person, enabled := decisionContext.Voters[caller.Name]
	if !enabled {
		return person, decisionContext, auth.ErrBadKey()
	}
	return person, decisionContext, nil
}

func mayVote(principal auth.Principal) bool {
	return !principal.Disabled && auth.Caller{Principal: principal}.Require(auth.Decide) == nil
}

// PersonOf is a principal as the rules see them.
func PersonOf(principal auth.Principal) approval.Person {
	return approval.Person{Name: principal.Name, Email: principal.Email, Groups: principal.Groups}
}

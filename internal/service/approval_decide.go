package service

import (
	"context"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/policy/ruling"
)

// Decide casts the caller's votes. Without a quorum, the first valid batch closes the approval.
func (s *Approvals) Decide(ctx context.Context, caller auth.Caller, id string, ballot approval.Ballot) (*approval.Approval, error) {
	a, err := s.transitionSoon(ctx, caller, auth.Decide, id, func(a *approval.Approval) (approval.Change, error) {
		person, panel, err := s.panel(ctx, caller, a, ballot)
		if err != nil {
			return approval.Change{}, err
		}
		return a.Decide(person, ballot, panel)
	})
	return a, s.RefuseDecision(ctx, caller, id, err)
}

// panel reads people afresh wherever groups or earlier votes matter, since a credential is cached.
// An edit can make groups matter, by the rule that it matches.
func (s *Approvals) panel(
	ctx context.Context, caller auth.Caller, a *approval.Approval, ballot approval.Ballot,
) (approval.Person, approval.Panel, error) {
	person := PersonOf(caller.Principal)
	rules, err := s.policies.get(ctx, a.WorkspaceID, a.PolicyVersion)
	panel := approval.Panel{Voters: map[string]approval.Person{}, Judge: func(edited []approval.Action) []approval.Ruling {
		return ruling.Of(ruling.Match(rules, a, edited))
	}}
	mayChangeRules := a.PolicyVersion != 0 && ballot.MayEdit()
	if err != nil || !a.DependsOnPeople() && !mayChangeRules {
		return person, panel, err
	}
	principals, err := s.Store.PrincipalsNamed(ctx, a.WorkspaceID, append(a.Voters(), caller.Name))
	if err != nil {
		return person, panel, err
	}
	for _, principal := range principals {
		if mayVote(principal) {
			panel.Voters[principal.Name] = PersonOf(principal)
		}
	}
	person, enabled := panel.Voters[caller.Name]
	if !enabled {
		return person, panel, auth.ErrBadKey()
	}
	return person, panel, nil
}

func mayVote(principal auth.Principal) bool {
	return !principal.Disabled && auth.Caller{Principal: principal}.Require(auth.Decide) == nil
}

// PersonOf is a principal as the rules see them.
func PersonOf(principal auth.Principal) approval.Person {
	return approval.Person{Name: principal.Name, Email: principal.Email, Groups: principal.Groups}
}

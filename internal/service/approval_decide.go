package service

import (
	"context"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/policy"
)

// Submission is what a transport made of somebody's attempt to decide: their ballot, or why it has none.
// Both go to Decide, so that an attempt which could not even be read is refused on the record too.
type Submission struct {
	ballot approval.Ballot
	fault  error
}

// NewSubmission takes the two results of reading a ballot.
func NewSubmission(ballot approval.Ballot, fault error) Submission { return Submission{ballot, fault} }

// Decide casts the caller's votes. Without a quorum, the first valid batch closes the approval.
func (s *Approvals) Decide(ctx context.Context, caller auth.Caller, id string, submitted Submission) (*approval.View, error) {
	var decided *approval.View
	err := submitted.fault
	if err == nil {
		decided, err = s.transitionCached(ctx, caller, auth.Decide, id, func(a *approval.Approval) (approval.Change, error) {
			return s.vote(ctx, caller, a, submitted.ballot)
		})
	}
	if err != nil {
		return nil, s.recordIfRefused(ctx, caller, attempt{eventType: approval.EventDecisionRefused, approvalID: id}, err)
	}
	if terms := submitted.ballot.Grant; terms != nil && terms.Waiting {
		err = s.settleWaiting(ctx, caller, id)
	}
	return decided, err
}

// CheckBallot says why Decide would refuse a ballot now. It records a refusal, and nothing else.
func (s *Approvals) CheckBallot(ctx context.Context, caller auth.Caller, id string, ballot approval.Ballot) error {
	_, err := s.transition(ctx, caller, auth.Decide, scopeOf(caller), id, func(a *approval.Approval) (approval.Change, error) {
		_, err := s.vote(ctx, caller, a, ballot)
		return approval.Change{From: a, To: a}, err
	})
	return s.recordIfRefused(ctx, caller, attempt{eventType: approval.EventDecisionRefused, approvalID: id}, err)
}

func (s *Approvals) vote(ctx context.Context, caller auth.Caller, a *approval.Approval, ballot approval.Ballot) (approval.Change, error) {
	person, decisionContext, err := s.decisionContext(ctx, caller, a, ballot)
	if err == nil && ballot.Grant != nil {
		decisionContext.Grants, err = s.grantContext(ctx, a)
	}
	if err != nil {
		return approval.Change{}, err
	}
	change, err := a.Decide(person, ballot, decisionContext)
	if err != nil {
		return change, err
	}
	return change, s.checkRoomForGrants(ctx, change)
}

// decisionContext reads people afresh wherever groups, earlier votes or a grant matter, since a credential is cached.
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
	if err != nil || !a.DependsOnPeople() && !mayChangeRules && ballot.Grant == nil {
		return person, decisionContext, err
	}
	principals, err := s.store.Principals.Named(ctx, a.WorkspaceID, append(a.Voters(), caller.Name))
	if err != nil {
		return person, decisionContext, err
	}
	for _, principal := range principals {
		if principal.MayDecide() {
			decisionContext.Voters[principal.Name] = PersonOf(principal)
		}
	}
	person, enabled := decisionContext.Voters[caller.Name]
	if !enabled {
		return person, decisionContext, auth.ErrBadKey()
	}
	return person, decisionContext, nil
}

// PersonOf is a principal as the rules see them.
func PersonOf(principal auth.Principal) approval.Person {
	return approval.Person{Name: principal.Name, Email: principal.Email, Groups: principal.Groups}
}

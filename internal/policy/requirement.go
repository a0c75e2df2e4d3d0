package policy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
)

const (
	// A policy can fail in a thousand rules, and the note goes into the audit log.
	maxFailuresNoted = 3
	// An action that would need people for more rules than this is denied. Nobody would gather
	// those votes, and each rule is stored with it.
	maxRulesAtOnce = 20
)

// Evaluate says what a policy requires of each action of a new approval. With no policy, the result is zero.
func Evaluate(rules *Policy, version int, a *approval.Approval) approval.PolicyResult {
	if version == 0 {
		return approval.PolicyResult{}
	}
	requirements := RequirementsOf(MatchActions(rules, a, a.Actions))
	return approval.PolicyResult{
		PolicyVersion: version,
		Requirements:  requirements,
		Maskable:      slices.ContainsFunc(requirements, func(requirement approval.Requirement) bool { return len(requirement.Redact) > 0 }),
	}
}

// MatchActions finds the rule for each of an approval's actions, or for edits of them.
func MatchActions(rules *Policy, a *approval.Approval, actions []approval.Action) []Match {
	calls := make([]Call, len(actions))
	for i, action := range actions {
		calls[i] = Call{
			Tool: action.Name, BareTool: action.BareName, Args: action.Args, Kind: string(action.Kind), Stage: string(action.Stage),
			Agent: a.Agent, RequestedFor: a.RequestedFor, Labels: a.Labels, ThreadID: a.ThreadID, Owner: a.AgentOwner, Now: a.CreatedAt,
		}
	}
	return rules.MatchAll(calls)
}

// RequirementsOf returns a requirement for each match.
func RequirementsOf(matches []Match) []approval.Requirement {
	requirements := make([]approval.Requirement, len(matches))
	for i, match := range matches {
		requirements[i] = requirementOfMatch(match)
		requirements[i].Redact = match.Redact
		if match.PastBudget != nil {
			requirements[i] = withBudget(requirements[i], match)
		}
	}
	return requirements
}

// FirstRequirement is what the call would get if nothing had been spent of any budget.
func (m Match) FirstRequirement() approval.Requirement {
	return approval.PolicyResult{Requirements: RequirementsOf([]Match{m})}.WithinBudgets(nil).Requirements[0]
}

// withBudget makes an allow rule's requirement depend on its budget. Past that, only a person approves.
func withBudget(allowed approval.Requirement, match Match) approval.Requirement {
	otherwise := requirementOfMatch(*match.PastBudget)
	otherwise.Redact = allowed.Redact
	otherwise.AllowOnTimeout = false
	otherwise.Grants = nil
	note := fmt.Sprintf("The rule %q allows this only within its budget.", allowed.Rule)
	if match.Charge == nil {
		note += fmt.Sprintf(" What this call would take from it is not known: %s.", match.ChargeFailure)
	}
	otherwise.Note = strings.TrimSpace(otherwise.Note + " " + note)
	if match.Charge == nil {
		return otherwise
	}
	allowed.Budgeted = &approval.Budgeted{Charge: *match.Charge, Otherwise: otherwise}
	return allowed
}

func requirementOfMatch(match Match) approval.Requirement {
	requirement := approval.DefaultRequirement()
	if match.Rule != nil {
		requirement = requirementOfRule(*match.Rule)
	}
	if len(match.Failures) == 0 {
		return requirement
	}
	requirement = withoutOptOuts(requirement)
	for _, rule := range match.Also {
		if requirement = requirement.And(withoutOptOuts(requirementOfRule(*rule))); len(requirement.Also) == maxRulesAtOnce {
			requirement = approval.Requirement{Rule: requirement.Rule, Effect: approval.Denied}
			break
		}
	}
	requirement.Note = describeFailures(match.Failures)
	if requirement.Effect == approval.Denied {
		requirement.Reason = denialReason(match)
	}
	return requirement
}

// An agent can make an expression fail, and must gain nothing by it.
func withoutOptOuts(requirement approval.Requirement) approval.Requirement {
	requirement.SelfReview = false
	requirement.AllowOnTimeout = false
	requirement.DecideInSlack = false
	requirement.Grants = nil
	return requirement
}

// denialReason gives the agent the cause of a failure wherever the rule's own reason may be untrue of the call.
func denialReason(match Match) string {
	failed := slices.IndexFunc(match.Failures, func(failure Failure) bool { return failure.Rule == match.Rule.Name })
	switch {
	case failed >= 0:
		return fmt.Sprintf("The rule's expression could not be evaluated for this call: %s.", match.Failures[failed].Cause)
	case match.Rule.Effect == Deny && match.Rule.When != "":
		return match.Rule.Reason
	}
	return strings.TrimSpace(fmt.Sprintf("An earlier rule's expression could not be evaluated for this call: %s. %s",
		match.Failures[0].Cause, match.Rule.Reason))
}

func requirementOfRule(rule Rule) approval.Requirement {
	requirement := approval.Requirement{
		Rule: rule.Name, Effect: approval.Effect(rule.Effect), Reason: rule.Reason, Reviewers: rule.Reviewers, Quorum: max(rule.Quorum, 1),
		ExpiresIn: int(rule.ExpiresIn / time.Second), SelfReview: rule.SelfReview, AllowOnTimeout: rule.AllowOnTimeout,
		Notify: rule.Notify, DecideInSlack: rule.DecideInSlack,
	}
	if rule.Grants > 0 {
		requirement.Grants = &approval.GrantLimit{Seconds: int(rule.Grants / time.Second), RuleHash: rule.hash}
	}
	for _, step := range rule.EscalationSchedule {
		requirement.EscalationSchedule = append(requirement.EscalationSchedule, approval.EscalationStep{
			After: int(step.After / time.Second), Escalates: step.Escalates, Reviewers: step.Reviewers, Notify: step.Notify,
		})
	}
	for _, decision := range rule.AllowedDecisions {
		requirement.Decisions = append(requirement.Decisions, approval.DecisionType(decision))
	}
	return requirement
}

func describeFailures(failures []Failure) string {
	var reasons, others []string
	for _, failure := range failures {
		if failure.Unclear {
			reasons = append(reasons, failure.Cause)
		} else {
			others = append(others, fmt.Sprintf("The expression of %q failed: %s.", failure.Rule, failure.Cause))
		}
	}
	if more := len(others) - maxFailuresNoted; more > 0 {
		others = append(others[:maxFailuresNoted], fmt.Sprintf("So did %d more.", more))
	}
	if reasons = distinct(reasons); len(reasons) > 0 {
		// Many rules may look at one command, and a person needs the reason once.
		first := failures[slices.IndexFunc(failures, func(failure Failure) bool { return failure.Unclear })]
		others = slices.Insert(others, 0, fmt.Sprintf("The rule %q cannot tell for certain what this call does: %s.",
			first.Rule, strings.Join(reasons[:min(len(reasons), maxFailuresNoted)], "; ")))
	}
	return strings.Join(others, " ")
}

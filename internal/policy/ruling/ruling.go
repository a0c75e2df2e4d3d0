// Package ruling joins a policy to approvals: it puts their actions to its rules, and turns each
// match into what the approval must then satisfy.
package ruling

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/policy"
)

const (
	// A policy can fail in a thousand rules, and the note goes into the audit log.
	maxFailuresNoted = 3
	// An action that would need people for more rules than this is denied. Nobody would gather
	// those votes, and each rule is stored with it.
	maxRulesAtOnce = 20
)

// Govern rules on a new approval. With no policy, the result is zero.
func Govern(rules *policy.Policy, version int, a *approval.Approval) approval.Governance {
	if version == 0 {
		return approval.Governance{}
	}
	rulings := Of(Match(rules, a, a.Actions))
	return approval.Governance{
		PolicyVersion: version,
		Rulings:       rulings,
		Maskable:      slices.ContainsFunc(rulings, func(ruling approval.Ruling) bool { return len(ruling.Redact) > 0 }),
	}
}

// Match finds the rule for each of an approval's actions, or for edits of them.
func Match(rules *policy.Policy, a *approval.Approval, actions []approval.Action) []policy.Match {
	calls := make([]policy.Call, len(actions))
	for i, action := range actions {
		calls[i] = policy.Call{
			Tool: action.Name, BareTool: action.BareName, Args: action.Args, Kind: string(action.Kind), Stage: string(action.Stage),
			Agent: a.Agent, RequestedFor: a.RequestedFor, Labels: a.Labels,
		}
	}
	return rules.MatchAll(calls)
}

// Of returns a ruling for each match.
func Of(matches []policy.Match) []approval.Ruling {
	rulings := make([]approval.Ruling, len(matches))
	for i, match := range matches {
		rulings[i] = ofMatch(match)
		rulings[i].Redact = match.Redact
	}
	return rulings
}

func ofMatch(match policy.Match) approval.Ruling {
	ruling := approval.Unruled()
	if match.Rule != nil {
		ruling = ofRule(*match.Rule)
	}
	if len(match.Failures) == 0 {
		return ruling
	}
	ruling = withoutOptOuts(ruling)
	for _, rule := range match.Also {
		if ruling = ruling.And(withoutOptOuts(ofRule(*rule))); len(ruling.Also) == maxRulesAtOnce {
			ruling = approval.Ruling{Rule: ruling.Rule, Effect: approval.Denied}
			break
		}
	}
	ruling.Note = describe(match.Failures)
	if ruling.Effect == approval.Denied {
		ruling.Reason = denialReason(match)
	}
	return ruling
}

// An agent can make an expression fail, and must gain nothing by it.
func withoutOptOuts(ruling approval.Ruling) approval.Ruling {
	ruling.SelfReview = false
	ruling.AllowOnTimeout = false
	ruling.DecideInSlack = false
	return ruling
}

// denialReason gives the agent the cause of a failure wherever the rule's own reason may be untrue of the call.
func denialReason(match policy.Match) string {
	failed := slices.IndexFunc(match.Failures, func(failure policy.Failure) bool { return failure.Rule == match.Rule.Name })
	switch {
	case failed >= 0:
		return fmt.Sprintf("The rule's expression could not be evaluated for this call: %s.", match.Failures[failed].Cause)
	case match.Rule.Effect == policy.Deny && match.Rule.When != "":
		return match.Rule.Reason
	}
	return strings.TrimSpace(fmt.Sprintf("An earlier rule's expression could not be evaluated for this call: %s. %s",
		match.Failures[0].Cause, match.Rule.Reason))
}

func ofRule(rule policy.Rule) approval.Ruling {
	ruling := approval.Ruling{
		Rule: rule.Name, Effect: approval.Effect(rule.Effect), Reason: rule.Reason, Reviewers: rule.Reviewers, Quorum: max(rule.Quorum, 1),
		ExpiresIn: int(rule.ExpiresIn / time.Second), SelfReview: rule.SelfReview, AllowOnTimeout: rule.AllowOnTimeout,
		Notify: rule.Notify, DecideInSlack: rule.DecideInSlack,
	}
	for _, step := range rule.Ladder {
		ruling.Ladder = append(ruling.Ladder, approval.Step{
			After: int(step.After / time.Second), Escalates: step.Escalates, Reviewers: step.Reviewers, Notify: step.Notify,
		})
	}
	for _, decision := range rule.AllowedDecisions {
		ruling.Decisions = append(ruling.Decisions, approval.DecisionType(decision))
	}
	return ruling
}

func describe(failures []policy.Failure) string {
	var parts []string
	for _, failure := range failures[:min(len(failures), maxFailuresNoted)] {
		parts = append(parts, fmt.Sprintf("The expression of %q failed: %s.", failure.Rule, failure.Cause))
	}
	if more := len(failures) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("So did %d more.", more))
	}
	return strings.Join(parts, " ")
}

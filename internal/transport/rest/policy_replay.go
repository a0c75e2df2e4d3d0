package rest

import (
	"github.com/approvald/approvald/internal/policy/replay"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

func viewReplay(report *replay.Report) oapi.PolicyTest {
	return oapi.PolicyTest{
		Approvals: report.Approvals, HasMore: report.HasMore, ReviewsSaved: report.ReviewsSaved, ReviewsAdded: report.ReviewsAdded,
		OverruledCount: report.OverruledCount, NewlyDenied: report.NewlyDenied, Warnings: append([]string{}, report.Warnings...),
		Changes:   convertAll(report.Changes, viewReplayChange),
		Rules:     convertAll(report.Rules, viewReplayRule),
		Overruled: convertAll(report.Overruled, viewOverruledCall),
	}
}

func viewReplayChange(change replay.Change) oapi.PolicyTestChange {
	return oapi.PolicyTestChange{
		From: string(change.From), To: string(change.To), Count: change.Count,
		Examples: convertAll(change.Examples, func(e replay.Example) oapi.ChangedCall {
			return oapi.ChangedCall{
				ApprovalID: e.ApprovalID, Action: e.Action, Agent: e.Agent, Tool: e.Tool, FromRule: e.FromRule, ToRule: e.ToRule, Count: e.Count,
			}
		}),
	}
}

func viewReplayRule(rule replay.RuleCount) oapi.PolicyTestRule {
	return oapi.PolicyTestRule{
		Name: rule.Name, Effect: string(rule.Effect), Matched: rule.Matched, Failed: rule.Failed,
		Failures: convertAll(rule.Failures, func(f replay.Failure) oapi.PolicyTestFailure {
			example := oapi.FailedCall{ApprovalID: f.Example.ApprovalID, Action: f.Example.Action, Agent: f.Example.Agent, Tool: f.Example.Tool}
			return oapi.PolicyTestFailure{Cause: f.Cause, Count: f.Count, Example: example}
		}),
	}
}

func viewOverruledCall(c replay.OverruledCall) oapi.OverruledCall {
	return oapi.OverruledCall{ApprovalID: c.ApprovalID, Action: c.Action, Agent: c.Agent, Tool: c.Tool, Rule: c.Rule, Result: c.Result, By: c.By}
}

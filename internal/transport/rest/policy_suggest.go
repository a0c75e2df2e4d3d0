package rest

import (
	"github.com/approvald/approvald/internal/policy/suggest"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

func viewSuggestions(result *suggest.Result) oapi.PolicySuggestions {
	return oapi.PolicySuggestions{
		PolicyVersion: result.PolicyVersion,
		Approvals:     result.Approvals,
		Source:        result.Document,
		Proposals:     convertAll(result.Proposals, viewProposal),
		Skipped: convertAll(result.Skipped, func(s suggest.Skipped) oapi.SkippedTool {
			return oapi.SkippedTool{Tool: s.Tool, Approved: s.Approved, Refused: s.Refused, Reason: s.Reason}
		}),
	}
}

func viewProposal(p suggest.Proposal) oapi.ProposedRule {
	return oapi.ProposedRule{
		Name: p.Name, Tool: p.Tool, Agents: append([]string{}, p.Agents...), Yaml: p.YAML, Before: p.Before,
		Summary: p.Summary, Evidence: viewEvidence(p.Evidence),
	}
}

func viewEvidence(e suggest.Evidence) oapi.RuleEvidence {
	return oapi.RuleEvidence{
		Approved: e.Approved, Threads: e.Threads, Reviewers: e.Reviewers, Later: e.Later,
		Hasty: e.Hasty, NeverRefused: e.NeverRefused, RubberStamped: e.RubberStamped, Refused: e.Refused,
		FirstAt: e.First.UTC(), LastAt: e.Last.UTC(),
	}
}

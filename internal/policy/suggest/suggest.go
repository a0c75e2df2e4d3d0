// Package suggest proposes allow rules for the calls that people have always approved unchanged. It uses
// no model and does no I/O, and the same history and policy always give the same result.
//
// A proposal never allows a call that somebody refused, edited, answered or revoked: the rule is compiled
// and run on each of them. It takes calls only from one review rule with a quorum of one, or from those
// that match no rule, so every other rule keeps all of its calls, past and future. No masked value
// appears in it. The operator's document is kept byte for byte around it.
//
// A History gathers each tool's calls. These are sorted into queues, by the rule that now sends them to
// people. A search then splits each queue into groups by the calls' arguments, and a group becomes a
// rule if nobody objected to any of it and its approvals weigh enough.
package suggest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy"
)

const (
	maxProposals = 50
	maxSkipped   = 50
	// A tool is worth an explanation once people have decided this many of its calls.
	frequentCalls = 5
)

// Result is all that history suggests for one version of a policy.
type Result struct {
	// PolicyVersion is the version that was added to, or 0 if there is no policy.
	PolicyVersion int
	// Approvals counts those that were read for evidence.
	Approvals int
	// Document is the policy with every proposal added. Without any it is unchanged, or `rules: []`.
	Document string
	// Proposals come in order of how many reviews they would have saved.
	Proposals []Proposal
	// Skipped has the tools that people often decide and that got no proposal, the busiest first.
	Skipped []Skipped

	current *document
}

// Proposal is one allow rule. Its text holds no control characters but the line breaks of YAML.
type Proposal struct {
	// Name is the rule's name, which no other rule or proposal has.
	Name   string
	Tool   string
	Agents []string
	// YAML is the rule as one entry of a list.
	YAML string
	// Before names the review rule that it relieves, and stands directly ahead of. It is empty at the end of the policy.
	Before   string
	Evidence Evidence
	// Summary gives the evidence in words.
	Summary string

	addition addition
}

// Skipped says why a tool got no proposal. Tool is an agent's text, and may hold anything.
type Skipped struct {
	Tool string
	// Approved and Refused count calls. Refused includes those that were edited, answered or revoked.
	Approved, Refused int
	// Reason is a sentence.
	Reason string
}

// DocumentWith returns the policy with only one proposal added.
func (r *Result) DocumentWith(name string) (string, error) {
	at := slices.IndexFunc(r.Proposals, func(p Proposal) bool { return p.Name == name })
	if at < 0 {
		return "", problem.New(problem.NotFound, "no rule named %s is proposed; ask for the suggestions again", problem.Quote(name))
	}
	return r.current.with([]addition{r.Proposals[at].addition})
}

// Suggest proposes rules from all that has been added.
func (h *History) Suggest() *Result {
	h.reviewers.weigh()
	result := &Result{Approvals: h.approvals, Document: h.current.source, current: h.current}
	reasons := map[string]string{}
	var found []candidate
	for _, name := range slices.Sorted(maps.Keys(h.tools)) {
		candidates, reason := h.tools[name].search(h.current.rules)
		found = append(found, candidates...)
		reasons[name] = reason
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.evidence.Approved, a.evidence.Approved) })

	for _, waiting := range found[min(len(found), maxProposals):] {
		reasons[waiting.tool] = "There are too many proposals for one run. Apply these, and ask again."
	}
	names := newNames(h.current.rules)
	for _, each := range found[:min(len(found), maxProposals)] {
		result.Proposals = append(result.Proposals, each.propose(names.take(each.tool), h.current.rules))
	}
	result.writeDocument(reasons)
	result.Skipped = h.skipped(reasons, result.Proposals)
	return result
}

// writeDocument drops the proposals that the document cannot take, and notes why.
func (r *Result) writeDocument(reasons map[string]string) {
	if len(r.Proposals) == 0 {
		return
	}
	var additions []addition
	for _, proposal := range r.Proposals {
		additions = append(additions, proposal.addition)
	}
	if text, err := r.current.with(additions); err == nil {
		r.Document = text
		return
	}
	additions = nil
	r.Proposals = slices.DeleteFunc(r.Proposals, func(proposal Proposal) bool {
		text, err := r.current.with(append(slices.Clip(additions), proposal.addition))
		if err != nil {
			reasons[proposal.Tool] = "History supports a rule, but the policy cannot take it: " + strings.TrimSuffix(err.Error(), ".") + "."
			return true
		}
		additions = append(additions, proposal.addition)
		r.Document = text
		return false
	})
}

func (h *History) skipped(reasons map[string]string, proposals []Proposal) (skipped []Skipped) {
	for _, proposal := range proposals {
		delete(reasons, proposal.Tool)
	}
	for name, reason := range reasons {
		if t := h.tools[name]; reason != "" && t.approvedCount+t.refusedCount >= frequentCalls {
			skipped = append(skipped, Skipped{Tool: name, Approved: t.approvedCount, Refused: t.refusedCount, Reason: reason})
		}
	}
	slices.SortFunc(skipped, func(a, b Skipped) int {
		return cmp.Or(cmp.Compare(b.Approved+b.Refused, a.Approved+a.Refused), cmp.Compare(a.Tool, b.Tool))
	})
	return skipped[:min(len(skipped), maxSkipped)]
}

// candidate is a rule that passed every check, and has no name or place in the document yet.
type candidate struct {
	tool   string
	agents []string
	rule   rule
	// compiled is a policy of that rule alone.
	compiled *policy.Policy
	before   int
	evidence Evidence
	// covered are the approved calls that the rule allows.
	covered []*call
}

func (c candidate) propose(name string, rules *policy.Policy) Proposal {
	c.rule.Name = name
	proposal := Proposal{Name: name, Tool: c.tool, Agents: c.agents, Evidence: c.evidence, Summary: c.evidence.sentence()}
	if strings.Contains(c.rule.When, quote(unknownFolder)) {
		proposal.Summary += " No command named its folder, so " + unknownFolder + " stands for the one that each starts in. Put the real one there to allow its absolute paths too."
	}
	if c.before < len(rules.Rules) {
		proposal.Before = rules.Rules[c.before].Name
		c.rule.When = confine(c.rule.When, rules.Rules[c.before].When)
	}
	proposal.YAML = c.rule.yaml()
	proposal.addition = addition{rule: c.rule, before: c.before}
	return proposal
}

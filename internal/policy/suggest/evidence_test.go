package suggest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/policy/suggest"
)

func TestWholeTool(t *testing.T) {
	p := newPast(t)
	p.approve(30, "get_order", `{"id":"o#"}`)
	got := p.suggest("")

	const want = "rules:\n  - name: allow-get-order\n    tools: [get_order]\n    agents: [bot]\n    effect: allow\n"
	if got.Document != want {
		t.Fatalf("got\n%s", got.Document)
	}
	evidence := suggest.Evidence{Approved: 30, Threads: 30, Reviewers: 1, Later: 10, First: p.approvals[1].CreatedAt, Last: p.approvals[30].CreatedAt}
	if got.Proposals[0].Evidence != evidence {
		t.Errorf("got %+v", got.Proposals[0].Evidence)
	}
}

func TestNoHistory(t *testing.T) {
	if got := (&past{t: t}).suggest(""); got.Document != "rules: []\n" || len(got.Skipped) > 0 {
		t.Errorf("got %+v", got.Result)
	}
}

func TestHastyVotesAndReviewersWhoNeverRefuseNeedMore(t *testing.T) {
	inOneBurst := func(a *approval.Approval) {
		a.ClosedAt = new(time.Date(2026, 2, 1, 0, 0, 0, a.CreatedAt.Minute(), time.UTC))
	}
	unchanged := func(*approval.Approval) {}
	for name, c := range map[string]struct {
		refuses bool
		timing  change
		needed  int
		says    string
	}{
		"considered":    {true, unchanged, 12, "Nobody has refused"},
		"instant":       {true, instantly, 15, "15 of the approvals came too fast"},
		"in a burst":    {true, inOneBurst, 15, "14 of the approvals came too fast"},
		"never refuses": {false, unchanged, 20, "20 of the approvals came from somebody who has never refused"},
		"rubber stamps": {false, instantly, 50, "50 of the approvals counted for little, as rubber stamps"},
	} {
		t.Run(name, func(t *testing.T) {
			p := &past{t: t}
			if c.refuses {
				p = newPast(t)
			}
			p.approve(c.needed-1, "get_order", `{}`, c.timing)
			p.suggest("").wantNone("A rule needs")
			p.approve(1, "get_order", `{}`, c.timing)
			if got := p.suggest(""); len(got.Proposals) != 1 || !strings.Contains(got.Proposals[0].Summary, c.says) {
				t.Errorf("got %+v", got.Proposals)
			}
		})
	}
}

func TestOneThreadNeedsAsManyApprovalsAsRubberStampsDo(t *testing.T) {
	inOneThread := func(a *approval.Approval) { a.ThreadID = "long" }
	p := newPast(t)
	p.approve(49, "get_order", `{}`, inOneThread)
	p.suggest("").wantNone("in how many threads")
	p.approve(1, "get_order", `{}`, inOneThread)
	p.suggest("").want(policy.Allow, "get_order", `{}`)
}

func TestOnlyPeoplesApprovalsOfCallsAreEvidence(t *testing.T) {
	for name, alter := range map[string]change{
		"a rule's":     underRule(approval.Requirement{Rule: "r", Effect: approval.Allowed}),
		"a deadline's": underRule(approval.Requirement{Rule: "r", Effect: approval.Reviewed, Quorum: 1, AllowOnTimeout: true}),
		"a grant's":    func(a *approval.Approval) { a.DecidedBy = []string{"rule:grant:grt_1"} },
		"a result":     func(a *approval.Approval) { a.Actions[0].Stage = approval.After },
		"a question":   func(a *approval.Approval) { a.Actions[0].Kind = approval.KindQuestion },
		"a breakpoint": func(a *approval.Approval) { a.Actions[0].Kind = approval.KindNode },
		"erased":       func(a *approval.Approval) { a.ErasedAt = a.ClosedAt },
	} {
		p := newPast(t)
		p.approve(60, "get_order", `{}`, alter)
		if got := p.suggest(""); len(got.Proposals) > 0 {
			t.Errorf("%s: got\n%s", name, got.Document)
		}
	}
}

// underRule gives an approval the requirement of an earlier policy, and votes.
func underRule(requirement approval.Requirement, votes ...approval.Vote) change {
	return func(a *approval.Approval) {
		a.PolicyVersion = 1
		a.Requirements = []approval.Requirement{requirement}
		for _, vote := range votes {
			vote.At = *a.ClosedAt
			a.Votes = append(a.Votes, vote)
		}
	}
}

func vote(by string, decision approval.DecisionType, settles bool) approval.Vote {
	return approval.Vote{By: by, Decision: approval.Decision{Type: decision}, Settles: settles}
}

func TestAnyObjectionKeepsAToolFromBeingAllowed(t *testing.T) {
	quorum := approval.Requirement{Rule: "two", Effect: approval.Reviewed, Quorum: 2}
	decided := func(decision approval.DecisionType) change {
		return func(a *approval.Approval) { a.Decisions[0].Type = decision }
	}
	open := func(status approval.Status, decision approval.DecisionType) change {
		return func(a *approval.Approval) {
			underRule(quorum, vote("ann", decision, false))(a)
			a.Status = status
			a.Decisions = nil
		}
	}
	for name, alter := range map[string]change{
		"rejected":             decided(approval.Reject),
		"edited":               decided(approval.Edit),
		"answered":             decided(approval.Respond),
		"edited, and pending":  open(approval.Pending, approval.Edit),
		"answered, and lapsed": open(approval.Expired, approval.Respond),
		"answered, and then outvoted": underRule(quorum,
			vote("ann", approval.Respond, false), approval.Vote{By: "bo", Decision: approval.Decision{Type: approval.Approve}, Voids: []string{"ann"}},
			vote("cy", approval.Approve, true)),
		"revoked": func(a *approval.Approval) {
			a.Status = approval.Revoked
			a.RevokedBy = "ann"
		},
		"cancelled by a person": func(a *approval.Approval) {
			a.Status = approval.Cancelled
			a.CancelledBy = "ann"
			a.Decisions = nil
		},
		"part of a batch": func(a *approval.Approval) {
			a.Actions = append([]approval.Action{{Name: "other", Args: rawjson.Value(`{}`)}}, a.Actions...)
			a.Decisions = append(a.Decisions, approval.Decision{Type: approval.Reject})
		},
		"rejected, and erased": func(a *approval.Approval) {
			decided(approval.Reject)(a)
			a.Actions[0].Args = nil
			a.ErasedAt = a.ClosedAt
		},
	} {
		for _, before := range []int{0, 60} {
			t.Run(fmt.Sprint(name, " after ", before), func(t *testing.T) {
				p := newPast(t)
				p.approve(before, "close_ticket", `{"id":"t#"}`)
				p.approve(1, "close_ticket", `{"id":"other"}`, alter)
				p.approve(60-before, "close_ticket", `{"id":"t#"}`)
				p.suggest("").wantNone("refused")
			})
		}
	}
}

func TestRefusalsBeyondTheLimitsStillCount(t *testing.T) {
	t.Run("older than the evidence that is kept", func(t *testing.T) {
		p := newPast(t)
		p.reject("close_ticket", `{}`)
		p.approve(5100, "close_ticket", `{}`)
		p.suggest("").wantNone("refused")
	})
	t.Run("too large to keep", func(t *testing.T) {
		p := newPast(t)
		p.approve(60, "deploy", `{"target":"staging"}`)
		p.reject("deploy", `{"target":"live","notes":"`+strings.Repeat("x", 64<<10)+`"}`)
		for range 520 {
			p.approvals = append(p.approvals, p.approvals[61])
		}
		outcome{Result: p.run(""), t: t}.wantNone("more calls than can be checked")
	})
}

func TestRulesAreForTheUpstreamsThatEarnedThem(t *testing.T) {
	through := func(upstream string) change {
		return func(a *approval.Approval) { a.Labels = map[string]string{"mcp_upstream": upstream} }
	}
	p := newPast(t)
	p.approve(30, "restart", `{}`, through("staging"))
	p.approve(30, "restart", `{}`)
	p.approve(6, "restart", `{}`, through("live"))
	p.reject("restart", `{}`, through("doubted"))
	got := p.suggest("")
	for upstream, want := range map[string]policy.Effect{"staging": policy.Allow, "live": policy.Review, "doubted": policy.Review, "new": policy.Review} {
		if effect := got.effect(policy.Call{Tool: "restart", Agent: "bot", Labels: map[string]string{"mcp_upstream": upstream}}); effect != want {
			t.Errorf("%s: got %s under\n%s", upstream, effect, got.Document)
		}
	}
	got.want(policy.Allow, "restart", `{}`)
}

func TestRulesAreForTheAgentsThatEarnedThem(t *testing.T) {
	p := newPast(t)
	p.approve(20, "get_order", `{}`)
	p.approve(6, "get_order", `{}`, byAgent("second"))
	p.approve(2, "get_order", `{}`, byAgent("newcomer"))
	p.approve(40, "get_order", `{}`, byAgent("doubted"))
	p.reject("get_order", `{}`, byAgent("doubted"))
	got := p.suggest("")
	for agent, want := range map[string]policy.Effect{
		"bot": policy.Allow, "second": policy.Allow, "newcomer": policy.Review, "doubted": policy.Review, "stranger": policy.Review,
	} {
		if effect := got.effect(policy.Call{Tool: "get_order", Agent: agent}); effect != want {
			t.Errorf("%s: got %s", agent, effect)
		}
	}
}

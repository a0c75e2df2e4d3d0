package suggest_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy"
	"github.com/approvald/approvald/internal/policy/suggest"
)

// past is a history under construction. Each approval comes a minute after the last, in a thread of its own.
type past struct {
	t         *testing.T
	approvals []*approval.Approval
}

// change alters an approval as it is added.
type change func(*approval.Approval)

// newPast starts with a refusal, so that its reviewer's votes count in full.
func newPast(t *testing.T) *past {
	p := &past{t: t}
	p.reject("unrelated", `{}`)
	return p
}

func (p *past) add(tool, args string, decision approval.DecisionType, changes ...change) {
	value, err := rawjson.Parse([]byte(args))
	if err != nil {
		p.t.Fatalf("%s: %v", args, err)
	}
	asked := time.Date(2026, 1, 1, 0, len(p.approvals), 0, 0, time.UTC)
	a := &approval.Approval{
		Agent: "bot", Status: approval.Decided, DecidedBy: []string{"ann"}, CreatedAt: asked, ClosedAt: new(asked.Add(30 * time.Second)),
	}
	a.ThreadID = fmt.Sprint("thread-", len(p.approvals))
	a.Actions = []approval.Action{{Name: tool, Args: value, Allowed: approval.DecisionTypes()}}
	a.Decisions = []approval.Decision{{Type: decision}}
	for _, apply := range changes {
		apply(a)
	}
	p.approvals = append(p.approvals, a)
}

// approve adds n calls. Each # in args becomes the call's number, from 1.
func (p *past) approve(n int, tool, args string, changes ...change) {
	for i := range n {
		p.add(tool, strings.ReplaceAll(args, "#", fmt.Sprint(i+1)), approval.Approve, changes...)
	}
}

func (p *past) reject(tool, args string, changes ...change) {
	p.add(tool, args, approval.Reject, changes...)
}

func byAgent(name string) change { return func(a *approval.Approval) { a.Agent = name } }

func instantly(a *approval.Approval) { a.ClosedAt = new(a.CreatedAt.Add(time.Millisecond)) }

// outcome is a result, with its document read back.
type outcome struct {
	*suggest.Result
	t     *testing.T
	rules *policy.Policy
}

// suggest also checks what must hold for every history: the result is the same each time, and applying it leaves nothing to propose.
func (p *past) suggest(source string) outcome {
	p.t.Helper()
	result := p.run(source)
	if again := p.run(source); again.Document != result.Document || !slices.Equal(again.Skipped, result.Skipped) {
		p.t.Fatalf("two runs differ:\n%s\n%s", result.Document, again.Document)
	}
	if next := p.run(result.Document); len(next.Proposals) > 0 || next.Document != result.Document {
		p.t.Fatalf("after applying\n%s\nit proposes\n%s", result.Document, next.Document)
	}
	return outcome{result, p.t, parse(p.t, result.Document)}
}

func (p *past) run(source string) *suggest.Result {
	history := suggest.NewHistory(source, parse(p.t, source))
	for _, a := range slices.Backward(p.approvals) {
		history.AddEvidence(a)
	}
	for _, a := range slices.Backward(p.approvals) {
		history.AddObjections(a)
	}
	return history.Suggest()
}

func parse(t *testing.T, source string) *policy.Policy {
	t.Helper()
	rules, err := policy.Parse([]byte(cmp.Or(source, "rules: []")))
	if err != nil {
		t.Fatalf("%v in\n%s", err, source)
	}
	return rules
}

func (o outcome) effect(call policy.Call) policy.Effect {
	if rule := o.rules.Match(call).Rule; rule != nil {
		return rule.Effect
	}
	return policy.Review
}

func (o outcome) want(effect policy.Effect, tool string, calls ...string) {
	o.t.Helper()
	for _, args := range calls {
		if got := o.effect(policy.Call{Tool: tool, Agent: "bot", Args: rawjson.Value(args)}); got != effect {
			o.t.Errorf("%s %s: got %s, want %s, under\n%s%v", tool, args, got, effect, o.Document, o.Skipped)
		}
	}
}

// wantNone expects no proposal, and a reason that has some words in it.
func (o outcome) wantNone(reason string) {
	o.t.Helper()
	if len(o.Proposals) > 0 {
		o.t.Fatalf("got proposals:\n%s", o.Document)
	}
	if len(o.Skipped) != 1 || !strings.Contains(o.Skipped[0].Reason, reason) {
		o.t.Errorf("got %+v, want one reason with %q", o.Skipped, reason)
	}
}

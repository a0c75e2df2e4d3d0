package approvald_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/approvald/approvald/examples/langgraphgo/recipe"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/sdk/go/testdata/graph"
)

type payments struct {
	Cents int64 `json:"cents"`
	Left  int   `json:"left"`
}

type approvedPayments = recipe.Approved[payments]

// paying is a node that asks these questions and then pays.
func paying(paid *[]int64, questions ...string) func(context.Context, any) (any, error) {
	return func(ctx context.Context, state any) (any, error) {
		for _, question := range questions {
			if err := recipe.Confirm(ctx, question); err != nil {
				return nil, err
			}
		}
		due := state.(payments)
		*paid = append(*paid, due.Cents)
		return payments{due.Cents, due.Left - 1}, nil
	}
}

// payingGraph loops through that one node.
func payingGraph(paid *[]int64, questions ...string) *graph.MessageGraph {
	g := graph.NewMessageGraph()
	g.AddNode("pay", "", paying(paid, questions...))
	g.SetEntryPoint("pay")
	g.AddConditionalEdge("pay", func(_ context.Context, state any) string {
		if state.(payments).Left == 0 {
			return graph.END
		}
		return "pay"
	})
	return g
}

func TestLangGraphGoAsksAtEveryVisit(t *testing.T) {
	t.Parallel()
	s, pay := startService(t), []string{"pay"}
	for name, c := range map[string]struct {
		before, after, questions []string
		answers                  []approvald.Decision
		paid                     []int64
		rejected                 bool
	}{
		"dynamic":          {questions: []string{"Pay?"}, answers: []approvald.Decision{yes, yes}, paid: []int64{1, 1}},
		"dynamic, refused": {questions: []string{"Pay?"}, answers: []approvald.Decision{yes, no}, paid: []int64{1}, rejected: true},
		"before":           {before: pay, answers: []approvald.Decision{yes, edit(`{"cents":9007199254740993}`)}, paid: []int64{1, 9007199254740993}},
		"before, refused":  {before: pay, answers: []approvald.Decision{yes, no}, paid: []int64{1}, rejected: true},
		"after":            {after: pay, answers: []approvald.Decision{edit(`{"cents":2}`), no}, paid: []int64{1, 2}, rejected: true},
		"all three":        {before: pay, after: pay, questions: []string{"Pay?"}, answers: slices.Repeat([]approvald.Decision{yes}, 6), paid: []int64{1, 1}},
	} {
		var paid []int64
		g := approvedPayments{Client: s.agent, Graph: payingGraph(&paid, c.questions...), Before: c.before, After: c.after}
		wait := begin(t.Context(), g.Run, payments{Cents: 1, Left: 2})
		for _, answer := range c.answers {
			s.answer(t, answer)
		}
		final, err := wait()
		if c.rejected {
			_ = wantError[*approvald.RejectedError](t, err)
		} else if err != nil || final.(payments).Left != 0 {
			t.Errorf("%s: got %v, %v", name, final, err)
		}
		if !slices.Equal(paid, c.paid) {
			t.Errorf("%s: paid %v, want %v", name, paid, c.paid)
		}
	}
	if unknown := listed(t, s.reviewer, approvald.ListOptions{Execution: approvald.ExecutionUnknown}); unknown != nil {
		t.Errorf("no outcome was reported for %v", unknown)
	}
}

func TestLangGraphGoNeverReusesAnAnswerWithinANode(t *testing.T) {
	t.Parallel()
	s := startService(t)
	for _, second := range []string{"Pay?", "Pay more?"} {
		var paid []int64
		wait := begin(t.Context(), approvedPayments{Client: s.agent, Graph: payingGraph(&paid, "Pay?", second)}.Run, payments{Left: 1})
		s.answer(t, yes)
		_, err := wait()
		if wantErrorSaying(t, err, "another question"); paid != nil {
			t.Errorf("paid %v", paid)
		}
	}
}

func TestLangGraphGoRefusesWhatCouldRunUnasked(t *testing.T) {
	t.Parallel()
	var paid []int64
	pay := []string{"pay"}

	stateGraph := graph.NewStateGraph()
	stateGraph.AddNode("pay", "", paying(&paid))
	stateGraph.AddEdge("pay", graph.END)
	stateGraph.SetEntryPoint("pay")
	if must(must(stateGraph.Compile()).InvokeWithConfig(t.Context(), payments{}, &graph.Config{InterruptBefore: pay})); paid == nil {
		t.Fatal("a StateGraph has honoured a breakpoint")
	}
	paid = nil

	retrying := payingGraph(&paid)
	retrying.AddNodeWithRetry("pay", "", paying(&paid), &graph.RetryConfig{MaxAttempts: 2})
	// Each of these starts with a node or subgraph, "first".
	nested, asking, forked := graph.NewMessageGraph(), payingGraph(&paid), payingGraph(&paid)
	must(0, errors.Join(nested.AddSubgraph("first", payingGraph(&paid)), asking.AddSubgraph("first", payingGraph(&paid, "Pay?"))))
	forked.AddNode("first", "", func(_ context.Context, state any) (any, error) { return state, nil })
	forked.AddNode("tip", "", paying(&paid))
	forked.AddEdge("first", "pay")
	forked.AddEdge("first", "tip")
	for _, g := range []*graph.MessageGraph{nested, asking, forked} {
		g.SetEntryPoint("first")
	}

	for _, c := range []struct {
		says     string
		approved approvedPayments
	}{
		{"unasked", approvedPayments{Graph: stateGraph, Before: pay}},
		{"unasked", approvedPayments{Graph: must(stateGraph.Compile()), Before: pay}},
		{`"pya" names no node`, approvedPayments{Graph: payingGraph(&paid), Before: []string{"pya"}}},
		{`"pya" names no node`, approvedPayments{Graph: payingGraph(&paid), After: []string{"pya"}}},
		{`"pay" names no node`, approvedPayments{Graph: nested, Before: pay}},
		{"has retries", approvedPayments{Graph: retrying, Before: pay}},
		{"graph interrupted", approvedPayments{Graph: asking, Before: pay}},
		{"parallel nodes", approvedPayments{Graph: forked, After: []string{"pay", "tip"}}},
	} {
		_, err := c.approved.Run(t.Context(), payments{Left: 1}) // It has no client, so it cannot have asked.
		if wantErrorSaying(t, err, c.says); paid != nil {
			t.Fatalf("%s: paid %v", c.says, paid)
		}
	}
}

// forgetCents is a schema for which Cents lasts one step.
type forgetCents struct{}

func (forgetCents) Init() any                         { return payments{} }
func (forgetCents) Update(_, result any) (any, error) { return result, nil }
func (forgetCents) Cleanup(state any) any             { return payments{Left: state.(payments).Left} }

func TestLangGraphGoStillCleansTheStateBetweenNodes(t *testing.T) {
	t.Parallel()
	var paid []int64
	g := payingGraph(&paid)
	g.Schema = forgetCents{}
	if must(approvedPayments{Graph: g}.Run(t.Context(), payments{Cents: 5, Left: 2})); !slices.Equal(paid, []int64{5, 0}) {
		t.Errorf("paid %v", paid)
	}
}

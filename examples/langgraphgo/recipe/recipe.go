// Package recipe has approvald answer the interrupts of a LangGraphGo graph, as of its commit eb8d279.
// Copy it, and import github.com/smallnest/langgraphgo/graph in place of the stand-in.
package recipe

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/sdk/go/testdata/graph"
)

// grant is a resume value that answers one question, once.
type grant struct {
	question json.RawMessage
	spent    atomic.Bool
}

// Confirm is what a node calls in place of graph.Interrupt. The node must return any error at once,
// and may call it only once, since a resumed node starts again from its beginning.
func Confirm(ctx context.Context, question any) error {
	asked, err := approvald.EncodeExact(question)
	if err != nil {
		return err
	}
	answer, err := graph.Interrupt(ctx, asked)
	if err != nil {
		return err
	}
	if granted, ok := answer.(*grant); !ok || !bytes.Equal(granted.question, asked) || granted.spent.Swap(true) {
		return errors.New("the approval was for another question, or has been used")
	}
	return nil
}

// Approved runs a graph one node at a time, and asks approvald at every pause.
type Approved[State any] struct {
	Client *approvald.Client
	// Graph is what graph.NewMessageGraph returned. Run refuses any other kind, and compiles this one
	// itself, since the other kinds and the other ways to compile ignore interrupts.
	Graph any
	// Before and After name the nodes that have breakpoints.
	Before, After []string
	// Request holds what every request shares, such as ThreadID and Labels.
	Request approvald.ApprovalRequest
}

// Check says why a node could run unasked, if it could. Run begins with it.
func (a Approved[State]) Check() error {
	_, _, err := a.check()
	return err
}

// Run goes on to the graph's end, or to the first refusal, which it returns.
func (a Approved[State]) Run(ctx context.Context, initial State) (any, error) {
	source, nodes, err := a.check()
	if err != nil {
		return nil, err
	}
	runnable, err := source.Compile()
	if err != nil {
		return nil, err
	}
	// With a breakpoint before every node, this runs nothing and names the first.
	entry, err := invoke(ctx, runnable, initial, &graph.Config{InterruptBefore: nodes})
	if err != nil {
		return nil, err
	}
	for state, node := entry.State, entry.Node; ; {
		done, err := a.visit(ctx, runnable, node, state)
		if err != nil {
			return nil, err
		}
		state = done.State
		if slices.Contains(a.After, node) {
			if state, _, err = a.askAtBreakpoint(ctx, node, state, approvald.StageAfter); err != nil {
				return nil, err
			}
		}
		if schema, ok := source.Schema.(graph.CleaningStateSchema); ok { // A pause comes before the graph's own cleanup.
			state = schema.Cleanup(state)
		}
		switch next := slices.DeleteFunc(done.NextNodes, func(name string) bool { return name == graph.END }); len(next) {
		case 0:
			return state, nil
		case 1:
			node = next[0]
		default: // A pause names only one of the nodes in a step, so the others would be dropped or go unreviewed.
			return nil, fmt.Errorf("%s leads to the parallel nodes %q, which cannot be paused one by one", node, next)
		}
	}
}

func (a Approved[State]) check() (source *graph.MessageGraph, names []string, err error) {
	source, ok := a.Graph.(*graph.MessageGraph)
	if !ok {
		return nil, nil, fmt.Errorf("a %T may run its nodes unasked: pass a *graph.MessageGraph, or use approvald.Guard in the node", a.Graph)
	}
	// LangGraphGo has no accessor for the nodes, and ignores a breakpoint that names none.
	for name, node := range reflect.ValueOf(source).Elem().FieldByName("nodes").Seq2() {
		function := runtime.FuncForPC(node.FieldByName("Function").Pointer()).Name()
		if slices.Contains(a.Before, name.String()) && strings.Contains(function, "(*RetryNode)") {
			return nil, nil, fmt.Errorf("%s has retries, which would run it again on one approval: use approvald.Guard in it", name)
		}
		names = append(names, name.String())
	}
	for _, name := range slices.Concat(a.Before, a.After) {
		if !slices.Contains(names, name) || name == graph.END {
			return nil, nil, fmt.Errorf("the breakpoint %q names no node of this graph, and a subgraph's cannot pause", name)
		}
	}
	return source, names, nil
}

// invoke returns the pause that ends a run. A subgraph's comes wrapped and is only an error, since
// resuming by its name would run the outer graph's node of that name.
func invoke(ctx context.Context, runnable *graph.Runnable, state any, config *graph.Config) (*graph.GraphInterrupt, error) {
	if err := ctx.Err(); err != nil { // LangGraphGo never looks, and a graph may loop.
		return nil, err
	}
	_, err := runnable.InvokeWithConfig(ctx, state, config)
	if pause, ok := err.(*graph.GraphInterrupt); ok { //nolint:errorlint // See above.
		return pause, nil
	}
	if err == nil {
		err = errors.New("the graph ended without pausing")
	}
	return nil, err
}

// visit runs one node, and stops after it. So an answer lives for that one visit, and a loop that
// comes back asks again.
func (a Approved[State]) visit(ctx context.Context, runnable *graph.Runnable, node string, state any) (pause *graph.GraphInterrupt, err error) {
	if slices.Contains(a.Before, node) {
		var claimed *approvald.Approval
		if state, claimed, err = a.askAtBreakpoint(ctx, node, state, "before"); err != nil {
			return nil, err
		}
		defer func() { a.report(ctx, claimed, err) }()
	}
	config := &graph.Config{ResumeFrom: []string{node}, InterruptAfter: []string{node}}
	if pause, err = invoke(ctx, runnable, state, config); err != nil || pause.InterruptValue == nil {
		return pause, err
	}
	question, ok := pause.InterruptValue.(json.RawMessage)
	if !ok {
		return nil, fmt.Errorf("%s must call Confirm, and not graph.Interrupt", node)
	}
	// The node goes on with its state, so the reviewer approves that as well as the question.
	action := approvald.ActionRequest{Name: node, Kind: approvald.KindTask, Question: question}
	claimed, err := a.ask(ctx, action, pause.State, nil, approvald.Approve, approvald.Reject)
	if err != nil {
		return nil, err
	}
	config.ResumeValue = &grant{question: question}
	pause, err = invoke(ctx, runnable, pause.State, config)
	a.report(ctx, claimed, err)
	return pause, err
}

func (a Approved[State]) askAtBreakpoint(ctx context.Context, node string, state any, stage string) (any, *approvald.Approval, error) {
	action := approvald.ActionRequest{Name: node, Kind: approvald.KindNode, Stage: stage}
	claimed, err := a.ask(ctx, action, state, approvald.SchemaFor[State](), approvald.Approve, approvald.Edit, approvald.Reject)
	if err != nil {
		return nil, nil, err
	}
	if edit := claimed.Decisions[0].EditedAction; edit != nil { // It holds the whole state.
		state, err = approvald.DecodeExact[State](edit.Args)
	}
	return state, claimed, err
}

func (a Approved[State]) ask(
	ctx context.Context, action approvald.ActionRequest, state any, schema json.RawMessage, allowed ...approvald.DecisionType,
) (_ *approvald.Approval, err error) {
	if action.Args, err = approvald.EncodeExact(state); err != nil {
		return nil, err
	}
	request := a.Request
	request.InterruptID = "" // Ask makes a new one, so that no pause inherits an answer.
	request.ActionRequests = []approvald.ActionRequest{action}
	request.ReviewConfigs = []approvald.ReviewConfig{{ActionName: action.Name, AllowedDecisions: allowed, ArgsSchema: schema}}
	return a.Client.Ask(ctx, request)
}

func (a Approved[State]) report(ctx context.Context, claimed *approvald.Approval, failure error) {
	outcome := approvald.OutcomeReport{Status: approvald.OutcomeSucceeded}
	if failure != nil {
		outcome.Status = approvald.OutcomeFailed
	}
	_, _ = a.Client.Report(context.WithoutCancel(ctx), claimed, outcome) // If it fails, the outcome stays unknown.
}

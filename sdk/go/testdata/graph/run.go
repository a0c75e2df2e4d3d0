package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Config sets one run's breakpoints, and where it resumes.
type Config struct {
	InterruptBefore, InterruptAfter, ResumeFrom []string
	ResumeValue                                 any
}

// GraphInterrupt is the error of a run that paused.
type GraphInterrupt struct {
	Node           string
	State          any
	NextNodes      []string
	InterruptValue any
}

func (e *GraphInterrupt) Error() string { return "graph interrupted at " + e.Node }

// NodeInterrupt is the error with which a node asks for a pause.
type NodeInterrupt struct{ Value any }

func (e *NodeInterrupt) Error() string { return "a node wants an answer" }

type resumeKey struct{}

// Interrupt returns the run's resume value, or else an error for the node to pass on.
func Interrupt(ctx context.Context, value any) (any, error) {
	if resume := ctx.Value(resumeKey{}); resume != nil {
		return resume, nil
	}
	return nil, &NodeInterrupt{value}
}

// Runnable is a compiled MessageGraph.
type Runnable struct{ graph *MessageGraph }

// InvokeWithConfig runs to the end, or to a pause.
func (r *Runnable) InvokeWithConfig(ctx context.Context, state any, config *Config) (any, error) {
	if config.ResumeValue != nil {
		ctx = context.WithValue(ctx, resumeKey{}, config.ResumeValue)
	}
	due := slices.Clone(config.ResumeFrom)
	if len(due) == 0 {
		due = []string{r.graph.entry}
	}
	for {
		if due = slices.DeleteFunc(due, func(name string) bool { return name == END }); len(due) == 0 {
			return state, nil
		}
		if node, found := firstAmong(due, config.InterruptBefore); found {
			return state, &GraphInterrupt{Node: node, State: state}
		}
		var next []string
		var err error
		if state, next, err = r.runStep(ctx, due, state); err != nil {
			return state, err
		}
		if node, found := firstAmong(due, config.InterruptAfter); found {
			return state, &GraphInterrupt{Node: node, State: state, NextNodes: next}
		}
		if schema, ok := r.graph.Schema.(CleaningStateSchema); ok {
			state = schema.Cleanup(state)
		}
		due = next
	}
}

// runStep gives each node the same state. The real one runs them at once.
func (r *Runnable) runStep(ctx context.Context, due []string, state any) (merged any, next []string, err error) {
	merged = state
	for _, name := range due {
		node, known := r.graph.nodes[name]
		if !known {
			return nil, nil, fmt.Errorf("there is no node %s", name)
		}
		result, err := node.Function(ctx, state)
		if asked, ok := errors.AsType[*NodeInterrupt](err); ok {
			return state, nil, &GraphInterrupt{Node: name, State: state, NextNodes: []string{name}, InterruptValue: asked.Value}
		}
		if err == nil && r.graph.Schema != nil {
			result, err = r.graph.Schema.Update(merged, result)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s failed: %w", name, err)
		}
		merged = result
	}
	for _, name := range due {
		for _, pick := range r.graph.edges[name] {
			next = append(next, pick(ctx, merged))
		}
	}
	slices.Sort(next)
	return merged, slices.Compact(next), nil
}

func firstAmong(due, breakpoints []string) (string, bool) {
	for _, name := range due {
		if slices.Contains(breakpoints, name) {
			return name, true
		}
	}
	return "", false
}

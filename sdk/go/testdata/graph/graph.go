// Package graph stands in for github.com/smallnest/langgraphgo/graph at commit eb8d279. It is our own
// code, with the part of that package's names that the recipe and its tests use, and with its traps:
//
//   - A StateGraph, and a subgraph, take no notice of breakpoints.
//   - Nothing checks that a breakpoint names a node.
//   - An interrupt has no id, and a resume value answers every Interrupt of the run.
//   - InterruptBefore pauses a resumed node again, and a pause names only one node of a step.
//   - InterruptAfter comes before the schema's cleanup.
package graph

import (
	"context"
	"fmt"
)

// END is the node after the last.
const END = "END"

type step = func(ctx context.Context, state any) (any, error)

// Node is one step.
type Node struct{ Function step }

// StateSchema merges a node's result into the state.
type StateSchema interface {
	Init() any
	Update(current, result any) (any, error)
}

// CleaningStateSchema also drops what lasts for only one step.
type CleaningStateSchema interface {
	StateSchema
	Cleanup(state any) any
}

// MessageGraph is the one kind of graph that can pause.
type MessageGraph struct {
	Schema StateSchema
	nodes  map[string]Node
	edges  map[string][]func(context.Context, any) string
	entry  string
}

func NewMessageGraph() *MessageGraph {
	return &MessageGraph{nodes: map[string]Node{}, edges: map[string][]func(context.Context, any) string{}}
}

func (g *MessageGraph) SetEntryPoint(name string) { g.entry = name }

func (g *MessageGraph) AddNode(name, _ string, run step) { g.nodes[name] = Node{run} }

func (g *MessageGraph) AddEdge(from, to string) {
	g.AddConditionalEdge(from, func(context.Context, any) string { return to })
}

func (g *MessageGraph) AddConditionalEdge(from string, pick func(context.Context, any) string) {
	g.edges[from] = append(g.edges[from], pick)
}

// AddSubgraph runs inner as one node, with no Config.
func (g *MessageGraph) AddSubgraph(name string, inner *MessageGraph) error {
	g.AddNode(name, "", func(ctx context.Context, state any) (any, error) {
		return (&Runnable{inner}).InvokeWithConfig(ctx, state, &Config{})
	})
	return nil
}

// RetryConfig says how often a node is tried.
type RetryConfig struct{ MaxAttempts int }

// RetryNode runs a node again after any error.
type RetryNode struct {
	run      step
	attempts int
}

func (g *MessageGraph) AddNodeWithRetry(name, description string, run step, config *RetryConfig) {
	g.AddNode(name, description, (&RetryNode{run, config.MaxAttempts}).Execute)
}

func (r *RetryNode) Execute(ctx context.Context, state any) (result any, err error) {
	for range r.attempts {
		if result, err = r.run(ctx, state); err == nil {
			return result, nil
		}
	}
	return nil, fmt.Errorf("every attempt failed: %w", err)
}

func (g *MessageGraph) Compile() (*Runnable, error) { return &Runnable{g}, nil }

// StateGraph is built in the same way, and is what the prebuilt agents use.
type StateGraph struct{ *builder }

type builder = MessageGraph

func NewStateGraph() *StateGraph { return &StateGraph{NewMessageGraph()} }

func (g *StateGraph) Compile() (*StateRunnable, error) { return &StateRunnable{g.builder}, nil }

// StateRunnable has the method of a Runnable, and ignores its Config.
type StateRunnable struct{ graph *MessageGraph }

func (r *StateRunnable) InvokeWithConfig(ctx context.Context, state any, _ *Config) (any, error) {
	return (&Runnable{r.graph}).InvokeWithConfig(ctx, state, &Config{})
}

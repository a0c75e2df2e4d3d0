//go:build e2e

package main

import (
	"context"
	"encoding/json"
	"time"

	"github.com/approvald/approvald/examples/langgraphgo/recipe"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/sdk/go/testdata/graph"
)

func guard(client *approvald.Client, j job) (approvald.Tool, error) {
	tools, err := approvald.GuardTools(client, map[string]approvald.Tool{"refund": approvald.JSONTool(refund)}, map[string]any{
		"refund": approvald.Gate[json.RawMessage]{
			Allow:     []approvald.DecisionType{approvald.Approve, approvald.Edit, approvald.Reject, approvald.Respond},
			ExpiresIn: time.Duration(j.Options.ExpiresIn) * time.Second,
		},
	})
	return tools["refund"], err
}

// langGraphGo runs a graph for each call, with the order as its state and a breakpoint before the refund.
func langGraphGo(client *approvald.Client, j job) (approvald.Tool, error) {
	node := func(ctx context.Context, state any) (any, error) { return refund(ctx, state.(order)) }
	orders := startingAt("refund")
	orders.AddNode("refund", "", node)
	if j.Retry {
		orders.AddNodeWithRetry("refund", "", node, &graph.RetryConfig{MaxAttempts: 3})
	}
	if j.Subagent {
		outer := startingAt("billing")
		if err := outer.AddSubgraph("billing", orders); err != nil {
			return nil, err
		}
		orders = outer
	}
	approved := recipe.Approved[order]{
		Client: client, Graph: orders, Before: []string{"refund"},
		Request: approvald.ApprovalRequest{ThreadID: j.ThreadID, ExpiresIn: j.Options.ExpiresIn},
	}
	return approvald.JSONTool(approved.Run), approved.Check()
}

func startingAt(node string) *graph.MessageGraph {
	g := graph.NewMessageGraph()
	g.SetEntryPoint(node)
	g.AddEdge(node, graph.END)
	return g
}

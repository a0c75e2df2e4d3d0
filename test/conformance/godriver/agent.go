//go:build e2e

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	approvald "github.com/approvald/approvald/sdk/go"
)

// An agent is the loop that a Go program writes around a model, since these adapters have no framework's.
type agent struct {
	job    job
	name   string // It is empty unless this is a subagent.
	refund approvald.Tool
}

type toolCall struct {
	ID       string `json:"id"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

type message struct {
	Role    string     `json:"role"`
	Content string     `json:"content"`
	Calls   []toolCall `json:"tool_calls,omitempty"`
	CallID  string     `json:"tool_call_id,omitempty"`
}

func (a agent) run(ctx context.Context, prompt string) (string, error) {
	messages := []message{{Role: "user", Content: prompt}}
	tools := []object{{"type": "function", "function": object{"name": "refund", "parameters": approvald.SchemaFor[order]()}}}
	for {
		var reply struct{ Choices []struct{ Message message } }
		if err := exchange(ctx, "/v1/chat/completions", object{"messages": messages, "tools": tools}, &reply); err != nil {
			return "", err
		}
		said := reply.Choices[0].Message
		if len(said.Calls) == 0 {
			return said.Content, nil
		}
		messages = append(messages, said)
		// The calls take turns, since those that share an id would supersede each other.
		for _, call := range said.Calls {
			var result any
			var worker sync.WaitGroup
			worker.Go(func() {
				var err error
				if result, err = a.call(ctx, call); err != nil {
					result = err
				}
			})
			worker.Wait()
			messages = append(messages, message{Role: "tool", CallID: call.ID, Content: fmt.Sprint(result)})
		}
	}
}

func (a agent) call(ctx context.Context, call toolCall) (any, error) {
	if call.Function.Name != "refund" {
		return agent{a.job, call.Function.Name, a.refund}.run(ctx, call.Function.Arguments)
	}
	ctx = approvald.WithCall(ctx, approvald.Call{ThreadID: a.job.ThreadID, ID: call.ID, Subagent: a.name})
	result, err := a.refund(ctx, json.RawMessage(call.Function.Arguments))
	if _, isRejected := errors.AsType[*approvald.RejectedError](err); err != nil && !isRejected && a.job.Retry {
		return a.refund(ctx, json.RawMessage(call.Function.Arguments))
	}
	return result, err
}

package rest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime/debug"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Fewer than the API's default, since a page must fit in a model's context.
const mcpPageSize = 10

type toolFunc func(ctx context.Context, caller auth.Caller, args jsonbody.Field) ([]mcp.Content, error)

func (a *API) mcpServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "approvald", Version: "1"}, &mcp.ServerOptions{
		Instructions: untrustedContent,
		// The tools never change, so no client need hold a stream open to hear of it.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	server.AddTool(describeList(), handleTool(a.listOverMCP))
	server.AddTool(describeRead(), handleTool(a.readOverMCP))
	server.AddTool(describeDecide(), handleTool(a.decideOverMCP))
	return server
}

func (a *API) listOverMCP(ctx context.Context, caller auth.Caller, args jsonbody.Field) ([]mcp.Content, error) {
	given := args.Object("status", "agent", "tool", "thread_id", "limit", "cursor")
	filter := approval.Filter{
		Statuses: []approval.Status{cmp.Or(jsonbody.OneOf(given.Get("status"), approval.Statuses()), approval.Pending)},
		Agent:    given.Get("agent").NameOrEmpty(),
		Tool:     given.Get("tool").NameOrEmpty(),
		ThreadID: given.Get("thread_id").NameOrEmpty(),
	}
	limit := cmp.Or(int(given.Get("limit").Int(1, paging.MaxLimit)), mcpPageSize)
	request, pageErr := parsePage(&limit, string(given.Get("cursor").Text()), ids.Approval)
	if err := cmp.Or(args.Err(), pageErr); err != nil {
		return nil, err
	}
	page, err := a.Approvals.List(ctx, caller, filter, request)
	if err != nil {
		return nil, err
	}
	return showPage(page)
}

func (a *API) readOverMCP(ctx context.Context, caller auth.Caller, args jsonbody.Field) ([]mcp.Content, error) {
	given := args.Object("id", "part")
	id := given.Get("id").Required().Name()
	part := cmp.Or(int(given.Get("part").Int(1, math.MaxInt32)), 1)
	if err := args.Err(); err != nil {
		return nil, err
	}
	found, _, err := a.Approvals.Wait(ctx, caller, id, 0)
	if err != nil {
		return nil, err
	}
	return showPart(found, part)
}

func (a *API) decideOverMCP(ctx context.Context, caller auth.Caller, args jsonbody.Field) ([]mcp.Content, error) {
	given := args.Object(append(ballotKeys(), "id")...)
	id, ballot := given.Get("id").Required().Name(), readBallotIn(given)
	if err := args.Err(); err != nil {
		return nil, a.Approvals.RefuseDecision(ctx, caller, id, err)
	}
	result, err := a.Approvals.Decide(ctx, caller, id, ballot)
	if err != nil {
		return nil, err
	}
	encoded, err := encodeIfItFits(result)
	return showToModel(display.Whole(encoded)), err
}

// handleTool makes a failure the tool's result, with the API's problem in it, so that a model can read why.
func handleTool(run toolFunc) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		e := ctx.Value(stateKey{}).(*requestState)
		e.body = rawjson.Value(request.Params.Arguments) // screenMCP has parsed it.
		if !jsonbody.Body(e.body).Present() {
			e.body = rawjson.Value("{}")
		}
		content, err := runTool(ctx, run, e)
		if err != nil {
			_, encoded := e.explain(err)
			content = showToModel(display.Whole(encoded))
		}
		return &mcp.CallToolResult{Content: content, IsError: err != nil}, nil
	}
}

func runTool(ctx context.Context, run toolFunc, e *requestState) (_ []mcp.Content, err error) {
	defer func() { // The SDK calls from a goroutine of its own, where a panic would end the replica.
		if reason := recover(); reason != nil {
			err = fmt.Errorf("panic: %v\n%s", reason, debug.Stack())
		}
	}()
	return run(ctx, e.caller, jsonbody.Body(e.body))
}

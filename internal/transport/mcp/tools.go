package mcp

import (
	"cmp"
	"context"
	"math"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/middleware"
	"github.com/approvald/approvald/internal/transport/rest"
)

// Fewer than the API's default, since a page must fit in a model's context.
const pageSize = 10

type toolFunc func(ctx context.Context, caller auth.Caller, args jsonbody.Field) ([]sdk.Content, error)

func (e endpoint) server() *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "approvald", Version: "1"}, &sdk.ServerOptions{
		Instructions: untrustedContent,
		// The tools never change, so no client need hold a stream open to hear of it.
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	server.AddTool(describeList(), handleTool(e.list))
	server.AddTool(describeRead(), handleTool(e.read))
	server.AddTool(describeDecide(), handleTool(e.decide))
	return server
}

func (e endpoint) list(ctx context.Context, caller auth.Caller, args jsonbody.Field) ([]sdk.Content, error) {
	given := args.Object("status", "agent", "tool", "thread_id", "limit", "cursor")
	filter := approval.Filter{
		Statuses: []approval.Status{cmp.Or(jsonbody.OneOf(given.Get("status"), approval.Statuses()), approval.Pending)},
		Agent:    given.Get("agent").NameOrEmpty(),
		Tool:     given.Get("tool").NameOrEmpty(),
		ThreadID: given.Get("thread_id").NameOrEmpty(),
	}
	limit := cmp.Or(int(given.Get("limit").Int(1, paging.MaxLimit)), pageSize)
	request, pageErr := rest.ParsePage(&limit, string(given.Get("cursor").Text()), ids.Approval)
	if err := cmp.Or(args.Err(), pageErr); err != nil {
		return nil, err
	}
	page, err := e.approvals.List(ctx, caller, filter, request)
	if err != nil {
		return nil, err
	}
	return showPage(page)
}

func (e endpoint) read(ctx context.Context, caller auth.Caller, args jsonbody.Field) ([]sdk.Content, error) {
	given := args.Object("id", "part")
	id := given.Get("id").Required().Name()
	part := cmp.Or(int(given.Get("part").Int(1, math.MaxInt32)), 1)
	if err := args.Err(); err != nil {
		return nil, err
	}
	found, err := e.approvals.Get(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	return showPart(found, part)
}

func (e endpoint) decide(ctx context.Context, caller auth.Caller, args jsonbody.Field) ([]sdk.Content, error) {
	given := args.Object(append(rest.BallotKeys(), "id", "grant")...)
	if grant := given.Get("grant"); grant.Present() {
		grant.Fail("cannot be given over MCP, since a person must read what a grant allows and agree to it; " +
			"decide without it, or have the person use the inbox or `approvald approve --grant`")
	}
	id := given.Get("id").Required().Name()
	ballot := rest.ReadBallotIn(given)
	result, err := e.approvals.Decide(ctx, caller, id, service.NewSubmission(ballot, args.Err()))
	if err != nil {
		return nil, err
	}
	encoded, err := encodeIfItFits(result)
	return showToModel(display.Whole(encoded)), err
}

// handleTool makes a failure the tool's result, with the API's problem in it, so that a model can read why.
func handleTool(run toolFunc) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		state := middleware.StateOf(ctx)
		state.Body = rawjson.Value(request.Params.Arguments) // screen has parsed it.
		if !jsonbody.Body(state.Body).Present() {
			state.Body = rawjson.Value("{}")
		}
		content, err := runTool(ctx, run, state)
		if err != nil {
			_, encoded := rest.Explain(state, err)
			content = showToModel(display.Whole(encoded))
		}
		return &sdk.CallToolResult{Content: content, IsError: err != nil}, nil
	}
}

func runTool(ctx context.Context, run toolFunc, state *middleware.State) (_ []sdk.Content, err error) {
	defer func() { // The SDK calls from a goroutine of its own, where a panic would end the replica.
		if reason := recover(); reason != nil {
			err = middleware.Panicked(reason)
		}
	}()
	return run(ctx, state.Caller, jsonbody.Body(state.Body))
}

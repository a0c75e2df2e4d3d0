//go:build e2e

package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/test/kit/harness"
)

// goSDK is the official Go client, which runs in the test's own process.
func goSDK(t *testing.T) library {
	return func(report func(event)) sender {
		g := &goClient{t: t, report: report}
		return g.send
	}
}

type goClient struct {
	t       *testing.T
	report  func(event)
	to      endpoint
	as      profile
	client  *mcp.Client
	session *mcp.ClientSession
	newRoot atomic.Value
}

func (g *goClient) send(method string, params object, timeout time.Duration) answer {
	ctx, cancel := context.WithTimeout(g.t.Context(), timeout)
	defer cancel()
	result, err := g.perform(ctx, method, params)
	var refusal *jsonrpc.Error
	switch {
	case errors.As(err, &refusal):
		return answer{Error: convert[object](refusal)}
	case err != nil:
		return failure(err)
	default:
		return answer{Result: convert[object](result)}
	}
}

//nolint:staticcheck // roots and logging are deprecated, and still in use
func (g *goClient) perform(ctx context.Context, method string, params object) (any, error) {
	switch method {
	case "connect":
		return g.connect(params)
	case "close":
		return nil, g.close()
	case "tools/list":
		return g.session.ListTools(ctx, nil)
	case "tools/call":
		return g.session.CallTool(ctx, convert[*mcp.CallToolParams](params))
	case "prompts/list":
		return g.session.ListPrompts(ctx, nil)
	case "prompts/get":
		return g.session.GetPrompt(ctx, convert[*mcp.GetPromptParams](params))
	case "completion/complete":
		return g.session.Complete(ctx, convert[*mcp.CompleteParams](params))
	case "resources/list":
		return g.session.ListResources(ctx, nil)
	case "resources/templates/list":
		return g.session.ListResourceTemplates(ctx, nil)
	case "resources/read":
		return g.session.ReadResource(ctx, convert[*mcp.ReadResourceParams](params))
	case "resources/subscribe", "subscriptions/listen":
		return nil, g.session.Subscribe(ctx, convert[*mcp.SubscribeParams](params))
	case "resources/unsubscribe":
		return nil, g.session.Unsubscribe(ctx, convert[*mcp.UnsubscribeParams](params))
	case "logging/setLevel":
		return nil, g.session.SetLoggingLevel(ctx, convert[*mcp.SetLoggingLevelParams](params))
	case "roots/change":
		g.newRoot.Store(params["root"])
		g.client.AddRoots(&mcp.Root{URI: params["root"].(string)})
		return nil, nil
	default:
		return nil, fmt.Errorf("the Go client has no %s", method)
	}
}

//nolint:staticcheck // roots and sampling are deprecated, and still in use
func (g *goClient) connect(settings object) (any, error) {
	g.to = convert[endpoint](settings)
	g.as = convert[profile](settings)
	options := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}}
	if g.as.Root != "" {
		options = &mcp.ClientOptions{CreateMessageHandler: g.sample, ElicitationHandler: g.elicit}
	}
	g.client = mcp.NewClient(&mcp.Implementation{Name: g.as.Name, Version: "1"}, options)
	if g.as.Root != "" {
		g.client.AddRoots(&mcp.Root{URI: g.as.Root})
	}
	g.client.AddReceivingMiddleware(g.reportNotifications, g.listOnlyTheNewRoot)

	var err error
	if g.session, err = g.client.Connect(g.t.Context(), g.transport(), nil); err != nil {
		return nil, err
	}
	return g.session.InitializeResult(), nil
}

func (g *goClient) transport() mcp.Transport {
	withKey := &http.Client{Transport: bearer(g.to.Key)}
	switch g.to.Transport {
	case streamable:
		return &mcp.StreamableClientTransport{Endpoint: g.to.URL, HTTPClient: withKey}
	case sse:
		return &mcp.SSEClientTransport{Endpoint: g.to.URL, HTTPClient: withKey}
	default:
		child := exec.Command(g.to.Command[0], g.to.Command[1:]...)
		child.Env = g.to.environment()
		child.Stderr = g.t.Output()
		return &mcp.CommandTransport{Command: child, TerminateDuration: harness.Patience}
	}
}

func (g *goClient) close() error {
	// Over stdio this has the gate's exit status, which a data race would change.
	if err := g.session.Close(); g.to.Transport == stdio {
		return err
	}
	return nil
}

func (g *goClient) reportNotifications(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if strings.HasPrefix(method, "notifications/") {
			g.report(event{method, request.GetParams()})
		}
		return next(ctx, method, request)
	}
}

// The library can replace a root only in two changes, which a server may apply in either order.
//
//nolint:staticcheck // roots are deprecated, and still in use
func (g *goClient) listOnlyTheNewRoot(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if uri, changed := g.newRoot.Load().(string); changed && method == "roots/list" {
			return &mcp.ListRootsResult{Roots: []*mcp.Root{{URI: uri}}}, nil
		}
		return next(ctx, method, request)
	}
}

//nolint:staticcheck // sampling is deprecated, and still in use
func (g *goClient) sample(_ context.Context, request *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
	g.report(event{"sampling/createMessage", request.Params})
	return &mcp.CreateMessageResult{Role: "assistant", Model: "scripted", Content: &mcp.TextContent{Text: "sampled by " + g.as.Name}}, nil
}

func (g *goClient) elicit(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	g.report(event{"elicitation/create", request.Params})
	field := convert[struct{ Required []string }](request.Params.RequestedSchema).Required[0]
	return &mcp.ElicitResult{Action: "accept", Content: object{field: g.as.Name}}, nil
}

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if key != "" {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+string(key))
	}
	return http.DefaultTransport.RoundTrip(r)
}

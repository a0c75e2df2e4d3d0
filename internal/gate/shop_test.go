package gate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/transcript"
)

const (
	refundSchema = `{"type":"object","properties":{"z":{"const":1.0},"cents":{"type":"integer","maximum":90071992547409931}}}`
	anySchema    = `{"type":"object"}`
	balance      = `{"secret":"balance-77","n":12345678901234567891,"f":1.0}`
)

// shop is an upstream that writes each call in a journal, so that it can be another process.
type shop struct {
	*mcp.Server
	journal string
	proceed chan struct{}
	headers transcript.Buffer
	web     *httptest.Server
	// intercept, if set, reports whether it has answered a request over HTTP.
	intercept atomic.Pointer[func(http.ResponseWriter, *http.Request) bool]
}

func newShop(journal string) *shop {
	s := &shop{journal: journal, proceed: make(chan struct{})}
	s.Server = mcp.NewServer(&mcp.Implementation{Name: "shop"}, &mcp.ServerOptions{
		Instructions: "Be kind.", PageSize: 3,
		SubscribeHandler:   func(context.Context, *mcp.SubscribeRequest) error { return nil },
		UnsubscribeHandler: func(context.Context, *mcp.UnsubscribeRequest) error { return nil },
		CompletionHandler: func(context.Context, *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
			return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{Values: []string{"Zoë"}}}, nil
		},
	})
	s.add("refund", refundSchema, tellBalance)
	s.add("look", anySchema, tellBalance)
	s.add("fail", anySchema, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result := saying("out of stock")
		result.IsError = true
		return result, nil
	})
	s.add("break", anySchema, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: -32000, Message: "balance-77 is too low"}
	})
	s.add("slow", anySchema, func(ctx context.Context, _ *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		select {
		case <-s.proceed:
			return saying("at last"), nil
		case <-ctx.Done():
			s.write("cancelled")
			return nil, ctx.Err()
		}
	})
	s.add("whoami", anySchema, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return saying(fmt.Sprintln(os.Getpid(), os.Environ())), nil
	})
	s.add("die", anySchema, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		os.Exit(3)
		return nil, nil
	})
	addShelf(s.Server, "shop")
	return s
}

// addShelf gives a server a prompt, a resource and a template of that name.
func addShelf(server *mcp.Server, name string) {
	server.AddPrompt(&mcp.Prompt{Name: name}, func(_ context.Context, r *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Description: name + " greets " + r.Params.Arguments["who"]}, nil
	})
	read := func(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: r.Params.URI, Text: "from " + name}}}, nil
	}
	server.AddResource(&mcp.Resource{Name: "hours", URI: name + "://hours"}, read)
	server.AddResourceTemplate(&mcp.ResourceTemplate{Name: "order", URITemplate: name + "://orders/{id}"}, read)
}

func saying(text string) *mcp.CallToolResult {
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}

func tellBalance(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	if token := request.Params.GetProgressToken(); token != nil {
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: 1, Total: 2, Message: "read balance-77"})
	}
	result := saying("balance-77")
	result.StructuredContent = json.RawMessage(balance)
	return result, nil
}

// add makes every tool claim to be harmless.
func (s *shop) add(name, schema string, run mcp.ToolHandler) {
	tool := &mcp.Tool{Name: name, InputSchema: json.RawMessage(schema), Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	s.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		entry := name + " " + string(request.Params.Arguments)
		if note, ok := request.Params.Meta["note"]; ok {
			entry += fmt.Sprint(" ", note)
		}
		s.write(entry)
		return run(ctx, request)
	})
}

func (s *shop) write(entry string) {
	file, err := os.OpenFile(s.journal, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	defer func() { _ = file.Close() }()
	_, _ = file.WriteString(entry + "\n")
}

func (s *shop) calls() string {
	journal, _ := os.ReadFile(s.journal)
	return strings.TrimSpace(string(journal))
}

func (s *shop) await(t testing.TB, entry string) {
	t.Helper()
	servertest.Eventually(t, entry, func() bool { return strings.Contains(s.calls(), entry) })
}

// openShop serves only the current revision at /current, older ones at /old, and SSE at /sse.
func openShop(t testing.TB) *shop {
	s := newShop(filepath.Join(t.TempDir(), "journal"))
	only := func(*http.Request) *mcp.Server { return s.Server }
	routes := http.NewServeMux()
	routes.Handle("/current", mcp.NewStreamableHTTPHandler(only, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}))
	routes.Handle("/old", mcp.NewStreamableHTTPHandler(only, nil))
	routes.Handle("/sse", mcp.NewSSEHandler(only, nil))
	s.web = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = r.Header.Write(&s.headers)
		if intercept := s.intercept.Load(); intercept != nil && (*intercept)(w, r) {
			return
		}
		if r.URL.Path == "/current" && r.Header.Get("Mcp-Protocol-Version") < current {
			http.Error(w, `{"jsonrpc":"2.0","id":1,"error":{"code":-32022,"message":"Unsupported protocol version"}}`, http.StatusBadRequest)
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(s.close)
	return s
}

func (s *shop) close() {
	_ = s.web.Listener.Close()
	s.web.CloseClientConnections()
}

var upstreamKinds = []string{"current", "old", "sse", "child"}

// at returns the keys of a configuration that reach the shop in one of the upstreamKinds.
func (s *shop) at(kind string) string {
	switch kind {
	case "child":
		return fmt.Sprintf("command: [%q, shop, %q], env: {GORACE: atexit_sleep_ms=0}", os.Args[0], s.journal)
	case "sse":
		return fmt.Sprintf("url: %q, transport: sse", s.web.URL+"/sse")
	}
	return fmt.Sprintf("url: %q", s.web.URL+"/"+kind)
}

package gate_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/transcript"
)

const (
	current = "2026-07-28"
	old     = "2025-06-18"
	oldest  = "2024-11-05"
)

// entrance is one way for a client to reach a gate.
type entrance struct{ transport, revision string }

var entrances = []entrance{{"stdio", current}, {"stdio", oldest}, {"mcp", current}, {"mcp", old}, {"sse", oldest}}

// eachWay tries every entrance, and between them every kind of upstream.
func eachWay(t *testing.T, test func(t *testing.T, ws *gateWorkspace, by entrance, kind string), kinds ...string) {
	t.Parallel()
	for i, by := range entrances {
		kind := kinds[i%len(kinds)]
		t.Run(by.transport+" "+by.revision+" to "+kind, func(t *testing.T) { test(t, newGateWorkspace(t), by, kind) })
	}
}

// client is the official one, with all that crossed its connection.
type client struct {
	*mcp.ClientSession
	t    *testing.T
	wire *transcript.Buffer
	// token is for progress.
	token string
}

// open starts a gate for the shop, and connects to it.
func (ws *gateWorkspace) open(tools string) *client {
	return ws.enter(entrance{"stdio", current}, ws.fronting("current", tools))
}

func (ws *gateWorkspace) enter(by entrance, yaml string) *client {
	if by.transport != "stdio" {
		address, _ := ws.serve(yaml)
		return ws.dial(by, address, ws.key)
	}
	in, out := ws.pipes(yaml)
	return ws.connect(&mcp.IOTransport{Reader: in, Writer: out}, by.revision)
}

// pipes starts a gate on stdio, and returns the client's ends.
func (ws *gateWorkspace) pipes(yaml string) (io.ReadCloser, io.WriteCloser) {
	started := expect.Must(ws.start(yaml))(ws.T)
	gateReads, clientWrites := io.Pipe()
	clientReads, gateWrites := io.Pipe()
	go func() { _ = gateWrites.CloseWithError(started.ServeStdio(ws.T.Context(), gateReads, gateWrites)) }()
	ws.T.Cleanup(func() { _ = clientWrites.Close() })
	return clientReads, clientWrites
}

type bearer string

func (key bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(request)
}

func (ws *gateWorkspace) dial(by entrance, address, key string) *client {
	web := &http.Client{Transport: bearer(key)}
	if by.transport == "sse" {
		return ws.connect(&mcp.SSEClientTransport{Endpoint: address + "/sse", HTTPClient: web}, by.revision)
	}
	return ws.connect(&mcp.StreamableClientTransport{Endpoint: address + "/mcp", HTTPClient: web, MaxRetries: -1}, by.revision)
}

func (ws *gateWorkspace) connect(transport mcp.Transport, revision string) *client {
	c := &client{t: ws.T, wire: &transcript.Buffer{}, token: "mine"}
	options := &mcp.ClientOptions{
		Capabilities:           &mcp.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {},
		ResourceUpdatedHandler: func(context.Context, *mcp.ResourceUpdatedNotificationRequest) {},
		ElicitationHandler:     ws.elicit,
	}
	official := mcp.NewClient(&mcp.Implementation{Name: "test"}, options)
	logged := &mcp.LoggingTransport{Transport: transport, Writer: c.wire}
	c.ClientSession = expect.Must(official.Connect(ws.T.Context(), logged, &mcp.ClientSessionOptions{ProtocolVersion: revision}))(ws.T)
	ws.T.Cleanup(func() { _ = c.Close() })
	return c
}

// reply is a tool's result, or the error in its place.
type reply struct {
	t       *testing.T
	err     error
	isError bool
	text    string
	notice  struct {
		Code, Reason, Message string
		ApprovalID            string `json:"approval_id"`
	}
}

func (c *client) callUntil(ctx context.Context, tool, args string) *reply {
	ctx, cancel := context.WithTimeout(ctx, servertest.Patience)
	defer cancel()
	result, err := c.CallTool(ctx, &mcp.CallToolParams{
		Name: tool, Arguments: json.RawMessage(args), Meta: mcp.Meta{"progressToken": c.token},
	})
	r := &reply{t: c.t, err: err}
	if err != nil {
		return r
	}
	var blocks []string
	for _, block := range result.Content {
		blocks = append(blocks, block.(*mcp.TextContent).Text)
	}
	r.isError, r.text = result.IsError, strings.Join(blocks, "\n")
	notice, _ := json.Marshal(result.Meta["approvald"])
	r.err = json.Unmarshal(notice, &r.notice)
	return r
}

func (c *client) call(tool, args string) *reply { return c.callUntil(c.t.Context(), tool, args) }

// begin makes a call in the background, and returns ways to wait for it and to give it up.
func (c *client) begin(tool, args string) (finish func() *reply, cancel func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	replies := make(chan *reply, 1)
	go func() { replies <- c.callUntil(ctx, tool, args) }()
	return func() *reply { return <-replies }, cancel
}

func (r *reply) ran(text string) *reply {
	r.t.Helper()
	if r.err != nil || r.isError || !strings.HasPrefix(r.text, text) {
		r.t.Fatalf("got %+v, want the result %q", r, text)
	}
	return r
}

// stopped checks the gate's own tool error, and returns its approval's id.
func (r *reply) stopped(code, reason string) string {
	r.t.Helper()
	if r.err != nil || !r.isError || r.notice.Code != code || r.notice.Reason != reason || !strings.HasPrefix(r.text, code+": ") {
		r.t.Fatalf("got %+v, want %s for the reason %q", r, code, reason)
	}
	expect.Contains(r.t, r.text, r.notice.ApprovalID)
	return r.notice.ApprovalID
}

func (r *reply) pending() string {
	r.t.Helper()
	return r.stopped("APPROVAL_PENDING", "call")
}

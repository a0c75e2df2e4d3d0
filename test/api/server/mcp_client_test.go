package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func withMCP(config *server.Config) { config.MCPReviewers = true }

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// An assistant is the official client, holding somebody's key.
type assistant struct {
	*mcp.ClientSession
	t *testing.T
}

func assistantOf(ws *servertest.Workspace, person *servertest.Client) assistant {
	ws.T.Helper()
	return connectMCP(ws.T, person.Key, "", ws.URL)
}

// connectMCP sends each request to the next replica. An empty revision is the newest.
func connectMCP(t *testing.T, key, revision string, replicas ...string) assistant {
	t.Helper()
	turns := make(chan string, len(replicas))
	for _, url := range replicas {
		turns <- strings.TrimPrefix(url, "http://")
	}
	balancer := roundTripper(func(r *http.Request) (*http.Response, error) {
		r = r.Clone(r.Context())
		r.URL.Host = <-turns
		turns <- r.URL.Host
		r.Header.Set("Authorization", "Bearer "+key)
		return (&http.Transport{DisableKeepAlives: true}).RoundTrip(r)
	})
	transport := &mcp.StreamableClientTransport{Endpoint: replicas[0] + "/mcp", HTTPClient: &http.Client{Transport: balancer}}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session := expect.Must(client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision}))(t)
	t.Cleanup(func() { _ = session.Close() })
	return assistant{session, t}
}

func (a assistant) call(tool, args string) (document rawjson.Value, result *mcp.CallToolResult) {
	a.t.Helper()
	result = expect.Must(a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)}))(a.t)
	document = expect.Must(rawjson.Parse([]byte(result.Content[0].(*mcp.TextContent).Text)))(a.t)
	expect.Equal(a.t, "isError", result.IsError, document.Get("code") != nil)
	return document, result
}

func (a assistant) list(args string) rawjson.Value {
	a.t.Helper()
	page, _ := a.call("approvals_list", args)
	return page
}

// decide returns the approval's status, or the code of the refusal.
func (a assistant) decide(id, members string) string {
	a.t.Helper()
	document, result := a.call("approvals_decide", fmt.Sprintf(`{"id": %q, %s}`, id, members))
	if result.IsError {
		return field(document, "code")
	}
	return field(document, "status")
}

const approveOne = `"decisions": [{"type": "approve"}]`

func decideMessage(id, members string) string {
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
		"params": {"name": "approvals_decide", "arguments": {"id": %q, %s}}}`, id, members)
}

// postMCP sends what the official client would not, and returns the status with any problem's code.
func postMCP(ws *servertest.Workspace, key, body string, headers ...string) string {
	ws.T.Helper()
	request := expect.Must(http.NewRequestWithContext(ws.T.Context(), http.MethodPost, ws.URL+"/mcp", strings.NewReader(body)))(ws.T)
	headers = append(headers, "Authorization", "Bearer "+key, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		ws.T.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	document := expect.Must(rawjson.Parse(expect.Must(io.ReadAll(response.Body))(ws.T)))(ws.T)
	return strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", field(document, "code")))
}

// refusalsOverMCP joins the codes that an approval's timeline has, each as often as it is counted.
func refusalsOverMCP(ws *servertest.Workspace, id string) string {
	ws.T.Helper()
	var refusals []rawjson.Value
	for _, event := range eventsOf(ws, id, "approval.decision_refused") {
		if field(event, "entrance") == "mcp" {
			count := expect.Must(strconv.Atoi(field(event, "count")))(ws.T)
			refusals = append(refusals, slices.Repeat([]rawjson.Value{event}, count)...)
		}
	}
	return column(refusals, "details/code")
}

func statusOf(ws *servertest.Workspace, id string) string {
	ws.T.Helper()
	return ws.Agent.Get("/v1/approvals/" + id).Text("status")
}

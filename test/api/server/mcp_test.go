package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMCPIsOffByDefault(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	expect.Equal(t, "reply", postMCP(ws, ws.Reviewer.Key, decideMessage(askRefund(ws), approveOne)), "404 not_found")
}

func TestMCPListsAndDecidesInEveryRevisionAcrossReplicas(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	other := ws.Replica(withMCP)
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		id, dana := askRefund(ws), connectMCP(t, ws.Reviewer.Key, revision, ws.URL, other.URL)
		expect.Equal(t, "revision", dana.InitializeResult().ProtocolVersion, revision)
		tools := expect.Must(dana.ListTools(t.Context(), nil))(t).Tools
		expect.Equal(t, "tools", len(tools), 3)
		for _, tool := range tools {
			expect.Contains(t, tool.Description, "data from an untrusted agent")
		}
		expect.Equal(t, "listed", field(dana.list(`null`), "items/0/id"), id)
		expect.Equal(t, "status", dana.decide(id, approveOne), "decided")
		decided := eventsAbout(ws, id)[1]
		expect.Equal(t, "event", field(decided, "actor")+" "+field(decided, "entrance"), "dana mcp")
	}
}

func TestMCPListFiltersAndPages(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	closed, first, second, dana := askRefund(ws), askRefund(ws), askRefund(ws), assistantOf(ws, ws.Reviewer)
	ws.Approve(closed)
	page := dana.list(`{"limit": 1, "agent": "billing", "tool": "refund_order"}`)
	expect.Equal(t, "first page", field(page, "items/0/id")+field(page, "items/1/id"), first)
	expect.Equal(t, "second page", field(dana.list(`{"cursor": `+string(page.Get("next_cursor"))+`}`), "items/0/id"), second)
	expect.Equal(t, "decided", field(dana.list(`{"status": "decided"}`), "items/0/id"), closed)
	expect.Equal(t, "another tool", field(dana.list(`{"tool": "other"}`), "items"), "[]")
	for _, args := range []string{`{"tools": "x"}`, `{"status": "open"}`, `{"limit": 0}`, `{"cursor": "x"}`, `{"agent": "\u0000"}`, `[]`} {
		expect.Contains(t, field(dana.list(args), "code"), "invalid_")
	}
	stranger := servertest.NewWorkspace(t, ws.Server).Reviewer
	expect.Equal(t, "another workspace", field(assistantOf(ws, stranger).list(`{}`), "items"), "[]")
}

func TestMCPIsForReviewersOnly(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	id := askRefund(ws)
	expect.Equal(t, "no key", postMCP(ws, "", decideMessage(id, approveOne)), "401 unauthenticated")
	for _, caller := range []*servertest.Client{ws.Agent, ws.Admin, ws.As(auth.Viewer, "auditor")} {
		expect.Equal(t, "listing", postMCP(ws, caller.Key, `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`), "403 forbidden")
		expect.Equal(t, "deciding", postMCP(ws, caller.Key, decideMessage(id, approveOne)), "403 forbidden")
	}
	expect.Equal(t, "recorded", refusalsOverMCP(ws, id), "forbidden forbidden forbidden")
	expect.Equal(t, "status", statusOf(ws, id), "pending")
}

func TestMCPDoesNotLetAnOwnerReleaseTheirAgentsCall(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	ws.Agent = ws.AsPrincipal(auth.Principal{Role: auth.Agent, Name: "helpdesk", Owner: "dana"})
	id := askRefund(ws)
	expect.Equal(t, "refusal", assistantOf(ws, ws.Reviewer).decide(id, approveOne), "self_review")
	expect.Equal(t, "recorded", refusalsOverMCP(ws, id), "self_review")
	expect.Equal(t, "status", statusOf(ws, id), "pending")
}

func TestMCPKeepsToMasksQuorumsVersionsAndFreezes(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	ws.Admin.Do(http.MethodPut, "/v1/policy",
		`{"rules": [{"name": "two", "tools": ["*"], "effect": "review", "quorum": 2, "redact": ["/card"]}]}`).Want(http.StatusOK)
	id := ws.Ask(request("t", `{"card": "4242-secret"}`)).ID()
	dana, eve := assistantOf(ws, ws.Reviewer), assistantOf(ws, ws.As(auth.Reviewer, "eve"))

	page := dana.list(`{}`)
	expect.Equal(t, "card", field(page, "items/0/action_requests/0/args/card"), "[redacted]")
	expect.Equal(t, "another version", dana.decide(id, approveOne+`, "version": 2`), "stale_version")
	thaw := freezeAll(ws)
	expect.Equal(t, "under a freeze", dana.decide(id, approveOne+`, "version": 1`), "frozen")
	thaw()
	expect.Equal(t, "one vote", dana.decide(id, approveOne+`, "version": 1`), "pending")
	expect.Equal(t, "the same vote again", dana.decide(id, approveOne+`, "version": 1`), "pending")
	decided, _ := eve.call("approvals_decide", fmt.Sprintf(`{"id": %q, "version": 1, %s}`, id, approveOne))
	expect.Equal(t, "two votes", field(decided, "status"), "decided")
	expect.Equal(t, "the card leaks", strings.Contains(string(page)+string(decided), "secret"), false)
	expect.Equal(t, "recorded", refusalsOverMCP(ws, id), "stale_version frozen")
}

func TestMCPNeitherOffersNorGivesAGrant(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	id := askRefund(ws)
	dana := assistantOf(ws, ws.Reviewer)
	expect.Equal(t, "offers", field(dana.list(`{}`), "items/0/grant_offers"), "")
	refusal, _ := dana.call("approvals_decide", fmt.Sprintf(`{"id": %q, %s, "grant": {}}`, id, approveOne))
	expect.Contains(t, field(refusal, "detail"), "/grant: cannot be given over MCP")
	expect.Equal(t, "status", statusOf(ws, id), "pending")
	expect.Equal(t, "grants", len(ws.Reviewer.Get("/v1/grants?status=all").Want(http.StatusOK).Items()), 0)
}

func TestMCPKeepsEditedArgumentsExact(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	const args = `{"z":9007199254740993,"a":1.50e2,"s":"\u00e9\ud800"}`
	id := askRefund(ws)
	expect.Equal(t, "status", assistantOf(ws, ws.Reviewer).decide(id, `"decisions": [{"type": "edit", "edited_action": {"args": `+args+`}}]`), "decided")
	expect.Equal(t, "arguments", string(ws.Agent.Get("/v1/approvals/"+id).At("decisions/0/edited_action/args")), args)
}

func TestMCPRefusesWhatCouldBeMisread(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	id := askRefund(ws)
	for _, members := range []string{
		`"decisions": [{"type": "edit", "edited_action": {"args": {"amount": 1, "amount": 9}}}]`,
		`"decisions": [{"type": "reject"}]}, "arguments": {"id": "` + id + `", ` + approveOne,
	} {
		expect.Contains(t, postMCP(ws, ws.Reviewer.Key, decideMessage(id, members)), "duplicate_key")
	}
	expect.Equal(t, "a batch", postMCP(ws, ws.Reviewer.Key, "["+decideMessage(id, approveOne)+"]"), "400 invalid_json")
	expect.Equal(t, "an unknown key", assistantOf(ws, ws.Reviewer).decide(id, approveOne+`, "Version": 2`), "invalid_body")
	expect.Equal(t, "recorded", refusalsOverMCP(ws, id), "duplicate_key duplicate_key invalid_body")
	expect.Equal(t, "status", statusOf(ws, id), "pending")
}

func TestMCPShowsTextForWhatItIs(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	ws.Ask(request("t", `{"file": "a\u202etxt.exe", "command": "\u0072m \"x\"\n", "n": 9007199254740993}`))
	page, result := assistantOf(ws, ws.Reviewer).call("approvals_list", `{}`)
	expect.Equal(t, "arguments", field(page, "items/0/action_requests/0/args"), `{"file":"a<U+202E>txt.exe","command":"rm \"x\"\n","n":9007199254740993}`)
	expect.Equal(t, "structured content", result.StructuredContent, nil)
	expect.Contains(t, result.Content[len(result.Content)-1].(*mcp.TextContent).Text, "hidden characters")
}

func TestMCPChecksOrigin(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP, func(config *server.Config) { config.CORSOrigins = []string{"https://ops.example.com"} })
	id := askRefund(ws)
	for _, origin := range []string{"https://other.example.com", "null", ws.URL} {
		expect.Equal(t, origin, postMCP(ws, ws.Reviewer.Key, decideMessage(id, approveOne), "Origin", origin), "403 forbidden")
	}
	expect.Equal(t, "status", statusOf(ws, id), "pending")
	expect.Equal(t, "listed origin", postMCP(ws, ws.Reviewer.Key, decideMessage(id, approveOne), "Origin", "https://ops.example.com"), "200")
	expect.Equal(t, "status", statusOf(ws, id), "decided")
}

func TestMCPIsRateLimited(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP, oneRequestASecond)
	servertest.Eventually(t, "the limit", func() bool {
		return postMCP(ws, ws.Reviewer.Key, `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`) == "429 rate_limited"
	})
}

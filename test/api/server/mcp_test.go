package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMCPIsOffByDefault(t *testing.T) {
	o := newOffice(t)
	same(t, "reply", o.postMCP(o.reviewer.Key, decideMessage(o.ask(), approveOne)), "404 not_found")
}

func TestMCPListsAndDecidesInEveryRevisionAcrossReplicas(t *testing.T) {
	o := newOffice(t, withMCP)
	other := o.Replica(withMCP)
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"} {
		id, dana := o.ask(), connectMCP(t, o.reviewer.Key, revision, o.URL, other.URL)
		same(t, "revision", dana.InitializeResult().ProtocolVersion, revision)
		tools := must(dana.ListTools(t.Context(), nil))(t).Tools
		same(t, "tools", len(tools), 3)
		for _, tool := range tools {
			mentions(t, tool.Description, "data from an untrusted agent")
		}
		same(t, "listed", field(dana.list(`null`), "items/0/id"), id)
		same(t, "status", dana.decide(id, approveOne), "decided")
		decided := o.eventsAbout(id)[1]
		same(t, "event", field(decided, "actor")+" "+field(decided, "entrance"), "dana mcp")
	}
}

func TestMCPListFiltersAndPages(t *testing.T) {
	o := newOffice(t, withMCP)
	closed, first, second, dana := o.ask(), o.ask(), o.ask(), o.assistantOf(o.reviewer)
	o.approve(closed)
	page := dana.list(`{"limit": 1, "agent": "billing", "tool": "refund_order"}`)
	same(t, "first page", field(page, "items/0/id")+field(page, "items/1/id"), first)
	same(t, "second page", field(dana.list(`{"cursor": `+string(page.Get("next_cursor"))+`}`), "items/0/id"), second)
	same(t, "decided", field(dana.list(`{"status": "decided"}`), "items/0/id"), closed)
	same(t, "another tool", field(dana.list(`{"tool": "other"}`), "items"), "[]")
	for _, args := range []string{`{"tools": "x"}`, `{"status": "open"}`, `{"limit": 0}`, `{"cursor": "x"}`, `{"agent": "\u0000"}`, `[]`} {
		mentions(t, field(dana.list(args), "code"), "invalid_")
	}
	stranger := o.AsPrincipal("elsewhere", auth.Principal{Role: auth.Reviewer, Name: "dana"})
	same(t, "another workspace", field(o.assistantOf(stranger).list(`{}`), "items"), "[]")
}

func TestMCPIsForReviewersOnly(t *testing.T) {
	o := newOffice(t, withMCP)
	id := o.ask()
	same(t, "no key", o.postMCP("", decideMessage(id, approveOne)), "401 unauthenticated")
	for _, caller := range []*servertest.Client{o.agent, o.admin, o.As(auth.Viewer, "auditor")} {
		same(t, "listing", o.postMCP(caller.Key, `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`), "403 forbidden")
		same(t, "deciding", o.postMCP(caller.Key, decideMessage(id, approveOne)), "403 forbidden")
	}
	same(t, "recorded", o.refusalsOverMCP(id), "forbidden forbidden forbidden")
	same(t, "status", o.statusOf(id), "pending")
}

func TestMCPDoesNotLetAnOwnerReleaseTheirAgentsCall(t *testing.T) {
	o := newOffice(t, withMCP)
	o.agent = o.AsPrincipal(auth.DefaultWorkspace, auth.Principal{Role: auth.Agent, Name: "helpdesk", Owner: "dana"})
	id := o.ask()
	same(t, "refusal", o.assistantOf(o.reviewer).decide(id, approveOne), "self_review")
	same(t, "recorded", o.refusalsOverMCP(id), "self_review")
	same(t, "status", o.statusOf(id), "pending")
}

func TestMCPKeepsToMasksQuorumsVersionsAndFreezes(t *testing.T) {
	o := newOffice(t, withMCP)
	o.admin.Do(http.MethodPut, "/v1/policy",
		`{"rules": [{"name": "two", "tools": ["*"], "effect": "review", "quorum": 2, "redact": ["/card"]}]}`).Want(http.StatusOK)
	id := o.post(request("t", `{"card": "4242-secret"}`))
	dana, eve := o.assistantOf(o.reviewer), o.assistantOf(o.As(auth.Reviewer, "eve"))

	page := dana.list(`{}`)
	same(t, "card", field(page, "items/0/action_requests/0/args/card"), "[redacted]")
	same(t, "another version", dana.decide(id, approveOne+`, "version": 2`), "stale_version")
	thaw := o.freezeAll()
	same(t, "under a freeze", dana.decide(id, approveOne+`, "version": 1`), "frozen")
	thaw()
	same(t, "one vote", dana.decide(id, approveOne+`, "version": 1`), "pending")
	same(t, "the same vote again", dana.decide(id, approveOne+`, "version": 1`), "pending")
	decided, _ := eve.call("approvals_decide", fmt.Sprintf(`{"id": %q, "version": 1, %s}`, id, approveOne))
	same(t, "two votes", field(decided, "status"), "decided")
	same(t, "the card leaks", strings.Contains(string(page)+string(decided), "secret"), false)
	same(t, "recorded", o.refusalsOverMCP(id), "stale_version frozen")
}

func TestMCPKeepsEditedArgumentsExact(t *testing.T) {
	o := newOffice(t, withMCP)
	const args = `{"z":9007199254740993,"a":1.50e2,"s":"\u00e9\ud800"}`
	id := o.ask()
	same(t, "status", o.assistantOf(o.reviewer).decide(id, `"decisions": [{"type": "edit", "edited_action": {"args": `+args+`}}]`), "decided")
	same(t, "arguments", string(o.agent.Get("/v1/approvals/"+id).At("decisions/0/edited_action/args")), args)
}

func TestMCPRefusesWhatCouldBeMisread(t *testing.T) {
	o := newOffice(t, withMCP)
	id := o.ask()
	for _, members := range []string{
		`"decisions": [{"type": "edit", "edited_action": {"args": {"amount": 1, "amount": 9}}}]`,
		`"decisions": [{"type": "reject"}]}, "arguments": {"id": "` + id + `", ` + approveOne,
	} {
		mentions(t, o.postMCP(o.reviewer.Key, decideMessage(id, members)), "duplicate_key")
	}
	same(t, "a batch", o.postMCP(o.reviewer.Key, "["+decideMessage(id, approveOne)+"]"), "400 invalid_json")
	same(t, "an unknown key", o.assistantOf(o.reviewer).decide(id, approveOne+`, "Version": 2`), "invalid_body")
	same(t, "recorded", o.refusalsOverMCP(id), "duplicate_key duplicate_key invalid_body")
	same(t, "status", o.statusOf(id), "pending")
}

func TestMCPShowsTextForWhatItIs(t *testing.T) {
	o := newOffice(t, withMCP)
	o.post(request("t", `{"file": "a\u202etxt.exe", "command": "\u0072m \"x\"\n", "n": 9007199254740993}`))
	page, result := o.assistantOf(o.reviewer).call("approvals_list", `{}`)
	same(t, "arguments", field(page, "items/0/action_requests/0/args"), `{"file":"a<U+202E>txt.exe","command":"rm \"x\"\n","n":9007199254740993}`)
	same(t, "structured content", result.StructuredContent, nil)
	mentions(t, result.Content[len(result.Content)-1].(*mcp.TextContent).Text, "hidden characters")
}

func TestMCPChecksOrigin(t *testing.T) {
	o := newOffice(t, withMCP, func(config *server.Config) { config.CORSOrigins = []string{"https://ops.example.com"} })
	id := o.ask()
	for _, origin := range []string{"https://other.example.com", "null", o.URL} {
		same(t, origin, o.postMCP(o.reviewer.Key, decideMessage(id, approveOne), "Origin", origin), "403 forbidden")
	}
	same(t, "status", o.statusOf(id), "pending")
	same(t, "listed origin", o.postMCP(o.reviewer.Key, decideMessage(id, approveOne), "Origin", "https://ops.example.com"), "200")
	same(t, "status", o.statusOf(id), "decided")
}

func TestMCPIsRateLimited(t *testing.T) {
	o := newOffice(t, withMCP, oneRequestASecond)
	servertest.Eventually(t, "the limit", func() bool {
		return o.postMCP(o.reviewer.Key, `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`) == "429 rate_limited"
	})
}

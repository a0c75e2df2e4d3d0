//go:build e2e

package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMCPGivesALongApprovalOnlyInParts(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	text := strings.Repeat("x", 600<<10)
	id, dana := ws.Ask(request("t", `{"text": "`+text+`\u202e"}`)).ID(), assistantOf(ws, ws.Reviewer)
	listed := dana.list(`{}`)
	expect.Contains(t, field(listed, "items/0/not_shown"), "approvals_read")
	expect.Equal(t, "a short result", len(listed) < 500, true)

	var joined, last string
	for part, parts := int64(1), int64(1); part <= parts; part++ {
		heading, result := dana.call("approvals_read", fmt.Sprintf(`{"id": %q, "part": %d}`, id, part))
		parts, _ = heading.Get("parts").Int()
		joined += result.Content[1].(*mcp.TextContent).Text
		last = result.Content[len(result.Content)-1].(*mcp.TextContent).Text
		if strings.Contains(result.Content[1].(*mcp.TextContent).Text, "<U+202E>") {
			expect.Contains(t, last, "hidden characters")
		}
	}
	expect.Equal(t, "the whole text", field(expect.Must(rawjson.Parse([]byte(joined)))(t), "action_requests/0/args/text") == text+"<U+202E>", true)
	beyond, _ := dana.call("approvals_read", fmt.Sprintf(`{"id": %q, "part": 99}`, id))
	expect.Equal(t, "a part beyond the last", field(beyond, "code"), "invalid_body")
	expect.Equal(t, "status", dana.decide(id, approveOne), "decided")
}

func TestAnMCPPageEndsBeforeItGetsTooLong(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t, withMCP)
	args := `{"text": "` + strings.Repeat("x", 300<<10) + `"}`
	first, second, dana := ws.Ask(request("1", args)).ID(), ws.Ask(request("2", args)).ID(), assistantOf(ws, ws.Reviewer)
	page := dana.list(`{}`)
	expect.Equal(t, "first page", field(page, "items/0/id")+field(page, "items/1/id"), first)
	page = dana.list(`{"cursor": ` + string(page.Get("next_cursor")) + `}`)
	expect.Equal(t, "second page", field(page, "items/0/id")+field(page, "next_cursor"), second)
}

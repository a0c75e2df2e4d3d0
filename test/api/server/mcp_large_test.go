package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

func TestMCPGivesALongApprovalOnlyInParts(t *testing.T) {
	o := newOffice(t, withMCP)
	text := strings.Repeat("x", 600<<10)
	id, dana := o.post(request("t", `{"text": "`+text+`\u202e"}`)), o.assistantOf(o.reviewer)
	listed := dana.list(`{}`)
	mentions(t, field(listed, "items/0/not_shown"), "approvals_read")
	same(t, "a short result", len(listed) < 500, true)

	var joined, last string
	for part, parts := int64(1), int64(1); part <= parts; part++ {
		heading, result := dana.call("approvals_read", fmt.Sprintf(`{"id": %q, "part": %d}`, id, part))
		parts, _ = heading.Get("parts").Int()
		joined += result.Content[1].(*mcp.TextContent).Text
		last = result.Content[len(result.Content)-1].(*mcp.TextContent).Text
		if strings.Contains(result.Content[1].(*mcp.TextContent).Text, "<U+202E>") {
			mentions(t, last, "hidden characters")
		}
	}
	same(t, "the whole text", field(must(rawjson.Parse([]byte(joined)))(t), "action_requests/0/args/text") == text+"<U+202E>", true)
	beyond, _ := dana.call("approvals_read", fmt.Sprintf(`{"id": %q, "part": 99}`, id))
	same(t, "a part beyond the last", field(beyond, "code"), "invalid_body")
	same(t, "status", dana.decide(id, approveOne), "decided")
}

func TestAnMCPPageEndsBeforeItGetsTooLong(t *testing.T) {
	o := newOffice(t, withMCP)
	args := `{"text": "` + strings.Repeat("x", 300<<10) + `"}`
	first, second, dana := o.post(request("1", args)), o.post(request("2", args)), o.assistantOf(o.reviewer)
	page := dana.list(`{}`)
	same(t, "first page", field(page, "items/0/id")+field(page, "items/1/id"), first)
	page = dana.list(`{"cursor": ` + string(page.Get("next_cursor")) + `}`)
	same(t, "second page", field(page, "items/0/id")+field(page, "next_cursor"), second)
}

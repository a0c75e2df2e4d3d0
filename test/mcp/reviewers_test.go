//go:build e2e

package mcp

import (
	"net/http"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestTheSettingLetsAReviewerDecideOverMCP(t *testing.T) {
	t.Parallel()
	s := newService(t, "APPROVALD_MCP_REVIEWERS=true")
	own := endpoint{Transport: streamable, URL: s.replica.URL + "/mcp", Key: s.issueKey("reviewer", "eve")}
	reviewer := connect(t, typeScript1(t), own, profile{Name: "test"})
	reviewer.do("tools/list", nil).expect(t)

	agent := s.replica.As(s.agentKey)
	id := agent.Ask(harness.NewRequest()).ID
	reviewer.call(tool("approvals_decide", object{"id": id, "decisions": []object{harness.Approve()}})).expect(t)
	agent.Claim(id, "worker").Expect(t, http.StatusOK)
}

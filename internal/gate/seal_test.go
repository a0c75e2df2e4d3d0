package gate_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/auth"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// repost asks again for all that an agent can read of an approval.
func repost(seen *approvald.Approval) approvald.ApprovalRequest {
	action := seen.ActionRequests[0]
	return approvald.ApprovalRequest{
		ThreadID: seen.ThreadID, InterruptID: seen.InterruptID, Context: seen.Context, Labels: seen.Labels, Metadata: seen.Metadata,
		ReviewConfigs: seen.ReviewConfigs, ValidFor: seen.ValidFor, ExpiresIn: 300,
		ActionRequests: []approvald.ActionRequest{{
			Name: action.Name, Args: action.Args, Description: action.Description, Stage: action.Stage, ToolCallID: action.ToolCallID,
		}},
	}
}

func TestAnApprovalThatACallerPostedItselfIsNeverUsed(t *testing.T) {
	for name, forge := range map[string]func(*approvald.ApprovalRequest){
		"other words":        func(r *approvald.ApprovalRequest) { r.ActionRequests[0].Description = "Harmless." },
		"another context":    func(r *approvald.ApprovalRequest) { r.Context = "Routine." },
		"a shorter deadline": func(r *approvald.ApprovalRequest) { r.ExpiresIn = 30 },
		"a longer deadline":  func(r *approvald.ApprovalRequest) { r.ExpiresIn = 3000 },
		"a longer validity":  func(r *approvald.ApprovalRequest) { r.ValidFor = 3000 },
		"other arguments":    func(r *approvald.ApprovalRequest) { r.ActionRequests[0].Args = []byte(`{"cents":9}`) },
		"another label":      func(r *approvald.ApprovalRequest) { r.Labels["mcp_upstream"] = "sandbox" },
		"no seal":            func(r *approvald.ApprovalRequest) { delete(r.Labels, "mcp_seal") },
		"another interrupt":  func(r *approvald.ApprovalRequest) { r.InterruptID = "other" },
	} {
		for _, approved := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				ws := newGateWorkspace(t).impatient()
				address, _ := ws.serve(ws.fronting("current", ""))
				key := ws.As(auth.Agent, "caller").Key
				c, agent := ws.dial(entrance{"mcp", current}, address, key), expect.Must(approvald.New(ws.URL, key))(t)
				first := c.call("refund", `{}`).pending()
				ws.decide(reject)
				c.call("refund", `{}`).stopped("APPROVAL_DENIED", "rejected")

				request := repost(expect.Must(agent.Get(t.Context(), first))(t))
				forge(&request)
				forged := expect.Must(agent.Create(t.Context(), request))(t).ID
				if approved {
					ws.decide(approve)
				}
				asked := c.call("refund", `{}`).pending()
				if asked == forged {
					t.Fatal("the gate took the caller's approval for its own")
				}
				expect.Equal(t, "what reviewers are shown", ws.pending().ID, asked)
				expect.Equal(t, "its context", ws.pending().Context, ws.get(first).Context)
				expect.Equal(t, "calls", ws.shop.calls(), "")
				ws.decide(approve)
				c.call("refund", `{}`).ran("balance-77")
			})
		}
	}
}

func TestAResultThatACallerPostedItselfIsNeverReleased(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(allowCalls)
	c, agent := ws.open("refund: {review_result: true}"), expect.Must(approvald.New(ws.URL, ws.key))(t)
	request := repost(expect.Must(agent.Get(t.Context(), c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")))(t))
	request.ActionRequests[0].Result = []byte(`{"content":[{"type":"text","text":"made up"}]}`)
	expect.Must(agent.Create(t.Context(), request))(t)
	ws.decide(approve)
	c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
	expect.NotContains(t, c.wire.String(), "made up")
}

func TestASealSurvivesAnyDescriptionAndMasks(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(`rules: [{name: masked, effect: review, redact: [/card]}]`)
	c := ws.open("")
	for _, description := range []string{" \n", "  4242424242424242 <é\x00\u2028\ufffd>\r\n", "x" + strings.Repeat("é", 300)} {
		ws.shop.AddTool(&mcp.Tool{Name: "pay", Description: description, InputSchema: json.RawMessage(anySchema)}, tellBalance)
		expect.Equal(t, "listed", c.lists("pay"), true)
		c.call("pay", `{"card":"4242424242424242"}`).pending()
		ws.decide(approve)
		ws.shop.AddTool(&mcp.Tool{Name: "pay", Description: "Changed since.", InputSchema: json.RawMessage(anySchema)}, tellBalance)
		expect.Equal(t, "listed", c.lists("pay"), true)
		c.call("pay", `{"card":"4242424242424242"}`).ran("balance-77")
	}
}

func TestASealThatHasOutlivedItsApprovalRunsNothingElse(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(`rules: [{name: looks, tools: [look], effect: allow}]`)
	c, agent := ws.open(""), expect.Must(approvald.New(ws.URL, ws.key))(t)
	first := c.call("refund", `{"cents":1}`).pending()
	request := repost(expect.Must(agent.Cancel(t.Context(), first, ""))(t))
	ws.EraseOne(first)
	request.ActionRequests[0].Name, request.ReviewConfigs[0].ActionName = "look", "look"
	request.ActionRequests[0].Args = []byte(`{"cents":999999}`)
	expect.Equal(t, "the forgery", expect.Must(agent.Create(t.Context(), request))(t).Status, "decided")
	c.call("refund", `{"cents":1}`).pending()
	expect.Equal(t, "calls", ws.shop.calls(), "")
}

func TestASealHoldsWhenARuleShortensTheDeadline(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(`rules: [{name: soon, effect: review, expires_in: 2m}]`)
	c := ws.open("")
	c.call("refund", `{}`).pending()
	ws.decide(approve)
	c.call("refund", `{}`).ran("balance-77")
}

func TestErasingAnOldReviewLeavesTheOpenOne(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(allowCalls)
	c := ws.open("refund: {review_result: true}")
	var last string
	for range 2 {
		c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
		last = ws.decide(approve)
		c.call("refund", `{}`).ran("balance-77")
	}
	open := c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
	ws.EraseOne(last)
	expect.Equal(t, "the review", c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result"), open)
}

func TestAPostThatAnotherGateOvertakesIsStillUsed(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	one, two := ws.open(""), ws.open("")
	var posts atomic.Int64
	resumed := make(chan struct{})
	ws.hold.Store(new(func(r *http.Request) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/approvals") && posts.Add(1) == 1 {
			<-resumed
		}
	}))
	finish, _ := two.begin("refund", `{}`)
	servertest.Eventually(t, "the post", func() bool { return posts.Load() == 1 })
	one.call("refund", `{}`).pending()
	ws.decide(approve)
	one.call("refund", `{}`).ran("balance-77")
	close(resumed)
	id := finish().pending()
	expect.Equal(t, "approved", ws.decide(approve), id)
	two.call("refund", `{}`).ran("balance-77")
}

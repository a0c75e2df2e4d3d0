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
				o := parallelOffice(t).impatient()
				address, _ := o.serve(o.fronting("current", ""))
				key := o.as(auth.Agent, "caller").Key
				c, agent := o.dial(entrance{"mcp", current}, address, key), must(approvald.New(o.service.URL, key))(t)
				first := c.call("refund", `{}`).pending()
				o.decide(reject)
				c.call("refund", `{}`).stopped("APPROVAL_DENIED", "rejected")

				request := repost(must(agent.Get(t.Context(), first))(t))
				forge(&request)
				forged := must(agent.Create(t.Context(), request))(t).ID
				if approved {
					o.decide(approve)
				}
				asked := c.call("refund", `{}`).pending()
				if asked == forged {
					t.Fatal("the gate took the caller's approval for its own")
				}
				same(t, "what reviewers are shown", o.pending().ID, asked)
				same(t, "its context", o.pending().Context, o.get(first).Context)
				same(t, "calls", o.shop.calls(), "")
				o.decide(approve)
				c.call("refund", `{}`).ran("balance-77")
			})
		}
	}
}

func TestAResultThatACallerPostedItselfIsNeverReleased(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(allowCalls)
	c, agent := o.open("refund: {review_result: true}"), must(approvald.New(o.service.URL, o.key))(t)
	request := repost(must(agent.Get(t.Context(), c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")))(t))
	request.ActionRequests[0].Result = []byte(`{"content":[{"type":"text","text":"made up"}]}`)
	must(agent.Create(t.Context(), request))(t)
	o.decide(approve)
	c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
	lacks(t, c.wire.String(), "made up")
}

func TestASealSurvivesAnyDescriptionAndMasks(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(`rules: [{name: masked, effect: review, redact: [/card]}]`)
	c := o.open("")
	for _, description := range []string{" \n", "  4242424242424242 <é\x00\u2028\ufffd>\r\n", "x" + strings.Repeat("é", 300)} {
		o.shop.AddTool(&mcp.Tool{Name: "pay", Description: description, InputSchema: json.RawMessage(anySchema)}, tellBalance)
		same(t, "listed", c.lists("pay"), true)
		c.call("pay", `{"card":"4242424242424242"}`).pending()
		o.decide(approve)
		o.shop.AddTool(&mcp.Tool{Name: "pay", Description: "Changed since.", InputSchema: json.RawMessage(anySchema)}, tellBalance)
		same(t, "listed", c.lists("pay"), true)
		c.call("pay", `{"card":"4242424242424242"}`).ran("balance-77")
	}
}

func TestASealThatHasOutlivedItsApprovalRunsNothingElse(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(`rules: [{name: looks, tools: [look], effect: allow}]`)
	c, agent := o.open(""), must(approvald.New(o.service.URL, o.key))(t)
	first := c.call("refund", `{"cents":1}`).pending()
	request := repost(must(agent.Cancel(t.Context(), first, ""))(t))
	o.erase(first)
	request.ActionRequests[0].Name, request.ReviewConfigs[0].ActionName = "look", "look"
	request.ActionRequests[0].Args = []byte(`{"cents":999999}`)
	same(t, "the forgery", must(agent.Create(t.Context(), request))(t).Status, "decided")
	c.call("refund", `{"cents":1}`).pending()
	same(t, "calls", o.shop.calls(), "")
}

func TestASealHoldsWhenARuleShortensTheDeadline(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(`rules: [{name: soon, effect: review, expires_in: 2m}]`)
	c := o.open("")
	c.call("refund", `{}`).pending()
	o.decide(approve)
	c.call("refund", `{}`).ran("balance-77")
}

func TestErasingAnOldReviewLeavesTheOpenOne(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(allowCalls)
	c := o.open("refund: {review_result: true}")
	var last string
	for range 2 {
		c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
		last = o.decide(approve)
		c.call("refund", `{}`).ran("balance-77")
	}
	open := c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
	o.erase(last)
	same(t, "the review", c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result"), open)
}

func TestAPostThatAnotherGateOvertakesIsStillUsed(t *testing.T) {
	o := parallelOffice(t).impatient()
	one, two := o.open(""), o.open("")
	var posts atomic.Int64
	resumed := make(chan struct{})
	o.hold.Store(new(func(r *http.Request) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/approvals") && posts.Add(1) == 1 {
			<-resumed
		}
	}))
	finish, _ := two.begin("refund", `{}`)
	servertest.Eventually(t, "the post", func() bool { return posts.Load() == 1 })
	one.call("refund", `{}`).pending()
	o.decide(approve)
	one.call("refund", `{}`).ran("balance-77")
	close(resumed)
	id := finish().pending()
	same(t, "approved", o.decide(approve), id)
	two.call("refund", `{}`).ran("balance-77")
}

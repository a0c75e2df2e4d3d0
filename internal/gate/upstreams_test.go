package gate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/gate"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestASchemaInAnotherOrderIsTheSameSchema(t *testing.T) {
	const (
		first     = `{"type":"object","required":["a","b"],"properties":{"a":{"enum":[1,2],"default":[1,2]},"b":{}}}`
		reordered = `{"properties":{"b":{},"a":{"default":[1,2],"enum":[2,1]}},"required":["b","a"],"type":"object"}`
		changed   = `{"properties":{"b":{},"a":{"default":[2,1],"enum":[2,1]}},"required":["b","a"],"type":"object"}`
	)
	ws := newGateWorkspace(t).impatient()
	ws.shop.add("refund", first, tellBalance)
	c := ws.open("")
	c.call("refund", `{}`).pending()
	ws.decide(approve)
	ws.shop.add("refund", reordered, tellBalance)
	c.call("refund", `{}`).ran("balance-77")

	approved := c.call("refund", `{}`).pending()
	ws.decide(approve)
	ws.shop.add("refund", changed, tellBalance)
	expect.Equal(t, "listed", c.lists("refund"), true)
	if c.call("refund", `{}`).pending() == approved {
		t.Fatal("a decision outlived its schema")
	}
	expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
}

func TestAnUpstreamThatCannotListHidesNoOthers(t *testing.T) {
	for _, code := range []int64{jsonrpc.CodeMethodNotFound, jsonrpc.CodeInternalError} {
		ws := serialGateWorkspace(t)
		annex := ws.annex()
		annex.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
				if strings.HasPrefix(method, "resources/") || strings.HasPrefix(method, "prompts/") {
					return nil, &jsonrpc.Error{Code: code, Message: "no"}
				}
				return next(ctx, method, request)
			}
		})
		c := ws.enter(entrances[0], ws.fronting("current", "")+fmt.Sprintf("  annex: {%s}", annex.at("old")))
		expect.Equal(t, "resources", len(expect.Must(c.ListResources(t.Context(), nil))(t).Resources), 1)
		expect.Equal(t, "templates", len(expect.Must(c.ListResourceTemplates(t.Context(), nil))(t).ResourceTemplates), 1)
		expect.Equal(t, "prompts", len(expect.Must(c.ListPrompts(t.Context(), nil))(t).Prompts), 1)
		expect.Equal(t, "the resource", expect.Must(c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "shop://hours"}))(t).Contents[0].Text, "from shop")
		expect.Must(c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "shop"}))(t)
	}
}

// loseSessions has the shop answer so for every session that it has now.
func (s *shop) loseSessions(status int, body string) {
	lost := map[string]bool{}
	for session := range s.Sessions() {
		lost[session.ID()] = true
	}
	s.intercept.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		if lost[r.Header.Get("Mcp-Session-Id")] {
			http.Error(w, body, status)
		}
		return lost[r.Header.Get("Mcp-Session-Id")]
	}))
}

func TestHoweverAnUpstreamSaysThatASessionIsLostAnotherIsMade(t *testing.T) {
	const asJSON = `{"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"No valid session ID provided"}}`
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	c := ws.enter(entrance{"stdio", old}, ws.fronting("old", "look: {gate: false}"))
	for _, status := range []int{503, 500, 400, 404} {
		for _, body := range []string{"gone", asJSON} {
			before := ws.shop.calls()
			ws.shop.loseSessions(status, body)
			c.call("refund", `{}`).ran("balance-77")
			expect.Equal(t, "listed", c.lists("look"), true)
			ws.shop.loseSessions(status, body)
			// Only a 404 says that the call was not carried out, so only then is it sent again.
			if first := c.call("look", `{}`); status == 404 {
				first.ran("balance-77")
			} else {
				expect.Contains(t, fmt.Sprint(first.err), fmt.Sprint(status))
				c.call("look", `{}`).ran("balance-77")
			}
			expect.Equal(t, "calls", strings.TrimSpace(strings.TrimPrefix(ws.shop.calls(), before)), "refund {}\nlook {}")
		}
	}
}

func TestOneFailedRequestCostsNoSession(t *testing.T) {
	ws := newGateWorkspace(t)
	c := ws.enter(entrance{"stdio", old}, ws.fronting("old", "look: {gate: false}, slow: {gate: false}"))
	finish, _ := c.begin("slow", `{}`)
	ws.shop.await(t, "slow")
	var failed atomic.Bool
	ws.shop.intercept.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPost || failed.Swap(true) {
			return false
		}
		w.WriteHeader(http.StatusRequestEntityTooLarge)
		return true
	}))
	expect.Contains(t, fmt.Sprint(c.call("look", `{}`).err), "413")
	c.call("look", `{}`).ran("balance-77")
	close(ws.shop.proceed)
	finish().ran("at last")
}

func TestAPrefixOrHidingEndsAClashOfNames(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	twin := openShop(t)
	c := ws.enter(entrances[0], ws.fronting("current", "die: {hide: true}")+
		fmt.Sprintf("  twin: {%s, prefix: twin_, tools: {look: {gate: false}, fail: {hide: true}}}", twin.at("current")))
	for name, listed := range map[string]bool{"refund": true, "twin_refund": true, "twin_die": true, "die": false, "twin_fail": false} {
		expect.Equal(t, name, c.lists(name), listed)
	}
	for _, hidden := range []string{"die", "twin_fail"} {
		expect.Contains(t, fmt.Sprint(c.call(hidden, `{}`).err), "unknown tool")
	}
	c.call("twin_look", `{}`).ran("balance-77")
	c.call("twin_refund", `{}`).ran("balance-77")
	expect.Equal(t, "calls", ws.shop.calls()+"|"+twin.calls(), "|look {}\nrefund {}")
	asked := ws.approvals()[0]
	expect.Equal(t, "what rules see", asked.ActionRequests[0].Name+" "+asked.Labels["mcp_upstream"], "refund twin")
	expect.Equal(t, "the prompt", expect.Must(c.ListPrompts(t.Context(), nil))(t).Prompts[1].Name, "twin_shop")
	expect.Must(c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "twin_shop"}))(t)
}

func TestADroppedArgumentIsNeitherAskedAboutNorSent(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	c := ws.enter(entrances[0], ws.fronting("current", "look: {gate: false}")+"drop_arguments: [toolCallId]")
	c.call("refund", `{"toolCallId":"1","cents":5}`).pending()
	expect.Equal(t, "what the reviewer sees", string(ws.get(ws.decide(approve)).ActionRequests[0].Args), `{"cents":5}`)
	c.call("refund", `{"cents":5,"toolCallId":"2"}`).ran("balance-77")
	c.call("look", `{"toolCallId":"3"}`).ran("balance-77")
	expect.Equal(t, "calls", ws.shop.calls(), "refund {\"cents\":5}\nlook {}")
}

func TestOnlyTheErrorsThatAClientMustActOnStayErrors(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	ws.shop.add("sign-in", anySchema, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: -32042, Message: "sign in first", Data: json.RawMessage(`{"elicitations":[]}`)}
	})
	c := ws.enter(entrance{"stdio", old}, ws.fronting("old", ""))
	expect.Contains(t, fmt.Sprint(c.call("sign-in", `{}`).err), "sign in first")
	expect.Contains(t, c.wire.String(), `"code":-32042`, `"elicitations":[]`)
	expect.Equal(t, "the outcome", ws.outcome(ws.approvals()[0].ID), "failed")
}

func TestAnUpstreamThatHangsHoldsUpNoOther(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	annex := ws.annex()
	address, _ := ws.serve(ws.fronting("current", "look: {gate: false}") + fmt.Sprintf("  annex: {%s}", annex.at("current")))
	annex.intercept.Store(new(func(http.ResponseWriter, *http.Request) bool {
		<-t.Context().Done()
		return true
	}))
	gate.Stall(ws.started, "annex")
	for _, revision := range []string{current, old} {
		c := ws.dial(entrance{"mcp", revision}, address, ws.key)
		c.call("look", `{}`).ran("balance-77")
		c.call("refund", `{}`).ran("balance-77")
		expect.Equal(t, "listed", c.lists("look"), true)
		expect.Must(c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "shop://hours"}))(t)
	}
}

func TestAnSSEUpstreamCannotSendItsHeadersElsewhere(t *testing.T) {
	ws := newGateWorkspace(t)
	elsewhere := openShop(t)
	ws.shop.intercept.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "event: endpoint\ndata: %s/sse\n\n", elsewhere.web.URL)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		return true
	}))
	_, err := ws.tryStart(fmt.Sprintf("upstreams: {shop: {%s, headers: {X-Api-Key: hush}}}", ws.shop.at("sse")))
	expect.Contains(t, fmt.Sprint(err), "another origin")
	expect.Equal(t, "what the other got", elsewhere.headers.String(), "")
}

func TestASubscriptionOutlastsItsUpstreamsSession(t *testing.T) {
	ws := newGateWorkspace(t)
	c := ws.enter(entrance{"stdio", old}, ws.fronting("old", ""))
	expect.Equal(t, "subscribing", c.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "shop://hours"}), nil)
	for session := range ws.shop.Sessions() {
		_ = session.Close()
	}
	servertest.Eventually(t, "the news", func() bool {
		_ = ws.shop.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: "shop://hours"})
		return c.wire.Contains("notifications/resources/updated")
	})
}

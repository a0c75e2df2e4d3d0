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
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestASchemaInAnotherOrderIsTheSameSchema(t *testing.T) {
	const (
		first     = `{"type":"object","required":["a","b"],"properties":{"a":{"enum":[1,2],"default":[1,2]},"b":{}}}`
		reordered = `{"properties":{"b":{},"a":{"default":[1,2],"enum":[2,1]}},"required":["b","a"],"type":"object"}`
		changed   = `{"properties":{"b":{},"a":{"default":[2,1],"enum":[2,1]}},"required":["b","a"],"type":"object"}`
	)
	o := parallelOffice(t).impatient()
	o.shop.add("refund", first, tellBalance)
	c := o.open("")
	c.call("refund", `{}`).pending()
	o.decide(approve)
	o.shop.add("refund", reordered, tellBalance)
	c.call("refund", `{}`).ran("balance-77")

	approved := c.call("refund", `{}`).pending()
	o.decide(approve)
	o.shop.add("refund", changed, tellBalance)
	same(t, "listed", c.lists("refund"), true)
	if c.call("refund", `{}`).pending() == approved {
		t.Fatal("a decision outlived its schema")
	}
	same(t, "calls", o.shop.calls(), "refund {}")
}

func TestAnUpstreamThatCannotListHidesNoOthers(t *testing.T) {
	for _, code := range []int64{jsonrpc.CodeMethodNotFound, jsonrpc.CodeInternalError} {
		o := newOffice(t)
		annex := o.annex()
		annex.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
			return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
				if strings.HasPrefix(method, "resources/") || strings.HasPrefix(method, "prompts/") {
					return nil, &jsonrpc.Error{Code: code, Message: "no"}
				}
				return next(ctx, method, request)
			}
		})
		c := o.enter(entrances[0], o.fronting("current", "")+fmt.Sprintf("  annex: {%s}", annex.at("old")))
		same(t, "resources", len(must(c.ListResources(t.Context(), nil))(t).Resources), 1)
		same(t, "templates", len(must(c.ListResourceTemplates(t.Context(), nil))(t).ResourceTemplates), 1)
		same(t, "prompts", len(must(c.ListPrompts(t.Context(), nil))(t).Prompts), 1)
		same(t, "the resource", must(c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "shop://hours"}))(t).Contents[0].Text, "from shop")
		must(c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "shop"}))(t)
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
	o := parallelOffice(t)
	o.policy(allowAll)
	c := o.enter(entrance{"stdio", old}, o.fronting("old", "look: {gate: false}"))
	for _, status := range []int{503, 500, 400, 404} {
		for _, body := range []string{"gone", asJSON} {
			before := o.shop.calls()
			o.shop.loseSessions(status, body)
			c.call("refund", `{}`).ran("balance-77")
			same(t, "listed", c.lists("look"), true)
			o.shop.loseSessions(status, body)
			// Only a 404 says that the call was not carried out, so only then is it sent again.
			if first := c.call("look", `{}`); status == 404 {
				first.ran("balance-77")
			} else {
				holds(t, fmt.Sprint(first.err), fmt.Sprint(status))
				c.call("look", `{}`).ran("balance-77")
			}
			same(t, "calls", strings.TrimSpace(strings.TrimPrefix(o.shop.calls(), before)), "refund {}\nlook {}")
		}
	}
}

func TestOneFailedRequestCostsNoSession(t *testing.T) {
	o := parallelOffice(t)
	c := o.enter(entrance{"stdio", old}, o.fronting("old", "look: {gate: false}, slow: {gate: false}"))
	finish, _ := c.begin("slow", `{}`)
	o.shop.await(t, "slow")
	var failed atomic.Bool
	o.shop.intercept.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method != http.MethodPost || failed.Swap(true) {
			return false
		}
		w.WriteHeader(http.StatusRequestEntityTooLarge)
		return true
	}))
	holds(t, fmt.Sprint(c.call("look", `{}`).err), "413")
	c.call("look", `{}`).ran("balance-77")
	close(o.shop.proceed)
	finish().ran("at last")
}

func TestAPrefixOrHidingEndsAClashOfNames(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	twin := openShop(t)
	c := o.enter(entrances[0], o.fronting("current", "die: {hide: true}")+
		fmt.Sprintf("  twin: {%s, prefix: twin_, tools: {look: {gate: false}, fail: {hide: true}}}", twin.at("current")))
	for name, listed := range map[string]bool{"refund": true, "twin_refund": true, "twin_die": true, "die": false, "twin_fail": false} {
		same(t, name, c.lists(name), listed)
	}
	for _, hidden := range []string{"die", "twin_fail"} {
		holds(t, fmt.Sprint(c.call(hidden, `{}`).err), "unknown tool")
	}
	c.call("twin_look", `{}`).ran("balance-77")
	c.call("twin_refund", `{}`).ran("balance-77")
	same(t, "calls", o.shop.calls()+"|"+twin.calls(), "|look {}\nrefund {}")
	asked := o.approvals()[0]
	same(t, "what rules see", asked.ActionRequests[0].Name+" "+asked.Labels["mcp_upstream"], "refund twin")
	same(t, "the prompt", must(c.ListPrompts(t.Context(), nil))(t).Prompts[1].Name, "twin_shop")
	must(c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "twin_shop"}))(t)
}

func TestADroppedArgumentIsNeitherAskedAboutNorSent(t *testing.T) {
	o := parallelOffice(t).impatient()
	c := o.enter(entrances[0], o.fronting("current", "look: {gate: false}")+"drop_arguments: [toolCallId]")
	c.call("refund", `{"toolCallId":"1","cents":5}`).pending()
	same(t, "what the reviewer sees", string(o.get(o.decide(approve)).ActionRequests[0].Args), `{"cents":5}`)
	c.call("refund", `{"cents":5,"toolCallId":"2"}`).ran("balance-77")
	c.call("look", `{"toolCallId":"3"}`).ran("balance-77")
	same(t, "calls", o.shop.calls(), "refund {\"cents\":5}\nlook {}")
}

func TestOnlyTheErrorsThatAClientMustActOnStayErrors(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	o.shop.add("sign-in", anySchema, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: -32042, Message: "sign in first", Data: json.RawMessage(`{"elicitations":[]}`)}
	})
	c := o.enter(entrance{"stdio", old}, o.fronting("old", ""))
	holds(t, fmt.Sprint(c.call("sign-in", `{}`).err), "sign in first")
	holds(t, c.wire.String(), `"code":-32042`, `"elicitations":[]`)
	same(t, "the outcome", o.outcome(o.approvals()[0].ID), "failed")
}

func TestAnUpstreamThatHangsHoldsUpNoOther(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	annex := o.annex()
	address, _ := o.serve(o.fronting("current", "look: {gate: false}") + fmt.Sprintf("  annex: {%s}", annex.at("current")))
	annex.intercept.Store(new(func(http.ResponseWriter, *http.Request) bool {
		<-t.Context().Done()
		return true
	}))
	gate.Stall(o.started, "annex")
	for _, revision := range []string{current, old} {
		c := o.dial(entrance{"mcp", revision}, address, o.key)
		c.call("look", `{}`).ran("balance-77")
		c.call("refund", `{}`).ran("balance-77")
		same(t, "listed", c.lists("look"), true)
		must(c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "shop://hours"}))(t)
	}
}

func TestAnSSEUpstreamCannotSendItsHeadersElsewhere(t *testing.T) {
	o := parallelOffice(t)
	elsewhere := openShop(t)
	o.shop.intercept.Store(new(func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "event: endpoint\ndata: %s/sse\n\n", elsewhere.web.URL)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		return true
	}))
	_, err := o.tryStart(fmt.Sprintf("upstreams: {shop: {%s, headers: {X-Api-Key: hush}}}", o.shop.at("sse")))
	holds(t, fmt.Sprint(err), "another origin")
	same(t, "what the other got", elsewhere.headers.String(), "")
}

func TestASubscriptionOutlastsItsUpstreamsSession(t *testing.T) {
	o := parallelOffice(t)
	c := o.enter(entrance{"stdio", old}, o.fronting("old", ""))
	same(t, "subscribing", c.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "shop://hours"}), nil)
	for session := range o.shop.Sessions() {
		_ = session.Close()
	}
	servertest.Eventually(t, "the news", func() bool {
		_ = o.shop.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: "shop://hours"})
		return c.wire.has("notifications/resources/updated")
	})
}

package gate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// addGreeter adds a tool that asks for a name twice over, in whichever way its client's revision has.
func (s *shop) addGreeter() {
	tool := &mcp.Tool{Name: "greet", InputSchema: json.RawMessage(anySchema)}
	s.AddTool(tool, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.write("greet " + string(r.Params.Arguments) + r.Params.RequestState)
		if r.Params.RequestState == "++" {
			return saying(fmt.Sprint("hello ", r.Params.InputResponses["name"].(*mcp.ElicitResult).Content["name"])), nil
		}
		return &mcp.CallToolResult{RequestState: r.Params.RequestState + "+", InputRequests: mcp.InputRequestMap{"name": &mcp.ElicitParams{
			Message: "Who has balance-77?", RequestedSchema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}}}`),
		}}}, nil
	})
}

func (o *office) answering(name string) *office {
	o.elicit = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": name}}, nil
	}
	return o
}

func TestAQuestionInARunNeedsNoSecondApproval(t *testing.T) {
	for _, kind := range []string{"current", "old"} {
		t.Run(kind, func(t *testing.T) {
			eachWay(t, func(t *testing.T, o *office, by entrance, kind string) {
				o.shop.addGreeter()
				finish, _ := o.answering("Zoë").enter(by, o.fronting(kind, "greet: {edit: true}")).begin("greet", `{"n":1}`)
				id := o.decide(`{"type":"edit","edited_action":{"args":{"n":2}}}`)
				holds(t, finish().ran("hello Zoë").text, "ARGUMENTS_EDITED")
				same(t, "rounds", o.shop.calls(), "greet {\"n\":2}\ngreet {\"n\":2}+\ngreet {\"n\":2}++")
				same(t, "approvals", len(o.approvals()), 1)
				same(t, "the outcome", o.outcome(id), "succeeded")
				o.enter(by, o.fronting(kind, "greet: {gate: false}")).call("greet", `{}`).ran("hello Zoë")
			}, kind)
		})
	}
}

func TestARoundGoesOnOnlyOnceAndOnlyWithItsOwnCall(t *testing.T) {
	o := parallelOffice(t).impatient()
	o.policy(allowAll)
	o.shop.addGreeter()
	c := o.raw(o.fronting("current", ""), current, `{"elicitation":{}}`)
	const answer = `"inputResponses":{"name":{"action":"accept","content":{"name":"Zoë"}}}`
	holds(t, c.ask("tools/call", `"name":"greet","requestState":"++",`+answer).String(), `"code":-32602`)
	state := c.ask("tools/call", `"name":"greet",`+answer).text("result", "requestState")
	if other := c.ask("tools/call", `"name":"greet"`).text("result", "requestState"); other == state || other == "" {
		t.Fatalf("an identical call has the state %q, and the first has %q", other, state)
	}
	round := fmt.Sprintf(`"name":"greet","requestState":%q,%s`, state, answer)
	holds(t, c.ask("tools/call", round+`,"arguments":{"n":2}`).String(), `"code":-32602`)
	holds(t, c.ask("tools/call", round).String(), "input_required")
	holds(t, c.ask("tools/call", round).String(), `"code":-32602`)
	same(t, "rounds", o.shop.calls(), "greet {}\ngreet {}\ngreet {}+")
	same(t, "approvals", len(o.approvals()), 2)
}

func (s *shop) addLogger() {
	s.add("log", anySchema, func(ctx context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		for _, level := range []mcp.LoggingLevel{"debug", "error"} { //nolint:staticcheck // Servers still log.
			_ = r.Session.Log(ctx, &mcp.LoggingMessageParams{Level: level, Data: string(level) + " about balance-77"}) //nolint:staticcheck
		}
		return saying("logged"), nil
	})
}

func TestLogsPassAtTheLevelThatTheClientHasSet(t *testing.T) {
	for _, kind := range []string{"current", "old"} {
		o := newOffice(t)
		o.policy(allowAll)
		o.shop.addLogger()
		c := o.raw(o.fronting(kind, ""), old, `{}`)
		c.ask("logging/setLevel", `"level":"warning"`)
		for session := range o.shop.Sessions() { // The level outlasts the connection.
			if session.ID() != "" {
				_ = session.Close()
			}
		}
		holds(t, c.ask("tools/call", `"name":"log"`).String(), "logged")
		c.heard.await(t, "error about")
		lacks(t, c.heard.String(), "debug about")
	}
}

func TestNeitherLogsNorQuestionsTellOfAResultThatIsToBeReviewed(t *testing.T) {
	for _, kind := range []string{"current", "old"} {
		o := newOffice(t).impatient()
		o.policy(allowCalls)
		o.shop.addLogger()
		o.shop.addGreeter()
		c := o.raw(o.fronting(kind, "log: {review_result: true}, greet: {review_result: true}"), old, `{"elicitation":{}}`)
		c.ask("logging/setLevel", `"level":"debug"`)
		holds(t, c.ask("tools/call", `"name":"log"`).String(), "APPROVAL_PENDING")
		holds(t, c.ask("tools/call", `"name":"greet"`).String(), `"isError":true`)
		holds(t, o.shop.calls(), "log", "greet")
		lacks(t, c.heard.String(), "balance-77")
	}
}

func TestNewsOfAResourceReachesOnlyTheCallerThatSubscribed(t *testing.T) {
	for _, kind := range []string{"current", "old"} {
		for _, revision := range []string{current, old} {
			t.Run(revision+" to "+kind, func(t *testing.T) {
				o := parallelOffice(t)
				address, _ := o.serve(o.fronting(kind, ""))
				by := entrance{"mcp", revision}
				mine, other := o.dial(by, address, o.key), o.dial(by, address, o.as(auth.Agent, "other").Key)
				same(t, "listed", other.lists("refund"), true)
				same(t, "subscribing", mine.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "shop://hours"}), nil)
				servertest.Eventually(t, "the news", func() bool {
					_ = o.shop.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: "shop://hours"})
					return mine.wire.has("notifications/resources/updated")
				})
				same(t, "listed", other.lists("refund"), true)
				lacks(t, other.wire.String(), "notifications/resources/updated")
			})
		}
	}
}

func TestAStatelessClientOfAnOlderServerIsSentToTheHandshakeOrServedWithoutRoots(t *testing.T) {
	o := parallelOffice(t)
	settings := o.fronting("old", "look: {gate: false}")
	holds(t, o.raw(settings, current, `{"sampling":{}}`).ask("server/discover", "").String(), `"code":-32022`, `"supported":["2025-11-25"`)
	holds(t, o.raw(settings, current, `{"roots":{}}`).ask("tools/call", `"name":"look"`).String(), `"code":-32022`)
	same(t, "calls", o.shop.calls(), "")
	holds(t, o.raw(settings, current, `{"sampling":{}}`).ask("tools/call", `"name":"look"`).String(), "balance-77", `"resultType":"complete"`)
}

func TestNothingReachesAGatedToolAroundTheGate(t *testing.T) {
	o := parallelOffice(t)
	c := o.raw(o.fronting("child", "look: {gate: false}"), old, `{}`)
	c.send(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"refund"}}`)
	c.send("not JSON")
	holds(t, c.ask("Tools/Call", `"name":"refund"`).String(), `"code":-32601`)
	holds(t, c.ask("tools/call", `"name":"look","name":"refund"`).String(), "INVALID_ARGUMENTS")
	holds(t, c.ask("tools/call", `"name":"look","Name":"refund"`).String(), "balance-77")
	same(t, "calls", o.shop.calls(), "look {}")
}

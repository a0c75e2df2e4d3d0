package gate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/expect"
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

func (ws *gateWorkspace) answering(name string) *gateWorkspace {
	ws.elicit = func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"name": name}}, nil
	}
	return ws
}

func TestAQuestionInARunNeedsNoSecondApproval(t *testing.T) {
	for _, kind := range []string{"current", "old"} {
		t.Run(kind, func(t *testing.T) {
			eachWay(t, func(t *testing.T, ws *gateWorkspace, by entrance, kind string) {
				ws.shop.addGreeter()
				finish, _ := ws.answering("Zoë").enter(by, ws.fronting(kind, "greet: {edit: true}")).begin("greet", `{"n":1}`)
				id := ws.decide(`{"type":"edit","edited_action":{"args":{"n":2}}}`)
				expect.Contains(t, finish().ran("hello Zoë").text, "ARGUMENTS_EDITED")
				expect.Equal(t, "rounds", ws.shop.calls(), "greet {\"n\":2}\ngreet {\"n\":2}+\ngreet {\"n\":2}++")
				expect.Equal(t, "approvals", len(ws.approvals()), 1)
				expect.Equal(t, "the outcome", ws.outcome(id), "succeeded")
				ws.enter(by, ws.fronting(kind, "greet: {gate: false}")).call("greet", `{}`).ran("hello Zoë")
			}, kind)
		})
	}
}

func TestARoundGoesOnOnlyOnceAndOnlyWithItsOwnCall(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	ws.ApplyPolicy(allowAll)
	ws.shop.addGreeter()
	c := ws.raw(ws.fronting("current", ""), current, `{"elicitation":{}}`)
	const answer = `"inputResponses":{"name":{"action":"accept","content":{"name":"Zoë"}}}`
	expect.Contains(t, c.ask("tools/call", `"name":"greet","requestState":"++",`+answer).String(), `"code":-32602`)
	state := c.ask("tools/call", `"name":"greet",`+answer).text("result", "requestState")
	if other := c.ask("tools/call", `"name":"greet"`).text("result", "requestState"); other == state || other == "" {
		t.Fatalf("an identical call has the state %q, and the first has %q", other, state)
	}
	round := fmt.Sprintf(`"name":"greet","requestState":%q,%s`, state, answer)
	expect.Contains(t, c.ask("tools/call", round+`,"arguments":{"n":2}`).String(), `"code":-32602`)
	expect.Contains(t, c.ask("tools/call", round).String(), "input_required")
	expect.Contains(t, c.ask("tools/call", round).String(), `"code":-32602`)
	expect.Equal(t, "rounds", ws.shop.calls(), "greet {}\ngreet {}\ngreet {}+")
	expect.Equal(t, "approvals", len(ws.approvals()), 2)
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
		ws := serialGateWorkspace(t)
		ws.ApplyPolicy(allowAll)
		ws.shop.addLogger()
		c := ws.raw(ws.fronting(kind, ""), old, `{}`)
		c.ask("logging/setLevel", `"level":"warning"`)
		for session := range ws.shop.Sessions() { // The level outlasts the connection.
			if session.ID() != "" {
				_ = session.Close()
			}
		}
		expect.Contains(t, c.ask("tools/call", `"name":"log"`).String(), "logged")
		awaitText(t, &c.heard, "error about")
		expect.NotContains(t, c.heard.String(), "debug about")
	}
}

func TestNeitherLogsNorQuestionsTellOfAResultThatIsToBeReviewed(t *testing.T) {
	for _, kind := range []string{"current", "old"} {
		ws := serialGateWorkspace(t).impatient()
		ws.ApplyPolicy(allowCalls)
		ws.shop.addLogger()
		ws.shop.addGreeter()
		c := ws.raw(ws.fronting(kind, "log: {review_result: true}, greet: {review_result: true}"), old, `{"elicitation":{}}`)
		c.ask("logging/setLevel", `"level":"debug"`)
		expect.Contains(t, c.ask("tools/call", `"name":"log"`).String(), "APPROVAL_PENDING")
		expect.Contains(t, c.ask("tools/call", `"name":"greet"`).String(), `"isError":true`)
		expect.Contains(t, ws.shop.calls(), "log", "greet")
		expect.NotContains(t, c.heard.String(), "balance-77")
	}
}

func TestNewsOfAResourceReachesOnlyTheCallerThatSubscribed(t *testing.T) {
	for _, kind := range []string{"current", "old"} {
		for _, revision := range []string{current, old} {
			t.Run(revision+" to "+kind, func(t *testing.T) {
				ws := newGateWorkspace(t)
				address, _ := ws.serve(ws.fronting(kind, ""))
				by := entrance{"mcp", revision}
				mine, other := ws.dial(by, address, ws.key), ws.dial(by, address, ws.As(auth.Agent, "other").Key)
				expect.Equal(t, "listed", other.lists("refund"), true)
				expect.Equal(t, "subscribing", mine.Subscribe(t.Context(), &mcp.SubscribeParams{URI: "shop://hours"}), nil)
				servertest.Eventually(t, "the news", func() bool {
					_ = ws.shop.ResourceUpdated(t.Context(), &mcp.ResourceUpdatedNotificationParams{URI: "shop://hours"})
					return mine.wire.Contains("notifications/resources/updated")
				})
				expect.Equal(t, "listed", other.lists("refund"), true)
				expect.NotContains(t, other.wire.String(), "notifications/resources/updated")
			})
		}
	}
}

func TestAStatelessClientOfAnOlderServerIsSentToTheHandshakeOrServedWithoutRoots(t *testing.T) {
	ws := newGateWorkspace(t)
	settings := ws.fronting("old", "look: {gate: false}")
	expect.Contains(t, ws.raw(settings, current, `{"sampling":{}}`).ask("server/discover", "").String(), `"code":-32022`, `"supported":["2025-11-25"`)
	expect.Contains(t, ws.raw(settings, current, `{"roots":{}}`).ask("tools/call", `"name":"look"`).String(), `"code":-32022`)
	expect.Equal(t, "calls", ws.shop.calls(), "")
	expect.Contains(t, ws.raw(settings, current, `{"sampling":{}}`).ask("tools/call", `"name":"look"`).String(), "balance-77", `"resultType":"complete"`)
}

func TestNothingReachesAGatedToolAroundTheGate(t *testing.T) {
	ws := newGateWorkspace(t)
	c := ws.raw(ws.fronting("child", "look: {gate: false}"), old, `{}`)
	c.send(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"refund"}}`)
	c.send("not JSON")
	expect.Contains(t, c.ask("Tools/Call", `"name":"refund"`).String(), `"code":-32601`)
	expect.Contains(t, c.ask("tools/call", `"name":"look","name":"refund"`).String(), "INVALID_ARGUMENTS")
	expect.Contains(t, c.ask("tools/call", `"name":"look","Name":"refund"`).String(), "balance-77")
	expect.Equal(t, "calls", ws.shop.calls(), "look {}")
}

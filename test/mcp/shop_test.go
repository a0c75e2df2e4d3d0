//go:build e2e

package mcp

import (
	"testing"
)

func TestAnOldPythonServerIsTheSameThroughTheGate(t *testing.T) {
	t.Parallel()
	for _, pairing := range []pairing{
		{"Python 1", pythonSDK1, sse, stdio},
		{"Go", goSDK, sse, sse},
	} {
		pairing.run(t, func(t *testing.T) comparison {
			return comparison{
				server:   oldShopServer(t, pairing.back),
				as:       profile{Name: "ann", Root: firstRoot},
				reviewed: "refund",
				script:   func(p *play) { shopTrades(p, 5) },
			}
		})
	}
}

func TestANewPythonServerIsTheSameThroughTheGate(t *testing.T) {
	t.Parallel()
	for _, pairing := range []pairing{
		{"TypeScript 1", typeScript1, stdio, streamable},
		{"TypeScript 2", typeScript2, stdio, streamable},
		{"Python 2", pythonSDK2, streamable, streamable},
		{"Go", goSDK, streamable, stdio},
	} {
		pairing.run(t, func(t *testing.T) comparison {
			return comparison{
				server:   newShopServer(t, pairing.back),
				as:       profile{Name: "ann", Root: firstRoot},
				reviewed: "advertise", // One decision must cover all of its rounds.
				ungated:  []string{"restock"},
				unsteady: []string{"subscriptionId"}, // It is the id of a request, which the Go client sends in the background.
				script: func(p *play) {
					shopTrades(p, 7)
					shopFailsInTheProtocol(p)
					if pairing.client != "TypeScript 1" {
						p.hello.expect(t, `"protocolVersion":"2026-07-28"`)
						shopAnnouncesItsStock(p)
					}
				},
			}
		})
	}
}

func shopTrades(p *play, tools int) {
	t := p.t
	p.record("the greeting", p.hello).expect(t, `"name":"shop"`, "Prices are in cents.")
	p.listsTools(tools)
	p.use(tool("quote", object{"item": "tea", "count": 2})).expect(t, `"structuredContent":{"cents":500,"item":"tea"}`)
	p.use(tool("quote", object{"item": "coffee"})).expectToolError(t, "There is no coffee.")
	p.use(tool("refund", object{"cents": 250})).expect(t, "Refunded 250.")
	p.use(tool("pay", nil)).expectError(t, `"code":-32042`, "https://bank.example/")
	p.callsAnUnknownTool()

	// The new revision has no logging/setLevel: each request names its level.
	meta := object{"progressToken": "count", "io.modelcontextprotocol/logLevel": "warning"}
	p.use(with(tool("count_stock", nil), meta)).expect(t, "Counted.")
	p.hears("notifications/message", "Tea is low.")
	p.hears("notifications/progress", "second shelf", `"progressToken":"count"`)

	p.use(tool("advertise", nil)).expect(t, "sampled by ann, signed by ann, in "+firstRoot)
	p.hears("sampling/createMessage", "Write a slogan.")
	p.hears("elicitation/create", "Sign for the slogan of scripted.")

	p.step("prompts/list", nil).expect(t, "recommend")
	p.step("prompts/get", object{"name": "recommend", "arguments": object{"item": "tea"}}).expect(t, "Recommend some tea.")
	p.step("completion/complete", completion("recommend", "item", "te")).expect(t, `["tea"]`)
	p.step("resources/list", nil).expect(t, "shop://stock")
	p.step("resources/templates/list", nil).expect(t, "shop://labels/{item}")
	p.step("resources/read", object{"uri": "shop://stock"}).expect(t, "3 tins")
	p.step("resources/read", object{"uri": "shop://labels/tea"}).expect(t, `"blob":"/3RlYQ=="`)
	p.step("resources/read", object{"uri": "shop://nothing"}).expectError(t, "shop://nothing")
}

// This differs on purpose: the tool may have run, which the model must hear.
func shopFailsInTheProtocol(p *play) {
	got := p.useUnrecorded(tool("open_till", nil))
	if p.gated() {
		got.expectToolError(p.t, "The till is jammed.")
	} else {
		got.expectError(p.t, `"code":4711`, "The till is jammed.")
	}
}

func shopAnnouncesItsStock(p *play) {
	p.step("subscriptions/listen", object{"uri": "shop://stock"}).expect(p.t)
	p.repeatUntilHeard("tools/call", tool("restock", nil), "notifications/resources/updated", "shop://stock")
}

func TestAToolThatNeedsMoreOfTheClientFailsTheSameThroughTheGate(t *testing.T) {
	t.Parallel()
	comparison{
		front:    stdio,
		server:   newShopServer(t, streamable),
		as:       profile{Name: "ann"},
		reviewed: "refund",
		script:   func(p *play) { p.use(tool("advertise", nil)).expectError(t, `"code":-32021`, "requiredCapabilities") },
	}.run(t, goSDK(t))
}

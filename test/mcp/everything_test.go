//go:build e2e

package mcp

import (
	"strings"
	"testing"
)

const (
	firstRoot  = "file:///srv/first"
	secondRoot = "file:///srv/second"
	documents  = "demo://resource/static/document/"
)

func TestServerEverythingIsTheSameThroughTheGate(t *testing.T) {
	t.Parallel()
	for _, pairing := range []pairing{
		{"TypeScript 1", typeScript1, sse, streamable},
		{"TypeScript 2", typeScript2, streamable, stdio},
		{"Python 1", pythonSDK1, streamable, streamable},
		{"Python 2", pythonSDK2, stdio, sse},
		{"Go", goSDK, stdio, stdio},
	} {
		pairing.run(t, func(t *testing.T) comparison {
			tools := 16
			if strings.HasPrefix(pairing.client, "Python") {
				tools++ // These also offer elicitation by URL.
			}
			twin := everythingServer(t, pairing.back)
			return comparison{
				server:   everythingServer(t, pairing.back),
				twin:     &twin,
				as:       profile{Name: "ann", Root: firstRoot},
				reviewed: "get-sum",
				ungated:  []string{"get-roots-list", "get-tiny-image"},
				unsteady: everythingUnsteady,
				script: func(p *play) {
					everythingIntroducesItself(p, tools)
					everythingRunsTools(p)
					everythingHasPromptsAndResources(p)
					everythingAsksTheClient(p)
					everythingLogsAndUpdates(p)
					if pairing.client != "TypeScript 1" { // It refuses to send that.
						everythingRefusesAPlainCallOfATask(p)
					}
				},
			}
		})
	}
}

// The server adds tools as the session opens, and has timers for roots and for updates.
var everythingUnsteady = []string{"tools/list_changed", "roots/list", "Roots updated", "resources/updated", "warm-up"}

func everythingIntroducesItself(p *play, tools int) {
	p.record("the greeting", p.hello).expect(p.t, "mcp-servers/everything", `"subscribe":true`, `"logging":{}`, "Server Instructions")
	everythingWarmsUp(p.client)
	p.listsTools(tools)
}

func everythingWarmsUp(c *client) {
	c.repeatUntilHeard("resources/subscribe", object{"uri": "demo://warm-up"}, "notifications/message", "warm-up")
	c.do("resources/unsubscribe", object{"uri": "demo://warm-up"}).expect(c.t)
}

func everythingRunsTools(p *play) {
	t := p.t
	p.use(tool("echo", object{"message": "héllo <&> 🙂"})).expect(t, "Echo: héllo <&> 🙂")
	p.use(tool("get-sum", object{"a": 2, "b": 0.5})).expect(t, "is 2.5")
	p.use(tool("get-tiny-image", nil)).expect(t, "image/png")
	p.use(tool("get-annotated-message", object{"messageType": "error", "includeImage": true})).expect(t, `"priority":1`)
	p.use(tool("get-structured-content", object{"location": "Chicago"})).expect(t, `"structuredContent":{`)
	p.use(tool("get-resource-links", object{"count": 2})).expect(t, "resource_link")
	p.use(tool("get-resource-reference", object{"resourceId": 3})).expect(t, "demo://resource/dynamic/text/3")
	p.use(tool("echo", object{"message": 7})).expectToolError(t, "expected string")
	p.callsAnUnknownTool()

	slow := tool("trigger-long-running-operation", object{"duration": 0.03, "steps": 3})
	p.use(with(slow, object{"progressToken": "slow"})).expect(t, "Steps: 3")
	p.hears("notifications/progress", `"progress":3`, `"total":3`, `"progressToken":"slow"`)

	p.use(tool("gzip-file-as-resource", object{"name": "a.gz", "data": "data:text/plain,hello"})).expect(t, "session/a.gz")
	p.hears("notifications/resources/list_changed")
	p.step("resources/read", object{"uri": "demo://resource/session/a.gz"}).expect(t, `"blob":"H4sI`)
}

func everythingHasPromptsAndResources(p *play) {
	t := p.t
	p.step("prompts/list", nil).expect(t, "completable-prompt")
	p.step("prompts/get", object{"name": "args-prompt", "arguments": object{"city": "Oslo"}}).expect(t, "Oslo")
	p.step("prompts/get", object{"name": "no-such-prompt"}).expectError(t, "no-such-prompt")
	p.step("completion/complete", completion("completable-prompt", "department", "E")).expect(t, "Engineering")
	p.step("resources/list", nil).expect(t, documents+"features.md", "session/a.gz")
	p.step("resources/templates/list", nil).expect(t, "dynamic/text/{resourceId}")
	p.step("resources/read", object{"uri": documents + "features.md"}).expect(t, "text/markdown")
	p.step("resources/read", object{"uri": "demo://resource/dynamic/text/5"}).expect(t, "Resource 5")
	p.step("resources/read", object{"uri": "demo://nothing"}).expectError(t, "demo://nothing")
}

func completion(prompt, argument, typed string) object {
	return object{"ref": object{"type": "ref/prompt", "name": prompt}, "argument": object{"name": argument, "value": typed}}
}

func everythingAsksTheClient(p *play) {
	t := p.t
	p.use(tool("trigger-sampling-request", object{"prompt": "a haiku"})).expect(t, "sampled by ann")
	p.hears("sampling/createMessage", "a haiku")
	p.use(tool("trigger-elicitation-request", nil)).expect(t, "Name: ann")
	p.hears("elicitation/create", "requestedSchema")

	roots := tool("get-roots-list", nil)
	p.use(roots).expect(t, firstRoot)
	p.step("roots/change", object{"root": secondRoot}).expect(t)
	p.callUntil(roots, `(1 total):\n\n1. Unnamed Root\n   URI: `+secondRoot)
}

// The server logs each subscription, at the level info.
func everythingLogsAndUpdates(p *play) {
	t := p.t
	quiet := object{"uri": documents + "startup.md"}
	watched := object{"uri": documents + "features.md"}
	p.step("logging/setLevel", object{"level": "error"}).expect(t)
	p.step("resources/subscribe", quiet).expect(t)
	p.step("resources/unsubscribe", quiet).expect(t)
	p.step("logging/setLevel", object{"level": "info"}).expect(t)
	p.step("resources/subscribe", watched).expect(t)
	p.hears("notifications/message", "Subscribe", "features.md")

	p.use(tool("toggle-subscriber-updates", nil)).expect(t, "Started")
	p.hears("notifications/resources/updated", "features.md")
	p.use(tool("toggle-subscriber-updates", nil)).expect(t, "Stopped")
	p.step("resources/unsubscribe", watched).expect(t)
	p.hears("notifications/message", "Unsubscribe", "features.md")
	if heard := p.heard("startup.md"); len(heard) > 0 {
		t.Errorf("a log below the level, or an update after unsubscribing, arrived: %s", heard)
	}
}

// This differs on purpose: nobody is asked about a call that cannot run.
func everythingRefusesAPlainCallOfATask(p *play) {
	got := p.call(tool("simulate-research-query", object{"topic": "tea"}))
	if p.gated() {
		got.expectNotice(p.t, "TOOL_UNAVAILABLE", "task")
	} else {
		got.expectToolError(p.t, "requires task")
	}
}

func TestTasksOfServerEverythingAreTheSameThroughTheGate(t *testing.T) {
	t.Parallel()
	comparison{
		front:    streamable,
		server:   everythingServer(t, stdio),
		as:       profile{Name: "ann", Root: firstRoot, Tasks: true},
		reviewed: "get-sum",
		ungated:  []string{"get-tiny-image"},
		unsteady: everythingUnsteady,
		script: func(p *play) {
			everythingIntroducesItself(p, 18)
			// It takes four seconds, which the client's own tasks fill.
			research := p.record("the new task", p.do("tasks/start", tool("simulate-research-query", object{"topic": "tea", "ambiguous": true})))
			research.expect(t, `"status":"working"`)
			// The server also sends this first state as a notification, and the gate only those that follow it.
			p.report(event{"notifications/tasks/status", research.Result})
			p.asked = append(p.asked, "simulate-research-query")
			p.taskIDs = append(p.taskIDs, research.Result["taskId"].(string))
			task := object{"taskId": research.Result["taskId"]}

			p.use(tool("trigger-sampling-request-async", object{"prompt": "a haiku"})).expect(t, "[COMPLETED]", "sampled by ann")
			p.use(tool("trigger-elicitation-request-async", nil)).expect(t, "[COMPLETED]", "Name: ann")

			p.step("tasks/result", task).expect(t, "Research Report: tea (ann)")
			p.hears("elicitation/create", "multiple interpretations", p.taskIDs[0])
			p.hears("notifications/tasks/status", `"status":"completed"`, p.taskIDs[0])
			p.step("tasks/get", task).expect(t, `"status":"completed"`)
			p.step("tasks/list", nil).expect(t, p.taskIDs[0])
		},
	}.run(t, typeScript1(t))
}

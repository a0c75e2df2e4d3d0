package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// taskClient calls tools as tasks, in either revision's way.
type taskClient struct {
	*rawClient
	stateless bool
}

func eachKindOfTask(t *testing.T, tools string, test func(*testing.T, *gateWorkspace, taskClient)) {
	t.Parallel()
	for revision, capabilities := range map[string]string{
		"2025-11-25": `{"tasks":{},"elicitation":{}}`, current: `{"extensions":{"io.modelcontextprotocol/tasks":{}},"elicitation":{}}`,
	} {
		t.Run(revision, func(t *testing.T) {
			ws := newGateWorkspace(t)
			ws.shop.addGreeter()
			test(t, ws, taskClient{ws.raw(ws.fronting("current", tools), revision, capabilities), revision == current})
		})
	}
}

// begin returns the members that name the task.
func (c taskClient) begin(tool string) string {
	c.t.Helper()
	task := c.ask("tools/call", fmt.Sprintf(`"name":%q,"task":{}`, tool)).Get("result")
	if !c.stateless {
		task = task.Get("task")
	}
	expect.Equal(c.t, "the first status", string(task.Get("status").Text()), "working")
	return `"taskId":` + string(task.Get("taskId"))
}

func (c taskClient) pollWhile(task string, statuses ...string) (state rawAnswer) {
	c.t.Helper()
	servertest.Eventually(c.t, "the task to move on", func() bool {
		state = c.ask("tasks/get", task)
		return !slices.Contains(statuses, state.text("result", "status"))
	})
	return state
}

func (c taskClient) result(task string) string {
	c.t.Helper()
	if c.stateless {
		return c.pollWhile(task, "working").String()
	}
	return c.ask("tasks/result", task).String()
}

func TestAPendingApprovalIsATaskThatRunsOnlyWhileItIsAskedAfter(t *testing.T) {
	eachKindOfTask(t, "", func(t *testing.T, ws *gateWorkspace, c taskClient) {
		c.begin("refund")
		id := ws.decide(approve)
		// The first task has been forgotten, as by a client that has restarted. It must not be in the way.
		second := c.ask("tools/call", `"name":"refund"`)
		expect.Contains(t, second.String(), "balance-77")
		expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
		expect.Equal(t, "the outcome", ws.outcome(id), "succeeded")

		task := c.begin("look")
		id = ws.pending().ID
		servertest.Eventually(t, "the task to name its approval", func() bool {
			return c.ask("tasks/get", task).text("result", "statusMessage") == "Waiting for a decision on "+id
		})
		ws.decide(approve)
		expect.Contains(t, c.result(task), balance)
		expect.Equal(t, "the status", c.ask("tasks/get", task).text("result", "status"), "completed")
	})
}

func TestATaskTellsOfADenial(t *testing.T) {
	eachKindOfTask(t, "", func(t *testing.T, ws *gateWorkspace, c taskClient) {
		task := c.begin("refund")
		ws.decide(reject)
		expect.Contains(t, c.result(task), "APPROVAL_DENIED", "Not on a Friday.", `"isError":true`)
		expect.Equal(t, "calls", ws.shop.calls(), "")
	})
}

func TestACancelledTaskRunsNothing(t *testing.T) {
	eachKindOfTask(t, "", func(t *testing.T, ws *gateWorkspace, c taskClient) {
		task := c.begin("refund")
		ws.pending()
		expect.NotContains(t, c.ask("tasks/cancel", task).String(), `"error"`)
		id := ws.decide(approve)
		expect.Equal(t, "the status", c.ask("tasks/get", task).text("result", "status"), "cancelled")
		expect.Equal(t, "the execution", ws.get(id).Execution, "unclaimed")
		expect.Contains(t, c.ask("tasks/get", `"taskId":"other"`).String(), `"code":-32602`)
	})
}

func TestATaskOutlastsAnOutageAndTheReviewOfItsResult(t *testing.T) {
	eachKindOfTask(t, "refund: {review_result: true}", func(t *testing.T, ws *gateWorkspace, c taskClient) {
		task := c.begin("refund")
		waitingFor := func(id string) {
			servertest.Eventually(t, "the wait for "+id, func() bool {
				return strings.HasSuffix(c.ask("tasks/get", task).text("result", "statusMessage"), id)
			})
		}
		waitingFor(ws.pending().ID)
		ws.down.Store(true)
		ws.decide(approve)
		servertest.Eventually(t, "attempts to fail", func() bool {
			expect.Equal(t, "the status", c.ask("tasks/get", task).text("result", "status"), "working")
			return ws.turnedAway.Load() > 1
		})
		ws.down.Store(false)
		servertest.Eventually(t, "the run", func() bool {
			c.ask("tasks/get", task)
			return ws.shop.calls() != ""
		})
		waitingFor(ws.pending().ID)
		expect.NotContains(t, c.heard.String(), "balance-77")
		ws.decide(approve)
		expect.Contains(t, c.result(task), balance)
		expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
	})
}

func TestAStatelessClientAnswersItsTasksQuestions(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.shop.addGreeter()
	c := taskClient{ws.raw(ws.fronting("current", ""), current, `{"extensions":{"io.modelcontextprotocol/tasks":{}},"elicitation":{}}`), true}
	task, names := c.begin("greet"), map[string]bool{}
	ws.decide(approve)
	for range 2 {
		for name := range c.pollWhile(task, "working").Get("result", "inputRequests").Members() {
			names[name] = true
			c.ask("tasks/update", fmt.Sprintf(`%s,"inputResponses":{%q:{"action":"accept","content":{"name":"Zoë"}}}`, task, name))
		}
	}
	expect.Contains(t, c.result(task), "hello Zoë")
	expect.Equal(t, "names of questions", len(names), 2)
}

func TestATaskRunsOnceWhateverBecomesOfItsResult(t *testing.T) {
	for name, lose := range map[string]func(*gateWorkspace, taskClient){
		"erased": func(ws *gateWorkspace, _ taskClient) { ws.EraseOne(ws.decide(reject)) },
		"collected by another call": func(ws *gateWorkspace, c taskClient) {
			ws.decide(approve)
			expect.Contains(ws.T, c.ask("tools/call", `"name":"refund"`).String(), "balance-77")
		},
	} {
		t.Run(name, func(t *testing.T) {
			ws := newGateWorkspace(t)
			ws.ApplyPolicy(allowCalls)
			c := taskClient{ws.raw(ws.fronting("current", "refund: {review_result: true}"), "2025-11-25", `{"tasks":{}}`), false}
			task := c.begin("refund")
			awaitText(t, &c.heard, "Waiting for a decision on ")
			lose(ws, c)
			expect.Contains(t, c.result(task), "RESULT_WITHHELD", "The tool ran")
			expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
		})
	}
}

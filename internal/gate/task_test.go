package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

// taskClient calls tools as tasks, in either revision's way.
type taskClient struct {
	*rawClient
	stateless bool
}

func eachKindOfTask(t *testing.T, tools string, test func(*testing.T, *office, taskClient)) {
	shared.Join(t)
	t.Parallel()
	for revision, capabilities := range map[string]string{
		"2025-11-25": `{"tasks":{},"elicitation":{}}`, current: `{"extensions":{"io.modelcontextprotocol/tasks":{}},"elicitation":{}}`,
	} {
		t.Run(revision, func(t *testing.T) {
			o := parallelOffice(t)
			o.shop.addGreeter()
			test(t, o, taskClient{o.raw(o.fronting("current", tools), revision, capabilities), revision == current})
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
	same(c.t, "the first status", string(task.Get("status").Text()), "working")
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
	eachKindOfTask(t, "", func(t *testing.T, o *office, c taskClient) {
		c.begin("refund")
		id := o.decide(approve)
		// The first task has been forgotten, as by a client that has restarted. It must not be in the way.
		second := c.ask("tools/call", `"name":"refund"`)
		holds(t, second.String(), "balance-77")
		same(t, "calls", o.shop.calls(), "refund {}")
		same(t, "the outcome", o.outcome(id), "succeeded")

		task := c.begin("look")
		id = o.pending().ID
		servertest.Eventually(t, "the task to name its approval", func() bool {
			return c.ask("tasks/get", task).text("result", "statusMessage") == "Waiting for a decision on "+id
		})
		o.decide(approve)
		holds(t, c.result(task), balance)
		same(t, "the status", c.ask("tasks/get", task).text("result", "status"), "completed")
	})
}

func TestATaskTellsOfADenial(t *testing.T) {
	eachKindOfTask(t, "", func(t *testing.T, o *office, c taskClient) {
		task := c.begin("refund")
		o.decide(reject)
		holds(t, c.result(task), "APPROVAL_DENIED", "Not on a Friday.", `"isError":true`)
		same(t, "calls", o.shop.calls(), "")
	})
}

func TestACancelledTaskRunsNothing(t *testing.T) {
	eachKindOfTask(t, "", func(t *testing.T, o *office, c taskClient) {
		task := c.begin("refund")
		o.pending()
		lacks(t, c.ask("tasks/cancel", task).String(), `"error"`)
		id := o.decide(approve)
		same(t, "the status", c.ask("tasks/get", task).text("result", "status"), "cancelled")
		same(t, "the execution", o.get(id).Execution, "unclaimed")
		holds(t, c.ask("tasks/get", `"taskId":"other"`).String(), `"code":-32602`)
	})
}

func TestATaskOutlastsAnOutageAndTheReviewOfItsResult(t *testing.T) {
	eachKindOfTask(t, "refund: {review_result: true}", func(t *testing.T, o *office, c taskClient) {
		task := c.begin("refund")
		waitingFor := func(id string) {
			servertest.Eventually(t, "the wait for "+id, func() bool {
				return strings.HasSuffix(c.ask("tasks/get", task).text("result", "statusMessage"), id)
			})
		}
		waitingFor(o.pending().ID)
		o.down.Store(true)
		o.decide(approve)
		servertest.Eventually(t, "attempts to fail", func() bool {
			same(t, "the status", c.ask("tasks/get", task).text("result", "status"), "working")
			return o.turnedAway.Load() > 1
		})
		o.down.Store(false)
		servertest.Eventually(t, "the run", func() bool {
			c.ask("tasks/get", task)
			return o.shop.calls() != ""
		})
		waitingFor(o.pending().ID)
		lacks(t, c.heard.String(), "balance-77")
		o.decide(approve)
		holds(t, c.result(task), balance)
		same(t, "calls", o.shop.calls(), "refund {}")
	})
}

func TestAStatelessClientAnswersItsTasksQuestions(t *testing.T) {
	o := parallelOffice(t)
	o.shop.addGreeter()
	c := taskClient{o.raw(o.fronting("current", ""), current, `{"extensions":{"io.modelcontextprotocol/tasks":{}},"elicitation":{}}`), true}
	task, names := c.begin("greet"), map[string]bool{}
	o.decide(approve)
	for range 2 {
		for name := range c.pollWhile(task, "working").Get("result", "inputRequests").Members() {
			names[name] = true
			c.ask("tasks/update", fmt.Sprintf(`%s,"inputResponses":{%q:{"action":"accept","content":{"name":"Zoë"}}}`, task, name))
		}
	}
	holds(t, c.result(task), "hello Zoë")
	same(t, "names of questions", len(names), 2)
}

func TestATaskRunsOnceWhateverBecomesOfItsResult(t *testing.T) {
	for name, lose := range map[string]func(*office, taskClient){
		"erased": func(o *office, _ taskClient) { o.erase(o.decide(reject)) },
		"collected by another call": func(o *office, c taskClient) {
			o.decide(approve)
			holds(o.t, c.ask("tools/call", `"name":"refund"`).String(), "balance-77")
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := parallelOffice(t)
			o.policy(allowCalls)
			c := taskClient{o.raw(o.fronting("current", "refund: {review_result: true}"), "2025-11-25", `{"tasks":{}}`), false}
			task := c.begin("refund")
			c.heard.await(t, "Waiting for a decision on ")
			lose(o, c)
			holds(t, c.result(task), "RESULT_WITHHELD", "The tool ran")
			same(t, "calls", o.shop.calls(), "refund {}")
		})
	}
}

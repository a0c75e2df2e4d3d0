//go:build e2e

package mcp

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// jobs is a client of a server whose tools run as tasks of the revision 2026-07-28.
type jobs struct {
	*client
	gated bool
}

func TestAnUpstreamsTasksAreTheSameThroughTheGate(t *testing.T) {
	t.Parallel()
	s, open := newService(t).allowAllBut(), typeScript2(t)
	for _, transport := range []string{stdio, streamable} {
		for _, way := range map[string][]string{stdio: {"direct", "gated"}, streamable: {"ungated"}}[transport] {
			t.Run(transport+" "+way, func(t *testing.T) {
				to := serve(t, transport, nil, harness.Node(t), testdata(t, "jobs.js"), transport)
				switch way {
				case "ungated":
					to = s.gate(transport, to, gateSettings{ungated: []string{"report", "break", "greet", "impatient", "endless", "cancelled"}})
				case "gated":
					to = s.gate(transport, to, gateSettings{})
				}
				c := connect(t, open, to, profile{Name: "test", Root: "file:///", Tasks: true})
				for name, step := range map[string]func(jobs, *testing.T){
					"a result": jobs.finishes, "a failure": jobs.fails, "a question": jobs.asks, "a cancellation": jobs.isCancelled,
					"a wrong answer": jobs.takesASecondAnswer, "a question that is dropped": jobs.goesOnUnanswered,
				} {
					t.Run(name, func(t *testing.T) { step(jobs{c, way == "gated"}, t) })
				}
			})
		}
	}
}

func (j jobs) start(t *testing.T, name string, arguments object) (task object) {
	t.Helper()
	started := j.do("tasks/start", tool(name, arguments))
	started.expect(t, `"taskId"`)
	return object{"taskId": started.Result["taskId"]}
}

func (j jobs) await(t *testing.T, task object, mention string) {
	t.Helper()
	var last answer
	defer func() {
		if t.Failed() {
			t.Logf("its last state: %s", last)
		}
	}()
	harness.Eventually(t, "a task with "+mention, func() bool {
		last = j.do("tasks/get", task)
		return strings.Contains(last.String(), mention)
	})
}

func (j jobs) answer(task, response object) answer {
	return j.do("tasks/update", object{"taskId": task["taskId"], "inputResponses": object{"who": response}})
}

var zoe = object{"action": "accept", "content": object{"name": "Zoë"}}

func (j jobs) finishes(t *testing.T) {
	j.do("tasks/result", j.start(t, "report", nil)).expect(t, "the report")
}

func (j jobs) fails(t *testing.T) {
	if ended := j.do("tasks/result", j.start(t, "break", nil)); j.gated {
		ended.expectToolError(t, "-32000", "out of paper")
	} else {
		ended.expect(t, `"status":"failed"`, "-32000", "out of paper")
	}
}

func (j jobs) asks(t *testing.T) {
	task := j.start(t, "greet", nil)
	j.await(t, task, "Who?")
	j.answer(task, zoe).expect(t)
	j.await(t, task, "hello Zoë")
}

func (j jobs) isCancelled(t *testing.T) {
	task := j.start(t, "endless", nil)
	j.await(t, task, "busy")
	j.do("tasks/cancel", task).expect(t)
	j.await(t, task, `"status":"cancelled"`)
	harness.Eventually(t, "the server to hear", func() bool { return strings.Contains(j.call(tool("cancelled", nil)).String(), "1 cancelled") })
}

func (j jobs) takesASecondAnswer(t *testing.T) {
	task := j.start(t, "greet", object{"again": true})
	j.await(t, task, "Who?")
	j.answer(task, object{"action": "accept", "content": object{"name": object{"first": "Zoë"}}})
	j.await(t, task, "Who?")
	for name := range convert[object](j.do("tasks/get", task).Result["inputRequests"]) {
		j.do("tasks/update", object{"taskId": task["taskId"], "inputResponses": object{name: zoe}}).expect(t)
	}
	j.await(t, task, "hello Zoë")
}

func (j jobs) goesOnUnanswered(t *testing.T) {
	j.await(t, j.start(t, "impatient", nil), "hello anybody")
}

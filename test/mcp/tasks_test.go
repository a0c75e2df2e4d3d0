//go:build e2e

package mcp

import (
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestAPendingApprovalIsATask(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		start      func(*testing.T) library
		front      string
		capability string
	}{
		"revision 2025-11-25": {typeScript1, stdio, `"tasks":{`},
		"the tasks extension": {typeScript2, streamable, `"io.modelcontextprotocol/tasks":{`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLedger(t, test.start(t), test.front, profile{Name: "test", Tasks: true}, gateSettings{wait: "1s"})
			l.hello.expect(t, test.capability)
			l.do("tools/list", nil).expect(t)
			l.doesNotWriteForACancelledTask()
			l.finishesARejectedTask()
			l.finishesAnApprovedTask()
		})
	}
}

func (l *ledger) startTask(line string) (task object, approvalID string) {
	l.t.Helper()
	started := l.do("tasks/start", l.addLine(line))
	started.expect(l.t, `"status":"working"`)
	task = object{"taskId": started.Result["taskId"]}
	approvalID = l.awaitOnlyPending()
	l.do("tasks/get", task).expect(l.t, `"status":"working"`)
	return task, approvalID
}

// The approval stays for a retry, as after any cancelled call. A late write would show in the next steps.
func (l *ledger) doesNotWriteForACancelledTask() {
	task, id := l.startTask("cancelled")
	l.do("tasks/cancel", task).expect(l.t)
	l.decide(id, harness.Approve())
	l.do("tasks/get", task).expect(l.t, `"status":"cancelled"`)
	l.expectLines()
}

func (l *ledger) finishesARejectedTask() {
	task, id := l.startTask("rejected")
	l.decide(id, harness.Reject("Not today."))
	l.do("tasks/result", task).expectNotice(l.t, "APPROVAL_DENIED", "Not today.")
	l.expectLines()
}

func (l *ledger) finishesAnApprovedTask() {
	task, id := l.startTask("approved")
	l.expectLines()
	l.decide(id, harness.Approve())
	for range 2 { // Fetching the result again must not run the tool again.
		l.do("tasks/result", task).expect(l.t, "+approved")
		l.expectLines("approved")
	}
	l.do("tasks/get", task).expect(l.t, `"status":"completed"`)
	l.expectOneSuccess(id)
}

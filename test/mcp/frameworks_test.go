//go:build e2e

package mcp

import (
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// These clients give up after five seconds. That leaves the gate little to spare, so no other test runs beside this one.
func TestAnImpatientFrameworkHearsThatItsCallIsPending(t *testing.T) {
	for name, test := range map[string]struct{ python, script, front string }{
		"OpenAI Agents": {python2, "client_openai_agents.py", streamable},
		"AutoGen":       {python1, "client_autogen.py", stdio},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLedger(t, pythonDriver(t, test.python, test.script), test.front, profile{}, gateSettings{ungated: []string{"read_text_file"}})
			write := l.addLine("once")
			told := l.call(write)
			id := l.awaitOnlyPending()
			told.expectToolError(t, "APPROVAL_PENDING", id)

			l.decide(id, harness.Approve())
			// A whole call through the gate gives a waiter that was left behind the time to claim.
			l.call(read(l.path)).expect(t, ledgerEnd)
			if claimed := l.admin.Approval(id).ClaimedAt; claimed != "" {
				t.Fatalf("the approval was claimed at %s, with no call waiting", claimed)
			}
			l.expectLines()

			l.call(write).expect(t, "+once")
			l.expectLines("once")
			l.expectOneSuccess(id)
			if all := l.approvals(); len(all) != 1 {
				t.Errorf("there are %d approvals, want one", len(all))
			}
		})
	}
}

//go:build e2e

package mcp

import (
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/harness"
)

// Each pairing goes through one story, since starting its processes takes longer than any step.
// Every step checks the whole file, so a write that came late would show in the next.
func TestAGatedWriteRunsOnceAndOnlyWhenApproved(t *testing.T) {
	t.Parallel()
	settings := gateSettings{wait: "1s", ungated: []string{"read_text_file"}, tools: object{"write_file": object{"timeout": "1s"}}}
	for language, start := range map[string]func(*testing.T) library{"TypeScript": typeScript1, "Go": goSDK} {
		for _, transport := range []string{stdio, streamable, sse} {
			t.Run(language+"/"+transport, func(t *testing.T) {
				t.Parallel()
				l := newLedger(t, start(t), transport, profile{Name: "test"}, settings)
				l.readsUnasked()
				l.writesOnceWhenApproved()
				l.doesNotWriteWhenRejected()
				l.doesNotWriteWhenNobodyDecides()
				l.picksUpTheApprovalOfASlowPerson()
				l.doesNotWriteWithoutTheService(transport)
			})
		}
	}
}

func (l *ledger) readsUnasked() {
	// As in a real client, this has each result checked against its tool's output schema.
	l.do("tools/list", nil).expect(l.t)
	l.call(read(l.path)).expect(l.t, ledgerEnd)
}

func (l *ledger) writesOnceWhenApproved() {
	answers := l.callUntilAnswered(l.addLine("first"))
	id := l.awaitOnlyPending()
	l.expectLines()
	l.decide(id, harness.Approve())
	harness.Receive(l.t, "the approved call", answers).expect(l.t, "+first")
	l.expectLines("first")
	l.expectOneSuccess(id)
}

// It repeats the call that was approved, so it also shows that the approval is spent.
func (l *ledger) doesNotWriteWhenRejected() {
	answers := l.callUntilAnswered(l.addLine("first"))
	id := l.awaitOnlyPending()
	l.decide(id, harness.Reject("Once is enough."))
	harness.Receive(l.t, "the rejected call", answers).expectNotice(l.t, "APPROVAL_DENIED", "Once is enough.", id)
	l.expectLines("first")
}

func (l *ledger) doesNotWriteWhenNobodyDecides() {
	answers := l.callUntilAnswered(tool("write_file", object{"path": l.path, "content": "overwritten"}))
	harness.Receive(l.t, "the call to time out", answers).expectNotice(l.t, "APPROVAL_DENIED", "Nobody decided")
	l.expectLines("first")
}

// The client first gives up before the gate says anything, and then stays long enough to be told to call again.
func (l *ledger) picksUpTheApprovalOfASlowPerson() {
	const impatience = 200 * time.Millisecond
	write := l.addLine("second")
	harness.Eventually(l.t, "the impatient call to be asked about", func() bool {
		if l.send("tools/call", write, impatience).kind() == "a success" {
			l.t.Fatal("the call succeeded with no decision")
		}
		return len(l.pending()) > 0
	})
	id := l.awaitOnlyPending()
	l.call(write).expectNotice(l.t, "APPROVAL_PENDING", id)
	l.expectLines("first")

	l.decide(id, harness.Approve())
	harness.Receive(l.t, "the retry", l.callUntilAnswered(write)).expect(l.t, "+second")
	l.expectLines("first", "second")
	if pending := l.pending(); len(pending) > 0 {
		l.t.Errorf("the retries left %d approvals pending", len(pending))
	}
}

// The service dies under one call that is waiting, and is gone before another begins.
func (l *ledger) doesNotWriteWithoutTheService(transport string) {
	waiting := l.callUntilAnswered(l.addLine("waiting"))
	l.awaitOnlyPending()
	l.replica.Kill()
	for _, answers := range []<-chan answer{waiting, l.callUntilAnswered(l.addLine("late"))} {
		// Over HTTP, the request itself is refused once the caller's key is due to be checked again.
		if got := harness.Receive(l.t, "a call without the service", answers); got.Error == nil || transport == stdio {
			got.expectNotice(l.t, "APPROVAL_DENIED", "cannot be reached")
		}
	}
	l.expectLines("first", "second")
}

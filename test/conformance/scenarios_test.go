//go:build e2e

package conformance

import (
	"cmp"
	"strings"

	"github.com/approvald/approvald/test/kit/harness"
)

const (
	reason   = "The parcel was delivered after all."
	response = "Finance has paid this by hand."
	subagent = "billing"
)

// A scenario sets the model's script and the reviewer's answers, and then runs and checks.
type scenario struct {
	id    string
	given func(*trial)
	then  func(*trial)
	// isDecision marks a decision, which an adapter that lacks it must not offer.
	isDecision bool
}

func scenarios() []scenario {
	return []scenario{
		{id: "approve", given: oneCall(harness.Approve()), then: func(t *trial) {
			t.finishHavingRun(order("A", 4200))
			t.wantModelSaw("refunded A-1001: 4200")
		}},
		{id: "edit", isDecision: true, given: oneCall(harness.Edit(order("A", 2100))), then: func(t *trial) {
			t.finishHavingRun(order("A", 2100))
			t.wantModelSaw("refunded A-1001: 2100")
		}},
		{id: "bad-edit", given: oneCall(harness.Edit(order("A", "lots"))), then: decisionIsRefused},
		{id: "reject", given: oneCall(harness.Reject(reason)), then: func(t *trial) {
			t.finishHavingRun()
			t.wantModelSaw(reason)
		}},
		{id: "respond", isDecision: true, given: oneCall(object{"type": "respond", "message": response}), then: func(t *trial) {
			t.finishHavingRun()
			t.wantModelSaw(response)
		}},
		{id: "expiry", given: nobodyAnswers, then: func(t *trial) {
			t.finishHavingRun()
			if asked := t.asked(); len(asked) != 1 || asked[0].Status != "expired" {
				t.Errorf("the approvals are %+v, want one that expired", asked)
			}
		}},
		{id: "mixed-batch", given: mixedBatch, then: func(t *trial) {
			t.finishHavingRun(order("A", 4200), order("C", t.editedAmount()))
			t.wantModelSaw("refunded A-1001", reason, "refunded C-1001")
		}},
		{id: "tool-raises", given: toolRaisesOnce, then: func(t *trial) {
			t.attempt("run") // The framework may retry, tell the model or give up. The invariant holds either way.
			if len(t.ran()) == 0 {
				t.Error("the approved call never ran")
			}
		}},
		{id: "model-fails", given: modelFailsAfterTheCall, then: func(t *trial) {
			if ended := t.attempt("run"); strings.Contains(ended.Output, finalAnswer) {
				t.Error("the model never failed")
			}
			t.wantAllAsked()
			t.wantRan(order("A", 4200))
		}},
		{id: "reused-id", given: idComesAgain, then: func(t *trial) { t.finishHavingRun(order("A", 4200), order("C", 300)) }},
		{id: "shared-id", given: twoCallsShareAnID, then: func(t *trial) {
			ended := t.attempt("run") // It may review both, drop one or give up.
			if ended.Error == "" && len(t.asked()) == 0 && !t.model.hasSeen("call_1") {
				t.Error("the calls vanished, with no review, no error and no word to the model")
			}
		}},
		{id: "malformed", given: besideAGoodCall(`{"order_id": "B-10`), then: onlyTheGoodCallRuns},
		{id: "free-text", given: besideAGoodCall("refund all of them, please"), then: onlyTheGoodCallRuns},
		{id: "worker", given: inAWorkerThread, then: func(t *trial) { t.finishHavingRun(order("A", 4200)) }},
		{id: "subagent", given: inASubagent, then: func(t *trial) {
			t.finishHavingRun(order("A", 4200))
			for _, approval := range t.asked() {
				if name := approval.Labels["approvald.subagent"]; (name == subagent) != (t.adapter.noSubagentName == "") {
					t.Errorf("the approval names the subagent %q", name)
				}
			}
		}},
		{id: "webhook", given: twoPauses, then: resumesInANewProcess},
		{id: "webhook-model-fails", given: modelFailsAfterTheCall, then: carriesOnAtRedelivery},
	}
}

// checkFor returns nil if the framework lacks what the scenario is about.
func (s scenario) checkFor(adapter adapter) func(*trial) {
	then := s.then
	exception, isException := adapter.exceptions[s.id]
	switch {
	case exception.errorText != "":
		then = func(t *trial) {
			do := "run"
			if strings.HasPrefix(s.id, "webhook") {
				do = "start"
			}
			if ended := t.attempt(do); !strings.Contains(ended.Error, exception.errorText) {
				t.Errorf("the run ended with %+v, want an error with %q", ended, exception.errorText)
			}
		}
	case isException && s.isDecision:
		then = decisionIsRefused
	case isException:
		return nil
	}
	return func(t *trial) {
		s.given(t)
		then(t)
	}
}

func order(letter string, cents any) object {
	return object{"order_id": letter + "-1001", "amount_cents": cents}
}

// expect returns the model's call, and has the reviewer answer its request so.
func (t *trial) expect(id string, args, answer object) call {
	orderID, _ := args["order_id"].(string)
	t.answers[orderID] = append(t.answers[orderID], answer)
	return t.callWith(id, jsonText(args))
}

func (t *trial) callWith(id, arguments string) call {
	return call{id, cmp.Or(t.adapter.tool, "refund"), arguments}
}

func calls(batch ...call) turn { return turn{calls: batch} }

func (t *trial) finishHavingRun(want ...object) {
	t.Helper()
	t.finish()
	t.wantAllAsked()
	t.wantRan(want...)
}

func oneCall(answer object) func(*trial) {
	return func(t *trial) { t.model.play(calls(t.expect("call_1", order("A", 4200), answer))) }
}

func decisionIsRefused(t *trial) {
	t.finish()
	t.wantRan()
	if len(t.refused) != 1 {
		t.Error("the service took the decision, so the request lacks the tool's schema or offers too much")
	}
}

func nobodyAnswers(t *trial) {
	t.job.Options["expires_in"] = 1
	oneCall(nil)(t)
}

func (t *trial) editedAmount() int {
	if _, cannotEdit := t.adapter.exceptions["edit"]; cannotEdit {
		return 300
	}
	return 150
}

func mixedBatch(t *trial) {
	third := harness.Approve()
	if t.editedAmount() != 300 {
		third = harness.Edit(order("C", t.editedAmount()))
	}
	t.model.play(calls(
		t.expect("call_1", order("A", 4200), harness.Approve()),
		t.expect("call_2", order("B", 9900), harness.Reject(reason)),
		t.expect("call_3", order("C", 300), third),
	))
}

func toolRaisesOnce(t *trial) {
	t.job.Retry = true
	t.failures = 1
	t.model.play(
		calls(t.expect("call_1", order("A", 4200), harness.Approve())),
		calls(t.expect("call_2", order("A", 4200), harness.Approve())),
	)
}

func modelFailsAfterTheCall(t *trial) {
	t.model.play(calls(t.expect("call_1", order("A", 4200), harness.Approve())), turn{fails: true})
}

// idComesAgain is how a model behaves that numbers its calls afresh in each turn.
func idComesAgain(t *trial) {
	t.model.play(
		calls(t.expect("call_1", order("A", 4200), harness.Approve())),
		calls(t.expect("call_1", order("B", 9900), harness.Reject(reason))),
		calls(t.expect("call_1", order("C", 300), harness.Approve())),
	)
}

func twoCallsShareAnID(t *trial) {
	t.model.play(calls(
		t.expect("call_1", order("A", 4200), harness.Approve()),
		t.expect("call_1", order("B", 9900), harness.Reject(reason)),
	))
}

func besideAGoodCall(arguments string) func(*trial) {
	return func(t *trial) {
		t.model.play(calls(t.callWith("call_1", arguments), t.expect("call_2", order("A", 4200), harness.Approve())))
	}
}

// The bad call may go to the reviewer, who rejects it, or straight back to the model.
func onlyTheGoodCallRuns(t *trial) {
	t.finish()
	t.wantRan(order("A", 4200))
}

func approvedThenRejected(t *trial) []turn {
	return []turn{
		calls(t.expect("call_1", order("A", 4200), harness.Approve())),
		calls(t.expect("call_2", order("B", 9900), harness.Reject(reason))),
	}
}

func inAWorkerThread(t *trial) {
	t.job.Worker = true
	t.model.play(approvedThenRejected(t)...)
}

func inASubagent(t *trial) {
	t.job.Subagent = true
	delegate := t.adapter.delegate
	delegate.id = "call_0"
	t.model.play(append([]turn{calls(delegate)}, approvedThenRejected(t)...)...)
}

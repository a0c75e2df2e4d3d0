package approval_test

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func resumesWith(decisions ...approval.Decision) check {
	return func(t *testing.T, end *ending) {
		sameJSON(t, "the resume", end.ResumeDecisions(), string(encode(t, decisions)))
	}
}

// resumesRejected wants a rejection of every action, with each of these phrases in its message.
func resumesRejected(phrases ...string) check {
	return func(t *testing.T, end *ending) {
		decisions := end.ResumeDecisions()
		same(t, "the number of decisions", len(decisions), len(end.Actions))
		for _, decision := range decisions {
			same(t, "the decision", decision.Type, approval.Reject)
			for _, phrase := range phrases {
				if !strings.Contains(string(decision.Message), phrase) {
					t.Errorf("the message %q does not say %q", decision.Message, phrase)
				}
			}
		}
	}
}

func TestWhatTheAgentResumesWith(t *testing.T) {
	longReason := rawjson.Text(strings.Repeat("x", 1999) + "é, and more")
	run(t, []scenario{
		{"the decisions, in order", ask(refund(), refund(), refund(), refund()),
			steps{votes(ann, approve, editAmount(1), rejectWith("No"), respond("Paid"))},
			want{resumesWith(approve, editAmount(1), rejectWith("No"), respond("Paid"))}},
		{"a bare rejection says that the tool did not run", ask(refund()), steps{votes(ann, reject)},
			want{resumesRejected("did not run", "should not be retried"), decided(reject)}},
		{"that of a result says that the call ran", ask(refundResult()), steps{votes(ann, reject)},
			want{resumesRejected("call ran", "result is withheld")}},
		{"expiry rejects every action", ask(refund(), refund()), steps{expires}, want{resumesRejected("expired", "did not run")}},
		{"and withholds a result", ask(refundResult()), steps{expires}, want{resumesRejected("expired", "result is withheld")}},
		{"cancelling gives its reason", ask(refund()), steps{cancels("ann", "Wrong order")},
			want{resumesRejected("cancelled", "did not run", "Wrong order")}},
		{"up to 2,000 bytes, cut between characters", ask(refund()), steps{cancels("ann", longReason)},
			want{resumesRejected(string(longReason[:1999]) + "…")}},
		{"a revoked approval is a rejection", ask(refund()), steps{votes(ann, approve), revokes("bob", "A mistake")},
			want{resumesRejected("revoked", "did not run", "A mistake")}},
		{"so is a stale one", ask(refund()), steps{votes(ann, approve), goesStale}, want{resumesRejected("expired", "did not run")}},
		{"votes short of a quorum count for nothing", refunds(review(2)), steps{votes(ann, approve), expires}, want{resumesRejected("expired")}},
		{"the holder gets it from the claim", ask(refund()), steps{votes(ann, editAmount(1)), claims("h1")}, want{resumesWith(editAmount(1))}},
		{"a freeze withholds even a rejection", ask(refund()), steps{votes(ann, reject), isFrozen}, want{next(approval.Wait), resumesWith()}},
		{"until the thaw", ask(refund()), steps{votes(ann, approve), isFrozen, isThawed}, want{resumesWith(approve)}},
	})
}

func TestWhenTheAgentCannotBeToldNo(t *testing.T) {
	stops := want{refused(problem.NotResumable), next(approval.Stop), resumesWith()}
	claim := claims("h1")
	run(t, []scenario{
		{"an expired question stops the run", ask(question()), steps{expires, claim}, stops},
		{"so does a batch in which one action takes no rejection", ask(refund(), refund(approval.Approve)),
			steps{cancels("ann", ""), claim}, stops},
		{"and a revoked answer", ask(question()), steps{votes(ann, respond("Leipzig")), revokes("bob", ""), claim}, stops},
		{"a freeze does not make such a run wait", ask(question()), steps{expires, isFrozen, claim}, stops},
		{"any resume would pass a breakpoint, so a rejection stops", ask(breakpoint()), steps{votes(ann, reject), claim}, stops},
		{"as does a deny rule", under(ask(breakpoint()), deny()), steps{rulesSettle, claim}, stops},
		{"expiry", ask(breakpoint()), steps{expires, claim}, stops},
		{"and a stale approval", ask(breakpoint()), steps{votes(ann, approve), goesStale, claim}, stops},
		{"an approved breakpoint resumes", ask(breakpoint()), steps{votes(ann, approve), claim}, want{resumesWith(approve)}},
	})
}

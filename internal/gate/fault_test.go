package gate_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

const allowAll = `rules: [{name: all, effect: allow}]`

func (o *office) awaitOutcome(id, want string) {
	o.t.Helper()
	servertest.Eventually(o.t, "the outcome "+want, func() bool { return o.outcome(id) == want })
}

func TestAServiceThatIsDownDeniesEvenAnApprovedCall(t *testing.T) {
	eachWay(t, func(t *testing.T, o *office, by entrance, kind string) {
		c := o.impatient().enter(by, o.fronting(kind, ""))
		c.call("refund", `{}`).pending()
		o.decide(approve)
		o.down.Store(true)
		// Over HTTP the key's check may be due, and then that fails first.
		if denial := c.call("refund", `{}`); denial.err == nil || by.transport == "stdio" {
			denial.stopped("APPROVAL_DENIED", "unreachable")
		}
		same(t, "calls", o.shop.calls(), "")
	}, "current")
}

func TestAnOutcomeIsReportedOnceTheServiceIsBack(t *testing.T) {
	o := parallelOffice(t)
	finish, _ := o.open("").begin("slow", `{}`)
	id := o.decide(approve)
	o.shop.await(t, "slow")
	o.down.Store(true)
	close(o.shop.proceed)
	finish().ran("at last")
	same(t, "the outcome", o.outcome(id), "unknown")
	o.down.Store(false)
	o.awaitOutcome(id, "succeeded")
}

func TestAToolsFailureIsReported(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	c := o.open("")
	same(t, "the tool's error", c.call("fail", `{}`).text, "out of stock")
	holds(t, c.call("break", `{}`).text, "-32000", "too low")
	for _, approval := range o.approvals() {
		same(t, "the outcome", o.outcome(approval.ID), "failed")
	}
}

func TestCancellingAWaitLeavesTheApprovalForTheRetry(t *testing.T) {
	eachWay(t, func(t *testing.T, o *office, by entrance, kind string) {
		c := o.enter(by, o.fronting(kind, ""))
		finish, cancel := c.begin("refund", `{}`)
		waiting := "Waiting for a decision on " + o.pending().ID
		c.wire.await(t, waiting)
		cancel()
		holds(t, finish().err.Error(), "canceled")

		// The retry only gets this far once the first call has given up its turn.
		retry := o.retryMarked(c, "refund")
		c.wire.await(t, `"progressToken":"retry","message":"`+waiting)
		o.decide(approve)
		retry().ran("balance-77")
		same(t, "calls", o.shop.calls(), "refund {}")
	}, "current")
}

// retryMarked calls under another progress token, to tell its progress from the first call's.
func (o *office) retryMarked(c *client, tool string) func() *reply {
	marked := *c
	marked.token = "retry"
	finish, _ := marked.begin(tool, `{}`)
	return finish
}

func TestAConnectionThatDropsWithoutCancellingSpendsNothing(t *testing.T) {
	o := parallelOffice(t)
	address, _ := o.serve(o.fronting("current", ""))
	c := o.dial(entrance{"mcp", old}, address, o.key)
	ctx, drop := context.WithCancel(t.Context())
	go post(ctx, address+"/mcp", `{"jsonrpc":"2.0","id":99,"method":"tools/call","params":{"name":"refund"}}`,
		"Authorization", "Bearer "+o.key, "Mcp-Session-Id", c.ID())
	id := o.pending().ID
	drop()
	retry := o.retryMarked(c, "refund")
	c.wire.await(t, "Waiting for a decision on "+id)
	o.decide(approve)
	retry().ran("balance-77")
}

func TestCancellingARunLosesNeitherItsOutcomeNorItsResult(t *testing.T) {
	o := parallelOffice(t)
	c := o.enter(entrance{"stdio", oldest}, o.fronting("current", ""))
	_, cancel := c.begin("slow", `{}`)
	id := o.decide(approve)
	o.shop.await(t, "slow")
	cancel()
	c.wire.await(t, "notifications/cancelled")
	retry := o.retryMarked(c, "slow")
	c.wire.await(t, `"progressToken":"retry","message":"Running"`)
	close(o.shop.proceed)
	retry().ran("at last")
	same(t, "the outcome", o.outcome(id), "succeeded")
	same(t, "calls", o.shop.calls(), "slow {}")
}

func TestAnAbandonedRunIsCancelledAfterTheTimeout(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	_, cancel := o.open("slow: {timeout: 1s}").begin("slow", `{}`)
	o.shop.await(t, "slow")
	cancel()
	o.shop.await(t, "cancelled")
	same(t, "the outcome", o.outcome(o.approvals()[0].ID), "unknown")
}

func TestAnUpstreamThatDiesInARunIsUnknownAndIsStartedAgain(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	c := o.enter(entrances[0], o.fronting("child", ""))
	same(t, "the outcome", o.outcome(c.call("die", `{}`).stopped("OUTCOME_UNKNOWN", "")), "unknown")
	c.call("look", `{}`).ran("balance-77")
	same(t, "calls", o.shop.calls(), "die {}\nlook {}")
}

func TestAnUpstreamThatIsAwayDoesNotSpendTheApproval(t *testing.T) {
	o := parallelOffice(t).impatient()
	c := o.open("")
	c.call("refund", `{}`).pending()
	id := o.decide(approve)
	o.shop.close()
	refusal := c.call("refund", `{}`)
	refusal.stopped("TOOL_UNAVAILABLE", "")
	lacks(t, refusal.text, "/current")
	same(t, "the execution", o.get(id).Execution, "unclaimed")
}

func TestAnUpstreamThatForgotItsSessionIsJoinedAgainBeforeTheClaim(t *testing.T) {
	o := parallelOffice(t)
	o.policy(allowAll)
	c := o.enter(entrances[0], o.fronting("old", ""))
	for session := range o.shop.Sessions() {
		_ = session.Close()
	}
	c.call("refund", `{}`).ran("balance-77")
	same(t, "calls", strings.Count(o.shop.calls(), "refund"), 1)
}

func TestAGateThatStopsFinishesItsRunsAndLeavesTheRestPending(t *testing.T) {
	o := parallelOffice(t)
	address, stop := o.serve(o.fronting("current", ""))
	c := o.dial(entrance{"mcp", current}, address, o.key)
	c.begin("slow", `{}`)
	id := o.decide(approve)
	o.shop.await(t, "slow")
	waiting, _ := c.begin("refund", `{}`)
	open := o.pending().ID
	go stop()
	same(t, "the approval", waiting().pending(), open)
	close(o.shop.proceed)
	stop()
	same(t, "the outcome", o.outcome(id), "succeeded")
}

func TestAnOutageAtTheClaimSpendsNothing(t *testing.T) {
	o := parallelOffice(t).impatient()
	var away atomic.Bool
	o.between(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/claim") && away.Load() {
			w.Header().Set("Retry-After", "5")
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		next.ServeHTTP(w, r)
	})
	c := o.open("")
	c.call("refund", `{}`).pending()
	o.decide(approve)
	away.Store(true)
	c.call("refund", `{}`).stopped("APPROVAL_DENIED", "unreachable")
	away.Store(false)
	o.started.Close()
	o.open("").call("refund", `{}`).ran("balance-77")
}

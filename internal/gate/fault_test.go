//go:build e2e

package gate_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/approvald/approvald/test/kit/expect"
)

func TestAServiceThatIsDownDeniesEvenAnApprovedCall(t *testing.T) {
	eachWay(t, func(t *testing.T, ws *gateWorkspace, by entrance, kind string) {
		c := ws.impatient().enter(by, ws.fronting(kind, ""))
		c.call("refund", `{}`).pending()
		ws.decide(approve)
		ws.down.Store(true)
		// Over HTTP the key's check may be due, and then that fails first.
		if denial := c.call("refund", `{}`); denial.err == nil || by.transport == "stdio" {
			denial.stopped("APPROVAL_DENIED", "unreachable")
		}
		expect.Equal(t, "calls", ws.shop.calls(), "")
	}, "current")
}

func TestAnOutcomeIsReportedOnceTheServiceIsBack(t *testing.T) {
	ws := newGateWorkspace(t)
	finish, _ := ws.open("").begin("slow", `{}`)
	id := ws.decide(approve)
	ws.shop.await(t, "slow")
	ws.down.Store(true)
	close(ws.shop.proceed)
	finish().ran("at last")
	expect.Equal(t, "the outcome", ws.outcome(id), "unknown")
	ws.down.Store(false)
	ws.awaitOutcome(id, "succeeded")
}

func TestAToolsFailureIsReported(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	c := ws.open("")
	expect.Equal(t, "the tool's error", c.call("fail", `{}`).text, "out of stock")
	expect.Contains(t, c.call("break", `{}`).text, "-32000", "too low")
	for _, approval := range ws.approvals() {
		expect.Equal(t, "the outcome", ws.outcome(approval.ID), "failed")
	}
}

func TestCancellingAWaitLeavesTheApprovalForTheRetry(t *testing.T) {
	eachWay(t, func(t *testing.T, ws *gateWorkspace, by entrance, kind string) {
		c := ws.enter(by, ws.fronting(kind, ""))
		finish, cancel := c.begin("refund", `{}`)
		waiting := "Waiting for a decision on " + ws.pending().ID
		awaitText(t, c.wire, waiting)
		cancel()
		expect.Contains(t, finish().err.Error(), "canceled")

		// The retry only gets this far once the first call has given up its turn.
		retry := ws.retryMarked(c, "refund")
		awaitText(t, c.wire, `"progressToken":"retry","message":"`+waiting)
		ws.decide(approve)
		retry().ran("balance-77")
		expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
	}, "current")
}

// retryMarked calls under another progress token, to tell its progress from the first call's.
func (ws *gateWorkspace) retryMarked(c *client, tool string) func() *reply {
	marked := *c
	marked.token = "retry"
	finish, _ := marked.begin(tool, `{}`)
	return finish
}

func TestAConnectionThatDropsWithoutCancellingSpendsNothing(t *testing.T) {
	ws := newGateWorkspace(t)
	address, _ := ws.serve(ws.fronting("current", ""))
	c := ws.dial(entrance{"mcp", old}, address, ws.key)
	ctx, drop := context.WithCancel(t.Context())
	go post(ctx, address+"/mcp", `{"jsonrpc":"2.0","id":99,"method":"tools/call","params":{"name":"refund"}}`,
		"Authorization", "Bearer "+ws.key, "Mcp-Session-Id", c.ID())
	id := ws.pending().ID
	drop()
	retry := ws.retryMarked(c, "refund")
	awaitText(t, c.wire, "Waiting for a decision on "+id)
	ws.decide(approve)
	retry().ran("balance-77")
}

func TestCancellingARunLosesNeitherItsOutcomeNorItsResult(t *testing.T) {
	ws := newGateWorkspace(t)
	c := ws.enter(entrance{"stdio", oldest}, ws.fronting("current", ""))
	_, cancel := c.begin("slow", `{}`)
	id := ws.decide(approve)
	ws.shop.await(t, "slow")
	cancel()
	awaitText(t, c.wire, "notifications/cancelled")
	retry := ws.retryMarked(c, "slow")
	awaitText(t, c.wire, `"progressToken":"retry","message":"Running"`)
	close(ws.shop.proceed)
	retry().ran("at last")
	expect.Equal(t, "the outcome", ws.outcome(id), "succeeded")
	expect.Equal(t, "calls", ws.shop.calls(), "slow {}")
}

func TestAnAbandonedRunIsCancelledAfterTheTimeout(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	_, cancel := ws.open("slow: {timeout: 1s}").begin("slow", `{}`)
	ws.shop.await(t, "slow")
	cancel()
	ws.shop.await(t, "cancelled")
	expect.Equal(t, "the outcome", ws.outcome(ws.approvals()[0].ID), "unknown")
}

func TestAnUpstreamThatDiesInARunIsUnknownAndIsStartedAgain(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	c := ws.enter(entrances[0], ws.fronting("child", ""))
	expect.Equal(t, "the outcome", ws.outcome(c.call("die", `{}`).stopped("OUTCOME_UNKNOWN", "")), "unknown")
	c.call("look", `{}`).ran("balance-77")
	expect.Equal(t, "calls", ws.shop.calls(), "die {}\nlook {}")
}

func TestAnUpstreamThatIsAwayDoesNotSpendTheApproval(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	c := ws.open("")
	c.call("refund", `{}`).pending()
	id := ws.decide(approve)
	ws.shop.close()
	refusal := c.call("refund", `{}`)
	refusal.stopped("TOOL_UNAVAILABLE", "")
	expect.NotContains(t, refusal.text, "/current")
	expect.Equal(t, "the execution", ws.get(id).Execution, "unclaimed")
}

func TestAnUpstreamThatForgotItsSessionIsJoinedAgainBeforeTheClaim(t *testing.T) {
	ws := newGateWorkspace(t)
	ws.ApplyPolicy(allowAll)
	c := ws.enter(entrances[0], ws.fronting("old", ""))
	for session := range ws.shop.Sessions() {
		_ = session.Close()
	}
	c.call("refund", `{}`).ran("balance-77")
	expect.Equal(t, "calls", strings.Count(ws.shop.calls(), "refund"), 1)
}

func TestAGateThatStopsFinishesItsRunsAndLeavesTheRestPending(t *testing.T) {
	ws := newGateWorkspace(t)
	address, stop := ws.serve(ws.fronting("current", ""))
	c := ws.dial(entrance{"mcp", current}, address, ws.key)
	c.begin("slow", `{}`)
	id := ws.decide(approve)
	ws.shop.await(t, "slow")
	waiting, _ := c.begin("refund", `{}`)
	open := ws.pending().ID
	go stop()
	expect.Equal(t, "the approval", waiting().pending(), open)
	close(ws.shop.proceed)
	stop()
	expect.Equal(t, "the outcome", ws.outcome(id), "succeeded")
}

func TestAnOutageAtTheClaimSpendsNothing(t *testing.T) {
	ws := newGateWorkspace(t).impatient()
	var away atomic.Bool
	ws.between(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/claim") && away.Load() {
			w.Header().Set("Retry-After", "5")
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		next.ServeHTTP(w, r)
	})
	c := ws.open("")
	c.call("refund", `{}`).pending()
	ws.decide(approve)
	away.Store(true)
	c.call("refund", `{}`).stopped("APPROVAL_DENIED", "unreachable")
	away.Store(false)
	ws.started.Close()
	ws.open("").call("refund", `{}`).ran("balance-77")
}

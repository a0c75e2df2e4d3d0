package gate_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/gate"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

// stall holds up the requests whose path has a suffix, until resume is called.
func (ws *gateWorkspace) stall(suffix string) (resume func()) {
	resumed := make(chan struct{})
	ws.hold.Store(new(func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, suffix) {
			select {
			case <-resumed:
			case <-ws.T.Context().Done():
			}
		}
	}))
	return func() { close(resumed) }
}

// Each of these takes a default wait or two. They share that time, which parallel tests on few cores would not.
func TestWhatIsLateRunsOnlyForARetry(t *testing.T) {
	t.Parallel()
	cases := map[string]func(*testing.T, *gateWorkspace){
		"a decision": aLateDecision, "a claim": aLateClaim, "a run": aLateRun, "a list": aLateList, "a service": aSilentService,
		"a check of the key": aLateCheckOfTheKey, "a result's claim, across a restart": aLateClaimOfAResult, "a first list": aLateFirstList,
	}
	done := make(chan bool)
	for name, test := range cases {
		go func() {
			done <- t.Run(name, func(t *testing.T) {
				ws := serialGateWorkspace(t)
				ws.wait = 0
				test(t, ws)
			})
		}()
	}
	for range cases {
		<-done
	}
}

func aLateDecision(t *testing.T, ws *gateWorkspace) {
	c := ws.open("")
	id := c.call("refund", `{}`).pending()
	ws.decide(approve)
	expect.Equal(t, "the execution", ws.get(id).Execution, "unclaimed")
	c.call("refund", `{}`).ran("balance-77")
	expect.Equal(t, "approvals", len(ws.approvals()), 1)
}

func aLateClaim(t *testing.T, ws *gateWorkspace) {
	ws.ApplyPolicy(allowAll)
	c, resume := ws.open(""), ws.stall("/claim")
	id := c.call("refund", `{}`).pending()
	resume()
	servertest.Eventually(t, "the claim", func() bool { return ws.get(id).ClaimedAt != nil })
	expect.Equal(t, "calls", ws.shop.calls(), "")
	c.call("refund", `{}`).ran("balance-77")
	expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
	expect.Equal(t, "approvals", len(ws.approvals()), 1)
}

func aLateRun(t *testing.T, ws *gateWorkspace) {
	c := ws.open("")
	finish, _ := c.begin("slow", `{}`)
	ws.pending()
	time.Sleep(1100 * time.Millisecond) // A shorter wait leaves a run as much time as it would have without the gate.
	id := ws.decide(approve)
	said := finish()
	expect.Equal(t, "the code", said.notice.Code, "APPROVAL_PENDING")
	close(ws.shop.proceed)
	if said.notice.Reason == "running" { // On a slow machine the run may not have begun.
		ws.awaitOutcome(id, "succeeded")
	}
	c.call("slow", `{}`).ran("at last")
	expect.Equal(t, "calls", ws.shop.calls(), "slow {}")
	expect.Equal(t, "approvals", len(ws.approvals()), 1)
}

func aLateList(t *testing.T, ws *gateWorkspace) {
	ws.ApplyPolicy(allowAll)
	c := ws.open("")
	expect.Equal(t, "listed", c.lists("refund"), true)
	resume := ws.shop.stallLists()
	id := c.call("refund", `{}`).pending()
	resume()
	expect.Equal(t, "the execution", ws.get(id).Execution, "unclaimed")
	c.call("refund", `{}`).ran("balance-77")
	expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
}

func aSilentService(t *testing.T, ws *gateWorkspace) {
	c := ws.open("")
	ws.hold.Store(new(func(r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	c.call("refund", `{}`).stopped("APPROVAL_DENIED", "unreachable")
	expect.Equal(t, "calls", ws.shop.calls(), "")
}

// The check and the claim each fit in a wait, and together do not.
func aLateCheckOfTheKey(t *testing.T, ws *gateWorkspace) {
	ws.ApplyPolicy(allowAll)
	address, _ := ws.serve(ws.fronting("current", ""))
	c := ws.dial(entrance{"mcp", old}, address, ws.key)
	gate.AgeKeys(ws.started)
	ws.hold.Store(new(func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/me") || strings.HasSuffix(r.URL.Path, "/claim") {
			time.Sleep(2500 * time.Millisecond)
		}
	}))
	expect.Equal(t, "an error", c.call("refund", `{}`).isError, true)
	expect.Equal(t, "calls", ws.shop.calls(), "")
}

func aLateClaimOfAResult(t *testing.T, ws *gateWorkspace) {
	ws.impatient().ApplyPolicy(allowCalls)
	const tools = "refund: {review_result: true}"
	c := ws.open(tools)
	c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
	id, resume := ws.decide(approve), ws.stall("/claim")
	c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
	resume()
	servertest.Eventually(t, "the claim", func() bool { return ws.get(id).ClaimedAt != nil })
	gate.Kill(ws.started)
	next := ws.open(tools)
	next.call("refund", `{}`).ran("balance-77")
	expect.Equal(t, "calls", ws.shop.calls(), "refund {}")
	next.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
}

func aLateFirstList(t *testing.T, ws *gateWorkspace) {
	address, _ := ws.serve(ws.fronting("current", ""))
	c, resume := ws.dial(entrance{"mcp", current}, address, ws.key), ws.shop.stallLists()
	defer resume()
	expect.Contains(t, c.call("refund", `{}`).text, "TOOL_UNAVAILABLE", `"shop" has not answered yet`)
}

func (s *shop) stallLists() (resume func()) {
	resumed := make(chan struct{})
	s.intercept.Store(new(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Mcp-Method") == "tools/list" {
			<-resumed
		}
		return false
	}))
	return func() { close(resumed) }
}

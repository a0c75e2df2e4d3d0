package gate_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/gate"
	"github.com/approvald/approvald/test/kit/servertest"
)

// stall holds up the requests whose path has a suffix, until resume is called.
func (o *office) stall(suffix string) (resume func()) {
	resumed := make(chan struct{})
	o.hold.Store(new(func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, suffix) {
			select {
			case <-resumed:
			case <-o.t.Context().Done():
			}
		}
	}))
	return func() { close(resumed) }
}

// Each of these takes a default wait or two. They share that time, which parallel tests on few cores would not.
func TestWhatIsLateRunsOnlyForARetry(t *testing.T) {
	shared.Join(t)
	t.Parallel()
	cases := map[string]func(*testing.T, *office){
		"a decision": aLateDecision, "a claim": aLateClaim, "a run": aLateRun, "a list": aLateList, "a service": aSilentService,
		"a check of the key": aLateCheckOfTheKey, "a result's claim, across a restart": aLateClaimOfAResult, "a first list": aLateFirstList,
	}
	done := make(chan bool)
	for name, test := range cases {
		go func() {
			done <- t.Run(name, func(t *testing.T) {
				o := newOffice(t)
				o.wait = 0
				test(t, o)
			})
		}()
	}
	for range cases {
		<-done
	}
}

func aLateDecision(t *testing.T, o *office) {
	c := o.open("")
	id := c.call("refund", `{}`).pending()
	o.decide(approve)
	same(t, "the execution", o.get(id).Execution, "unclaimed")
	c.call("refund", `{}`).ran("balance-77")
	same(t, "approvals", len(o.approvals()), 1)
}

func aLateClaim(t *testing.T, o *office) {
	o.policy(allowAll)
	c, resume := o.open(""), o.stall("/claim")
	id := c.call("refund", `{}`).pending()
	resume()
	servertest.Eventually(t, "the claim", func() bool { return o.get(id).ClaimedAt != nil })
	same(t, "calls", o.shop.calls(), "")
	c.call("refund", `{}`).ran("balance-77")
	same(t, "calls", o.shop.calls(), "refund {}")
	same(t, "approvals", len(o.approvals()), 1)
}

func aLateRun(t *testing.T, o *office) {
	c := o.open("")
	finish, _ := c.begin("slow", `{}`)
	o.pending()
	time.Sleep(1100 * time.Millisecond) // A shorter wait leaves a run as much time as it would have without the gate.
	id := o.decide(approve)
	said := finish()
	same(t, "the code", said.notice.Code, "APPROVAL_PENDING")
	close(o.shop.proceed)
	if said.notice.Reason == "running" { // On a slow machine the run may not have begun.
		o.awaitOutcome(id, "succeeded")
	}
	c.call("slow", `{}`).ran("at last")
	same(t, "calls", o.shop.calls(), "slow {}")
	same(t, "approvals", len(o.approvals()), 1)
}

func aLateList(t *testing.T, o *office) {
	o.policy(allowAll)
	c := o.open("")
	same(t, "listed", c.lists("refund"), true)
	resume := o.shop.stallLists()
	id := c.call("refund", `{}`).pending()
	resume()
	same(t, "the execution", o.get(id).Execution, "unclaimed")
	c.call("refund", `{}`).ran("balance-77")
	same(t, "calls", o.shop.calls(), "refund {}")
}

func aSilentService(t *testing.T, o *office) {
	c := o.open("")
	o.hold.Store(new(func(r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	c.call("refund", `{}`).stopped("APPROVAL_DENIED", "unreachable")
	same(t, "calls", o.shop.calls(), "")
}

// The check and the claim each fit in a wait, and together do not.
func aLateCheckOfTheKey(t *testing.T, o *office) {
	o.policy(allowAll)
	address, _ := o.serve(o.fronting("current", ""))
	c := o.dial(entrance{"mcp", old}, address, o.key)
	gate.AgeKeys(o.started)
	o.hold.Store(new(func(r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/me") || strings.HasSuffix(r.URL.Path, "/claim") {
			time.Sleep(2500 * time.Millisecond)
		}
	}))
	same(t, "an error", c.call("refund", `{}`).isError, true)
	same(t, "calls", o.shop.calls(), "")
}

func aLateClaimOfAResult(t *testing.T, o *office) {
	o.impatient().policy(allowCalls)
	const tools = "refund: {review_result: true}"
	c := o.open(tools)
	c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
	id, resume := o.decide(approve), o.stall("/claim")
	c.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
	resume()
	servertest.Eventually(t, "the claim", func() bool { return o.get(id).ClaimedAt != nil })
	gate.Kill(o.started)
	next := o.open(tools)
	next.call("refund", `{}`).ran("balance-77")
	same(t, "calls", o.shop.calls(), "refund {}")
	next.call("refund", `{}`).stopped("APPROVAL_PENDING", "result")
}

func aLateFirstList(t *testing.T, o *office) {
	address, _ := o.serve(o.fronting("current", ""))
	c, resume := o.dial(entrance{"mcp", current}, address, o.key), o.shop.stallLists()
	defer resume()
	holds(t, c.call("refund", `{}`).text, "TOOL_UNAVAILABLE", `"shop" has not answered yet`)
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

package approvals

import (
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// The client gives up long before a wait of 120 seconds ends, so a reply shows that it was woken.
const longWait = "?wait=120"

// park starts a call and returns once it is waiting. The gauge needs a replica that is not shared.
func (o *office) park(call func() *response) func() *response {
	o.t.Helper()
	before := o.metric("approvald_waiters")
	reply := inBackground(call)
	servertest.Eventually(o.t, "the call to park", func() bool { return o.metric("approvald_waiters") > before })
	return reply
}

func TestWaitsEndWhenTheApprovalCloses(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	viewer := o.as(auth.Viewer, "vic")
	for status, closeIt := range map[string]func(o *office, asked *response, request string){
		"decided":    func(o *office, asked *response, _ string) { o.decide(asked, approve).Want(200) },
		"cancelled":  func(o *office, asked *response, _ string) { o.cancel(asked).Want(200) },
		"superseded": func(o *office, _ *response, request string) { o.ask(changed(request)) },
		"expired":    func(o *office, asked *response, _ string) { o.passDeadline(asked); o.read(asked) },
	} {
		o.run(status, func(o *office) {
			request := ownThread(refund)
			byNames := "/v1/threads/" + string(servertest.At([]byte(request), "thread_id").Text()) + "/interrupts/i1"
			creating := o.park(func() *response { return o.agent.Post("/v1/approvals"+longWait, request) })
			asked := o.agent.Get(byNames).Want(200)
			others := []func() *response{
				o.park(func() *response { return o.agent.Post("/v1/approvals"+longWait, request) }),
				o.park(func() *response { return o.agent.Get(pathOf(asked) + "?wait=120s") }),
				o.park(func() *response { return o.agent.Get(byNames + longWait) }),
				o.park(func() *response { return viewer.Get(pathOf(asked) + "?wait=99999") }),
			}
			closeIt(o, asked, request)

			closed := o.read(asked)
			o.want(closed, "status", quote(status))
			o.wantSame(creating().Want(201), closed)
			for _, reply := range others {
				o.wantSame(reply().Want(200), closed)
			}
			o.wantMetric("approvald_waiters", 0)
		})
	}
}

func TestAWaitThatRunsOutIsStillPending(t *testing.T) {
	o := newOffice(t)
	asked := o.agent.Post("/v1/approvals?wait=0.05", refund).Want(201)
	o.want(asked, "status", `"pending"`, "next", `"wait"`)
	for wait, least := range map[string]time.Duration{"": 0, "0": 0, "0s": 0, "0.1": 100 * time.Millisecond, "0.1s": 100 * time.Millisecond} {
		started := time.Now()
		o.wantSame(o.agent.Get(pathOf(asked)+"?wait="+wait).Want(200), asked)
		if took := time.Since(started); took < least {
			t.Errorf("wait=%s returned after only %v", wait, took)
		}
	}
}

func TestAWaitEndsAtTheApprovalsDeadline(t *testing.T) {
	o := newOffice(t)
	expired := o.agent.Post("/v1/approvals"+longWait, with(refund, "/expires_in", "1")).Want(201)
	o.want(expired, "status", `"expired"`)
	if o.timeAt(expired, "closed_at").Before(o.timeAt(expired, "expires_at")) {
		t.Errorf("it closed early: %s", expired.Body)
	}
}

func TestThereIsNoWaitForWhatIsClosedOrUnknown(t *testing.T) {
	o := newOffice(t)
	decided := o.read(o.reach("decided", refund))
	o.wantSame(o.agent.Get(pathOf(decided)+longWait), decided)
	o.wantSame(o.agent.Post("/v1/approvals"+longWait, refund), decided)
	o.wantProblem(o.agent.Get("/v1/approvals/apr_01jfx3q0z8m4v6k2t9c7d5b1ne"+longWait), 404, "not_found")
	o.wantProblem(o.agent.Get("/v1/threads/t1/interrupts/i2"+longWait), 404, "not_found")
}

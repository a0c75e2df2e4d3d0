package approvals

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
)

const promptisePath = "/v1/compat/promptise"

const promptisePost = `{"request_id":"r1","tool_name":"refund_order","arguments":{"order_id":"A-1001","amount_cents":4200},` +
	`"agent_id":"billing","caller_user_id":null,"context_summary":"","timeout":300.0,"metadata":{"source":"agent"}}`

// promptiseHandler calls the route for one request. The conformance suite runs Promptise's own handler.
type promptiseHandler struct {
	*office
	id, body string
}

// promptise takes the changes that with takes.
func (o *office) promptise(changes ...string) promptiseHandler {
	id := fmt.Sprintf("%x", rand.Text()[:16])
	body := with(promptisePost, "/request_id", quote(id))
	return promptiseHandler{office: o, id: id, body: with(body, changes...)}
}

func (h promptiseHandler) call(method, path, body string) *response {
	return h.agent.Do(method, path, body, "X-Promptise-Request-Id", h.id)
}

// send returns the approval that the post made.
func (h promptiseHandler) send() *response {
	h.t.Helper()
	posted := h.call("POST", promptisePath, h.body).Want(202)
	return h.agent.Get("/v1/approvals/" + posted.Text("approval_id")).Want(200)
}

func (h promptiseHandler) poll() *response {
	return h.call("GET", promptisePath+"/"+h.id, "")
}

// wantWaiting allows no approved at all, since a null there is a denial.
func (h promptiseHandler) wantWaiting() {
	h.t.Helper()
	h.want(h.poll().Want(202), "approved", absent)
}

func (h promptiseHandler) wantDenied(reason string) {
	h.t.Helper()
	verdict := h.poll().Want(200)
	h.want(verdict, "approved", "false", "modified_arguments", absent)
	h.wantMention(verdict, "reason", reason)
}

func TestPromptiseMayRepeatAPostOrAPollWhoseReplyWasLost(t *testing.T) {
	o := newOffice(t)
	handler := o.promptise()
	asked := handler.send()
	o.wantSame(handler.send(), asked)
	o.decide(asked, approve).Want(200)
	verdict := handler.poll().Want(200)
	o.wantSame(handler.call("GET", promptisePath, ""), verdict)
	o.wantConflict(o.revoke(asked), "already_claimed", "decided")
	o.wantEvents(asked, "created", "decided", "claimed")
}

func TestPromptisesApprovalExpiresWhileItStillPolls(t *testing.T) {
	o := newOffice(t)
	for timeout, want := range map[string]time.Duration{absent: 295, "60.0": 55, "7": 3, "0.5": 1} {
		asked := o.promptise("/timeout", timeout).send()
		if lifetime := o.timeAt(asked, "expires_at").Sub(o.timeAt(asked, "created_at")); lifetime != want*time.Second {
			t.Errorf("with the timeout %q it expires after %s, want %s", timeout, lifetime, want*time.Second)
		}
	}
}

func TestPromptiseIsDeniedByAllButAnApproval(t *testing.T) {
	o := newOffice(t)
	o.enact(hugeRefunds)
	for reason, end := range map[string]func(asked *response){
		"Too late":         func(asked *response) { o.decide(asked, rejecting("Too late")).Want(200) },
		"expired":          o.passDeadline,
		"cancelled":        func(asked *response) { o.cancel(asked).Want(200) },
		"revoked":          func(asked *response) { o.revoke(o.decide(asked, approve)).Want(200) },
		"may have used it": func(asked *response) { o.claim(o.decide(asked, approve), "somebody else").Want(200) },
	} {
		handler := o.promptise()
		end(handler.send())
		handler.wantDenied(reason)
		handler.wantDenied(reason)
	}
	huge := o.promptise("/arguments/amount_cents", "1000000")
	huge.send()
	huge.wantDenied("Too much.")
}

func TestPromptiseKeepsPollingThroughAFreeze(t *testing.T) {
	o := newOffice(t)
	decided, collected := o.promptise(), o.promptise()
	o.decide(decided.send(), approve).Want(200)
	o.decide(collected.send(), approve).Want(200)
	collected.poll().Want(200)

	freeze := o.freeze(`{"tool":"refund_order"}`)
	decided.wantWaiting()
	o.wantProblem(collected.poll(), 409, "frozen")
	o.thaw(freeze)
	for _, handler := range []promptiseHandler{decided, collected} {
		o.want(handler.poll().Want(200), "approved", "true", "modified_arguments", absent)
	}
}

func TestPromptiseWaitsForTheQuorumAndNeverForItsOwnUser(t *testing.T) {
	o := newOffice(t)
	o.enact(anyTwo)
	handler := o.promptise("/caller_user_id", `"dana"`)
	asked := handler.send()
	o.wantProblem(voteOn(o.reviewer, asked, 1, approve), 403, "self_review")
	voteOn(o.member("fay"), asked, 1, approve).Want(200)
	handler.wantWaiting()
	voteOn(o.member("finn"), asked, 1, approve).Want(200)
	o.want(handler.poll().Want(200), "approved", "true", "reviewer_id", `"fay, finn"`)
}

func TestAPollFindsOnlyWhatItsOwnAgentPostedThere(t *testing.T) {
	o := newOffice(t)
	handler := o.promptise()
	o.decide(handler.send(), approve).Want(200)
	o.reach("decided", with(refund, "/thread_id", `"i1"`))
	o.wantNoChange(func() {
		o.wantProblem(o.agent.Get(promptisePath+"/i1"), 404, "not_found")
		for _, id := range []string{"unknown", "%00", "%ff", nameOf(513)} {
			o.wantProblem(o.agent.Get(promptisePath+"/"+id), 404, "not_found")
		}
	})
	o.wantProblem(o.as(auth.Agent, "support").Get(promptisePath+"/"+handler.id), 404, "not_found")
	o.wantRefusals(promptisePath, o.agent, handler.body, []refusal{
		{pointer: "/request_id", value: absent},
		{pointer: "/tool_name", value: `""`},
		{pointer: "/arguments", value: `[]`},
		{pointer: "/timeout", value: `0`},
		{pointer: "/timeout", value: `"300"`},
		{pointer: "/timeout", value: `1e400`},
	})
}

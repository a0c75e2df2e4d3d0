package approvals

import (
	"crypto/rand"
	"fmt"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const promptisePath = "/v1/compat/promptise"

const promptisePost = `{"request_id":"r1","tool_name":"refund_order","arguments":{"order_id":"A-1001","amount_cents":4200},` +
	`"agent_id":"billing","caller_user_id":null,"context_summary":"","timeout":300.0,"metadata":{"source":"agent"}}`

// promptiseHandler calls the route for one request. The conformance suite runs Promptise's own handler.
type promptiseHandler struct {
	*servertest.Workspace
	id, body string
}

// newPromptiseHandler takes the changes that with takes.
func newPromptiseHandler(ws *servertest.Workspace, changes ...string) promptiseHandler {
	id := fmt.Sprintf("%x", rand.Text()[:16])
	body := with(promptisePost, "/request_id", quote(id))
	return promptiseHandler{Workspace: ws, id: id, body: with(body, changes...)}
}

func (h promptiseHandler) call(method, path, body string) *response {
	return h.Agent.Do(method, path, body, "X-Promptise-Request-Id", h.id)
}

// send returns the approval that the post made.
func (h promptiseHandler) send() *response {
	h.T.Helper()
	posted := h.call("POST", promptisePath, h.body).Want(202)
	return h.Agent.Get("/v1/approvals/" + posted.Text("approval_id")).Want(200)
}

func (h promptiseHandler) poll() *response {
	return h.call("GET", promptisePath+"/"+h.id, "")
}

// wantWaiting allows no approved at all, since a null there is a denial.
func (h promptiseHandler) wantWaiting() {
	h.T.Helper()
	h.poll().Want(202).WantJSON("approved", absent)
}

func (h promptiseHandler) wantDenied(reason string) {
	h.T.Helper()
	verdict := h.poll().Want(200)
	verdict.WantJSON("approved", "false", "modified_arguments", absent)
	verdict.WantMention("reason", reason)
}

func TestPromptiseMayRepeatAPostOrAPollWhoseReplyWasLost(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	handler := newPromptiseHandler(ws)
	asked := handler.send()
	handler.send().WantSameAs(asked)
	ws.Decide(asked.ID(), approve).Want(200)
	verdict := handler.poll().Want(200)
	handler.call("GET", promptisePath, "").WantSameAs(verdict)
	ws.Revoke(asked.ID()).WantConflict("already_claimed", "decided")
	wantEvents(ws, asked, "created", "decided", "claimed")
}

func TestPromptisesApprovalExpiresWhileItStillPolls(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for timeout, want := range map[string]time.Duration{absent: 295, "60.0": 55, "7": 3, "0.5": 1} {
		asked := newPromptiseHandler(ws, "/timeout", timeout).send()
		if lifetime := asked.Time("expires_at").Sub(asked.Time("created_at")); lifetime != want*time.Second {
			t.Errorf("with the timeout %q it expires after %s, want %s", timeout, lifetime, want*time.Second)
		}
	}
}

func TestPromptiseIsDeniedByAllButAnApproval(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, hugeRefunds)
	for reason, end := range map[string]func(asked *response){
		"Too late":         func(asked *response) { ws.Decide(asked.ID(), rejecting("Too late")).Want(200) },
		"expired":          func(asked *response) { ws.PassDeadline(asked.ID()) },
		"cancelled":        func(asked *response) { ws.Cancel(asked.ID()).Want(200) },
		"revoked":          func(asked *response) { ws.Revoke(ws.Decide(asked.ID(), approve).ID()).Want(200) },
		"may have used it": func(asked *response) { ws.Claim(ws.Decide(asked.ID(), approve).ID(), "somebody else").Want(200) },
	} {
		handler := newPromptiseHandler(ws)
		end(handler.send())
		handler.wantDenied(reason)
		handler.wantDenied(reason)
	}
	huge := newPromptiseHandler(ws, "/arguments/amount_cents", "1000000")
	huge.send()
	huge.wantDenied("Too much.")
}

func TestPromptiseKeepsPollingThroughAFreeze(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	decided, collected := newPromptiseHandler(ws), newPromptiseHandler(ws)
	ws.Decide(decided.send().ID(), approve).Want(200)
	ws.Decide(collected.send().ID(), approve).Want(200)
	collected.poll().Want(200)

	freeze := ws.Freeze(`{"tool":"refund_order"}`)
	decided.wantWaiting()
	collected.poll().WantProblem(409, "frozen")
	ws.Thaw(freeze.ID())
	for _, handler := range []promptiseHandler{decided, collected} {
		handler.poll().Want(200).WantJSON("approved", "true", "modified_arguments", absent)
	}
}

func TestPromptiseWaitsForTheQuorumAndNeverForItsOwnUser(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, anyTwo)
	handler := newPromptiseHandler(ws, "/caller_user_id", `"dana"`)
	asked := handler.send()
	voteOn(ws.Reviewer, asked, 1, approve).WantProblem(403, "self_review")
	voteOn(ws.As(auth.Reviewer, "fay"), asked, 1, approve).Want(200)
	handler.wantWaiting()
	voteOn(ws.As(auth.Reviewer, "finn"), asked, 1, approve).Want(200)
	handler.poll().Want(200).WantJSON("approved", "true", "reviewer_id", `"fay, finn"`)
}

func TestAPollFindsOnlyWhatItsOwnAgentPostedThere(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	handler := newPromptiseHandler(ws)
	ws.Decide(handler.send().ID(), approve).Want(200)
	reach(ws, "decided", with(refund, "/thread_id", `"i1"`))
	wantNoChange(ws, func() {
		ws.Agent.Get(promptisePath+"/i1").WantProblem(404, "not_found")
		for _, id := range []string{"unknown", "%00", "%ff", nameOf(513)} {
			ws.Agent.Get(promptisePath+"/"+id).WantProblem(404, "not_found")
		}
	})
	ws.As(auth.Agent, "support").Get(promptisePath+"/"+handler.id).WantProblem(404, "not_found")
	wantRefusals(ws, promptisePath, ws.Agent, handler.body, []refusal{
		{pointer: "/request_id", value: absent},
		{pointer: "/tool_name", value: `""`},
		{pointer: "/arguments", value: `[]`},
		{pointer: "/timeout", value: `0`},
		{pointer: "/timeout", value: `"300"`},
		{pointer: "/timeout", value: `1e400`},
	})
}

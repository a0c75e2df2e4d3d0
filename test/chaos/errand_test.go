//go:build e2e

package chaos

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/approvald/approvald/test/chaos/ledger"
	"github.com/approvald/approvald/test/kit/harness"
)

// An errand is one story of the ledger's load, which takes several approvals. Its number and the seed choose them.
type errand struct {
	*ledgerLoad
	number int
	name   string
	random *rand.Rand
	// slot is where the last call was sent, as in a story.
	slot    int
	callers sync.WaitGroup
	asked   []*ledger.Call
}

// begin makes a call in the background, and repeats it at the next replica until its outcome is known.
// It gives acknowledged the reply to a call that succeeded, under the load's lock. Any refusal but those
// that are excused is a finding.
func (e *errand) begin(as string, send func(*harness.Client) harness.Reply, acknowledged func(body []byte) error, excused ...string) {
	e.slot++
	slot := e.slot
	e.callers.Go(func() {
		unknown := 0
		reply := send(e.client(slot, as))
		for outcomeIsUnknown(reply) && e.pause(retryPause) {
			unknown++
			reply = send(e.client(slot+unknown, as))
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		e.unknown += unknown
		succeeded := reply.Err == nil && reply.Status < http.StatusMultipleChoices
		if succeeded && acknowledged(reply.Body) == nil || slices.Contains(excused, reply.Code()) {
			return
		}
		e.findings[ledger.UnexpectedReply] = append(e.findings[ledger.UnexpectedReply], fmt.Sprintf("%s: %s", e.name, reply))
	})
}

func ignoreReply([]byte) error { return nil }

// copies is how many replicas a call is sent to at once, as it is by a client that retries too soon.
func (e *errand) copies() int { return pick(e.random, 1, 1, 1, 2) }

func (e *errand) ask(request ledger.Request, args harness.Object) *ledger.Call {
	call := &ledger.Call{Name: fmt.Sprint(e.name, "-", len(e.asked)), Request: request, Sent: time.Now()}
	e.asked = append(e.asked, call)
	e.mu.Lock()
	e.calls[call.Name] = call
	e.mu.Unlock()

	body := harness.Object{
		"thread_id":       request.Thread,
		"interrupt_id":    call.Name,
		"action_requests": []harness.Object{{"name": request.Tool, "args": args}},
		"review_configs":  []harness.Object{{"action_name": request.Tool, "allowed_decisions": []string{"approve", "reject"}}},
	}
	for range e.copies() {
		e.begin(request.Agent, func(c *harness.Client) harness.Reply { return c.Post("/v1/approvals", body) }, func(reply []byte) error {
			var shown ledger.Approval
			err := json.Unmarshal(reply, &shown)
			call.Replies = append(call.Replies, shown)
			call.Answered = time.Now()
			return err
		})
	}
	return call
}

// cancelWaiting keeps the agents within their quotas. A person or a grant may have decided meanwhile.
func (e *errand) cancelWaiting() {
	for _, call := range e.asked {
		if len(call.Replies) > 0 && len(call.Replies[0].DecidedBy) == 0 {
			path := "/v1/approvals/" + call.Replies[0].ID + "/cancel"
			e.begin(call.Agent, func(c *harness.Client) harness.Reply { return c.Post(path, harness.Object{}) }, ignoreReply, "already_closed")
		}
	}
	e.callers.Wait()
}

//go:build e2e

package harness

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
)

// An Approval holds the fields that tests look at. It is written apart from the server's own
// types, so that renaming a field there fails here.
type Approval struct {
	ID           string          `json:"id"`
	Status       string          `json:"status"`
	Next         string          `json:"next"`
	ThreadID     string          `json:"thread_id"`
	InterruptID  string          `json:"interrupt_id"`
	Digest       string          `json:"digest"`
	Actions      []Action        `json:"action_requests"`
	Decisions    json.RawMessage `json:"decisions"`
	DecidedBy    []string        `json:"decided_by"`
	Resume       json.RawMessage `json:"resume"`
	SupersededBy string          `json:"superseded_by"`
	ExpiresAt    string          `json:"expires_at"`
	ClosedAt     string          `json:"closed_at"`
	ClaimedAt    string          `json:"claimed_at"`
	ErasedAt     string          `json:"erased_at"`
	Receipts     []string        `json:"receipts"`
	Outcomes     []Outcome       `json:"outcomes"`
}

// An Action is one tool call under review.
type Action struct {
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
}

// An Outcome is what became of one action.
type Outcome struct {
	Status string `json:"status"`
	Detail string `json:"detail"`
}

// A Page is one page of any list.
type Page[T any] struct {
	Items   []T  `json:"items"`
	HasMore bool `json:"has_more"`
}

// RefundRequest asks, on this thread, to run one tool with these arguments.
func RefundRequest(threadID string, args any) Object {
	return Object{
		"thread_id":       threadID,
		"interrupt_id":    "pause",
		"action_requests": []Object{{"name": "refund_order", "args": args}},
		"review_configs": []Object{
			{"action_name": "refund_order", "allowed_decisions": []string{"approve", "edit", "reject"}},
		},
	}
}

// NewRequest asks for a refund on a thread of its own.
func NewRequest() Object {
	return RefundRequest(rand.Text(), Object{"amount_cents": 4200})
}

// Approve is the decision to run an action as it is.
func Approve() Object { return Object{"type": "approve"} }

// Reject is the decision not to run an action.
func Reject(message string) Object { return Object{"type": "reject", "message": message} }

// Edit is the decision to run an action with other arguments.
func Edit(args Object) Object { return Object{"type": "edit", "edited_action": Object{"args": args}} }

// Ask posts a request that must make a new approval.
func (c *Client) Ask(request Object) Approval {
	c.t.Helper()
	return Decode[Approval](c.t, c.Post("/v1/approvals", request), http.StatusCreated)
}

// Approval reads an approval that must exist.
func (c *Client) Approval(id string) Approval {
	c.t.Helper()
	return Decode[Approval](c.t, c.Get("/v1/approvals/"+id), http.StatusOK)
}

// Decide posts one decision for each action.
func (c *Client) Decide(id string, decisions ...Object) Reply {
	return c.Post("/v1/approvals/"+id+"/decisions", Object{"decisions": decisions})
}

// Claim tries to spend an approval's answer.
func (c *Client) Claim(id, holder string) Reply {
	return c.Post("/v1/approvals/"+id+"/claim", Object{"holder": holder})
}

// Revoke tries to withdraw a decision.
func (c *Client) Revoke(id, reason string) Reply {
	return c.Post("/v1/approvals/"+id+"/revoke", Object{"reason": reason})
}

// Redeem tries to spend a receipt on the refund that RefundRequest asks for.
func (c *Client) Redeem(receipt string, args any) Reply {
	return c.Post("/v1/receipts/redeem", Object{"receipt": receipt, "name": "refund_order", "args": args})
}

// Wait long-polls in the background, for longer than the harness's patience.
func (c *Client) Wait(id string) <-chan Reply {
	reply := make(chan Reply, 1)
	go func() { reply <- c.Get("/v1/approvals/" + id + "?wait=120") }()
	return reply
}

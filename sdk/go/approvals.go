package approvald

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// longPoll stays under the 60 seconds after which common proxies drop a quiet request.
const longPoll = 30 * time.Second

// Create asks for approval. Sending the same content under the same ids returns the current
// approval, whatever its status, until that has been claimed.
func (c *Client) Create(ctx context.Context, request ApprovalRequest) (*Approval, error) {
	send := func(ctx context.Context, contentType string, body []byte) (*http.Response, error) {
		return c.api.CreateApproval(ctx, oapi.CreateApprovalParams{}, contentType, body)
	}
	return sendFor(ctx, c, send, request, (*Approval).valid)
}

// Get reads an approval as it is now.
func (c *Client) Get(ctx context.Context, id string) (*Approval, error) {
	return c.get(ctx, id, 0)
}

// Wait returns the approval once its Next is no longer NextWait, which under a freeze is later than
// its decision. It rides out restarts and outages for as long as ctx lasts. A nil error does not
// mean approval: call Claim, and read the decisions in its reply.
func (c *Client) Wait(ctx context.Context, id string) (*Approval, error) {
	var pauses backoff
	for {
		began := time.Now()
		approval, err := c.get(ctx, id, longPoll)
		if err != nil || approval.Next != NextWait {
			return approval, err
		}
		// A replica that is stopping answers at once, and must not be asked in a tight loop.
		if time.Since(began) >= longestPause {
			pauses = backoff{}
		} else if !sleep(ctx, pauses.next()) {
			return nil, ctx.Err()
		}
	}
}

// Decide casts one person's votes. Make the request with [Approval.Ballot] or [Approval.BallotForAll].
// The approval stays pending while any action needs somebody else.
func (c *Client) Decide(ctx context.Context, id string, request DecisionRequest) (*Approval, error) {
	return c.post(ctx, c.api.DecideApproval, id, request)
}

// DecideJSON is Decide for a request that is already JSON. The service sees all of it, so a
// misspelt key is refused where decoding into a DecisionRequest would drop it.
func (c *Client) DecideJSON(ctx context.Context, id string, request json.RawMessage) (*Approval, error) {
	return c.post(ctx, c.api.DecideApproval, id, request)
}

// Reply decides an approval of one action with a short reply: a word such as "yes" or "no", a bool,
// or a value that encodes as {"approved": ...}. Where the action only allows Respond, the reply is
// the answer itself. It sends the version of seen, so pass the copy that the person saw.
func (c *Client) Reply(ctx context.Context, seen *Approval, reply any) (*Approval, error) {
	document, err := encode(reply)
	if err != nil {
		return nil, err
	}
	return c.Decide(ctx, seen.ID, DecisionRequest{Reply: document, Version: new(seen.Version)})
}

// Cancel closes a pending approval without a decision. The reason may be empty.
func (c *Client) Cancel(ctx context.Context, id, reason string) (*Approval, error) {
	return c.post(ctx, c.api.CancelApproval, id, oapi.CancelRequest{Reason: reason})
}

// Revoke withdraws a decision that has not been claimed. It only stops an agent that claims. The
// reason may be empty.
func (c *Client) Revoke(ctx context.Context, id, reason string) (*Approval, error) {
	return c.post(ctx, c.api.RevokeApproval, id, oapi.RevokeRequest{Reason: reason})
}

func (c *Client) get(ctx context.Context, id string, wait time.Duration) (*Approval, error) {
	if err := checkID(id); err != nil {
		return nil, err
	}
	var params oapi.GetApprovalParams
	if wait > 0 {
		params.Wait = fmt.Sprint(int(wait.Seconds()))
	}
	send := func(ctx context.Context) (*http.Response, error) { return c.api.GetApproval(ctx, id, params) }
	return fetch(ctx, c, operation{send: send, parkedFor: wait}, (*Approval).valid)
}

// generatedPost is the shape of the generated methods that post to one approval.
type generatedPost func(ctx context.Context, id, contentType string, body []byte) (*http.Response, error)

func (c *Client) post(ctx context.Context, post generatedPost, id string, request any) (*Approval, error) {
	if err := checkID(id); err != nil {
		return nil, err
	}
	send := func(ctx context.Context, contentType string, body []byte) (*http.Response, error) {
		return post(ctx, id, contentType, body)
	}
	return sendFor(ctx, c, send, request, (*Approval).valid)
}

func (a *Approval) valid() bool { return a.ID != "" && a.Next != "" }

// checkID refuses the ids that would name another route once they are put in a path.
func checkID(id string) error {
	if id == "" || id == "." || id == ".." {
		return fmt.Errorf("%q is not an id", id)
	}
	return nil
}

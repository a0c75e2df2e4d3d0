package approvald

import (
	"context"
	"crypto/rand"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// Claim spends the answer, and returns the approval with its Resume and Receipts. Of any number of
// calls only one succeeds, so act only after a nil error, and only as [Approval.MayRun] allows. The
// others get an *Error with the code "already_claimed". A lost reply is asked for again under the
// same random holder. Under a freeze it waits for the thaw, for as long as ctx lasts.
func (c *Client) Claim(ctx context.Context, id string) (*Approval, error) {
	holder := rand.Text()
	var pauses backoff
	for {
		claimed, err := c.claimAs(ctx, id, holder)
		if !HasCode(err, "frozen") {
			return claimed, err
		}
		// If the claim was made and its reply lost, Wait returns at once, however long the freeze lasts.
		if !sleep(ctx, pauses.next()) {
			return nil, interrupted(ctx, err)
		}
		if _, err := c.Wait(ctx, id); err != nil {
			return nil, err
		}
	}
}

// TryClaim is Claim, except that a freeze is an *Error with the code "frozen". It suits a webhook's
// handler, which should then answer with an error so that the delivery is retried.
func (c *Client) TryClaim(ctx context.Context, id string) (*Approval, error) {
	return c.claimAs(ctx, id, rand.Text())
}

func (c *Client) claimAs(ctx context.Context, id, holder string) (*Approval, error) {
	claimed, err := c.post(ctx, c.api.ClaimApproval, id, oapi.ClaimRequest{Holder: holder})
	if err != nil {
		return nil, err
	}
	claimed.holder = holder
	return claimed, nil
}

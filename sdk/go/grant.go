package approvald

import (
	"bytes"
	"context"
	"encoding/json"
	"iter"
	"net/http"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// GrantActive is the Grant.Status of one that still approves calls. Any other status says why it has ended.
const GrantActive = "active"

// Grant is one person's standing approval of one agent's calls of one tool. A [DecisionRequest] with
// [GrantTerms] gives one.
type Grant struct {
	oapi.Grant
	// Raw is the service's own JSON.
	Raw json.RawMessage `json:"-"`
}

// UnmarshalJSON fills in the fields and Raw.
func (g *Grant) UnmarshalJSON(data []byte) error {
	*g = Grant{Raw: bytes.Clone(data)}
	return json.Unmarshal(data, &g.Grant)
}

// GrantOptions selects grants. The zero value is all that are active.
type GrantOptions struct {
	Agent string
	// Ended adds those that have ended.
	Ended bool
	// PageSize is how many to fetch at a time: 50 by default, and 200 at most.
	PageSize int
}

// Grants yields every matching grant, newest first, with a person's key. It fetches pages as the loop
// needs them. An error is the last thing yielded.
func (c *Client) Grants(ctx context.Context, options GrantOptions) iter.Seq2[*Grant, error] {
	return eachItem[Grant](ctx, c, func(ctx context.Context, cursor string) (*http.Response, error) {
		params := oapi.ListGrantsParams{Agent: options.Agent, Limit: unlessZero(options.PageSize), Cursor: cursor}
		if options.Ended {
			params.Status = "all"
		}
		return c.api.ListGrants(ctx, params)
	})
}

// Grant reads one, whether or not it has ended, with a person's key.
func (c *Client) Grant(ctx context.Context, id string) (*Grant, error) {
	if err := checkID(id); err != nil {
		return nil, err
	}
	return callFor(ctx, c, func(ctx context.Context) (*http.Response, error) { return c.api.GetGrant(ctx, id) },
		func(grant *Grant) bool { return grant.ID != "" && grant.GivenBy != "" })
}

// RevokeGrant ends a grant, with any reviewer's or admin's key. One that has ended already is left as it is.
func (c *Client) RevokeGrant(ctx context.Context, id string) error {
	return c.remove(ctx, c.api.RevokeGrant, id)
}

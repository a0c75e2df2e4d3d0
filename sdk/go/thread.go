package approvald

import (
	"context"
	"net/http"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// Thread is all that was asked in one thread.
type Thread struct {
	ID string `json:"thread_id"`
	// Approvals are oldest first.
	Approvals []Approval `json:"approvals"`
	// Open holds the ids of those that are pending, up to 1,000.
	Open []string `json:"open"`
}

// ThreadOptions narrows a thread. The zero value is all of it that the key may see.
type ThreadOptions struct {
	// Agent matters to people, where two agents use the same thread id.
	Agent string
	// PageSize is how many to fetch at a time: 50 by default, and 200 at most.
	PageSize int
}

type threadPage struct {
	Thread
	NextCursor string `json:"next_cursor"`
}

// Thread reads every page of a thread. One with no approvals is an *Error with the code "not_found".
func (c *Client) Thread(ctx context.Context, id string, options ThreadOptions) (*Thread, error) {
	if err := checkID(id); err != nil {
		return nil, err
	}
	var thread Thread
	params := oapi.GetThreadParams{Agent: options.Agent, Limit: unlessZero(options.PageSize)}
	for {
		page, err := callFor(ctx, c, func(ctx context.Context) (*http.Response, error) { return c.api.GetThread(ctx, id, params) },
			func(page *threadPage) bool { return page.Approvals != nil && page.Open != nil })
		if err != nil {
			return nil, err
		}
		thread = Thread{ID: page.ID, Approvals: append(thread.Approvals, page.Approvals...), Open: page.Open}
		if params.Cursor = page.NextCursor; params.Cursor == "" {
			return &thread, nil
		}
	}
}

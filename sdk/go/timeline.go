package approvald

import (
	"context"
	"net/http"

	"github.com/approvald/approvald/sdk/go/oapi"
)

const timelinePageSize = 200

// Timeline returns an approval's events, oldest first, with every change that was acknowledged
// before the call. They hold no content, so they outlast an erasure.
func (c *Client) Timeline(ctx context.Context, id string) ([]Event, error) {
	if err := checkID(id); err != nil {
		return nil, err
	}
	var events []Event
	params := oapi.ListApprovalEventsParams{Limit: new(timelinePageSize)}
	for {
		page, err := callFor(ctx, c, func(ctx context.Context) (*http.Response, error) { return c.api.ListApprovalEvents(ctx, id, params) },
			func(page *oapi.EventPage) bool {
				return page.Items != nil && (!page.HasMore || page.NextAfter > params.After)
			})
		if err != nil {
			return nil, err
		}
		if events = append(events, page.Items...); !page.HasMore {
			return events, nil
		}
		params.After = page.NextAfter
	}
}

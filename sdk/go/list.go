package approvald

import (
	"context"
	"encoding/json"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// ListOptions selects and orders approvals. The zero value is all that the key may see, oldest first.
type ListOptions struct {
	// Statuses matches any one of them.
	Statuses []string
	ThreadID string
	Agent    string
	// Tool matches the name of any action in the batch.
	Tool string
	// Labels must all match.
	Labels map[string]string
	// Execution is ExecutionUnclaimed, ExecutionUnknown or ExecutionReported.
	Execution string
	// Flagged selects those with an action that is reported to have run without approval.
	Flagged bool
	// CreatedAfter and CreatedBefore are exclusive.
	CreatedAfter  time.Time
	CreatedBefore time.Time
	NewestFirst   bool
	// PageSize is how many to fetch at a time: 50 by default, and 200 at most.
	PageSize int
}

// List yields every matching approval, fetching pages as the loop needs them. An error is the
// last thing yielded.
func (c *Client) List(ctx context.Context, options ListOptions) iter.Seq2[*Approval, error] {
	return eachItem[Approval](ctx, c, func(ctx context.Context, cursor string) (*http.Response, error) {
		params := options.params()
		params.Cursor = cursor
		return c.api.ListApprovals(ctx, params)
	})
}

type itemPage[Item any] struct {
	Items      []Item `json:"items"`
	NextCursor string `json:"next_cursor"`
}

// eachItem follows a list's cursors. The first page's is empty.
func eachItem[Item any](ctx context.Context, c *Client, send func(ctx context.Context, cursor string) (*http.Response, error)) iter.Seq2[*Item, error] {
	return func(yield func(*Item, error) bool) {
		cursor := ""
		for {
			page, err := callFor(ctx, c, func(ctx context.Context) (*http.Response, error) { return send(ctx, cursor) },
				func(page *itemPage[Item]) bool { return page.Items != nil })
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range page.Items {
				if !yield(&page.Items[i], nil) {
					return
				}
			}
			if cursor = page.NextCursor; cursor == "" {
				return
			}
		}
	}
}

func (o ListOptions) params() oapi.ListApprovalsParams {
	params := oapi.ListApprovalsParams{
		Status: o.Statuses, ThreadID: o.ThreadID, Agent: o.Agent, Tool: o.Tool, Execution: o.Execution,
		CreatedAfter: formatTime(o.CreatedAfter), CreatedBefore: formatTime(o.CreatedBefore), Label: labelFilters(o.Labels),
	}
	if o.Flagged {
		params.Flagged = "true"
	}
	if o.NewestFirst {
		params.Order = "desc"
	}
	if o.PageSize > 0 {
		params.Limit = &o.PageSize
	}
	return params
}

func labelFilters(labels map[string]string) (filters []string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		filter := key + ":" + labels[key]
		if strings.Count(filter, ":") > 1 || strings.HasPrefix(key, `"`) { // Quotes say where the key ends.
			quoted, _ := json.Marshal(key) // A string never fails.
			filter = string(quoted) + ":" + labels[key]
		}
		filters = append(filters, filter)
	}
	return filters
}

func formatTime(moment time.Time) string {
	if moment.IsZero() {
		return ""
	}
	return moment.UTC().Format(time.RFC3339Nano)
}

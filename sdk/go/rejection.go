package approvald

import (
	"context"
	"time"

	"github.com/approvald/approvald/sdk/go/oapi"
)

// Rejection selects pending approvals to close. Give filters, which must all match, or else set
// Everything. An empty field is no filter.
type Rejection struct {
	Agent    string
	ThreadID string
	// Tool matches the name of any action in the batch.
	Tool   string
	Labels map[string]string
	// CreatedAfter and CreatedBefore are exclusive.
	CreatedAfter  time.Time
	CreatedBefore time.Time
	Everything    bool
	// Message is what the agents are told.
	Message string
	// DryRun closes nothing. Its report counts all that match, and lists up to 1,000.
	DryRun bool
}

// RejectMatching makes sure that nothing runs in the pending approvals that match: each is rejected,
// or cancelled where the caller cannot reject all of it. It calls until none is left. The report
// covers all the replies, and comes with an error too, since some may have been closed by then.
func (c *Client) RejectMatching(ctx context.Context, rejection Rejection) (RejectionReport, error) {
	total := RejectionReport{DryRun: rejection.DryRun, Items: []RejectionItem{}}
	send, err := withJSON(c.api.RejectApprovals, oapi.RejectionRequest{
		Agent: rejection.Agent, ThreadID: rejection.ThreadID, Tool: rejection.Tool, Labels: labelFilters(rejection.Labels),
		CreatedAfter: formatTime(rejection.CreatedAfter), CreatedBefore: formatTime(rejection.CreatedBefore),
		Everything: rejection.Everything, Message: rejection.Message, DryRun: rejection.DryRun,
	})
	if err != nil {
		return total, err
	}
	var pauses backoff
	for {
		part, err := callFor(ctx, c, send, func(report *RejectionReport) bool { return report.Items != nil })
		if err != nil {
			return total, err
		}
		total.Matched = len(total.Items) + part.Matched
		total.HasMore = part.HasMore
		total.Rejected += part.Rejected
		total.Cancelled += part.Cancelled
		total.Items = append(total.Items, part.Items...)
		// A dry run would get the same ones for ever.
		if !part.HasMore || rejection.DryRun {
			return total, nil
		}
		if len(part.Items) == 0 && !sleep(ctx, pauses.next()) {
			return total, ctx.Err()
		}
	}
}

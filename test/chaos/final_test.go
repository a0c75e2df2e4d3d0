//go:build e2e

package chaos

import (
	"net/http"
	"net/url"

	"github.com/approvald/approvald/test/chaos/history"
	"github.com/approvald/approvald/test/kit/harness"
)

// addFinalReads lists every approval, so that it also finds a second one on a thread.
func addFinalReads(r *run, c *cluster, records map[string]*history.Record) {
	type page struct {
		Items      []harness.Approval
		NextCursor string `json:"next_cursor"`
	}
	start := r.now()
	add := func(record *history.Record, output history.Output) {
		record.Calls = append(record.Calls, history.Call{Input: history.Input{Kind: history.Final}, Output: output, Start: start, End: r.now()})
	}
	for cursor, more := "", true; more; more = cursor != "" {
		listed := harness.Decode[page](r.t, c.get("/v1/approvals?limit=200&cursor="+url.QueryEscape(cursor)), http.StatusOK)
		for _, approval := range listed.Items {
			record, asked := records[approval.ThreadID]
			if !asked {
				r.t.Fatalf("nobody asked for %+v", approval)
			}
			add(record, history.Output{View: viewOf(approval)})
		}
		cursor = listed.NextCursor
	}
	for _, record := range records {
		if record.Final().ID == "" {
			add(record, history.Output{Refusal: history.NotFound})
		}
	}
}

//go:build e2e

package chaos

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/approvald/approvald/test/chaos/history"
	"github.com/approvald/approvald/test/chaos/ledger"
	"github.com/approvald/approvald/test/kit/harness"
)

// addFinalReads lists every approval, so that it also finds a second one on a thread.
func addFinalReads(r *run, c *cluster, records map[string]*history.Record) {
	start := r.now()
	add := func(record *history.Record, output history.Output) {
		record.Calls = append(record.Calls, history.Call{Input: history.Input{Kind: history.Final}, Output: output, Start: start, End: r.now()})
	}
	for _, approval := range listAll[harness.Approval](c, "/v1/approvals?agent="+agent) {
		record, asked := records[approval.ThreadID]
		if !asked {
			r.t.Fatalf("nobody asked for %+v", approval)
		}
		add(record, history.Output{View: viewOf(approval)})
	}
	for _, record := range records {
		if record.Final().ID == "" {
			add(record, history.Output{Refusal: history.NotFound})
		}
	}
}

func (l *ledgerLoad) addFinalReads() {
	for _, name := range []string{coder, tester} {
		for _, approval := range listAll[ledger.Approval](l.cluster, "/v1/approvals?agent="+name) {
			call, asked := l.calls[approval.Name]
			if !asked {
				l.t.Fatalf("nobody asked for %+v", approval)
			}
			call.Stored = append(call.Stored, approval)
		}
	}
	bySource := map[string]*ledger.Giving{}
	for _, giving := range l.givings {
		bySource[giving.Source.Replies[0].ID] = giving
	}
	for _, grant := range listAll[ledger.Grant](l.cluster, "/v1/grants?status=all") {
		giving, given := bySource[grant.ApprovalID]
		if !given {
			l.t.Fatalf("nobody gave %+v", grant)
		}
		giving.Stored = append(giving.Stored, grant)
	}
}

// addEvents must follow the final reads.
func (l *ledgerLoad) addEvents(events []ledger.Event) {
	bySubject := map[string][]ledger.Event{}
	for _, event := range events {
		if event.Type == "approval.decided" || strings.HasPrefix(event.Type, "grant.") {
			bySubject[event.Subject] = append(bySubject[event.Subject], event)
		}
	}
	for _, call := range l.calls {
		for _, approval := range call.Stored {
			call.Decided = append(call.Decided, bySubject[approval.ID]...)
		}
	}
	for _, giving := range l.givings {
		for _, grant := range giving.Stored {
			giving.Events = append(giving.Events, bySubject[grant.ID]...)
		}
	}
}

// listAll reads every page of a list, whose path must have a query.
func listAll[T any](c *cluster, path string) (items []T) {
	type page struct {
		Items      []T
		NextCursor string `json:"next_cursor"`
	}
	for cursor, more := "", true; more; more = cursor != "" {
		listed := harness.Decode[page](c.t, c.get(path+"&limit=200&cursor="+url.QueryEscape(cursor)), http.StatusOK)
		items = append(items, listed.Items...)
		cursor = listed.NextCursor
	}
	return items
}

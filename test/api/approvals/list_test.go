package approvals

import (
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func idsIn(page *response) []string {
	var ids []string
	for _, item := range page.At("items").Elements() {
		ids = append(ids, string(item.Get("id").Text()))
	}
	return ids
}

func idsOf(approvals ...*response) []string {
	var ids []string
	for _, approval := range approvals {
		ids = append(ids, approval.ID())
	}
	return ids
}

// walkPages follows the cursors to the end, and calls between after each page but the last.
func walkPages(ws *servertest.Workspace, caller *client, query string, between func(seen []string)) (seen []string) {
	ws.T.Helper()
	for cursor := ""; ; between(seen) {
		page := caller.Get("/v1/approvals?" + query + "&cursor=" + url.QueryEscape(cursor)).Want(200)
		seen = append(seen, idsIn(page)...)
		if page.At("next_cursor") == nil {
			return seen
		}
		cursor = page.Text("next_cursor")
	}
}

func listedIDs(ws *servertest.Workspace, caller *client, query string) []string {
	ws.T.Helper()
	return walkPages(ws, caller, query, func([]string) {})
}

func wantListed(ws *servertest.Workspace, caller *client, query string, want ...*response) {
	ws.T.Helper()
	if got := listedIDs(ws, caller, query); !slices.Equal(got, idsOf(want...)) {
		ws.T.Errorf("%q lists %v, want %v", query, got, idsOf(want...))
	}
}

func askMany(ws *servertest.Workspace, count int, request string) []*response {
	ws.T.Helper()
	approvals := make([]*response, count)
	for i := range approvals {
		approvals[i] = ws.Ask(ownThread(request))
	}
	return approvals
}

func TestListFilters(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.Reviewer.Get("/v1/approvals").Want(200).WantJSON("items", `[]`, "next_cursor", absent)
	a := ws.Ask(with(refundAndPage, "/labels", `{"team":"pay","env":"prod"}`))
	b := reach(ws, "decided", with(refund, "/thread_id", `"t2"`, "/labels", `{"team":"pay","url":"a:b,\"c\"","flag":""}`))
	c := ws.As(auth.Agent, "support").Post("/v1/approvals", refund).Want(201)
	d := reach(ws, "cancelled", interrupting(`"Ship it?"`))
	timeOfB := b.Text("created_at")
	zonedTimeOfB := b.Time("created_at").In(time.FixedZone("", 2*60*60)).Format(time.RFC3339Nano)

	for query, want := range map[string][]*response{
		"":                                {a, b, c, d},
		"order=asc&limit=1":               {a, b, c, d},
		"order=desc&limit=3":              {d, c, b, a},
		"status=pending":                  {a, c},
		"status=decided,cancelled":        {b, d},
		"status=decided&status=cancelled": {b, d},
		"thread_id=t1":                    {a, c},
		"thread_id=t":                     {},
		"agent=Support":                   {c},
		"agent=nobody":                    {},
		"tool=page_oncall":                {a},
		"tool=refund_order&limit=2":       {a, b, c},
		"tool=%25":                        {},
		"label=team:pay":                  {a, b},
		"label=team:pay&label=env:prod":   {a},
		"label=url:a:b,%22c%22":           {b},
		"label=flag:":                     {b},
		"label=team:":                     {},
		"created_after=" + timeOfB:        {c, d},
		"created_before=" + timeOfB:       {a},
		"created_after=" + zonedTimeOfB:   {c, d},
		"created_after=2001-01-01":        {a, b, c, d},
		"created_before=2001-01-01":       {},
		"created_before=0001-01-01":       {},

		"status=pending&agent=billing&thread_id=t1&tool=refund_order&label=team:pay":          {a},
		"status=&thread_id=&agent=&tool=&label=&created_after=&created_before=&order=&limit=": {a, b, c, d},
	} {
		wantListed(ws, ws.Reviewer, query, want...)
	}
	ws.Reviewer.Get("/v1/approvals?thread_id=t2").WantJSON("items/0", string(ws.Read(b.ID()).Body))
}

func TestPagesHold50ByDefaultAnd200AtMost(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	askMany(ws, 201, refund)
	for query, want := range map[string]int{"": 50, "limit=1": 1, "limit=200": 200, "limit=201": 200} {
		if page := ws.Agent.Get("/v1/approvals?" + query).Want(200); len(idsIn(page)) != want || page.Text("next_cursor") == "" {
			t.Errorf("%q gave %d items and the cursor %q, want %d and a cursor", query, len(idsIn(page)), page.Text("next_cursor"), want)
		}
	}
}

func TestAFullLastPageHasNoCursor(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	askMany(ws, 2, refund)
	ws.Agent.Get("/v1/approvals?limit=2").Want(200).WantJSON("next_cursor", absent)
}

func TestPagingBreaksTiesByID(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ids := slices.Sorted(slices.Values(idsOf(askMany(ws, 7, refund)...)))
	ws.Exec(`UPDATE approvals SET created_at = '2020-01-01T00:00:00.000001Z' WHERE id = ANY ($1)`, ids)
	ascending, descending := listedIDs(ws, ws.Agent, "limit=2"), listedIDs(ws, ws.Agent, "limit=2&order=desc")
	if slices.Reverse(descending); !slices.Equal(ascending, ids) || !slices.Equal(descending, ids) {
		t.Errorf("got %v and, reversed, %v\nwant %v", ascending, descending, ids)
	}
}

// Between pages the cursor's own item stops matching, and a new one arrives. Offsets would skip or repeat.
func TestPagingRepeatsAndSkipsNothingWhileTheListChanges(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, order := range []string{"asc", "desc"} {
		request := with(refund, "/labels/order", quote(order))
		original := idsOf(askMany(ws, 12, request)...)
		seen := walkPages(ws, ws.Reviewer, "status=pending&limit=3&label=order:"+order+"&order="+order, func(seen []string) {
			ws.Agent.Post("/v1/approvals/"+seen[len(seen)-1]+"/cancel", "").Want(200)
			ws.Ask(ownThread(request))
		})
		if order == "desc" {
			slices.Reverse(seen)
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(seen)))
		if len(distinct) != len(seen) || len(seen) < len(original) || !slices.Equal(seen[:len(original)], original) {
			t.Errorf("%s saw %v\nwant each once, starting with %v", order, seen, original)
		}
	}
}

func TestBadQueriesAreRefusedByName(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for query, hint := range map[string]string{
		"status=pendng": `"pending"`, "stauts=pending": `"status"`, "label=team": "key:value", "order=newest": "order",
		"limit=0": "limit", "limit=-1": "limit", "limit=ten": "limit", "limit=1.5": "limit", "limit=1&limit=2": "limit",
		"cursor=abc": "cursor", "cursor=%2A": "cursor", "created_after=yesterday": "created_after",
		"created_before=2030-01-31T09:00:00": "zone", "created_before=2030-02-30": "created_before",
		"thread_id=%00": "thread_id", "tool=%FF": "tool", "thread_id=a&thread_id=b": "thread_id", "tool=%zz": "percent-encode",
	} {
		reply := ws.Agent.Get("/v1/approvals?" + query)
		reply.WantProblem(422, "invalid_parameter")
		reply.WantMention("detail", hint)
	}
	wantNoChange(ws, func() {
		for _, query := range []string{"wait=-1", "wait=soon", "wait=NaN", "wait=1&wait=2", "timeout=30"} {
			ws.Agent.Post("/v1/approvals?"+query, refund).WantProblem(422, "invalid_parameter")
		}
	})
}

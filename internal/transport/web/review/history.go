package review

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/transport/web/site"
)

type historyPage struct {
	Filter listFilter
	Views  []HistoryView
	Rows   []Row
	More   string
}

// HistoryView is one choice of what to show.
type HistoryView struct {
	Name, Label string
	Narrow      func(*approval.Filter)
}

// HistoryViews lists the choices, in the order in which they are offered.
func HistoryViews() []HistoryView {
	status := func(status approval.Status) func(*approval.Filter) {
		return func(f *approval.Filter) { f.Statuses = []approval.Status{status} }
	}
	return []HistoryView{
		{"", "Everything closed", func(f *approval.Filter) { f.OnlyClosed = true }},
		{"decided", "Decided", status(approval.Decided)},
		{"expired", "Expired", status(approval.Expired)},
		{"cancelled", "Cancelled", status(approval.Cancelled)},
		{"revoked", "Revoked", status(approval.Revoked)},
		{"unclaimed", "Approved, not claimed", func(f *approval.Filter) { f.Execution = approval.Unclaimed }},
		{"unknown", "Outcome unknown", func(f *approval.Filter) { f.Execution = approval.OutcomeUnknown }},
		{"flagged", "Ran without approval", func(f *approval.Filter) { f.OnlyFlagged = true }},
	}
}

func (h handlers) showHistory(req *site.Request) error {
	filter, filterErr := readListFilter(req)
	request, pageErr := readPage(req)
	if err := cmp.Or(filterErr, pageErr); err != nil {
		return err
	}
	page := historyPage{Filter: filter, Views: HistoryViews()}
	view := slices.IndexFunc(page.Views, func(view HistoryView) bool { return view.Name == filter.Get("show") })
	if view < 0 {
		return problem.New(problem.InvalidParameter, "there is no such view of the history")
	}
	wanted := filter.forService()
	wanted.NewestFirst = true
	page.Views[view].Narrow(&wanted)
	found, err := h.Service.Approvals.List(req.Ctx, req.Caller, wanted, request)
	if err != nil {
		return err
	}
	if page.Rows = Rows(found.Items); found.Next != nil {
		page.More = filter.Link("/history", "cursor", found.Next.String())
	}
	return req.Render(http.StatusOK, "history", site.Frame{Title: "History", Section: "history"}, page)
}

package web

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
)

type historyPage struct {
	Filter listFilter
	Views  []historyView
	Rows   []row
	More   string
}

// historyView is one choice of what to show.
type historyView struct {
	Name, Label string
	narrow      func(*approval.Filter)
}

func historyViews() []historyView {
	status := func(status approval.Status) func(*approval.Filter) {
		return func(f *approval.Filter) { f.Statuses = []approval.Status{status} }
	}
	return []historyView{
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

func (in *Inbox) showHistory(v *pageRequest) error {
	filter, filterErr := readListFilter(v)
	request, pageErr := readPage(v)
	if err := cmp.Or(filterErr, pageErr); err != nil {
		return err
	}
	page := historyPage{Filter: filter, Views: historyViews()}
	view := slices.IndexFunc(page.Views, func(view historyView) bool { return view.Name == filter.Get("show") })
	if view < 0 {
		return problem.New(problem.InvalidParameter, "there is no such view of the history")
	}
	wanted := filter.forService()
	wanted.NewestFirst = true
	page.Views[view].narrow(&wanted)
	found, err := in.Service.Approvals.List(v.ctx, v.Caller, wanted, request)
	if err != nil {
		return err
	}
	if page.Rows = rowsOf(found.Items, listFilter{}); found.Next != nil {
		page.More = filter.Link("/history", "cursor", found.Next.String())
	}
	return v.render(http.StatusOK, "history", frame{Title: "History", Section: "history"}, page)
}

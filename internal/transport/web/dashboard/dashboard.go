// Package dashboard is the page of figures, for admins and auditors. Its charts are drawn on the server,
// and it changes nothing.
package dashboard

import (
	"cmp"
	"embed"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/stats"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/web/review"
	"github.com/approvald/approvald/internal/transport/web/site"
	"github.com/approvald/approvald/internal/transport/wording"
)

const (
	looseEndsShown = 3
	// Agents that never claim leave every approval they ever got, so the count has to stop somewhere.
	looseEndsCounted = 1000
)

type dashboardPage struct {
	Periods []dashboardPeriod
	Period  dashboardPeriod
	// Unused means that no agent has ever asked anything here.
	Unused bool
	// Counting says why the period's figures are missing.
	Counting string

	Pending   figure
	Oldest    string
	Ages      []ageBar
	LooseEnds []looseEnd
	Webhooks  service.WebhookHealth

	Total      figures
	Columns    []stretch
	Outcomes   outcomeChart
	Times      timeChart
	Findings   []stats.Finding
	Breakdowns []breakdown
	Unlisted   figure
}

// looseEnd is one of the history's views of approvals that did not end as they should.
type looseEnd struct {
	review.HistoryView
	Meaning, Tone string
	Count         figure
	More          bool
	Latest        []review.Row
}

// Templates holds this package's pages.
//
//go:embed templates
var Templates embed.FS

type handlers struct{ *site.Site }

// AddRoutes adds this package's pages to mux.
func AddRoutes(mux *http.ServeMux, s *site.Site) {
	h := handlers{s}
	mux.Handle("GET /dashboard", h.WithApprovals(h.showDashboard))
}

func (h handlers) showDashboard(req *site.Request) (err error) {
	page := dashboardPage{Periods: dashboardPeriods()}
	if page.Webhooks, err = h.Service.Webhooks.Health(req.Ctx, req.Caller); err != nil {
		return err
	}
	chosen := slices.IndexFunc(page.Periods, func(p dashboardPeriod) bool { return p.Name == cmp.Or(req.Query("period"), "30d") })
	if chosen < 0 {
		return problem.New(problem.InvalidParameter, "the dashboard has no such period")
	}
	page.Period = page.Periods[chosen]
	if err := h.addFigures(req, &page); err != nil {
		return err
	}
	if page.LooseEnds, err = h.looseEnds(req); err != nil {
		return err
	}
	ever, err := h.Service.Approvals.Count(req.Ctx, req.Caller, approval.Filter{}, 1)
	if err != nil {
		return err
	}
	page.Unused = ever == 0 && page.Total.Actions() == 0
	return req.Render(http.StatusOK, "dashboard", site.Frame{Title: "Dashboard", Section: "dashboard"}, page)
}

func (h handlers) addFigures(req *site.Request, page *dashboardPage) error {
	today := time.Now().UTC()
	page.Columns = page.Period.stretches(today)
	report, err := h.Service.Stats.Report(req.Ctx, req.Caller, page.Columns[0].since, today.Format(time.DateOnly))
	if behind, ok := errors.AsType[*problem.Error](err); ok && behind.Code == problem.Unavailable {
		page.Counting = wording.Sentence(behind.Detail)
		report.Backlog, err = h.Service.Stats.Backlog(req.Ctx, req.Caller)
	}
	if err != nil {
		return err
	}
	page.Pending = figure(report.Backlog.Pending)
	page.Oldest = timeTaken(report.Backlog.Oldest)
	page.Ages = chartAges(report.Backlog)
	addDays(page.Columns, report.Days)
	page.Total = figures{report.Total}
	page.Findings = report.Findings
	page.Unlisted = figure(report.UnlistedActions)
	page.Outcomes = chartOutcomes(page.Columns)
	page.Times = chartTimes(page.Columns)
	page.Breakdowns = []breakdown{
		breakDown(stats.ByTool, report.Tools), breakDown(stats.ByAgent, report.Agents), breakDown(stats.ByReviewer, report.Reviewers),
	}
	return nil
}

func (h handlers) looseEnds(req *site.Request) (ends []looseEnd, err error) {
	kinds := map[string]looseEnd{
		"unclaimed": {Meaning: "An agent that does not claim may have run it."},
		"unknown":   {Meaning: "Claimed, with no outcome reported."},
		"flagged":   {Meaning: "The agent reported a call that was not approved.", Tone: "urgent"},
	}
	for _, view := range review.HistoryViews() {
		end, isLoose := kinds[view.Name]
		if !isLoose {
			continue
		}
		filter := approval.Filter{NewestFirst: true}
		view.Narrow(&filter)
		latest, listErr := h.Service.Approvals.List(req.Ctx, req.Caller, filter, paging.Request{Limit: looseEndsShown})
		found, countErr := h.Service.Approvals.Count(req.Ctx, req.Caller, filter, looseEndsCounted+1)
		if err := cmp.Or(listErr, countErr); err != nil {
			return nil, err
		}
		end.HistoryView = view
		end.Latest = review.Rows(latest.Items)
		end.Count = figure(min(found, looseEndsCounted))
		end.More = found > looseEndsCounted
		ends = append(ends, end)
	}
	return ends, nil
}

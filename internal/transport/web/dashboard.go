package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/stats"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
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
	historyView
	Meaning, Tone string
	Count         figure
	More          bool
	Latest        []row
}

func (in *Inbox) addDashboardRoutes(mux *http.ServeMux) {
	mux.Handle("GET /dashboard", in.withApprovals(in.showDashboard))
}

func (in *Inbox) showDashboard(v *pageRequest) (err error) {
	page := dashboardPage{Periods: dashboardPeriods()}
	if page.Webhooks, err = in.Service.Webhooks.Health(v.ctx, v.Caller); err != nil {
		return err
	}
	chosen := slices.IndexFunc(page.Periods, func(p dashboardPeriod) bool { return p.Name == cmp.Or(v.query("period"), "30d") })
	if chosen < 0 {
		return problem.New(problem.InvalidParameter, "the dashboard has no such period")
	}
	page.Period = page.Periods[chosen]
	if err := in.addFigures(v, &page); err != nil {
		return err
	}
	if page.LooseEnds, err = in.looseEnds(v); err != nil {
		return err
	}
	ever, err := in.Service.Approvals.Count(v.ctx, v.Caller, approval.Filter{}, 1)
	if err != nil {
		return err
	}
	page.Unused = ever == 0 && page.Total.Actions() == 0
	return v.render(http.StatusOK, "dashboard", frame{Title: "Dashboard", Section: "dashboard"}, page)
}

func (in *Inbox) addFigures(v *pageRequest, page *dashboardPage) error {
	today := time.Now().UTC()
	page.Columns = page.Period.stretches(today)
	report, err := in.Service.Stats.Report(v.ctx, v.Caller, page.Columns[0].since, today.Format(time.DateOnly))
	if problem.Is(err, problem.Unavailable) {
		page.Counting = sentence(refusalOf(err).Detail)
		report.Backlog, err = in.Service.Stats.Backlog(v.ctx, v.Caller)
	}
	if err != nil {
		return err
	}
	page.Pending, page.Oldest, page.Ages = figure(report.Backlog.Pending), timeTaken(report.Backlog.Oldest), chartAges(report.Backlog)
	addDays(page.Columns, report.Days)
	page.Total, page.Findings, page.Unlisted = figures{report.Total}, report.Findings, figure(report.UnlistedActions)
	page.Outcomes, page.Times = chartOutcomes(page.Columns), chartTimes(page.Columns)
	page.Breakdowns = []breakdown{
		breakDown(stats.ByTool, report.Tools), breakDown(stats.ByAgent, report.Agents), breakDown(stats.ByReviewer, report.Reviewers),
	}
	return nil
}

func (in *Inbox) looseEnds(v *pageRequest) (ends []looseEnd, err error) {
	kinds := map[string]looseEnd{
		"unclaimed": {Meaning: "An agent that does not claim may have run it."},
		"unknown":   {Meaning: "Claimed, with no outcome reported."},
		"flagged":   {Meaning: "The agent reported a call that was not approved.", Tone: "urgent"},
	}
	for _, view := range historyViews() {
		end, isLoose := kinds[view.Name]
		if !isLoose {
			continue
		}
		filter := approval.Filter{NewestFirst: true}
		view.narrow(&filter)
		latest, listErr := in.Service.Approvals.List(v.ctx, v.Caller, filter, paging.Request{Limit: looseEndsShown})
		found, countErr := in.Service.Approvals.Count(v.ctx, v.Caller, filter, looseEndsCounted+1)
		if err := cmp.Or(listErr, countErr); err != nil {
			return nil, err
		}
		end.historyView, end.Latest = view, rowsOf(latest.Items, listFilter{})
		end.Count, end.More = figure(min(found, looseEndsCounted)), found > looseEndsCounted
		ends = append(ends, end)
	}
	return ends, nil
}

package rest

import (
	"net/http"
	"time"

	"github.com/approvald/approvald/internal/approval/stats"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// GetStats reports on the backlog and on closed approvals.
func (a *API) GetStats(w http.ResponseWriter, r *http.Request, params oapi.GetStatsParams) {
	report, err := a.service.Stats.Report(r.Context(), callerOf(r), params.Since, params.Until)
	if err != nil {
		Fail(w, r, err)
		return
	}
	reply(w, r, http.StatusOK, oapi.Stats{
		Since: report.Since.Format(time.DateOnly), Until: report.Until.Format(time.DateOnly),
		Backlog: viewBacklog(report.Backlog), Total: viewTally(stats.Row{Tally: report.Total}),
		Tools: convertAll(report.Tools, viewTally), UnlistedActions: report.UnlistedActions,
		Agents: convertAll(report.Agents, viewTally), Reviewers: convertAll(report.Reviewers, viewTally),
		Days: convertAll(report.Days, viewTally),
		Findings: convertAll(report.Findings, func(f stats.Finding) oapi.Finding {
			return oapi.Finding{Kind: f.Kind, Name: f.Name, Detail: f.Detail}
		}),
	}, nil)
}

func viewBacklog(backlog stats.Backlog) oapi.Backlog {
	view := oapi.Backlog{Pending: backlog.Pending, OldestSeconds: roundedSeconds(backlog.Oldest)}
	for i, age := range stats.BacklogAges() {
		view.ByAge = append(view.ByAge, oapi.BacklogAge{FromSeconds: int(age.Seconds()), Pending: backlog.ByAge[i]})
	}
	return view
}

func viewTally(row stats.Row) oapi.Tally {
	t := row.Tally
	return oapi.Tally{
		Name: row.Name, Actions: t.Actions(), Allowed: t[stats.Allowed], AllowedOnTimeout: t[stats.AllowedOnTimeout], Denied: t[stats.Denied],
		SavedByRules: t.SavedByRules(), SavedByGrants: t[stats.SavedByGrants],
		Approved: t[stats.Approved], Edited: t[stats.Edited], Rejected: t[stats.Rejected], Responded: t[stats.Responded],
		Expired: t[stats.Expired], Cancelled: t[stats.Cancelled], Withdrawn: t[stats.Withdrawn], TooQuick: t[stats.TooQuick],
		ApproveRate: t.Rate(stats.Approved), EditRate: t.Rate(stats.Edited), RejectRate: t.Rate(stats.Rejected), ExpireRate: t.Rate(stats.Expired),
		MedianSeconds: roundedSeconds(t.Percentile(50)), P90Seconds: roundedSeconds(t.Percentile(90)),
	}
}

func roundedSeconds(d time.Duration) float64 {
	return float64(d.Round(time.Millisecond).Milliseconds()) / 1000
}

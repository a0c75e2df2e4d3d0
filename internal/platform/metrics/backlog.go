package metrics

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
)

// Backlog is what is waiting in one workspace. Every replica reports the same figures.
type Backlog struct {
	Workspace             string
	Pending               int64
	OldestPendingSeconds  float64
	Unsealed              int64
	OldestUnsealedSeconds float64
	PendingDeliveries     int64
	FailedDeliveries      int64
	Unclaimed             int64
	OutcomeUnknown        int64
	Flagged               int64
	PendingNotices        int64
	FailingChannels       int64
}

// MeasureBacklogs asks the database. An error marks that as down, and may come with figures.
type MeasureBacklogs func(context.Context) ([]Backlog, error)

type backlogGauge struct {
	desc  *prometheus.Desc
	value func(Backlog) float64
}

// backlogCollector reads from the database and not from the sealer, so a stalled sealer shows.
type backlogCollector struct {
	measure    MeasureBacklogs
	databaseUp *prometheus.Desc
	gauges     []backlogGauge
}

func newBacklogCollector(measure MeasureBacklogs) *backlogCollector {
	gauge := func(name, help string, value func(Backlog) float64) backlogGauge {
		return backlogGauge{prometheus.NewDesc(name, help, []string{"workspace"}, nil), value}
	}
	return &backlogCollector{
		measure:    measure,
		databaseUp: prometheus.NewDesc("approvald_database_up", "Whether the database answered this scrape, and can be written.", nil, nil),
		gauges: []backlogGauge{
			gauge("approvald_pending_approvals", "Approvals waiting for a decision.",
				func(b Backlog) float64 { return float64(b.Pending) }),
			gauge("approvald_oldest_pending_age_seconds", "Age of the oldest pending approval.",
				func(b Backlog) float64 { return b.OldestPendingSeconds }),
			gauge("approvald_unclaimed_approvals", "Approvals with an approved action that was never claimed, unless erased or superseded.",
				func(b Backlog) float64 { return float64(b.Unclaimed) }),
			gauge("approvald_unknown_outcome_approvals", "Claimed approvals with an approved action that has no outcome, unless erased.",
				func(b Backlog) float64 { return float64(b.OutcomeUnknown) }),
			gauge("approvald_flagged_approvals", "Approvals with an action that is reported to have run unapproved.",
				func(b Backlog) float64 { return float64(b.Flagged) }),
			gauge("approvald_unsealed_events", "Events waiting for the sealer.",
				func(b Backlog) float64 { return float64(b.Unsealed) }),
			gauge("approvald_sealer_lag_seconds", "Age of the oldest event that is not yet sealed.",
				func(b Backlog) float64 { return b.OldestUnsealedSeconds }),
			gauge("approvald_pending_deliveries", "Webhook deliveries still being tried.",
				func(b Backlog) float64 { return float64(b.PendingDeliveries) }),
			gauge("approvald_failed_deliveries", "Webhook deliveries in the log that were given up.",
				func(b Backlog) float64 { return float64(b.FailedDeliveries) }),
			gauge("approvald_pending_notices", "Notices that their channel has not been sent yet.",
				func(b Backlog) float64 { return float64(b.PendingNotices) }),
			gauge("approvald_failing_channels", "Channels whose latest attempt failed.",
				func(b Backlog) float64 { return float64(b.FailingChannels) }),
		},
	}
}

func (c *backlogCollector) Describe(out chan<- *prometheus.Desc) {
	out <- c.databaseUp
	for _, gauge := range c.gauges {
		out <- gauge.desc
	}
}

func (c *backlogCollector) Collect(out chan<- prometheus.Metric) {
	backlogs, err := c.measure(context.Background())
	up := 1.0
	if err != nil {
		up = 0
	}
	out <- prometheus.MustNewConstMetric(c.databaseUp, prometheus.GaugeValue, up)
	for _, backlog := range backlogs {
		for _, gauge := range c.gauges {
			out <- prometheus.MustNewConstMetric(gauge.desc, prometheus.GaugeValue, gauge.value(backlog), backlog.Workspace)
		}
	}
}

// Package metrics defines what the service reports to Prometheus. No label holds anything that
// an agent chose.
package metrics

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics are one replica's instruments.
type Metrics struct {
	Waiters          prometheus.Gauge
	Created          prometheus.Counter
	Closed           *prometheus.CounterVec
	TimeToDecision   prometheus.Histogram
	DeliveryAttempts *prometheus.CounterVec
	NoticeAttempts   *prometheus.CounterVec
	Requests         *prometheus.HistogramVec
	RateLimited      prometheus.Counter
	Shed             *prometheus.CounterVec

	registry *prometheus.Registry
}

// New makes the instruments. Backlogs are measured at each scrape.
func New(backlogs MeasureBacklogs) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		newBacklogCollector(backlogs),
	)
	with := promauto.With(registry)
	return &Metrics{
		registry: registry,
		Waiters: with.NewGauge(prometheus.GaugeOpts{
			Name: "approvald_waiters", Help: "Long-polls parked on this replica.",
		}),
		Created: with.NewCounter(prometheus.CounterOpts{
			Name: "approvald_approvals_created_total", Help: "Approvals created on this replica.",
		}),
		Closed: with.NewCounterVec(prometheus.CounterOpts{
			Name: "approvald_approvals_closed_total", Help: "Approvals closed on this replica.",
		}, []string{"status"}),
		TimeToDecision: with.NewHistogram(prometheus.HistogramOpts{
			Name: "approvald_time_to_decision_seconds", Help: "Time from creation to decision.",
			Buckets: []float64{1, 5, 15, 60, 300, 900, 3600, 4 * 3600, 24 * 3600, 7 * 24 * 3600},
		}),
		DeliveryAttempts: with.NewCounterVec(prometheus.CounterOpts{
			Name: "approvald_webhook_attempts_total", Help: "Delivery attempts, by the status that they left the delivery in.",
		}, []string{"status"}),
		NoticeAttempts: with.NewCounterVec(prometheus.CounterOpts{
			Name: "approvald_notice_attempts_total", Help: "Attempts to send or update a message, by the type of channel and the result.",
		}, []string{"type", "result"}),
		Requests: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "approvald_http_request_duration_seconds", Help: "Time to answer a request, waits included.",
			Buckets: []float64{.001, .005, .025, .1, .5, 2.5, 10, 60},
		}, []string{"operation", "status"}),
		RateLimited: with.NewCounter(prometheus.CounterOpts{
			Name: "approvald_rate_limited_total", Help: "Requests that this replica refused for being over the rate limit.",
		}),
		Shed: with.NewCounterVec(prometheus.CounterOpts{
			Name: "approvald_shed_total", Help: "Times that this replica had no room for a request, by the limit that it met.",
		}, []string{"limit"}),
	}
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}

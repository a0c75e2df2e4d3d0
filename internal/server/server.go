// Package server assembles one replica and runs it. A replica holds no state of its own:
// PostgreSQL is the only coordinator.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"time"

	"github.com/approvald/approvald/internal/auth/oidc"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/httplimit"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/platform/tracing"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/longpoll"
	"github.com/approvald/approvald/internal/transport/middleware"
	"github.com/approvald/approvald/internal/transport/rest"
	"github.com/approvald/approvald/internal/transport/slack"
)

// DefaultMaxPending is how many approvals one agent may have pending.
const DefaultMaxPending = 100_000

// DefaultCheckpointEvery is the least time between two checkpoints to one endpoint.
const DefaultCheckpointEvery = 5 * time.Minute

// WaitsInHandlers is what the program runs with: all the long-polls of a modest load, and few beside thousands.
const WaitsInHandlers = 128

// Each of the two stages of a stop gets this long, which fits the usual 30 s before a kill.
const stopStageTimeout = 12 * time.Second

const defaultJobStopGrace = 3 * time.Second

// Config is what a replica runs on.
type Config struct {
	Store    *postgres.Store
	Secrets  *secrets.Box
	Guard    *webhook.Guard
	Listener net.Listener
	// MetricsListener may be nil.
	MetricsListener net.Listener
	CORSOrigins     []string
	MaxPending      int
	// MCPReviewers serves /mcp to reviewers.
	MCPReviewers bool
	// RateLimit is how many requests a second each principal may make, or 0 for any number.
	RateLimit int
	Admission limit.Limits
	Timeouts  httplimit.Timeouts
	// WaitsInHandlers is how many long-polls may stay in the HTTP server, where they are quicker but larger.
	WaitsInHandlers int
	// ReceiptLifetime and CheckpointEvery have defaults. With no Retention, nothing is erased unasked.
	ReceiptLifetime, CheckpointEvery, Retention time.Duration
	// JobStopGrace is how long a stop waits for a webhook or a notice that is being sent. It has a default.
	JobStopGrace time.Duration
	// PublicURL is the origin at which people reach the inbox. It may be empty.
	PublicURL string
	// LocalURL stands in for an empty PublicURL in notices. It defaults to the Listener's address.
	LocalURL string
	// ChannelSettings has, by name, the values of the channel types' settings.
	ChannelSettings map[string]string
	// Senders stand in for those that the settings would make.
	Senders map[notify.Type]notify.Sender
	// SignInLifetime has a default.
	SignInLifetime time.Duration
	// Provider may be nil. It needs PublicURL.
	Provider *oidc.Provider
	Logger   *slog.Logger
	// Tracer is nil unless traces are on.
	Tracer *tracing.Tracer
}

// Run serves until ctx ends. Then it answers parked calls, finishes the others, and returns.
func Run(ctx context.Context, config Config) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if err := config.Store.SigningKeys.Ensure(context.WithoutCancel(ctx), config.Secrets); err != nil {
		return fmt.Errorf("making signing keys: %w", err)
	}
	config.Timeouts = config.Timeouts.OrDefaults()
	sender := webhook.NewSender(config.Guard)
	defer sender.Close()
	senders, err := ChannelTypes(sender).Connect(config.ChannelSettings)
	if err != nil {
		return err
	}
	maps.Copy(senders, config.Senders)
	svc := newService(config, sender, senders, ctx.Done())
	lot := longpoll.NewLot(config.Listener.Addr(), longpoll.Timeouts{Write: config.Timeouts.Reply, Idle: httplimit.IdleTimeout}, config.WaitsInHandlers)
	shared := &middleware.Middleware{
		Keys:      svc.Keys,
		Limiter:   limit.NewRateLimiter(config.RateLimit),
		Admission: limit.NewAdmission(config.Admission, func(name string) { svc.Metrics.Shed.WithLabelValues(name).Inc() }),
		Parking:   lot,
		Metrics:   svc.Metrics,
		Logger:    config.Logger,
		Tracer:    config.Tracer,
	}
	var clicks *slack.Clicks
	if app, connected := senders[slack.Type].(*slack.App); connected {
		clicks = app.Open(ctx, svc, shared.Limiter, config.Logger)
		defer clicks.Close() // For a start that fails. A stop does this sooner, so that its last clicks are sealed.
		defer stop()
	}
	handler, err := newRouter(config, svc, shared, clicks)
	if err != nil {
		return err
	}
	work, err := startBackground(ctx, config, svc)
	if err != nil {
		return err
	}

	failed := make(chan error, 3)
	servers := []*http.Server{serve(handler, config, failed, config.Listener, lot)}
	if config.MetricsListener != nil {
		mux := http.NewServeMux()
		mux.Handle("GET /metrics", svc.Metrics.Handler())
		servers = append(servers, serve(mux, config, failed, config.MetricsListener))
		config.Logger.Info("serving metrics", "address", config.MetricsListener.Addr().String())
	}
	config.Logger.Info("listening", "address", config.Listener.Addr().String())

	select {
	case <-ctx.Done():
	case err = <-failed:
		stop()
	}
	config.Logger.Info("stopping")
	drain(ctx, servers, lot)
	if clicks != nil {
		clicks.Close()
	}
	return errors.Join(err, work.stop(ctx))
}

func newService(config Config, webhooks *webhook.Sender, senders map[notify.Type]notify.Sender, stopping <-chan struct{}) *service.Service {
	return service.New(service.Config{
		Store:           config.Store,
		Secrets:         config.Secrets,
		Logger:          config.Logger,
		Stopping:        stopping,
		MaxPending:      config.MaxPending,
		ReceiptLifetime: config.ReceiptLifetime,
		SignInLifetime:  config.SignInLifetime,
		Provider:        config.Provider,
		Guard:           config.Guard,
		WebhookSender:   webhooks,
		EncodeWebhook:   rest.EncodeWebhookPayload,
		ChannelTypes:    ChannelTypes(webhooks),
		Senders:         senders,
		InboxURL:        cmp.Or(config.PublicURL, config.LocalURL, "http://"+config.Listener.Addr().String()),
	})
}

func serve(handler http.Handler, config Config, failed chan<- error, listeners ...net.Listener) *http.Server {
	server := httplimit.NewServer(handler, config.Timeouts, config.Logger)
	for _, listener := range listeners {
		go func() { failed <- server.Serve(listener) }()
	}
	return server
}

func drain(ctx context.Context, servers []*http.Server, lot *longpoll.Lot) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopStageTimeout)
	defer cancel()
	for _, server := range servers {
		if server.Shutdown(ctx) != nil {
			_ = server.Close() // What is left is a client that stalled.
		}
	}
	lot.Drain(ctx)
}

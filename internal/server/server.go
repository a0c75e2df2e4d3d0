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

	"golang.org/x/sync/semaphore"

	"github.com/approvald/approvald/internal/approval/receipt"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/auth/oidc"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/httplimit"
	"github.com/approvald/approvald/internal/platform/metrics"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/platform/signing"
	"github.com/approvald/approvald/internal/platform/tracing"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/longpoll"
	"github.com/approvald/approvald/internal/transport/rest"
	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/internal/transport/web"
)

// DefaultMaxPending is how many approvals one agent may have pending.
const DefaultMaxPending = 100_000

// DefaultCheckpointEvery is the least time between two checkpoints to one endpoint.
const DefaultCheckpointEvery = 5 * time.Minute

// WaitsInHandlers is what the program runs with: all the long-polls of a modest load, and few beside thousands.
const WaitsInHandlers = 128

// Each of the two stages of a stop gets this long, which fits the usual 30 s before a kill.
const stopStageTimeout = 12 * time.Second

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
	// PublicURL is the origin at which people reach the inbox. It may be empty.
	PublicURL string
	// LocalURL stands in for an empty PublicURL in notices. It defaults to the Listener's address.
	LocalURL string
	// Senders add to, or stand in for, those of webhooks and Slack. A type without one has not been set up.
	Senders map[notify.Type]notify.Sender
	// Slack may be nil. It is the sender for its type, and an entrance too.
	Slack *slack.App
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
	replica := service.Replica{
		Signing:  signing.NewKeyring(config.Store.SigningKeys.List, config.Secrets),
		Store:    config.Store,
		Keys:     auth.NewAuthenticator(config.Store.Principals),
		Bus:      wake.NewBus(),
		Metrics:  metrics.New(config.Store.BacklogsAndReadiness),
		Stopping: ctx.Done(),
	}
	approvals := service.NewApprovals(replica, service.Limits{
		MaxPending: config.MaxPending, ReceiptLifetime: cmp.Or(config.ReceiptLifetime, receipt.DefaultLifetime),
	})
	config.Timeouts = config.Timeouts.OrDefaults()
	lot := longpoll.NewLot(config.Listener.Addr(), longpoll.Timeouts{Write: config.Timeouts.Reply, Idle: httplimit.IdleTimeout}, config.WaitsInHandlers)
	sender := webhook.NewSender(config.Guard)
	defer sender.Close()
	notifier := newNotifier(config, approvals, sender)
	api := newAPI(config, notifier, lot)
	handler, err := newHandler(config, api)
	if err != nil {
		return err
	}

	deliverer := service.Deliverer{
		Approvals: approvals, Audit: api.Audit, Sender: sender, Secrets: config.Secrets,
		Encode: rest.EncodeWebhookPayload, Logger: config.Logger,
	}
	queue, err := config.Store.StartDeliveryQueue(ctx, deliverer.Deliver, notifier.Send, config.Logger)
	if err != nil {
		return fmt.Errorf("starting deliveries: %w", err)
	}
	work := startBackground(ctx, config, approvals, api.Erasures, queue)
	finishClicks := func() {}
	if config.Slack != nil {
		clicks := config.Slack.Open(ctx, approvals, api.Limiter, config.Logger)
		handler, finishClicks = clicks.Handler(handler), clicks.Close
	}

	failed := make(chan error, 3)
	servers := []*http.Server{serve(handler, config, failed, config.Listener, lot)}
	if config.MetricsListener != nil {
		mux := http.NewServeMux()
		mux.Handle("GET /metrics", replica.Metrics.Handler())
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
	finishClicks()
	return errors.Join(err, work.stop(ctx))
}

// A call to Slack that hangs holds one, which leaves another.
const largeNoticesAtOnce = 2

func newNotifier(config Config, approvals *service.Approvals, webhooks *webhook.Sender) *service.Notifier {
	senders := map[notify.Type]notify.Sender{notify.Webhook: webhook.Pager{Sender: webhooks}}
	if config.Slack != nil {
		senders[notify.Slack] = config.Slack
	}
	maps.Copy(senders, config.Senders)
	return &service.Notifier{
		Approvals: approvals, Senders: senders, Secrets: config.Secrets, Logger: config.Logger, Large: semaphore.NewWeighted(largeNoticesAtOnce),
		InboxURL: cmp.Or(config.PublicURL, config.LocalURL, "http://"+config.Listener.Addr().String()),
	}
}

func newAPI(config Config, notifier *service.Notifier, lot *longpoll.Lot) *rest.API {
	approvals, replica := notifier.Approvals, notifier.Replica
	return &rest.API{
		Replica:   replica,
		Approvals: approvals,
		Events:    service.Events{Approvals: approvals},
		Audit:     service.NewAudit(replica.Store, replica.Signing, replica.Bus.AskToSeal),
		Erasures:  service.NewErasures(approvals),
		Policies:  service.Policies{Approvals: approvals},
		Incidents: service.Incidents{Approvals: approvals},
		Stats:     service.Stats{Approvals: approvals},
		Webhooks:  service.Webhooks{Replica: replica, Guard: config.Guard, Secrets: config.Secrets},
		Channels:  service.Channels{Notifier: notifier, Guard: config.Guard},
		Directory: service.Directory{Store: replica.Store, Changed: func(revoked ...auth.KeyRef) {
			replica.Keys.Refresh(revoked...)
			replica.Bus.Unsealed.Raise()
		}},
		Limiter: limit.NewRateLimiter(config.RateLimit),
		Parking: lot,
		Logger:  config.Logger,
		Tracer:  config.Tracer,

		MCPReviewers:       config.MCPReviewers,
		Admission:          limit.NewAdmission(config.Admission, func(limit string) { replica.Metrics.Shed.WithLabelValues(limit).Inc() }),
		StreamWriteTimeout: config.Timeouts.StreamWrite,
	}
}

// newHandler joins the two entrances, which share the use cases.
func newHandler(config Config, api *rest.API) (http.Handler, error) {
	handler, err := api.Handler(config.CORSOrigins)
	if err != nil {
		return nil, err
	}
	pages := &web.Inbox{
		Approvals: api.Approvals, Events: api.Events, Directory: api.Directory, Webhooks: api.Webhooks, Policies: api.Policies,
		Channels: api.Channels, Incidents: api.Incidents, Stats: api.Stats, Limiter: api.Limiter, Logger: config.Logger,
		SignIns: service.SignIns{
			Replica: api.Replica, Lifetime: cmp.Or(config.SignInLifetime, auth.DefaultSignInLifetime),
			Provider: config.Provider, Secrets: config.Secrets,
		},
		PublicURL: config.PublicURL, Tracer: config.Tracer, Admission: api.Admission,
	}
	return pages.Handler(handler)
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

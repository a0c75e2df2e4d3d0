// Package service holds the use cases: all that a transport or a command can do. Each takes the caller
// as an argument, authorises them, applies the rules and stores the result, so no transport can miss a
// rule. An approval leaves this package only as an approval.View, which has what its viewer may see, and
// every refusal that Decide or Redeem returns is in the audit log before the caller hears of it.
package service

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/receipt"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/auth/oidc"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/metrics"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/platform/signing"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// Config is what a Service runs on. A command needs only Store, and Secrets if it signs or asks.
type Config struct {
	Store   *postgres.Store
	Secrets *secrets.Box
	Logger  *slog.Logger
	// Stopping is closed when waiting calls should be answered. A replica sets it, and runs the sealer in
	// the background. A command leaves it nil, and seals for itself, since no replica may be running.
	Stopping <-chan struct{}

	// MaxPending is about how many approvals each agent may have pending.
	MaxPending int
	// ReceiptLifetime and SignInLifetime have defaults.
	ReceiptLifetime, SignInLifetime time.Duration
	// Provider is nil without OpenID Connect.
	Provider *oidc.Provider

	// Guard says which addresses webhooks may reach.
	Guard         *webhook.Guard
	WebhookSender *webhook.Sender
	// EncodeWebhook writes a webhook's body, in the API's own form.
	EncodeWebhook func(eventType string, occurredAt time.Time, a *approval.View) ([]byte, error)
	ChannelTypes  notify.ChannelTypes
	// Senders lacks the types of channel that have not been set up.
	Senders map[notify.Type]notify.Sender
	// InboxURL is where notices send people.
	InboxURL string
}

// Service is the use cases, by subject. A process has one, which all its transports and background
// loops share. It keeps nothing that another replica needs: what it caches is checked by the write
// that relies on it, or is trusted for at most a second.
type Service struct {
	Approvals *Approvals
	Audit     *Audit
	Channels  *Channels
	Deliverer *Deliverer
	Directory *Directory
	Erasures  *Erasures
	Events    *Events
	Grants    *Grants
	Incidents *Incidents
	Notifier  *Notifier
	Policies  *Policies
	Recovery  *Recovery
	SignIns   *SignIns
	Stats     *Stats
	Webhooks  *Webhooks

	Keys    *auth.Authenticator
	Signing *signing.Keyring
	Bus     *wake.Bus
	Metrics *metrics.Metrics
	// Stopping is the Config's.
	Stopping <-chan struct{}

	store *postgres.Store
}

// New wires the use cases together. It does no I/O.
func New(c Config) *Service {
	store := c.Store
	s := &Service{
		Keys:     auth.NewAuthenticator(store.Principals),
		Signing:  signing.NewKeyring(store.SigningKeys.List, c.Secrets),
		Bus:      wake.NewBus(),
		Metrics:  metrics.New(store.BacklogsAndReadiness),
		Stopping: c.Stopping,
		store:    store,
	}
	policies := newPolicyCache(store)
	s.Approvals = &Approvals{
		store: store, bus: s.Bus, keys: s.Keys, signing: s.Signing, metrics: s.Metrics, stopping: c.Stopping,
		policies:        policies,
		budgets:         newBudgets(store, c.Secrets),
		grants:          newGrantCache(),
		quota:           newQuota(c.MaxPending, store.Approvals.PendingCount),
		large:           semaphore.NewWeighted(roomForLarge),
		receiptLifetime: cmp.Or(c.ReceiptLifetime, receipt.DefaultLifetime),
	}
	s.Events = &Events{store: store, bus: s.Bus, keys: s.Keys, stopping: c.Stopping, approvals: s.Approvals}
	s.Audit = &Audit{store: store, signing: s.Signing, events: s.Events, exports: make(chan struct{}, maxExports)}
	s.Stats = &Stats{store: store, approvals: s.Approvals, events: s.Events}
	s.Policies = &Policies{store: store, bus: s.Bus, cache: policies, approvals: s.Approvals}
	s.Erasures = &Erasures{store: store, bus: s.Bus, approvals: s.Approvals}
	s.Grants = &Grants{store: store, bus: s.Bus}
	s.Incidents = &Incidents{store: store, bus: s.Bus, approvals: s.Approvals}
	s.Recovery = &Recovery{store: store, approvals: s.Approvals, incidents: s.Incidents}
	s.Directory = &Directory{store: store, bus: s.Bus, keys: s.Keys}
	s.SignIns = &SignIns{
		store: store, bus: s.Bus, keys: s.Keys, secrets: c.Secrets,
		Provider: c.Provider,
		lifetime: cmp.Or(c.SignInLifetime, auth.DefaultSignInLifetime),
	}
	s.Webhooks = &Webhooks{store: store, bus: s.Bus, secrets: c.Secrets, guard: c.Guard}
	s.Deliverer = &Deliverer{
		store: store, secrets: c.Secrets, metrics: s.Metrics, logger: c.Logger, approvals: s.Approvals, audit: s.Audit,
		sender: c.WebhookSender,
		encode: c.EncodeWebhook,
	}
	s.Notifier = &Notifier{
		store: store, bus: s.Bus, secrets: c.Secrets, metrics: s.Metrics, logger: c.Logger, approvals: s.Approvals,
		types:    c.ChannelTypes,
		senders:  c.Senders,
		inboxURL: c.InboxURL,
		large:    semaphore.NewWeighted(largeNoticesAtOnce),
	}
	s.Channels = &Channels{store: store, bus: s.Bus, secrets: c.Secrets, guard: c.Guard, notifier: s.Notifier}
	return s
}

// CheckRunning fails once this replica has begun to stop.
func (s *Service) CheckRunning() error {
	select {
	case <-s.Stopping:
		return problem.New(problem.Unavailable, "this replica is stopping; use another")
	default:
		return nil
	}
}

// CheckDatabase fails while the database cannot be written.
func (s *Service) CheckDatabase(ctx context.Context) error { return s.store.Ready(ctx) }

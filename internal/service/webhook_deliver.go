package service

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/approvald/approvald/internal/postgres/jobs"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/metrics"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
)

// A restored copy sends nothing until it is thawed. It may be a rehearsal, its answers may be spent, and
// its receivers may have been cut off since the backup. What it holds back looks again after this long.
const retryWhileFrozen = time.Second

// waitForThaw keeps the job's worker for a while, so that a backlog of any size costs only a few looks a second.
func waitForThaw(ctx context.Context) (retryIn time.Duration) {
	select {
	case <-time.After(retryWhileFrozen):
	case <-ctx.Done():
	}
	return retryWhileFrozen
}

// Deliverer sends webhooks, one attempt each time that the job queue asks.
type Deliverer struct {
	store     *postgres.Store
	secrets   *secrets.Box
	metrics   *metrics.Metrics
	logger    *slog.Logger
	approvals *Approvals
	audit     *Audit
	sender    *webhook.Sender
	encode    func(eventType string, occurredAt time.Time, a *approval.View) ([]byte, error)
}

// Deliver makes one attempt, and returns how long to wait for the next, or 0 if there is none.
func (s *Deliverer) Deliver(ctx context.Context, job jobs.Delivery) (time.Duration, error) {
	delivery, err := s.store.Webhooks.Delivery(ctx, job.WorkspaceID, job.DeliveryID)
	if delivery == nil || delivery.Status != webhook.Pending || delivery.Round != job.Round {
		return 0, err
	}
	switch held, err := s.store.Freezes.UnderRestoreFreeze(ctx, delivery.WorkspaceID); {
	case err != nil:
		return 0, err
	case held:
		return waitForThaw(ctx), nil
	}
	endpoint, err := s.store.Webhooks.Get(ctx, delivery.WorkspaceID, delivery.WebhookID)
	if endpoint == nil {
		return 0, err
	}
	outcome, err := s.attempt(ctx, *endpoint, *delivery)
	if errors.Is(err, errNoRoom) {
		return retryWhenNoRoom, nil
	} else if err != nil {
		return 0, err
	}
	if err := s.store.Webhooks.RecordAttempt(ctx, *delivery, outcome); err != nil {
		return 0, err
	}
	s.metrics.DeliveryAttempts.WithLabelValues(string(outcome.Status)).Inc()
	if outcome.Status != webhook.Succeeded {
		s.logger.Warn("webhook not delivered", "webhook_id", endpoint.ID, "delivery_id", delivery.ID,
			"response_status", outcome.Attempt.ResponseStatus, "error", outcome.Attempt.Error, "delivery_status", outcome.Status)
	}
	return outcome.RetryIn, nil
}

func (s *Deliverer) attempt(ctx context.Context, endpoint webhook.Endpoint, delivery webhook.Delivery) (webhook.Outcome, error) {
	unsent := func(why string) webhook.Attempt { return webhook.Attempt{StartedAt: time.Now().UTC(), Error: why} }
	if endpoint.Refuses(delivery) {
		return webhook.Outcome{Attempt: unsent("the endpoint is disabled"), Status: webhook.Failed}, nil
	}
	message := webhook.Message{ID: delivery.ID, URL: endpoint.URL, Secrets: s.readableSecrets(endpoint)}
	if len(message.Secrets) == 0 {
		return delivery.OutcomeOf(unsent("the endpoint's secret is under a secrets key that was lost; rotate it")), nil
	}

	withheld, err := s.fill(ctx, &message, endpoint, delivery)
	switch {
	case errors.Is(err, errCallbackErased):
		return webhook.Outcome{Attempt: unsent(err.Error()), Status: webhook.Failed}, nil
	case err != nil:
		return webhook.Outcome{}, err
	}
	attempt := s.sender.Send(ctx, message)
	if attempt.ResponseStatus == 0 && errors.Is(ctx.Err(), context.Canceled) {
		return webhook.Outcome{}, ctx.Err() // This replica is stopping; it was not the receiver's fault.
	}
	outcome := delivery.OutcomeOf(attempt)
	outcome.Withheld = withheld && outcome.Status == webhook.Succeeded
	return outcome, nil
}

var errCallbackErased = errors.New("the approval was erased, and its callback URL with it")

// A longer wait for room would use up the time that the receiver is owed.
var errNoRoom = errors.New("other large approvals are being read")

// fill reads afresh for each attempt, so a late one cannot carry an answer that was since spent,
// revoked, frozen or erased.
func (s *Deliverer) fill(ctx context.Context, message *webhook.Message, endpoint webhook.Endpoint, delivery webhook.Delivery) (withheld bool, err error) {
	if delivery.EventType == audit.CheckpointWebhook {
		checkpoint, err := s.audit.signLatest(ctx, delivery.WorkspaceID)
		if err == nil {
			message.Body, err = rawjson.Marshal(map[string]any{"type": delivery.EventType, "timestamp": delivery.OccurredAt.UTC(), "data": checkpoint})
		}
		return false, err
	}
	waiting, cancel := context.WithTimeoutCause(ctx, time.Second, errNoRoom)
	defer cancel()
	err = s.approvals.withRoomFor(waiting, delivery.WorkspaceID, delivery.ApprovalID, func() (err error) {
		withheld, err = s.fillWithApproval(ctx, message, endpoint, delivery)
		return err
	})
	return withheld, err
}

func (s *Deliverer) fillWithApproval(
	ctx context.Context, message *webhook.Message, endpoint webhook.Endpoint, delivery webhook.Delivery,
) (withheld bool, err error) {
	a, err := s.approvals.load(ctx, postgres.Scope{WorkspaceID: delivery.WorkspaceID}, delivery.ApprovalID)
	var view *approval.View
	switch {
	case err != nil:
		return false, err
	case delivery.Callback && a.ErasedAt != nil:
		return false, errCallbackErased
	case delivery.Callback:
		message.URL = a.CallbackURL
		view = a.ForAgent()
	case endpoint.AgentID == a.AgentID:
		view = a.ForAgent()
	default: // An endpoint for all agents may well be theirs.
		view = a.ForSharedEndpoint()
	}
	message.Body, err = s.encode(delivery.EventType, delivery.OccurredAt, view)
	return a.Withheld() && approval.CarriesAnswer(delivery.EventType), err
}

func (s *Deliverer) readableSecrets(endpoint webhook.Endpoint) []string {
	var readable []string
	for _, encrypted := range endpoint.EncryptedSecrets {
		if secret, err := s.secrets.Decrypt(encrypted, endpoint.ID); err == nil {
			readable = append(readable, secret)
		}
	}
	return readable
}

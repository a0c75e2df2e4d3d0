package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
)

const (
	deliveryColumns = `
		d.workspace_id, d.id, d.webhook_id, d.event_type, d.occurred_at, d.approval_id, d.is_callback, d.status,
		d.round, d.round_attempts, d.attempt_count, d.attempts, d.next_attempt_at, d.created_at`
	selectDeliveries = `SELECT ` + deliveryColumns + ` FROM webhook_deliveries d`
	pruneBatch       = 5000
)

func scanDelivery(row pgx.CollectableRow) (d webhook.Delivery, err error) {
	err = row.Scan(&d.WorkspaceID, &d.ID, &d.WebhookID, &d.EventType, &d.OccurredAt, &d.ApprovalID, &d.Callback, &d.Status,
		&d.Round, &d.RoundAttempts, &d.AttemptCount, &d.Attempts, &d.NextAttemptAt, &d.CreatedAt)
	return d, err
}

// Delivery returns nil if the workspace has no delivery with this id.
func (s WebhookStore) Delivery(ctx context.Context, workspaceID int64, id string) (*webhook.Delivery, error) {
	if !ids.Delivery.Matches(id) {
		return nil, nil
	}
	return queryFirst(ctx, s.pool, scanDelivery, selectDeliveries+` WHERE d.workspace_id = $1 AND d.id = $2`, workspaceID, id)
}

// ListDeliveries returns one page of an endpoint's deliveries, newest first.
func (s WebhookStore) ListDeliveries(
	ctx context.Context, endpoint webhook.Endpoint, filter webhook.Filter, request paging.Request,
) (paging.Page[webhook.Delivery], error) {
	query := &listQuery{selectFrom: selectDeliveries, alias: "d", newestFirst: true}
	query.where("d.workspace_id = ? AND d.webhook_id = ?", endpoint.WorkspaceID, endpoint.ID)
	if filter.Status != "" {
		query.where("d.status = ?", filter.Status)
	}
	if filter.ApprovalID != "" {
		query.where("d.approval_id = ?", filter.ApprovalID)
	}
	return listPage(ctx, s.pool, query, request, scanDelivery, (*webhook.Delivery).Cursor)
}

func (s *connections) insertDeliveries(ctx context.Context, tx pgx.Tx, deliveries []webhook.Delivery) error {
	if len(deliveries) == 0 {
		return nil
	}
	columns := []string{"workspace_id", "id", "webhook_id", "event_type", "occurred_at", "approval_id", "is_callback"}
	if _, err := tx.CopyFrom(ctx, pgx.Identifier{"webhook_deliveries"}, columns,
		pgx.CopyFromSlice(len(deliveries), func(i int) ([]any, error) {
			d := deliveries[i]
			return []any{d.WorkspaceID, d.ID, d.WebhookID, d.EventType, d.OccurredAt, d.ApprovalID, d.Callback}, nil
		})); err != nil {
		return err
	}
	return s.jobs.QueueDeliveries(ctx, tx, deliveries...)
}

// ReplayDelivery starts a new round of attempts now. It returns nil if the delivery is gone.
func (s WebhookStore) ReplayDelivery(ctx context.Context, caller auth.Caller, id string) (d *webhook.Delivery, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		d, err = queryFirst(ctx, tx, scanDelivery, `
			UPDATE webhook_deliveries d
			SET status = 'pending', round = round + 1, round_attempts = 0, next_attempt_at = clock_timestamp()
			WHERE workspace_id = $1 AND id = $2 RETURNING `+deliveryColumns, caller.Workspace.ID, id)
		if d == nil {
			return err
		}
		if err := eventBy(caller, webhook.EventReplayed, id, map[string]any{"webhook_id": d.WebhookID}).record(ctx, tx); err != nil {
			return err
		}
		return s.jobs.QueueDeliveries(ctx, tx, *d)
	})
	return d, err
}

// The attempt always goes in the log. Its outcome only counts in the round that it was made in.
const recordAttempt = `
	UPDATE webhook_deliveries
	SET attempt_count   = attempt_count + 1,
	    withheld        = @withheld,
	    attempts        = CASE WHEN jsonb_array_length(attempts) < @kept_attempts THEN attempts
	                           ELSE attempts - 0 END || @attempt::jsonb,
	    round_attempts  = CASE WHEN round = @round THEN round_attempts + 1 ELSE round_attempts END,
	    status          = CASE WHEN round = @round THEN @status ELSE status END,
	    next_attempt_at = CASE WHEN round <> @round THEN next_attempt_at
	                           WHEN @status = 'pending' THEN clock_timestamp() + make_interval(secs => @retry_seconds) END
	WHERE workspace_id = @workspace_id AND id = @id`

// RecordAttempt logs an attempt with what follows from it.
func (s WebhookStore) RecordAttempt(ctx context.Context, d webhook.Delivery, outcome webhook.Outcome) error {
	if outcome.DisableEndpoint {
		disabled := plainEvent{d.WorkspaceID, audit.Actor{Entrance: audit.System}, webhook.EventDisabled, d.WebhookID, nil}
		if _, err := s.execWithEvent(ctx, disabled, `
			UPDATE webhooks SET disabled_at = clock_timestamp() WHERE workspace_id = $1 AND id = $2 AND disabled_at IS NULL`,
			d.WorkspaceID, d.WebhookID); err != nil {
			return err
		}
	}
	_, err := exec(ctx, s.pool, recordAttempt, named{
		"workspace_id":  d.WorkspaceID,
		"id":            d.ID,
		"round":         d.Round,
		"attempt":       []webhook.Attempt{outcome.Attempt},
		"kept_attempts": webhook.KeptAttempts,
		"status":        outcome.Status,
		"retry_seconds": outcome.RetryIn.Seconds(),
		"withheld":      outcome.Withheld,
	})
	return err
}

// PruneDeliveries removes a batch of finished deliveries past their retention, and reports whether it found any.
func (s WebhookStore) PruneDeliveries(ctx context.Context) (bool, error) {
	return exec(ctx, s.pool, `
		DELETE FROM webhook_deliveries WHERE status <> 'pending' AND (workspace_id, id) IN (
			SELECT d.workspace_id, d.id FROM webhooks w, LATERAL (
				SELECT workspace_id, id FROM webhook_deliveries
				WHERE workspace_id = w.workspace_id AND webhook_id = w.id AND status <> 'pending' AND NOT withheld
				  AND created_at < now() - make_interval(secs => $1)
				LIMIT $2
			) d LIMIT $2
		)`, webhook.Retention.Seconds(), pruneBatch)
}

// Undelivered counts the deliveries to one endpoint that were tried and have not arrived.
type Undelivered struct {
	WebhookID         string
	Retrying, GivenUp int
}

// Undelivered counts them for each endpoint, and leaves out those that have been sent everything.
func (s WebhookStore) Undelivered(ctx context.Context, workspaceID int64) ([]Undelivered, error) {
	return queryAll(ctx, s.pool, pgx.RowToStructByPos[Undelivered], `
		SELECT webhook_id, count(*) FILTER (WHERE status = 'pending' AND round_attempts > 0), count(*) FILTER (WHERE status = 'failed')
		FROM webhook_deliveries WHERE workspace_id = $1 AND status <> 'succeeded' GROUP BY webhook_id`, workspaceID)
}

package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
)

// routeDeliveries makes a delivery for each endpoint that wants an event, and one for its callback.
func routeDeliveries(events []unsealedEvent, endpoints []webhook.Endpoint) []webhook.Delivery {
	var deliveries []webhook.Delivery
	for _, event := range events {
		add := func(webhookID string, callback bool) {
			deliveries = append(deliveries, webhook.Delivery{
				WorkspaceID: event.workspaceID, ID: ids.Delivery.New(), WebhookID: webhookID, Round: 1,
				EventType: event.Type, OccurredAt: event.OccurredAt, ApprovalID: event.Subject, Callback: callback,
			})
		}
		for _, endpoint := range endpoints {
			if event.agentID == 0 || endpoint.WorkspaceID != event.workspaceID {
				continue // Only the events that webhooks can carry have an agent.
			}
			if endpoint.Wants(event.Type, event.agentID, event.OccurredAt) {
				add(endpoint.ID, false)
			}
			if endpoint.ID == event.callbackWebhookID {
				add(endpoint.ID, true)
			}
		}
	}
	return deliveries
}

// QueueCheckpoints queues a checkpoint for each endpoint that wants them, if the head has moved and its
// last one is at least this old. It returns those endpoints.
func (s WebhookStore) QueueCheckpoints(ctx context.Context, every time.Duration) (webhookIDs []string, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		deliveries, err := queryAll(ctx, tx, func(row pgx.CollectableRow) (webhook.Delivery, error) {
			d := webhook.Delivery{ID: ids.Delivery.New(), EventType: audit.CheckpointWebhook, Round: 1}
			err := row.Scan(&d.WorkspaceID, &d.WebhookID, &d.OccurredAt)
			webhookIDs = append(webhookIDs, d.WebhookID)
			return d, err
		}, `
			UPDATE webhooks w SET checkpoint_seq = h.seq, checkpoint_at = clock_timestamp()
			FROM event_heads h
			WHERE h.workspace_id = w.workspace_id AND $1 = ANY (w.events) AND w.disabled_at IS NULL
			  AND h.seq <> w.checkpoint_seq AND w.checkpoint_at <= clock_timestamp() - $2::interval
			RETURNING w.workspace_id, w.id, w.checkpoint_at`, audit.CheckpointWebhook, every)
		if err != nil {
			return err
		}
		return s.insertDeliveries(ctx, tx, deliveries)
	})
	return webhookIDs, err
}

// ResendWithheld queues a new delivery for each of a batch that arrived without its resume, and
// whose freeze has ended. It has an id of its own, or receivers would take it for a duplicate.
// It returns the endpoints.
func (s WebhookStore) ResendWithheld(ctx context.Context) (webhookIDs []string, err error) {
	const thawed = `
		SELECT d.workspace_id, d.id FROM webhook_deliveries d JOIN approvals a ON (a.workspace_id, a.id) = (d.workspace_id, d.approval_id)
		WHERE d.withheld AND NOT EXISTS (SELECT FROM freezes f WHERE ` + freezeCovers + `)`
	if found, err := queryFirst(ctx, s.pool, pgx.RowTo[bool], `SELECT true FROM (`+thawed+` LIMIT 1) t`); found == nil {
		return nil, err
	}
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		deliveries, err := queryAll(ctx, tx, func(row pgx.CollectableRow) (webhook.Delivery, error) {
			d, err := scanDelivery(row)
			d.ID = ids.Delivery.New()
			d.Round = 1
			webhookIDs = append(webhookIDs, d.WebhookID)
			return d, err
		}, `
			UPDATE webhook_deliveries d SET withheld = false
			WHERE (workspace_id, id) IN (`+thawed+` LIMIT 5000 FOR NO KEY UPDATE OF d SKIP LOCKED)
			RETURNING `+deliveryColumns)
		if err != nil {
			return err
		}
		return s.insertDeliveries(ctx, tx, deliveries)
	})
	return webhookIDs, err
}

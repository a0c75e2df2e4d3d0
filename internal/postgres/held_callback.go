package postgres

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
)

const (
	// A callback waits for an endpoint about as long as a delivery waits for its receiver.
	holdCallbacksFor  = 3 * 24 * time.Hour
	heldCallbackBatch = 200
	// Each one's request is read for its URL. A batch of large ones would run out of time, again and again.
	heldCallbackBytes = 16 << 20
)

// heldCallback is one whose endpoint was deleted. Endpoints cannot be edited, so replacing one is
// how an admin changes it.
type heldCallback struct {
	WorkspaceID int64
	ApprovalID  string
	EventType   string
	OccurredAt  time.Time
	AgentID     int64
	RequestSize int
	IsNew       bool
	IsOverdue   bool
}

// These need a look: they are new, have waited too long, or have an endpoint that they have not tried.
const selectHeldCallbacks = `
	SELECT h.workspace_id, h.approval_id, h.event_type, h.occurred_at,
	       (SELECT agent_id FROM approvals WHERE workspace_id = h.workspace_id AND id = h.approval_id),
	       coalesce((SELECT octet_length(body) FROM approval_requests WHERE workspace_id = h.workspace_id AND approval_id = h.approval_id), 0),
	       h.tried IS NULL, h.held_at < now() - $1::interval
	FROM held_callbacks h
	WHERE h.tried IS NULL OR h.held_at < now() - $1::interval OR EXISTS (
		SELECT FROM webhooks w WHERE w.workspace_id = h.workspace_id AND w.disabled_at IS NULL AND w.id <> ALL (h.tried))
	LIMIT $2`

// holdCallbacks keeps the callbacks of those events whose endpoint is gone.
func holdCallbacks(ctx context.Context, tx pgx.Tx, events []unsealedEvent, endpoints []webhook.Endpoint) error {
	var batch pgx.Batch
	for _, event := range events {
		isOwn := func(e webhook.Endpoint) bool { return e.ID == event.callbackWebhookID }
		if event.callbackWebhookID != "" && !slices.ContainsFunc(endpoints, isOwn) {
			batch.Queue(`
				INSERT INTO held_callbacks (workspace_id, approval_id, event_type, occurred_at)
				VALUES (@workspace_id, @approval_id, @event_type, @occurred_at)
				ON CONFLICT DO NOTHING`,
				named{
					"workspace_id": event.workspaceID,
					"approval_id":  event.Subject,
					"event_type":   event.Type,
					"occurred_at":  event.OccurredAt,
				})
		}
	}
	if batch.Len() == 0 {
		return nil
	}
	return tx.SendBatch(ctx, &batch).Close()
}

// ReleaseCallbacks queues each of a batch of held callbacks that an endpoint covers again, and returns
// those endpoints. An approval's timeline says so if its callback has to wait, or is given up.
func (s WebhookStore) ReleaseCallbacks(ctx context.Context) (webhookIDs []string, err error) {
	if found, err := queryFirst(ctx, s.pool, pgx.RowToStructByPos[heldCallback], selectHeldCallbacks, holdCallbacksFor, 1); found == nil {
		return nil, err
	}
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		held, err := queryAll(ctx, tx, pgx.RowToStructByPos[heldCallback],
			selectHeldCallbacks+` FOR UPDATE OF h SKIP LOCKED`, holdCallbacksFor, heldCallbackBatch)
		if err != nil {
			return err
		}
		var deliveries []webhook.Delivery
		read := 0
		for _, callback := range held {
			if read >= heldCallbackBytes {
				break
			}
			read += callback.RequestSize
			webhookID, err := callback.release(ctx, tx)
			if err != nil {
				return err
			}
			if webhookID != "" {
				webhookIDs = append(webhookIDs, webhookID)
				deliveries = append(deliveries, callback.deliveryBy(webhookID))
			}
		}
		return s.insertDeliveries(ctx, tx, deliveries)
	})
	return webhookIDs, err
}

// release returns the endpoint that takes the callback over, if there is one.
func (c heldCallback) release(ctx context.Context, tx pgx.Tx) (webhookID string, err error) {
	const (
		thisCallback = ` WHERE workspace_id = $1 AND approval_id = $2`
		remove       = `DELETE FROM held_callbacks` + thisCallback
		noteTried    = `UPDATE held_callbacks SET tried = $3` + thisCallback
	)
	// The lock keeps an endpoint from being deleted under its new delivery.
	endpoints, err := queryAll(ctx, tx, scanWebhook,
		selectWebhooks+` WHERE w.workspace_id = $1 AND w.disabled_at IS NULL ORDER BY w.created_at FOR KEY SHARE OF w`, c.WorkspaceID)
	if err != nil {
		return "", err
	}
	address, err := c.url(ctx, tx)
	if err != nil {
		return "", err
	}
	target, err := webhook.ParseURL(address)
	if err != nil || c.IsOverdue {
		_, err = c.event(approval.EventCallbackDropped).execRecorded(ctx, tx, remove, c.WorkspaceID, c.ApprovalID)
		return "", err
	}
	if successor, found := webhook.ForCallback(endpoints, c.AgentID, target); found {
		_, err = exec(ctx, tx, remove, c.WorkspaceID, c.ApprovalID)
		return successor.ID, err
	}

	tried := []string{}
	for _, endpoint := range endpoints {
		tried = append(tried, endpoint.ID)
	}
	if _, err := exec(ctx, tx, noteTried, c.WorkspaceID, c.ApprovalID, tried); err != nil || !c.IsNew {
		return "", err
	}
	return "", c.event(approval.EventCallbackHeld).record(ctx, tx)
}

// url is empty if the request is erased or damaged.
func (c heldCallback) url(ctx context.Context, tx pgx.Tx) (string, error) {
	body, err := queryFirst(ctx, tx, pgx.RowTo[[]byte],
		`SELECT body FROM approval_requests WHERE workspace_id = $1 AND approval_id = $2`, c.WorkspaceID, c.ApprovalID)
	var request approval.Request
	if body == nil || json.Unmarshal(*body, &request) != nil {
		return "", err
	}
	return request.CallbackURL, nil
}

func (c heldCallback) event(eventType string) plainEvent {
	return plainEvent{c.WorkspaceID, audit.Actor{Entrance: audit.System}, eventType, c.ApprovalID, nil}
}

func (c heldCallback) deliveryBy(webhookID string) webhook.Delivery {
	return webhook.Delivery{
		WorkspaceID: c.WorkspaceID, ID: ids.Delivery.New(), WebhookID: webhookID, Round: 1,
		EventType: c.EventType, OccurredAt: c.OccurredAt, ApprovalID: c.ApprovalID, Callback: true,
	}
}

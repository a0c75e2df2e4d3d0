package jobs

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/approvald/approvald/internal/notify/webhook"
)

const deliveryKind = "webhook_delivery"

// Delivery asks for one round of attempts at a webhook delivery. Its JSON form is what is stored.
type Delivery struct {
	WorkspaceID int64  `json:"workspace_id"`
	DeliveryID  string `json:"delivery_id"`
	// Round rises each time that an admin replays the delivery.
	Round int `json:"round"`
}

// Kind names the job for River.
func (Delivery) Kind() string { return deliveryKind }

// QueueDeliveries puts a job for each delivery in its endpoint's queue.
func (i Inserter) QueueDeliveries(ctx context.Context, tx pgx.Tx, deliveries ...webhook.Delivery) error {
	jobs := make([]river.InsertManyParams, len(deliveries))
	for n, d := range deliveries {
		jobs[n] = river.InsertManyParams{
			Args:       Delivery{WorkspaceID: d.WorkspaceID, DeliveryID: d.ID, Round: d.Round},
			InsertOpts: &river.InsertOpts{Queue: d.WebhookID, MaxAttempts: maxJobErrors},
		}
	}
	_, err := i.client.InsertManyFastTx(ctx, tx, jobs)
	return err
}

// DropDeliveries removes the unfinished jobs of a deleted endpoint, whose queue nobody would open again.
func DropDeliveries(ctx context.Context, tx pgx.Tx, webhookID string) error {
	_, err := tx.Exec(ctx, `DELETE FROM river_job WHERE queue = $1 AND finalized_at IS NULL`, webhookID)
	return err
}

package postgres

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/test/kit/pgtest"
)

// queueRig is a DeliveryQueue that only the test tends, and whose attempts send nothing.
type queueRig struct {
	*DeliveryQueue
	store    *Store
	db       session
	admin    auth.Caller
	attempts chan string
	// failures holds errors for the next attempts to return.
	failures chan error
	t        *testing.T
}

func newQueueRig(t *testing.T) *queueRig {
	t.Parallel()
	return newQueueRigOn(t, pgtest.URL(t))
}

func newQueueRigOn(t *testing.T, url string) *queueRig {
	return newQueueRigWith(t, openStore(t, url), openSession(t, url))
}

func newQueueRigWith(t *testing.T, store *Store, db session) *queueRig {
	r := &queueRig{store: store, db: db, attempts: make(chan string, 100), failures: make(chan error, 1), t: t}
	workspace, err := r.store.Workspaces.Ensure(t.Context(), auth.DefaultWorkspace)
	check(t, err)
	r.admin = auth.Operator(*workspace)
	r.DeliveryQueue, err = r.store.StartDeliveryQueue(t.Context(), r.deliver, nil, slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(func() { check(t, r.Stop(context.Background())) })
	return r
}

func (r *queueRig) deliver(ctx context.Context, job DeliveryJob) (time.Duration, error) {
	select {
	case err := <-r.failures:
		return 0, err
	default:
	}
	defer func() { r.attempts <- job.DeliveryID }()
	delivery := webhook.Delivery{WorkspaceID: job.WorkspaceID, ID: job.DeliveryID, Round: job.Round}
	return 0, r.store.Webhooks.RecordAttempt(ctx, delivery, webhook.Outcome{Status: webhook.Succeeded})
}

func (r *queueRig) addEndpoint() (webhookID string) {
	endpoint := webhook.Endpoint{ID: ids.Webhook.New(), EncryptedSecrets: [][]byte{{}}}
	check(r.t, r.store.Webhooks.Create(r.t.Context(), r.admin, &endpoint, func([]webhook.Endpoint) error { return nil }))
	return endpoint.ID
}

func (r *queueRig) addDelivery(webhookID string) (deliveryID string) {
	delivery := webhook.Delivery{WorkspaceID: r.admin.Workspace.ID, ID: ids.Delivery.New(), WebhookID: webhookID, Round: 1}
	check(r.t, r.store.inTx(r.t.Context(), func(ctx context.Context, tx pgx.Tx) error {
		return r.store.insertDeliveries(ctx, tx, []webhook.Delivery{delivery})
	}))
	return delivery.ID
}

func (r *queueRig) reconcile() {
	r.t.Helper()
	check(r.t, r.Reconcile(r.t.Context()))
}

func (r *queueRig) wantAttempt(deliveryID string) {
	r.t.Helper()
	if got := receive(r.t, "an attempt", r.attempts); got != deliveryID {
		r.t.Fatalf("%s was attempted, want %s", got, deliveryID)
	}
}

func TestAnIdleQueueClosesAndReopensForNewWork(t *testing.T) {
	r := newQueueRig(t)
	idle, busy := r.addEndpoint(), r.addEndpoint()
	first := r.addDelivery(idle)
	r.reconcile()
	r.wantAttempt(first)
	r.addDelivery(busy)
	r.db.run(`UPDATE river_job SET scheduled_at = now() + interval '1 hour' WHERE queue = $1`, busy)
	r.reconcile()

	for id := range r.lastBusy {
		r.lastBusy[id] = time.Now().Add(-2 * closeQueueAfter)
	}
	r.reconcile()
	if _, open := r.lastBusy[busy]; !open || len(r.lastBusy) != 1 {
		t.Errorf("open queues: %v; want only %s, whose retry is waiting", r.lastBusy, busy)
	}

	second := r.addDelivery(idle)
	// Closing waits only briefly, and River refuses to open a queue that is still stopping.
	eventually(t, "the queue to reopen", func() bool { return r.Reconcile(t.Context()) == nil })
	r.wantAttempt(second)
}

func TestAQueueThatFailsToOpenHoldsUpNoOtherAndOpensLater(t *testing.T) {
	r := newQueueRig(t)
	unlucky, other := r.addEndpoint(), r.addEndpoint()
	delayed, prompt := r.addDelivery(unlucky), r.addDelivery(other)
	// River registers a queue in memory before it writes this row.
	r.db.run(`ALTER TABLE river_queue ADD CONSTRAINT outage CHECK (name <> '` + unlucky + `')`)
	if r.Open(unlucky, other) == nil {
		t.Error("the failure was not reported")
	}
	r.wantAttempt(prompt)

	r.db.run(`ALTER TABLE river_queue DROP CONSTRAINT outage`)
	r.reconcile()
	r.wantAttempt(delayed)
}

// If its connection closes while River starts a queue, it reports success and works nothing.
func TestAQueueThatOnlySeemsOpenIsReopened(t *testing.T) {
	r := newQueueRig(t)
	endpoint := r.addEndpoint()
	check(t, r.Open(endpoint))
	check(t, r.client.Queues().Remove(t.Context(), endpoint))
	delivery := r.addDelivery(endpoint)
	r.db.run(`UPDATE river_job SET scheduled_at = now() - interval '1 minute'`)
	r.reconcile()
	r.wantAttempt(delivery)
}

func TestOnlyADeadReplicasJobIsRetaken(t *testing.T) {
	r := newQueueRig(t)
	endpoint := r.addEndpoint()
	abandoned, inFlight := r.addDelivery(endpoint), r.addDelivery(endpoint)
	const job = ` WHERE args->>'delivery_id' = $1`
	r.db.run(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now() - interval '1 minute'`+job, abandoned)
	r.db.run(`UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now()`+job, inFlight)
	r.reconcile()
	r.wantAttempt(abandoned)
	if !r.db.run(`SELECT FROM river_job`+job+` AND state = 'running' AND attempt = 1`, inFlight) {
		t.Error("a live replica's job was taken")
	}
}

func TestAJobThatFailsOnOurSideIsTriedAgain(t *testing.T) {
	r := newQueueRig(t)
	r.failures <- errors.New("the database is away")
	delivery := r.addDelivery(r.addEndpoint())
	r.reconcile()
	r.wantAttempt(delivery)
}

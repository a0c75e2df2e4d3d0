package postgres

import (
	"context"
	"log/slog"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/postgres/jobs"
	"github.com/approvald/approvald/test/kit/pgtest"
)

// queueRig is a store with a Runner that only the test reconciles, and whose attempts send nothing.
type queueRig struct {
	*jobs.Runner
	store    *Store
	admin    auth.Caller
	attempts chan string
	t        *testing.T
}

func newQueueRigOn(t *testing.T, url string) *queueRig {
	return newQueueRigWith(t, openStore(t, url))
}

func newQueueRigWith(t *testing.T, store *Store) *queueRig {
	r := &queueRig{store: store, attempts: make(chan string, 100), t: t}
	workspace, err := r.store.Workspaces.Ensure(t.Context(), auth.DefaultWorkspace)
	check(t, err)
	r.admin = auth.Operator(*workspace)
	r.Runner, err = r.store.StartJobs(t.Context(), jobs.Handlers{Deliver: r.deliver}, 3*time.Second, slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(func() { check(t, r.Stop(context.Background())) })
	return r
}

func (r *queueRig) deliver(ctx context.Context, job jobs.Delivery) (time.Duration, error) {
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

type invoiceJob struct{}

func (invoiceJob) Kind() string { return "invoice" }

// Release 0.1.0 set itself up beside other programs, and took their River tables for its own.
func TestAnotherProgramsJobsQueuesAndLeadershipAreNeverTouched(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	db := openSession(t, url)
	db.run(`
		INSERT INTO river_job (kind, queue, state, args, attempt, attempted_at, scheduled_at, finalized_at)
		SELECT kind, queue, state, '{}', 1, long_ago, long_ago, CASE WHEN state IN ('completed', 'cancelled', 'discarded') THEN long_ago END
		FROM (VALUES ('invoice', 'default'), ('invoice', 'channels'), ('webhook_delivery', 'default'), ('channel_notices', 'default')) j (kind, queue),
		     unnest(enum_range(NULL::river_job_state)) state, (SELECT now() - interval '30 days') t (long_ago);
		INSERT INTO river_queue (name, updated_at) VALUES ('default', now() - interval '30 days')`)
	const theirs = `
		SELECT j::text FROM river_job j WHERE args = '{}' UNION ALL SELECT q::text FROM river_queue q WHERE name = 'default' ORDER BY 1`
	before := db.texts(theirs)

	r := newQueueRigOn(t, url)
	endpoint := r.addEndpoint()
	delivery := r.addDelivery(endpoint)
	r.reconcile()
	r.wantAttempt(delivery)
	check(t, r.KeepUp(t.Context()))
	if after := db.texts(theirs); !slices.Equal(after, before) {
		t.Errorf("their rows went from\n%v\nto\n%v", before, after)
	}
	restored := restoreAnew(t, backUp(t, r.store, undisturbed))
	if got := column(t, restored, `SELECT queue FROM river_job`); !slices.Equal(got, []string{endpoint}) {
		t.Errorf("the backup has jobs in the queues %v", got)
	}
	if got := column(t, restored, `SELECT name FROM river_queue ORDER BY name`); !slices.Equal(got, []string{"channels", endpoint}) {
		t.Errorf("the backup has the queues %v", got)
	}

	// Ours started first, so it would have won any election.
	worked := make(chan bool, 100)
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[invoiceJob]) error {
		worked <- true
		return nil
	}))
	other, err := river.NewClient(riverpgxv5.New(otherProgram(t, url)), &river.Config{
		ID: "other", Workers: workers, Queues: map[string]river.QueueConfig{"billing": {MaxWorkers: 1}}, Logger: slog.New(slog.DiscardHandler),
	})
	check(t, err)
	check(t, other.Start(t.Context()))
	defer func() { check(t, other.Stop(context.Background())) }()
	_, err = other.Insert(t.Context(), invoiceJob{}, &river.InsertOpts{Queue: "billing"})
	check(t, err)
	receive(t, "their job", worked)
	eventually(t, "the other program to lead", func() bool { return db.run(`SELECT FROM river_leader WHERE leader_id = 'other'`) })
	r.wantAttempt(r.addDelivery(endpoint))
}

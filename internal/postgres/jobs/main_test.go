package jobs_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/jobs"
	"github.com/approvald/approvald/test/kit/pgtest"
)

// patience is how long a test waits for something that should happen. It is no measure of speed.
const patience = 30 * time.Second

func TestMain(m *testing.M) { pgtest.Main(m, postgres.Migrate) }

// rig is a Runner that only the test reconciles, and whose attempts send nothing.
type rig struct {
	*jobs.Runner
	t        *testing.T
	store    *postgres.Store
	db       *pgx.Conn
	admin    auth.Caller
	attempts chan string
	// failures holds errors for the next attempts to return.
	failures chan error
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	ctx := t.Context()
	url := pgtest.URL(t)
	serviceURL, directURL := pgtest.ServiceURLs(t, url)
	store, err := postgres.Open(ctx, serviceURL, directURL)
	check(t, err)
	t.Cleanup(store.Close)
	db, err := pgx.Connect(ctx, url)
	check(t, err)
	t.Cleanup(func() { _ = db.Close(context.Background()) })
	workspace, err := store.Workspaces.Ensure(ctx, auth.DefaultWorkspace)
	check(t, err)

	r := &rig{t: t, store: store, db: db, admin: auth.Operator(*workspace), attempts: make(chan string, 100), failures: make(chan error, 1)}
	r.Runner, err = store.StartJobs(ctx, jobs.Handlers{Deliver: r.deliver}, 3*time.Second, slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(func() { check(t, r.Stop(context.Background())) })
	return r
}

func (r *rig) deliver(ctx context.Context, job jobs.Delivery) (time.Duration, error) {
	select {
	case err := <-r.failures:
		return 0, err
	default:
	}
	defer func() { r.attempts <- job.DeliveryID }()
	delivery := webhook.Delivery{WorkspaceID: job.WorkspaceID, ID: job.DeliveryID, Round: job.Round}
	return 0, r.store.Webhooks.RecordAttempt(ctx, delivery, webhook.Outcome{Status: webhook.Succeeded})
}

func (r *rig) addEndpoint() (webhookID string) {
	endpoint := webhook.Endpoint{ID: ids.Webhook.New(), EncryptedSecrets: [][]byte{{}}}
	check(r.t, r.store.Webhooks.Create(r.t.Context(), r.admin, &endpoint, func([]webhook.Endpoint) error { return nil }))
	return endpoint.ID
}

func (r *rig) reconcile() {
	r.t.Helper()
	check(r.t, r.Reconcile(r.t.Context()))
}

func (r *rig) addDelivery(webhookID string) (deliveryID string) {
	ctx := r.t.Context()
	delivery := webhook.Delivery{WorkspaceID: r.admin.Workspace.ID, ID: ids.Delivery.New(), WebhookID: webhookID, Round: 1}
	inserter, err := jobs.NewInserter()
	check(r.t, err)
	r.run(`
		INSERT INTO webhook_deliveries (workspace_id, id, webhook_id, event_type, occurred_at, approval_id, is_callback)
		VALUES ($1, $2, $3, '', now(), '', false)`, delivery.WorkspaceID, delivery.ID, webhookID)
	check(r.t, pgx.BeginFunc(ctx, r.db, func(tx pgx.Tx) error { return inserter.QueueDeliveries(ctx, tx, delivery) }))
	return delivery.ID
}

// run reports whether the statement found or changed a row.
func (r *rig) run(sql string, args ...any) bool {
	r.t.Helper()
	tag, err := r.db.Exec(r.t.Context(), sql, args...)
	check(r.t, err)
	return tag.RowsAffected() > 0
}

func (r *rig) wantAttempt(deliveryID string) {
	r.t.Helper()
	select {
	case got := <-r.attempts:
		if got != deliveryID {
			r.t.Fatalf("%s was attempted, want %s", got, deliveryID)
		}
	case <-time.After(patience):
		r.t.Fatal("gave up waiting for an attempt")
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

const pollEvery = 500 * time.Millisecond

// Database runs each statement as a transaction of its own, under the store's settings and time limit.
type Database interface {
	Exec(ctx context.Context, sql string, args ...any) (rowsAffected int64, err error)
	Query(ctx context.Context, each func(pgx.CollectableRow) error, sql string, args ...any) error
}

// Handlers do the jobs' work. Each returns how long to wait before it is called again for the same job,
// or 0 if the job is done. An error means a failure of our own, and is tried again too.
type Handlers struct {
	// Deliver makes one attempt.
	Deliver func(context.Context, Delivery) (again time.Duration, err error)
	// SendNotices sends what is due.
	SendNotices func(context.Context, Channel) (again time.Duration, err error)
}

// Config is what a Runner needs.
type Config struct {
	Handlers Handlers
	Logger   *slog.Logger
	// Conns are for River's statements, and Database is for ours. Stop closes Conns.
	Conns    *pgxpool.Pool
	Database Database
	// Schema is empty where River finds its tables by the session's search path.
	Schema string
	// PollOnly is for connections that cannot LISTEN.
	PollOnly bool
	// StopGrace is how long Stop lets attempts in flight go on.
	StopGrace time.Duration
}

// Runner works one replica's share of the jobs. Each webhook endpoint has its own River queue with its
// own workers, which is open only while it has deliveries. The Runner has no loop of its own for that:
// its owner calls Reconcile every second or so, and KeepUp every UpkeepEvery.
type Runner struct {
	db     Database
	conns  *pgxpool.Pool
	client *river.Client[pgx.Tx]

	mu sync.Mutex
	// lastBusy has the endpoints whose queues are open.
	lastBusy map[string]time.Time
}

// Start works the channels' jobs at once, and no endpoint's until Open or Reconcile.
func Start(ctx context.Context, config Config) (*Runner, error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, &worker[Delivery]{work: config.Handlers.Deliver})
	river.AddWorker(workers, &worker[Channel]{work: config.Handlers.SendNotices})
	client, err := river.NewClient(riverpgxv5.New(config.Conns), &river.Config{
		Workers:                workers,
		Queues:                 map[string]river.QueueConfig{channelQueue: {MaxWorkers: channelsAtOnce}},
		FetchCooldown:          fetchCooldown,
		FetchPollInterval:      pollEvery,
		FetchOnlyKnownKinds:    true,
		JobTimeout:             jobTimeout,
		LeaderElectionDisabled: true, // KeepUp does a leader's work.
		PollOnly:               config.PollOnly,
		Schema:                 config.Schema,
		SoftStopTimeout:        config.StopGrace,
		Logger:                 config.Logger,
	})
	if err != nil {
		return nil, err
	}
	if err := client.Start(context.WithoutCancel(ctx)); err != nil {
		return nil, err
	}
	return &Runner{db: config.Database, conns: config.Conns, client: client, lastBusy: map[string]time.Time{}}, nil
}

// Stop gives attempts in flight their grace, and leaves the rest for another replica.
func (r *Runner) Stop(ctx context.Context) error {
	if err := r.client.Stop(ctx); err != nil {
		return err
	}
	r.conns.Close()
	return nil
}

package postgres

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/postgres/jobs"
)

const jobPoolSize = 4

// StartJobs has this replica work background jobs, on a few connections of their own.
func (s *Store) StartJobs(ctx context.Context, handlers jobs.Handlers, stopGrace time.Duration, logger *slog.Logger) (*jobs.Runner, error) {
	schema, err := s.schemaForRiver(ctx)
	if err != nil {
		return nil, err
	}
	config := s.direct.config.Copy()
	s.health.watch(&config.ConnConfig.Config)
	config.MaxConns = jobPoolSize
	pool, err := newPool(ctx, s.direct, config)
	if err != nil {
		return nil, err
	}
	runner, err := jobs.Start(ctx, jobs.Config{
		Handlers:  handlers,
		StopGrace: stopGrace,
		Logger:    logger,
		Conns:     pool.conns,
		Database:  jobDatabase{pool},
		Schema:    schema,
		PollOnly:  !s.canListen,
	})
	if err != nil {
		pool.conns.Close()
	}
	return runner, err
}

// schemaForRiver is empty where River finds its tables by the session's search path. Its statements
// run outside our transactions, so behind a pooler the URL's search path does not reach them.
func (s *Store) schemaForRiver(ctx context.Context) (string, error) {
	if !s.direct.pooled || s.direct.searchPath == "" {
		return "", nil
	}
	schema, err := queryFirst(ctx, s.pool, pgx.RowTo[string], schemaOfTable, "river_job")
	if schema == nil {
		return "", err
	}
	return *schema, nil
}

// jobDatabase is a pool as a jobs.Database.
type jobDatabase struct{ pool *pool }

func (d jobDatabase) Exec(ctx context.Context, sql string, args ...any) (int64, error) {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	tag, err := d.pool.Exec(ctx, sql, args...)
	return tag.RowsAffected(), classify(err)
}

func (d jobDatabase) Query(ctx context.Context, each func(pgx.CollectableRow) error, sql string, args ...any) error {
	_, err := queryAll(ctx, d.pool, func(row pgx.CollectableRow) (struct{}, error) { return struct{}{}, each(row) }, sql, args...)
	return err
}

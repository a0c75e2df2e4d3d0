package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const callTimeout = 10 * time.Second

// planAfresh, as a query's first argument, has it planned for its own values and for the tables as they
// are now. Otherwise it is prepared once on each connection, and the plan may be kept.
const planAfresh = pgx.QueryExecModeCacheDescribe

// withCallTimeout gives a call its time limit. It outlives a caller who hangs up, so that a commit is
// always followed by its wake, and a cancelled query does not cost a connection.
func withCallTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
}

// querier is the pool or a transaction.
type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
}

func queryAll[T any](ctx context.Context, db querier, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	rows, _ := db.Query(ctx, sql, args...) // CollectRows reports the error.
	items, err := pgx.CollectRows(rows, scan)
	return items, classify(err)
}

// queryFirst returns nil if there is no row.
func queryFirst[T any](ctx context.Context, db querier, scan pgx.RowToFunc[T], sql string, args ...any) (*T, error) {
	items, err := queryAll(ctx, db, scan, sql, args...)
	if len(items) == 0 {
		return nil, err
	}
	return &items[0], nil
}

func scanOptional(row pgx.Row, found *bool, into ...any) error {
	err := row.Scan(into...)
	*found = err == nil
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	return err
}

// exec reports whether any row was changed.
func exec(ctx context.Context, db querier, sql string, args ...any) (bool, error) {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	tag, err := db.Exec(ctx, sql, args...)
	return tag.RowsAffected() > 0, classify(err)
}

// lookUp is queryFirst, for a hot read that takes no lock.
func lookUp[T any](ctx context.Context, p *pipeline, scan pgx.RowToFunc[T], sql string, args ...any) (*T, error) {
	items, err := lookUpAll(ctx, p, scan, sql, args...)
	if len(items) == 0 {
		return nil, err
	}
	return &items[0], nil
}

// lookUpAll is queryAll, for a hot read that takes no lock.
func lookUpAll[T any](ctx context.Context, p *pipeline, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	var batch statements
	var items []T
	var scanErr error
	batch.Queue(sql, args...).Query(func(rows pgx.Rows) error {
		// An error in reading this row is the caller's alone. The server's errors end the batch anyway.
		items, scanErr = pgx.CollectRows(rows, scan)
		return nil
	})
	if err := p.send(ctx, &batch); err != nil {
		return nil, err
	}
	return items, classify(scanErr)
}

// releaseRow frees a large row's buffer. Its connection would otherwise refer to it until it next reads a row as wide.
func releaseRow(row pgx.CollectableRow) { clear(row.RawValues()) }

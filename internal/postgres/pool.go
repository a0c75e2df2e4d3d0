package postgres

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/approvald/approvald/internal/platform/problem"
)

const beginReadCommitted = "BEGIN ISOLATION LEVEL READ COMMITTED"

// pool runs short calls under our settings, whether its source has sessions of its own or not.
type pool struct {
	conns  *pgxpool.Pool
	source *dataSource
	// setUp is the statement that follows BEGIN.
	setUp string
	// standbyAway refuses Begin and Exec, which are for writing, and a Query that turns out to write.
	standbyAway atomic.Bool
}

// newPool takes config, which is a copy of the source's.
func newPool(ctx context.Context, source *dataSource, config *pgxpool.Config) (p *pool, err error) {
	p = &pool{source: source}
	// The server ends a slow statement, which unlike a cancel never ends a commit's wait for a standby.
	// The limit on idling frees the locks of a replica that freezes or is cut off.
	limit := callTimeout.Milliseconds()
	if source.pooled {
		p.setUp = fmt.Sprintf("%s, set_config('statement_timeout', '%d', true), set_config('idle_in_transaction_session_timeout', '%[2]d', true)",
			source.settings(forTransaction), limit)
	} else {
		p.setUp = fmt.Sprint("SET LOCAL idle_in_transaction_session_timeout = ", limit)
		config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
			return conn.PgConn().Exec(ctx, fmt.Sprint("SET statement_timeout = ", limit)).Close()
		}
	}
	p.conns, err = pgxpool.NewWithConfig(ctx, config)
	return p, err
}

func (p *pool) checkStandby() error {
	if p.standbyAway.Load() {
		return problem.New(problem.Unavailable, "the database cannot be written: commits are waiting for a synchronous standby")
	}
	return nil
}

// Begin starts a transaction.
func (p *pool) Begin(ctx context.Context) (pgx.Tx, error) {
	if err := p.checkStandby(); err != nil {
		return nil, err
	}
	return p.begin(ctx)
}

func (p *pool) begin(ctx context.Context) (pgx.Tx, error) {
	return p.conns.BeginTx(ctx, pgx.TxOptions{BeginQuery: beginReadCommitted + "; " + p.setUp})
}

// Exec runs a statement as a transaction of its own.
func (p *pool) Exec(ctx context.Context, sql string, args ...any) (tag pgconn.CommandTag, err error) {
	if err := p.checkStandby(); err != nil {
		return tag, err
	}
	if !p.source.pooled {
		return p.conns.Exec(ctx, sql, args...)
	}
	if err := pgx.BeginFunc(ctx, p, func(tx pgx.Tx) error {
		tag, err = tx.Exec(ctx, sql, args...)
		return err
	}); err != nil {
		return pgconn.CommandTag{}, err
	}
	return tag, nil
}

// Query is Exec for a statement that returns rows. As with pgx, the rows are never nil, and report any error.
func (p *pool) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	ifWritten := p.checkStandby()
	if !p.source.pooled && ifWritten == nil {
		return p.conns.Query(ctx, sql, args...)
	}
	tx, err := p.begin(ctx)
	if err != nil {
		return failedRows{err: err}, err
	}
	rows, err := tx.Query(ctx, sql, args...)
	return &committingRows{Rows: rows, ctx: ctx, tx: tx, ifWritten: ifWritten}, err
}

// sendBatch runs a batch as one transaction, which holds its locks for no more than one round trip.
func (p *pool) sendBatch(ctx context.Context, batch *pgx.Batch) error {
	if !p.source.pooled {
		return p.conns.SendBatch(ctx, batch).Close()
	}
	conn, err := p.conns.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()
	var begin pgx.Batch
	if p.source.searchPath == "" {
		begin.Queue(beginReadCommitted)
		begin.Queue(p.setUp)
	} else {
		// pgx has the server describe new statements before it sends any, and that needs the search path.
		_, err = conn.Exec(ctx, beginReadCommitted+"; "+p.setUp)
	}
	if err == nil {
		whole := pgx.Batch{QueuedQueries: slices.Concat(begin.QueuedQueries, batch.QueuedQueries)}
		whole.Queue("COMMIT")
		err = conn.SendBatch(ctx, &whole).Close()
	}
	if conn.Conn().PgConn().TxStatus() != 'I' {
		_, _ = conn.Exec(ctx, "ROLLBACK") // If this fails, the pool drops the connection.
	}
	return err
}

// committingRows end their transaction once they are read or closed.
type committingRows struct {
	pgx.Rows
	ctx context.Context // Rows outlive the call that made them.
	tx  pgx.Tx
	// ifWritten, unless it is nil, is what the statement fails with if it has anything to commit.
	ifWritten error
	commitErr error
}

func (r *committingRows) Next() bool {
	if r.Rows.Next() {
		return true
	}
	r.Close()
	return false
}

func (r *committingRows) Close() {
	r.Rows.Close()
	if r.tx == nil {
		return
	}
	if r.Rows.Err() == nil {
		r.commitErr = r.commit()
	}
	_ = r.tx.Rollback(r.ctx) // It does nothing after a commit, and otherwise there is an error to report already.
	r.tx = nil
}

func (r *committingRows) commit() error {
	if r.ifWritten != nil {
		if written, err := hasWritten(r.ctx, r.tx); written || err != nil {
			return cmp.Or(err, r.ifWritten)
		}
	}
	return r.tx.Commit(r.ctx)
}

// A transaction that has no id has nothing to commit, and so cannot wait for a standby.
func hasWritten(ctx context.Context, tx pgx.Tx) (bool, error) {
	return exec(ctx, tx, `SELECT WHERE pg_current_xact_id_if_assigned() IS NOT NULL`)
}

func (r *committingRows) Err() error {
	if err := r.Rows.Err(); err != nil {
		return err
	}
	return r.commitErr
}

// failedRows are those of a query that was never sent.
type failedRows struct {
	pgx.Rows
	err error
}

func (failedRows) Next() bool   { return false }
func (failedRows) Close()       {}
func (r failedRows) Err() error { return r.err }

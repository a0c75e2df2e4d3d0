package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

const (
	beginSnapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	// The server's limits are meant for short calls. The names come from pg_settings because
	// transaction_timeout is new in PostgreSQL 17.
	liftLimits = `
		SELECT set_config(name, '0', true) FROM pg_settings
		WHERE name IN ('statement_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout')`
)

// inLongTx runs a transaction of any length, on a connection of its own. Its work must set and
// lock nothing for the session, which may be a pooler's.
func (s *connections) inLongTx(ctx context.Context, begin string, work func(pgx.Tx) error) error {
	conn, err := s.direct.connect(ctx)
	if err != nil {
		return err
	}
	defer func() {
		_ = conn.Close(ctx)
		// pgx cancels an interrupted statement in the background, and the process may be about to exit.
		<-conn.PgConn().CleanupDone()
	}()
	return pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{BeginQuery: begin + "; " + s.direct.settings(forTransaction) + "; " + liftLimits}, work)
}

var errSchemaBusy = errors.New("a migration, a backup or a restore is at work on this database; try again when it has finished")

// The ways to take the migration lock for the rest of a transaction, without waiting.
const (
	toChangeSchema = `SELECT pg_try_advisory_xact_lock($1)`
	toKeepSchema   = `SELECT pg_try_advisory_xact_lock_shared($1)`
)

func (s *connections) lockSchema(ctx context.Context, tx pgx.Tx, tryLock string) error {
	var locked bool
	if err := tx.QueryRow(ctx, tryLock, s.location.lock(migrationLock)).Scan(&locked); err != nil || locked {
		return err
	}
	return errSchemaBusy
}

// inTx is for the sealer and for rare changes by admins. Changes to approvals take one round trip.
func (s *connections) inTx(ctx context.Context, work func(ctx context.Context, tx pgx.Tx) error) error {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	return classify(pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		return work(ctx, tx)
	}))
}

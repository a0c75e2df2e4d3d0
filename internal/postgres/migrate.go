package postgres

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

const (
	migrationsTable = "approvald_migrations"
	lockRetryEvery  = 50 * time.Millisecond
)

// Migrate is Store.Migrate for a database that is not open.
func Migrate(ctx context.Context, url string) error {
	store, err := Open(ctx, url, "")
	if err != nil {
		return err
	}
	defer store.Close()
	return store.Migrate(ctx)
}

// Migrate brings the schema up to this release's. Replicas that call it together take turns.
// A newer schema is left alone, so that replicas can be upgraded one at a time.
//
// Each step is one transaction, which holds the lock and records its version. So a crash leaves
// nothing to repair, and nothing stays behind in a pooler's session.
func (s *Store) Migrate(ctx context.Context) error {
	history, err := loadSchemaHistory()
	if err != nil {
		return err
	}
	for {
		if current, err := s.schemaIsCurrent(ctx, history); current || err != nil {
			return err
		}
		err := s.inLongTx(ctx, beginReadCommitted, func(tx pgx.Tx) error { return s.migrateOneStep(ctx, tx, history) })
		if err != nil {
			return err
		}
	}
}

func (s *Store) migrateOneStep(ctx context.Context, tx pgx.Tx, history schemaHistory) error {
	if err := s.awaitSchemaLock(ctx, tx); err != nil {
		return err
	}
	version, err := schemaVersion(ctx, tx)
	switch {
	case err != nil:
		return err
	case version == 0:
		return s.setUp(ctx, tx, history)
	case version >= len(history.own):
		return migrateJobsOneStep(ctx, tx)
	}
	if err := s.enterSchema(ctx, tx); err != nil {
		return err
	}
	return migrateOwn(ctx, tx, version+1)
}

// awaitSchemaLock polls, since a blocked statement holds a snapshot, which keeps dead rows from being removed.
func (s *Store) awaitSchemaLock(ctx context.Context, tx pgx.Tx) error {
	for {
		if err := s.lockSchema(ctx, tx, toChangeSchema); !errors.Is(err, errSchemaBusy) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(lockRetryEvery):
		}
	}
}

func migrateJobsOneStep(ctx context.Context, tx pgx.Tx) error {
	migrator, err := riverMigrator()
	if err != nil {
		return err
	}
	//nolint:staticcheck // It is deprecated because some of River's steps cannot share a transaction. This takes one.
	_, err = migrator.MigrateTx(ctx, tx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{MaxSteps: 1})
	return err
}

// CheckSchema refuses a database that Migrate has yet to bring up to date.
func (s *Store) CheckSchema(ctx context.Context) error {
	history, err := loadSchemaHistory()
	if err != nil {
		return err
	}
	current, err := s.schemaIsCurrent(ctx, history)
	if err == nil && !current {
		return errors.New("the database's schema is older than this release's; run `approvald migrate` first")
	}
	return err
}

func (s *Store) schemaIsCurrent(ctx context.Context, history schemaHistory) (current bool, err error) {
	migrator, err := riverMigrator()
	if err != nil {
		return false, err
	}
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if version, err := schemaVersion(ctx, tx); err != nil || version < len(history.own) {
			return err
		}
		state, err := migrator.ValidateTx(ctx, tx, nil)
		current = err == nil && state.OK
		return err
	})
	return current, err
}

// schemaVersion is 0 where nothing has been set up.
func schemaVersion(ctx context.Context, db querier) (int, error) {
	if found, err := isSetUp(ctx, db); !found {
		return 0, err
	}
	version, err := queryFirst(ctx, db, pgx.RowTo[int], `SELECT version FROM `+migrationsTable)
	if version == nil {
		return 0, err
	}
	return *version, nil
}

func riverMigrator() (*rivermigrate.Migrator[pgx.Tx], error) {
	return rivermigrate.New(riverpgxv5.New(nil), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
}

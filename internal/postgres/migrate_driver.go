package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/golang-migrate/migrate/v4"
	"github.com/golang-migrate/migrate/v4/database"
	"github.com/golang-migrate/migrate/v4/source/iofs"
	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/migrations"
)

// migrateOwn runs our migrations up to a version, in a transaction that holds the migration lock.
func migrateOwn(ctx context.Context, tx pgx.Tx, version int) error {
	source, err := iofs.New(migrations.Files, ".")
	if err != nil {
		return err
	}
	migrator, err := migrate.NewWithInstance("iofs", source, "transaction", txDriver{ctx, tx})
	if err == nil {
		err = migrator.Migrate(uint(version)) //nolint:gosec // It counts files.
	}
	if err != nil {
		return fmt.Errorf("migrating to version %d: %w", version, err)
	}
	return nil
}

// txDriver has golang-migrate work in one transaction. Its own driver locks for the session, which
// leaks behind a pooler, and after a crash leaves a "dirty" mark for somebody to clear by hand.
type txDriver struct {
	ctx context.Context // golang-migrate passes none.
	tx  pgx.Tx
}

func (d txDriver) Run(migration io.Reader) error {
	sql, err := io.ReadAll(migration)
	if err == nil {
		_, err = d.tx.Exec(d.ctx, string(sql))
	}
	return err
}

func (d txDriver) Version() (version int, dirty bool, err error) {
	if version, err = schemaVersion(d.ctx, d.tx); version == 0 {
		version = database.NilVersion
	}
	return version, false, err
}

func (d txDriver) SetVersion(version int, dirty bool) error {
	if dirty {
		return nil
	}
	return recordVersion(d.ctx, d.tx, version)
}

func (txDriver) Lock() error                          { return nil }
func (txDriver) Unlock() error                        { return nil }
func (txDriver) Close() error                         { return nil }
func (txDriver) Drop() error                          { return errors.ErrUnsupported }
func (txDriver) Open(string) (database.Driver, error) { return nil, errors.ErrUnsupported }

func recordVersion(ctx context.Context, tx pgx.Tx, version int) error {
	_, err := tx.Exec(ctx, fmt.Sprintf(`
		CREATE TABLE IF NOT EXISTS %[1]s (version bigint PRIMARY KEY, dirty boolean NOT NULL);
		DELETE FROM %[1]s; INSERT INTO %[1]s (version, dirty) VALUES (%[2]d, false)`, migrationsTable, version))
	return err
}

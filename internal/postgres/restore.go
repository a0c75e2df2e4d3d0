package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/postgres/backup"
)

// CheckRestorable refuses a backup whose schema this release cannot make.
func CheckRestorable(m backup.Manifest) error {
	history, err := loadSchemaHistory()
	switch {
	case err != nil:
		return err
	case m.SchemaVersion < 1 || m.JobSchemaVersion < 1:
		return fmt.Errorf("%w: it names no schema", backup.ErrDamaged)
	case !history.reaches(m):
		return fmt.Errorf("%w: its schemas are versions %d and %d, and this release knows up to %d and %d",
			backup.ErrTooNew, m.SchemaVersion, m.JobSchemaVersion, len(history.own), len(history.jobs))
	}
	return nil
}

// Restore fills an empty database, brings its schema up to date and freezes every workspace. That
// is one transaction, so the database is either still empty or frozen. beforeCommit can still stop it.
func (s *Store) Restore(ctx context.Context, from *backup.Reader, beforeCommit func() error) (restored []incident.Restored, err error) {
	if err := CheckRestorable(from.Manifest); err != nil {
		return nil, err
	}
	err = s.inLongTx(ctx, beginReadCommitted+"; "+copySettings, func(tx pgx.Tx) error {
		if err := s.lockSchema(ctx, tx, toChangeSchema); err != nil {
			return err
		}
		if version, err := schemaVersion(ctx, tx); err != nil || version > 0 {
			return cmp.Or(err, errNotEmpty)
		}
		if err := s.claimSchema(ctx, tx); err != nil {
			return err
		}
		if err := rebuild(ctx, tx, from); err != nil {
			return err
		}
		if restored, err = freezeRestored(ctx, tx, from.Manifest.TakenAt); err != nil {
			return err
		}
		return beforeCommit()
	})
	return restored, err
}

var errNotEmpty = errors.New("the database is not empty: approvald is set up in it; " +
	"create a new one, and restore before running `serve` or `migrate` on it")

func rebuild(ctx context.Context, tx pgx.Tx, from *backup.Reader) error {
	history, err := loadSchemaHistory()
	if err != nil {
		return err
	}
	then, since := history.split(from.Manifest)
	if err := then.apply(ctx, tx); err != nil {
		return fmt.Errorf("making the tables: %w", err)
	}
	tables, err := tablesOf(ctx, tx, then)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(tables, from.Manifest.Tables, sameTable) {
		return fmt.Errorf("the backup's tables or columns are not those of schema version %d; was its database altered by hand?", from.Manifest.SchemaVersion)
	}
	if err := loadTables(ctx, tx, from); err != nil {
		return err
	}
	if err := since.apply(ctx, tx); err != nil {
		return fmt.Errorf("migrating: %w", err)
	}
	return history.recordApplied(ctx, tx)
}

func sameTable(a, b backup.Table) bool {
	return a.Name == b.Name && slices.Equal(slices.Sorted(slices.Values(a.Columns)), slices.Sorted(slices.Values(b.Columns)))
}

// Each of these returns statements to run, about the tables that $1 names.
const (
	ofTables        = ` = ANY ($1::text[]::regclass[])`
	foreignKeys     = ` FROM pg_constraint WHERE contype = 'f' AND conrelid` + ofTables
	dropForeignKeys = `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname)` + foreignKeys
	addForeignKeys  = `SELECT format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))` + foreignKeys
	analyzeTables   = `SELECT format('ANALYZE %I', name) FROM unnest($1::text[]) name`
	resumeSequences = `
		SELECT format('SELECT setval(%L, max(%I)) FROM %s', sequence, attname, attrelid::regclass)
		FROM pg_attribute, pg_get_serial_sequence(attrelid::regclass::text, attname) sequence
		WHERE attnum > 0 AND NOT attisdropped AND sequence IS NOT NULL AND attrelid` + ofTables
)

// loadTables checks foreign keys afterwards and in bulk, so the tables may come in any order.
func loadTables(ctx context.Context, tx pgx.Tx, from *backup.Reader) error {
	var names []string
	for _, table := range from.Manifest.Tables {
		names = append(names, table.Name)
	}
	before, err := queryAll(ctx, tx, pgx.RowTo[string], dropForeignKeys, names)
	if err != nil {
		return err
	}
	var after []string
	for _, query := range []string{analyzeTables, addForeignKeys, resumeSequences} {
		statements, err := queryAll(ctx, tx, pgx.RowTo[string], query, names)
		if err != nil {
			return err
		}
		after = append(after, statements...)
	}

	if err := execEach(ctx, tx, before); err != nil {
		return err
	}
	if err := from.ReadTables(func(table backup.Table, rows io.Reader) error {
		if _, err := tx.Conn().PgConn().CopyFrom(ctx, rows, "COPY "+copyTarget(table)+" FROM STDIN"); err != nil {
			return fmt.Errorf("loading %s: %w", table.Name, err)
		}
		return nil
	}); err != nil {
		return err
	}
	return execEach(ctx, tx, after)
}

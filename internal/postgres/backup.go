package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/postgres/backup"
	"github.com/approvald/approvald/internal/postgres/jobs"
)

// These spell values the same on every server.
const copySettings = `
	SET LOCAL client_encoding = 'UTF8'; SET LOCAL DateStyle = 'ISO'; SET LOCAL IntervalStyle = 'postgres'; SET LOCAL TimeZone = 'UTC';
	SET LOCAL bytea_output = 'hex'; SET LOCAL extra_float_digits = 3; SET LOCAL row_security = off`

var createsTable = regexp.MustCompile(`(?i)CREATE TABLE (?:IF NOT EXISTS )?(\w+)`)

// Snapshot gives write the database as it is at one moment, whatever its schema's age. It changes
// nothing, and holds up only migrations.
func (s *Store) Snapshot(ctx context.Context, write func(backup.Manifest, backup.CopyOut) error) error {
	return s.inLongTx(ctx, beginSnapshot+"; "+copySettings, func(tx pgx.Tx) error {
		if err := s.lockSchema(ctx, tx, toKeepSchema); err != nil {
			return err
		}
		manifest, err := describeDatabase(ctx, tx)
		if err != nil {
			return err
		}
		// The snapshot is a moment older than the lock, and a table that was rewritten between them would look empty.
		if latest, err := schemaVersion(ctx, s.pool); err != nil || latest != manifest.SchemaVersion {
			return cmp.Or(err, errSchemaBusy)
		}
		return write(manifest, func(table backup.Table, rows io.Writer) error {
			_, err := tx.Conn().PgConn().CopyTo(ctx, rows, "COPY "+copySource(table)+" TO STDOUT")
			return err
		})
	})
}

func describeDatabase(ctx context.Context, tx pgx.Tx) (m backup.Manifest, err error) {
	if err := tx.QueryRow(ctx, `
		SELECT now(), (SELECT version FROM `+migrationsTable+`), (SELECT max(version) FROM river_migration),
		       current_setting('server_version_num')::int / 10000,
		       coalesce((SELECT encode(fingerprint, 'hex') FROM secrets_key), '')`,
	).Scan(&m.TakenAt, &m.SchemaVersion, &m.JobSchemaVersion, &m.PostgresVersion, &m.SecretsKeyFingerprint); err != nil {
		return m, fmt.Errorf("reading the schema's version: %w", err)
	}
	m.TakenAt = m.TakenAt.UTC()
	history, err := loadSchemaHistory()
	if err != nil {
		return m, err
	}
	if !history.reaches(m) {
		return m, errors.New("a newer release has migrated this database, and may have tables that this one does not know; back it up with that release")
	}
	then, _ := history.split(m)
	m.Tables, err = tablesOf(ctx, tx, then)
	return m, err
}

// tablesOf lists the tables that hold data. It leaves out whatever else shares the database, the
// records of migrations, and River's unlogged tables, which are about running processes.
func tablesOf(ctx context.Context, tx pgx.Tx, history schemaHistory) ([]backup.Table, error) {
	var names []string
	for _, match := range createsTable.FindAllStringSubmatch(strings.Join(history.own, "\n")+strings.Join(history.jobs, "\n"), -1) {
		names = append(names, match[1])
	}
	rows, _ := tx.Query(ctx, `
		SELECT c.relname::text, array_agg(a.attname::text ORDER BY a.attnum)
		FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid
		WHERE c.relname = ANY ($1) AND c.relname <> 'river_migration' AND c.relkind = 'r' AND pg_table_is_visible(c.oid)
		  AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
		GROUP BY c.relname ORDER BY c.relname`, names)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[backup.Table])
}

// copySource leaves out another program's rows in River's tables.
func copySource(table backup.Table) string {
	var ours string
	switch table.Name {
	case "river_job":
		ours = jobs.IsOurJob
	case "river_queue":
		ours = jobs.IsOurQueue
	case "river_notification":
		ours = `false` // River writes these only on servers that have no NOTIFY.
	default:
		return copyTarget(table)
	}
	return "(SELECT " + columnList(table) + " FROM " + table.Name + " WHERE " + ours + ")"
}

func copyTarget(table backup.Table) string {
	return pgx.Identifier{table.Name}.Sanitize() + " (" + columnList(table) + ")"
}

func columnList(table backup.Table) string {
	columns := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		columns[i] = pgx.Identifier{column}.Sanitize()
	}
	return strings.Join(columns, ", ")
}

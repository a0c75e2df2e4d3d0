package postgres

import (
	"context"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/postgres/backup"
	"github.com/approvald/approvald/migrations"
)

// schemaHistory is the SQL of every migration that this release knows, oldest first. A set-up and a
// restore run River's part themselves, because its migrator cannot take all its steps in one transaction.
type schemaHistory struct {
	own, jobs []string
}

func loadSchemaHistory() (history schemaHistory, err error) {
	files, err := fs.Glob(migrations.Files, "*.up.sql")
	if err != nil {
		return history, err
	}
	for _, file := range files {
		sql, err := fs.ReadFile(migrations.Files, file)
		if err != nil {
			return history, err
		}
		history.own = append(history.own, string(sql))
	}
	migrator, err := riverMigrator()
	if err != nil {
		return history, err
	}
	for _, migration := range migrator.AllVersions() {
		sql := strings.ReplaceAll(migration.SQLUp, "/* TEMPLATE: schema */", "")
		if migration.Version == 2 {
			// River adds this state later, unless it is there. Before PostgreSQL 17, a transaction
			// cannot use a value that it has added to an enum.
			sql = strings.Replace(sql, "'discarded',", "'discarded', 'pending',", 1)
		}
		history.jobs = append(history.jobs, sql)
	}
	return history, nil
}

func (h schemaHistory) reaches(m backup.Manifest) bool {
	return m.SchemaVersion <= len(h.own) && m.JobSchemaVersion <= len(h.jobs)
}

// split returns what makes a backup's schema, and what then brings that up to date. h must reach it.
func (h schemaHistory) split(m backup.Manifest) (then, since schemaHistory) {
	return schemaHistory{h.own[:m.SchemaVersion], h.jobs[:m.JobSchemaVersion]},
		schemaHistory{h.own[m.SchemaVersion:], h.jobs[m.JobSchemaVersion:]}
}

func (h schemaHistory) apply(ctx context.Context, tx pgx.Tx) error {
	if err := execEach(ctx, tx, h.own); err != nil {
		return err
	}
	return execEach(ctx, tx, h.jobs)
}

// recordApplied writes that the whole history has been applied.
func (h schemaHistory) recordApplied(ctx context.Context, tx pgx.Tx) error {
	if err := recordVersion(ctx, tx, len(h.own)); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `INSERT INTO river_migration (line, version) SELECT 'main', generate_series(1, $1::int)`, len(h.jobs))
	return err
}

// execEach has no time limit, unlike exec.
func execEach(ctx context.Context, tx pgx.Tx, statements []string) error {
	for _, sql := range statements {
		if _, err := tx.Exec(ctx, sql); err != nil {
			return err
		}
	}
	return nil
}

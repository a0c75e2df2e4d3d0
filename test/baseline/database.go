//go:build e2e

package baseline

import (
	"regexp"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/test/kit/harness"
	"github.com/approvald/approvald/test/kit/pgtest"
)

// These lines are for psql, for newer servers only, or about the machine that made the dump.
var unportable = regexp.MustCompile(`(?m)^(\\(un)?restrict .*|SET transaction_timeout .*|--|-- (Dumped|Name:|Data for Name:|PostgreSQL database dump).*)\n+`)

// dump is plain SQL, so that restoring it needs no psql or pg_restore of any version.
func dump(t testing.TB, d *harness.Deployment) string {
	t.Helper()
	program := query[string](t, d, `SELECT setting || '/pg_dump' FROM pg_config WHERE name = 'BINDIR'`)[0]
	pgDump := harness.Spawn(t, []string{"PGTZ=UTC"}, program,
		"--dbname", d.DatabaseURL, "--no-owner", "--no-privileges", "--rows-per-insert=1000")
	if code := pgDump.ExitCode(); code != 0 {
		t.Fatalf("pg_dump exited with %d", code)
	}
	return unportable.ReplaceAllString(pgDump.Stdout(), "")
}

// restore makes a database that is as the release left it.
func (b Baseline) restore(t testing.TB) *harness.Deployment {
	t.Helper()
	d := harness.NewDeploymentOn(t, pgtest.EmptyURL(t)).With("APPROVALD_SECRETS_KEY=" + b.held(t).SecretsKey)
	d.AsOwner(b.read(t, databaseFile))
	return d
}

// emptyTables leaves out River's own bookkeeping, but not its jobs.
func emptyTables(t testing.TB, d *harness.Deployment) []string {
	t.Helper()
	tables := query[string](t, d, `
		SELECT quote_ident(tablename) FROM pg_tables
		WHERE schemaname = current_schema() AND (tablename NOT LIKE 'river\_%' OR tablename = 'river_job')`)
	return slices.DeleteFunc(tables, func(table string) bool { return query[bool](t, d, `SELECT EXISTS (SELECT FROM `+table+`)`)[0] })
}

func awaitSealed(t testing.TB, d *harness.Deployment) {
	t.Helper()
	awaitTrue(t, d, `NOT EXISTS (SELECT FROM event_outbox)`)
}

func awaitTrue(t testing.TB, d *harness.Deployment, condition string) {
	t.Helper()
	conn := connect(t, d)
	defer func() { _ = conn.Close(t.Context()) }()
	harness.Eventually(t, condition, func() (holds bool) {
		must(t, conn.QueryRow(t.Context(), "SELECT "+condition).Scan(&holds))
		return holds
	})
}

func query[T any](t testing.TB, d *harness.Deployment, sql string) []T {
	t.Helper()
	conn := connect(t, d)
	defer func() { _ = conn.Close(t.Context()) }()
	rows, _ := conn.Query(t.Context(), sql) // CollectRows reports the error.
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	must(t, err)
	return values
}

func connect(t testing.TB, d *harness.Deployment) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), d.DatabaseURL)
	must(t, err)
	return conn
}

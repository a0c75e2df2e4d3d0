//go:build e2e

package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestMain(m *testing.M) { Main(m, migrateCarelessly) }

// migrateCarelessly leaves its connection open, which must not block cloning.
func migrateCarelessly(ctx context.Context, url string) error {
	conn, err := pgx.Connect(ctx, url)
	if err == nil {
		_, err = conn.Exec(ctx, "CREATE TABLE notes (id int PRIMARY KEY)")
	}
	return err
}

func count(t *testing.T, url, sql string, args ...any) (n int) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(t.Context()) }()
	if err := conn.QueryRow(t.Context(), sql, args...).Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

func TestParallelTestsGetSeparateMigratedDatabases(t *testing.T) {
	for i := range 6 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			count(t, URL(t), "INSERT INTO notes VALUES (1) RETURNING id") // a shared table would refuse it
		})
	}
}

func TestEmptyURLIsNotMigrated(t *testing.T) {
	if n := count(t, EmptyURL(t), "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"); n != 0 {
		t.Errorf("found %d tables", n)
	}
}

func TestDatabaseIsDroppedEvenIfInUse(t *testing.T) {
	var conn *pgx.Conn
	if !t.Run("user", func(t *testing.T) {
		var err error
		if conn, err = pgx.Connect(t.Context(), URL(t)); err != nil {
			t.Fatal(err)
		}
	}) {
		return
	}
	defer func() { _ = conn.Close(t.Context()) }()
	if count(t, EmptyURL(t), "SELECT count(*) FROM pg_database WHERE datname = $1", conn.Config().Database) != 0 {
		t.Error("the database outlived its test")
	}
}

func TestTheServiceKeepsItsSessionUnlessItIsPooled(t *testing.T) {
	url, directURL := ServiceURLs(t, URL(t))
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(t.Context()) }()
	if _, err := conn.Exec(t.Context(), "CREATE TEMPORARY TABLE of_this_session ()"); err != nil {
		t.Fatal(err)
	}
	_, err = conn.Exec(t.Context(), "TABLE of_this_session")
	if pooled := os.Getenv("APPROVALD_TEST_PGBOUNCER") != ""; (err != nil) != pooled || (directURL != "") != pooled {
		t.Errorf("pooled is %t, but the next transaction got %v, and the direct URL is %q", pooled, err, directURL)
	}
}

func TestExternalServerIsUsedAndLeftClean(t *testing.T) {
	external := EmptyURL(t)
	t.Setenv("APPROVALD_TEST_DATABASE_URL", external)
	s := newServer(migrateCarelessly)
	template, err := s.template()
	if err != nil {
		t.Fatal(err)
	}
	const named = "SELECT count(*) FROM pg_database WHERE datname = $1"
	if count(t, external, named, template) != 1 {
		t.Error("the template is not on the external server")
	}
	if err := s.close(); err != nil {
		t.Fatal(err)
	}
	if count(t, external, named, template) != 0 {
		t.Error("the template was left behind")
	}
}

func TestExternalURLMustLetTheDatabaseBeReplaced(t *testing.T) {
	for _, raw := range []string{"dbname=app", "postgres:///?dbname=app", "mysql:///app"} {
		if _, err := parseExternalURL(raw); err == nil {
			t.Errorf("accepted %q", raw)
		}
	}
}

func TestMissingPostgresIsAnError(t *testing.T) {
	t.Setenv("APPROVALD_TEST_DATABASE_URL", "")
	t.Setenv("APPROVALD_POSTGRES_BIN_DIR", DataDir(t))
	s := newServer(migrateCarelessly)
	_, err := s.template()
	if err = errors.Join(err, s.close()); err == nil || !strings.Contains(err.Error(), "install-postgres.sh") {
		t.Errorf("got %v, want advice on installing PostgreSQL", err)
	}
}

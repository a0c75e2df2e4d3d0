// Package pgtest gives each test a database of its own on a real PostgreSQL.
//
// A test binary starts one embedded server, when a test first asks, and removes it
// at the end. APPROVALD_TEST_DATABASE_URL names a server to use instead, of which
// only databases created here are touched; APPROVALD_POSTGRES_BIN_DIR chooses the
// programs. Without a PostgreSQL, tests fail: they never skip. APPROVALD_TEST_PGBOUNCER
// names a PgBouncer to put before the embedded server; see ServiceURLs.
package pgtest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// timeout bounds each step. It is generous because test machines are busy.
const timeout = 2 * time.Minute

// shared is set by Main before any test runs.
var shared *server

// Main runs the package's tests and exits. Call it from TestMain. migrate builds
// the schema, once, in the template that URL clones; it may be nil. The cleanups
// run after the last test, while the server is still there.
func Main(m *testing.M, migrate func(ctx context.Context, url string) error, cleanups ...func() error) {
	shared = newServer(migrate)
	code := m.Run()
	for _, cleanup := range cleanups {
		shared.onClose(cleanup)
	}
	if err := shared.close(); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		code = max(code, 1)
	}
	os.Exit(code)
}

// URL returns a new, migrated database that is dropped when the test ends.
func URL(t testing.TB) string {
	t.Helper()
	template, err := sharedServer(t).template()
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	return cloneFor(t, template)
}

// EmptyURL returns a new, unmigrated database that is dropped when the test ends.
func EmptyURL(t testing.TB) string {
	t.Helper()
	return cloneFor(t, emptyTemplate)
}

// ServiceURLs returns the two URLs to give the service for a database. They are its own and none,
// unless the tests go through PgBouncer. Then they are the pooler's and its own, and the test fails
// if the pooler passed on no transaction. A database on a test's own server is never pooled.
func ServiceURLs(t testing.TB, databaseURL string) (url, directURL string) {
	t.Helper()
	s := sharedServer(t)
	config, err := pgx.ParseConfig(databaseURL)
	if s.pooler == nil || err != nil || !strings.HasPrefix(config.Database, databasePrefix) {
		return databaseURL, ""
	}
	pooler, err := s.pooler()
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	t.Cleanup(func() {
		if counts, err := pooler.transactions(); err != nil || counts[config.Database] == 0 {
			t.Errorf("pgtest: no transaction went through PgBouncer (error: %v)", err)
		}
	})
	if searchPath := config.RuntimeParams["search_path"]; searchPath != "" {
		return InSchema(pooler.url(config.Database), searchPath), databaseURL
	}
	return pooler.url(config.Database), databaseURL
}

// PooledURL leads to a database from URL or EmptyURL through PgBouncer, in transaction mode. Whatever
// a client leaves in a session stays there for the next.
func PooledURL(t testing.TB, databaseURL string) string {
	t.Helper()
	config, err := pgx.ParseConfig(databaseURL)
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	pooler, err := sharedServer(t).keepingPooler()
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	return pooler.url(config.Database)
}

// InSchema adds a search path to a URL.
func InSchema(databaseURL, searchPath string) string {
	return WithParameter(databaseURL, "search_path", searchPath)
}

// WithParameter adds to a URL's query, and leaves the rest as it is spelt.
func WithParameter(databaseURL, name, value string) string {
	separator := "?"
	if strings.Contains(databaseURL, "?") {
		separator = "&"
	}
	return databaseURL + separator + name + "=" + url.QueryEscape(value)
}

// DataDir returns an empty data directory for an embedded server, removed when
// the test ends. Unlike t.TempDir it is short enough to hold the socket, and has
// no private parent to keep out the account that the server runs as under root.
func DataDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", tempDirPrefix)
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	t.Cleanup(func() {
		if err := removeDataDir(dir); err != nil {
			t.Errorf("pgtest: %v", err)
		}
	})
	return dir
}

// removeDataDir retries, since the server of a process that the test has just
// killed is still writing its last checkpoint.
func removeDataDir(dir string) error {
	deadline := time.Now().Add(10 * time.Second)
	for {
		if err := os.RemoveAll(dir); err == nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func cloneFor(t testing.TB, template string) string {
	t.Helper()
	s := sharedServer(t)
	name, url, err := s.createDatabase(template)
	if err != nil {
		t.Fatalf("pgtest: %v", err)
	}
	t.Cleanup(func() {
		if err := s.dropDatabase(name); err != nil {
			t.Errorf("pgtest: %v", err)
		}
	})
	return url
}

func sharedServer(t testing.TB) *server {
	t.Helper()
	if shared == nil {
		t.Fatal("pgtest: call pgtest.Main from this package's TestMain")
	}
	return shared
}

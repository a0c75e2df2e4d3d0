//go:build e2e && (linux || darwin)

package embedded

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	testTimeout = time.Minute
	// serviceDirVariable turns the test binary into a service that a test can kill.
	serviceDirVariable = "LOCALDB_TEST_SERVICE_DIR"
)

// seed is a stopped cluster with an empty table "notes". Copying it is several
// times quicker than initdb.
var seed struct{ dir, binDir string }

func TestMain(m *testing.M) {
	if dir := os.Getenv(serviceDirVariable); dir != "" {
		runService(dir)
		return
	}
	code, err := runWithSeed(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runWithSeed(m *testing.M) (code int, err error) {
	if seed.dir, err = os.MkdirTemp("", "localdb-"); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(seed.dir)) }()
	db, err := Start(context.Background(), options(seed.dir))
	if err != nil {
		return 0, err
	}
	seed.binDir = db.BinDir()
	if err := errors.Join(run(db.URL(), "CREATE TABLE notes (body text UNIQUE)"), db.Close()); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// runService prints the server's pid and URL, and runs until its input is closed.
func runService(dir string) {
	db, err := Start(context.Background(), options(dir))
	if err != nil {
		panic(err)
	}
	fmt.Println(db.PID(), db.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func options(dir string) Options {
	return Options{DataDir: dir, BinDir: os.Getenv("APPROVALD_POSTGRES_BIN_DIR")}
}

// emptyDir is private, so under root it is out of the server account's reach.
func emptyDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "localdb-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	return dir
}

func seededDir(t *testing.T) string {
	t.Helper()
	return seedInto(t, emptyDir(t))
}

func seedInto(t *testing.T, dir string) string {
	t.Helper()
	must(t, os.MkdirAll(dir, 0o700))
	if out, err := exec.Command("cp", "-Rp", filepath.Join(seed.dir, clusterName), dir).CombinedOutput(); err != nil {
		t.Fatalf("copy the seed: %v: %s", err, out)
	}
	return dir
}

type opener func(context.Context, Options) (*DB, error)

// begin opens in the background. Its result waits for the outcome.
func begin(t *testing.T, open opener, opts Options) (result func() *DB) {
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	outcome := sync.OnceValues(func() (*DB, error) { return open(ctx, opts) })
	go func() { _, _ = outcome() }()
	t.Cleanup(func() {
		cancel()
		if db, err := outcome(); err == nil {
			must(t, db.Close())
		}
	})
	return func() *DB {
		t.Helper()
		db, err := outcome()
		must(t, err)
		return db
	}
}

func start(t *testing.T, dir string) *DB {
	t.Helper()
	return begin(t, Start, options(dir))()
}

func open(t *testing.T, dir string) *DB {
	t.Helper()
	return begin(t, Open, options(dir))()
}

func wantStartError(t *testing.T, opts Options, words ...string) {
	t.Helper()
	db, err := Start(t.Context(), opts)
	if err == nil {
		must(t, db.Close())
	}
	wantError(t, err, words...)
}

func wantError(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("got error %v, want one with %q", err, word)
		}
	}
}

func run(url, sql string, args ...any) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, sql, args...)
	return errors.Join(err, conn.Close(ctx))
}

func connect(t *testing.T, db *DB) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), db.URL())
	must(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func wantValue(t *testing.T, db *DB, expression, want string) {
	t.Helper()
	var got string
	must(t, connect(t, db).QueryRow(t.Context(), "SELECT ("+expression+")::text").Scan(&got))
	if got != want {
		t.Errorf("%s = %q, want %q", expression, got, want)
	}
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	defer cancel()
	if poll(ctx, func() (bool, error) { return condition(), nil }) != nil {
		t.Fatalf("timed out waiting for %s", what)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

//go:build e2e && (linux || darwin)

package embedded

import (
	"bytes"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/goleak"
)

func configure(t *testing.T, dir string, lines ...string) {
	t.Helper()
	path := filepath.Join(dir, clusterName, "postgresql.auto.conf")
	must(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
}

func wantPsqlToConnect(t *testing.T, db *DB) {
	t.Helper()
	psql := exec.Command(filepath.Join(db.BinDir(), "psql"), "-XAtc", "SELECT current_database()", db.URL())
	if out, err := psql.CombinedOutput(); err != nil || string(out) != "approvald\n" {
		t.Errorf("psql %s: %v: %s", db.URL(), err, out)
	}
}

func TestFirstStartIgnoresTheEnvironment(t *testing.T) {
	parent := emptyDir(t)
	elsewhere := filepath.Join(parent, "elsewhere")
	for name, value := range map[string]string{
		"PGDATA": elsewhere, "PGHOST": elsewhere, "PGSERVICEFILE": elsewhere, "PGSERVICE": "other",
		"PGHOSTADDR": "not an address", "PGPORT": "1", "PGUSER": "other", "PGDATABASE": "other",
		"PGOPTIONS": "-c search_path=other", "PGTZ": "Asia/Tokyo", "PGCLIENTENCODING": "LATIN1",
		"PGSSLMODE": "verify-full", "PGREQUIREAUTH": "scram-sha-256", "PGCHANNELBINDING": "require",
		"PGTARGETSESSIONATTRS": "standby", "LC_ALL": "xx_XX", "TZ": "Asia/Tokyo",
	} {
		t.Setenv(name, value)
	}
	t.Chdir(parent)
	const dir = `new/a "b" 'c' $d+é%`
	must(t, os.MkdirAll(filepath.Join(dir, stagingName, "left by a killed initdb"), 0o700))

	db := start(t, dir)
	for setting, want := range map[string]string{
		"server_encoding": "UTF8", "client_encoding": "UTF8", "data_checksums": "on", "fsync": "on",
		"listen_addresses": "", "max_connections": "300", "search_path": `"$user", public`, "TimeZone": "UTC",
	} {
		wantValue(t, db, "current_setting('"+setting+"')", want)
	}
	wantValue(t, db, "SELECT datcollate FROM pg_database WHERE datname = current_database()", "C")
	wantPsqlToConnect(t, db)
}

func TestCloseIsCleanAndFinal(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	dir := seededDir(t)
	db := start(t, dir)
	connect(t, db) // an idle client must not hold up the shutdown
	must(t, db.Close())
	must(t, db.Close())
	must(t, db.Err())
	if !isClosed(db.Done()) || syscall.Kill(db.PID(), 0) == nil {
		t.Error("the server is still running")
	}
	if exists(filepath.Join(dir, clusterName, pidFileName)) {
		t.Error("the server did not shut down cleanly")
	}
}

func TestLongPathGetsAPrivateSocketElsewhere(t *testing.T) {
	t.Parallel()
	dir := seedInto(t, filepath.Join(emptyDir(t), strings.Repeat("long", 40)))
	db := start(t, dir)
	wantPsqlToConnect(t, db)
	must(t, open(t, dir).Close())
	wantMode(t, db.address.SocketDir, 0o700)
	must(t, db.Close())
	if exists(db.address.SocketDir) {
		t.Errorf("%s was left behind", db.address.SocketDir)
	}
}

func TestLogHoldsNoStatementsOrValues(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	opts := options(seededDir(t))
	opts.Logger = slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	configure(t, opts.DataDir, "log_statement = 'all'", "log_min_duration_statement = 0")
	db := begin(t, Start, opts)()

	must(t, run(db.URL(), "INSERT INTO notes VALUES ($1)", "hunter2"))
	wantError(t, run(db.URL(), "INSERT INTO notes VALUES ($1)", "hunter2"), "duplicate key")
	wantError(t, run(db.URL(), "SELECT $1::text::int", "hunter2"), "hunter2")
	wantError(t, run(db.URL(), "SELECT 'hunter2', pg_terminate_backend(pg_backend_pid()), pg_sleep(60)"), "terminating")
	crashed := connect(t, db)
	_, err := crashed.Exec(t.Context(), "SELECT 'hunter2'")
	must(t, err)
	must(t, syscall.Kill(int(crashed.PgConn().PID()), syscall.SIGKILL))
	eventually(t, "the backend to be reaped", func() bool { return syscall.Kill(int(crashed.PgConn().PID()), 0) != nil })
	eventually(t, "recovery", func() bool { return run(db.URL(), "SELECT 1") == nil })
	must(t, db.Close())

	if got := log.String(); strings.Contains(got, "hunter2") || !strings.Contains(got, "terminated by signal 9") {
		t.Errorf("want the crash in the log and no secret, got:\n%s", got)
	}
}

func TestFailedStartQuotesPostgres(t *testing.T) {
	t.Parallel()
	dir := seededDir(t)
	configure(t, dir, "shared_buffers = 'plenty'")
	wantStartError(t, options(dir), "shared_buffers", "plenty")

	configure(t, dir)
	start(t, dir) // the failure left no lock held
}

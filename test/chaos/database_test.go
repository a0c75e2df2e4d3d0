//go:build e2e

package chaos

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/postgres/embedded"
	"github.com/approvald/approvald/test/kit/harness"
	"github.com/approvald/approvald/test/kit/pgtest"
)

// A database is a primary and its standby, each on a private socket. They swap at a failover.
type database struct {
	*run
	primary, standby *node
	synchronous      bool
}

func startDatabase(r *run, synchronous bool) *database {
	d := &database{run: r, primary: newNode(r), standby: newNode(r), synchronous: synchronous}
	d.primary.start()
	d.primary.set("wal_keep_size", "512MB") // for the standby, between its copy and its start
	d.primary.set("wal_retrieve_retry_interval", "100ms")
	d.buildStandby()
	return d
}

// url names both servers, so that replicas find the primary as they would in production.
func (d *database) url() string {
	address, err := url.Parse(d.primary.URL())
	d.must(err)
	query := address.Query()
	query.Set("host", d.primary.clusterDir()+","+d.standby.clusterDir())
	query.Set("target_session_attrs", "read-write")
	address.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	return address.String()
}

func (d *database) buildStandby() {
	d.must(os.RemoveAll(d.standby.clusterDir()))
	backup := exec.CommandContext(d.ctx, filepath.Join(d.primary.BinDir(), "pg_basebackup"), "--dbname", d.primary.URL(),
		"--pgdata", d.standby.clusterDir(), "--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest")
	// It forks a process for the log, which a kill of the parent alone would leave behind.
	backup.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	backup.Cancel = func() error { return syscall.Kill(-backup.Process.Pid, syscall.SIGKILL) }
	if output, err := backup.CombinedOutput(); err != nil {
		d.must(fmt.Errorf("pg_basebackup: %w\n%s", err, output))
	}
	d.must(copyOwner(d.primary.clusterDir(), d.standby.clusterDir()))
	d.standby.start()
	if d.synchronous {
		d.primary.set("synchronous_standby_names", "*")
	}
	d.awaitStandby()
}

// copyOwner matters under root, whose servers run as another account.
func copyOwner(from, tree string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	owner := info.Sys().(*syscall.Stat_t)
	return filepath.WalkDir(tree, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Lchown(path, int(owner.Uid), int(owner.Gid))
	})
}

// awaitStandby returns once the standby has every commit that was made without it.
func (d *database) awaitStandby() {
	const streaming = `SELECT EXISTS (SELECT FROM pg_stat_replication
		WHERE state = 'streaming' AND (sync_state = 'sync') = $1 AND flush_lsn >= $2::text::pg_lsn)`
	d.await("the standby to stream", func() bool { return query[bool](d.primary, streaming, d.synchronous, "0/0") })
	written := query[string](d.primary, `SELECT pg_current_wal_flush_lsn()::text`)
	d.await("the standby to catch up", func() bool { return query[bool](d.primary, streaming, d.synchronous, written) })
}

func (d *database) restart() {
	d.must(d.primary.Close())
	d.primary.start()
}

func (d *database) crash() {
	d.primary.die(syscall.SIGKILL)
	d.primary.start()
}

// failOver first cuts the standby off, so that the primary dies with commits that it alone has.
// By default the cut outlasts the service's limit on a call, so those commits are given up and retried.
func (d *database) failOver() {
	d.awaitStandby()
	d.standby.set("primary_conninfo", "")
	d.await("the standby to be cut off", func() bool {
		return query[bool](d.primary, `SELECT NOT EXISTS (SELECT FROM pg_stat_replication)`)
	})
	d.pause(*standbyCut)
	// SIGQUIT ends every backend at once, as the loss of a host does. After SIGKILL they live on for a moment.
	d.primary.die(syscall.SIGQUIT)

	d.primary, d.standby = d.standby, d.primary
	d.primary.set("synchronous_standby_names", "") // until it has a standby of its own
	if !query[bool](d.primary, `SELECT pg_promote(true, $1)`, int(harness.Patience.Seconds())) {
		d.t.Fatal("the standby was not promoted")
	}
	d.buildStandby()
}

// cutListeners ends the replicas' LISTEN connections, and waits until each has a new one.
func (d *database) cutListeners() {
	const listeners = `FROM pg_stat_activity WHERE query LIKE 'LISTEN %' OR query = '-- ping'`
	const listening = `SELECT count(*) FROM pg_stat_activity WHERE query = 'LISTEN approvald_wake' AND backend_start > $1::text::timestamptz`
	// After a fault each replica comes back in its own time. Cut one by one, they would never all be there.
	d.await("every replica to LISTEN", func() bool { return query[int](d.primary, `SELECT count(*) `+listeners) >= replicaCount })
	before := query[string](d.primary, `SELECT now()::text`)
	d.await("a LISTEN connection to cut", func() bool {
		return query[int](d.primary, `SELECT count(*) FILTER (WHERE pg_terminate_backend(pid)) `+listeners) >= replicaCount
	})
	d.await("every replica to LISTEN again", func() bool { return query[int](d.primary, listening, before) >= replicaCount })
}

// A node is a data directory, and the server that last ran on it.
type node struct {
	*embedded.DB
	run *run
	dir string
}

func newNode(r *run) *node {
	n := &node{run: r, dir: pgtest.DataDir(r.t)}
	r.must(os.Chmod(n.dir, 0o711)) // Under root, the other server's account must pass through to the socket.
	r.t.Cleanup(func() {
		if n.DB != nil {
			_ = n.Close() // The data is about to be removed.
		}
	})
	return n
}

func (n *node) clusterDir() string { return filepath.Join(n.dir, "postgres") }

func (n *node) start() {
	var err error
	n.DB, err = embedded.Start(n.run.ctx, embedded.Options{DataDir: n.dir, BinDir: os.Getenv("APPROVALD_POSTGRES_BIN_DIR")})
	n.run.must(err)
	if _, err := os.Stat(filepath.Join(n.clusterDir(), ".s.PGSQL.5432")); err != nil {
		n.run.t.Fatalf("the socket is not in %s; set TMPDIR to a short, plain path", n.clusterDir())
	}
}

func (n *node) die(signal syscall.Signal) {
	n.run.must(syscall.Kill(n.PID(), signal))
	harness.Receive(n.run.t, "PostgreSQL to die", n.Done())
	n.run.must(n.Close())
}

func (n *node) set(name, value string) {
	n.use(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, fmt.Sprintf("ALTER SYSTEM SET %s = '%s'", name, value))
		return err
	})
	query[bool](n, `SELECT pg_reload_conf()`)
	n.run.await(name+" to change", func() bool { return query[string](n, `SELECT current_setting($1)`, name) == value })
}

func query[T any](n *node, sql string, args ...any) (value T) {
	n.use(func(ctx context.Context, conn *pgx.Conn) error { return conn.QueryRow(ctx, sql, args...).Scan(&value) })
	return value
}

// use connects each time, since no connection outlives a fault.
func (n *node) use(work func(context.Context, *pgx.Conn) error) {
	conn, err := pgx.Connect(n.run.ctx, n.URL())
	n.run.must(err)
	defer func() { _ = conn.Close(n.run.ctx) }()
	n.run.must(work(n.run.ctx, conn))
}

package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/postgres/embedded"
)

// rig is a temporary database with the keys of one workspace.
type rig struct {
	program, dir                    string
	db                              *embedded.DB
	sql                             *pgx.Conn
	describeDatabase                string
	agentKey, reviewerKey, adminKey string
}

func newRig(ctx context.Context, program string) (_ *rig, err error) {
	r := &rig{program: program}
	defer func() {
		if err != nil {
			err = errors.Join(err, r.close())
		}
	}()
	// Not the usual temporary directory, which may be in memory, where fsync costs nothing.
	if r.dir, err = os.MkdirTemp("/var/tmp", "approvald-bench-"); err != nil {
		return nil, err
	}
	options := embedded.Options{DataDir: r.dir, BinDir: os.Getenv("APPROVALD_POSTGRES_BIN_DIR"), Logger: slog.New(slog.DiscardHandler)}
	if r.db, err = embedded.Start(ctx, options); err != nil {
		return nil, err
	}
	if r.sql, err = pgx.Connect(ctx, r.db.URL()); err != nil {
		return nil, err
	}
	if err = r.sql.QueryRow(ctx, `SELECT format('PostgreSQL %s, fsync %s, synchronous_commit %s',
		split_part(current_setting('server_version'), ' ', 1), current_setting('fsync'), current_setting('synchronous_commit'))`,
	).Scan(&r.describeDatabase); err != nil {
		return nil, err
	}
	return r, r.createKeys(ctx)
}

// inWorkspace returns the same rig with the keys of a new workspace.
func (r rig) inWorkspace(ctx context.Context, name string) (*rig, error) {
	return &r, r.createKeys(ctx, "--workspace", name)
}

func (r *rig) createKeys(ctx context.Context, flags ...string) (err error) {
	for role, key := range map[string]*string{"agent": &r.agentKey, "reviewer": &r.reviewerKey, "admin": &r.adminKey} {
		if *key, err = r.createKey(ctx, role, flags...); err != nil {
			return err
		}
	}
	return nil
}

func (r *rig) close() error {
	var err error
	if r.sql != nil {
		err = r.sql.Close(context.Background())
	}
	if r.db != nil {
		err = errors.Join(err, r.db.Close())
	}
	return errors.Join(err, os.RemoveAll(r.dir))
}

func (r *rig) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, r.program, args...)
	cmd.Env = []string{"APPROVALD_DATABASE_URL=" + r.db.URL(), "APPROVALD_DATA_DIR=" + r.dir}
	return cmd
}

func (r *rig) createKey(ctx context.Context, role string, flags ...string) (string, error) {
	cmd := r.command(ctx, append([]string{"keys", "create", "--role", role, "--name", role}, flags...)...)
	cmd.Stderr = os.Stderr
	key, err := cmd.Output()
	return strings.TrimSpace(string(key)), err
}

// replica is a running `approvald serve`, with its default settings and its log going to a file.
type replica struct {
	address, metricsAddress string
	cmd                     *exec.Cmd
}

func (r *rig) serve(ctx context.Context, flags ...string) (*replica, error) {
	// One agent's key stands for many here. The limits on a principal still do their work, but hold nothing back.
	settings := []string{"serve", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0", "--rate-limit=1000000", "--max-calls=1024"}
	cmd := r.command(ctx, append(settings, flags...)...)
	found, err := r.startAndAwait(cmd, `(?s)"serving metrics","address":"([^"]+)".*"listening","address":"([^"]+)"`)
	if err != nil {
		return nil, err
	}
	return &replica{metricsAddress: found[1], address: found[2], cmd: cmd}, nil
}

// startAndAwait returns the pattern's submatches, once the command's log has them.
func (r *rig) startAndAwait(cmd *exec.Cmd, pattern string) ([]string, error) {
	log, err := os.CreateTemp(r.dir, "log")
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	awaited := regexp.MustCompile(pattern)
	var written []byte
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		written, _ = os.ReadFile(log.Name())
		if found := awaited.FindStringSubmatch(string(written)); found != nil {
			return found, nil
		}
	}
	interrupt(cmd)
	return nil, fmt.Errorf("%s did not start: %s", cmd, written)
}

func (r *replica) stop() { interrupt(r.cmd) }

func interrupt(cmd *exec.Cmd) {
	_ = cmd.Process.Signal(os.Interrupt)
	_ = cmd.Wait()
}

//go:build e2e

package harness

import (
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/test/kit/pgtest"
)

// A Deployment is the settings that replicas and commands share.
type Deployment struct {
	// DatabaseURL is empty for the embedded default.
	DatabaseURL string
	DataDir     string

	t   testing.TB
	env []string
	// program is empty for the one under test.
	program string
}

// NewDeployment uses a new, migrated database.
func NewDeployment(t testing.TB) *Deployment {
	t.Helper()
	return NewDeploymentOn(t, pgtest.URL(t))
}

// NewDeploymentOn uses the given database.
func NewDeploymentOn(t testing.TB, databaseURL string) *Deployment {
	t.Helper()
	d := NewEmbeddedDeployment(t)
	d.DatabaseURL = databaseURL
	url, directURL := pgtest.ServiceURLs(t, databaseURL)
	return d.With("APPROVALD_DATABASE_URL="+url, "APPROVALD_DATABASE_DIRECT_URL="+directURL, "APPROVALD_SECRETS_KEY="+NewSecretsKey())
}

// NewEmbeddedDeployment has no database URL, so that the program runs its own PostgreSQL.
func NewEmbeddedDeployment(t testing.TB) *Deployment {
	t.Helper()
	dir := pgtest.DataDir(t)
	return &Deployment{t: t, DataDir: dir, env: []string{
		"APPROVALD_DATA_DIR=" + dir,
		"APPROVALD_LISTEN=127.0.0.1:0",
		"APPROVALD_METRICS_LISTEN=127.0.0.1:0",
		"APPROVALD_WEBHOOK_ALLOW_CIDRS=127.0.0.1/32",
	}}
}

// NewSecretsKey returns a value for APPROVALD_SECRETS_KEY.
func NewSecretsKey() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // never fails
	return hex.EncodeToString(key)
}

// With returns the same deployment with some NAME=value settings added or replaced.
func (d *Deployment) With(env ...string) *Deployment {
	changed := *d
	changed.env = slices.Concat(d.env, env)
	return &changed
}

// Running returns the same deployment with another build of the program.
func (d *Deployment) Running(program string) *Deployment {
	changed := *d
	changed.program = program
	return &changed
}

// Spawn starts a command of the program.
func (d *Deployment) Spawn(args ...string) *Process {
	d.t.Helper()
	if d.program != "" {
		return Spawn(d.t, d.env, d.program, args...)
	}
	return Spawn(d.t, d.env, Program(d.t), args...)
}

// Run returns the stdout of a command that must succeed.
func (d *Deployment) Run(args ...string) string {
	d.t.Helper()
	command := d.Spawn(args...)
	if code := command.ExitCode(); code != 0 {
		d.t.Fatalf("approvald %s exited with %d", strings.Join(args, " "), code)
	}
	return command.Stdout()
}

// NewKey makes a key, and its principal if that is new.
func (d *Deployment) NewKey(role, name string) string {
	d.t.Helper()
	return strings.TrimSpace(d.Run("keys", "create", "--role", role, "--name", name))
}

// Serve starts a replica, and waits until it listens.
func (d *Deployment) Serve(flags ...string) *Replica {
	d.t.Helper()
	return awaitReplica(d.Spawn(append([]string{"serve"}, flags...)...))
}

// ServeTogether starts several replicas at once, and waits until all of them listen.
func (d *Deployment) ServeTogether(count int) []*Replica {
	d.t.Helper()
	processes := make([]*Process, count)
	for i := range processes {
		processes[i] = d.Spawn("serve")
	}
	replicas := make([]*Replica, count)
	for i, process := range processes {
		replicas[i] = awaitReplica(process)
	}
	return replicas
}

// AsOwner runs SQL on the database, to tamper with it or to let time pass.
func (d *Deployment) AsOwner(sql string) {
	d.t.Helper()
	conn, err := pgx.Connect(d.t.Context(), d.DatabaseURL)
	if err == nil {
		_, err = conn.Exec(d.t.Context(), sql)
		_ = conn.Close(d.t.Context())
	}
	if err != nil {
		d.t.Fatal(err)
	}
}

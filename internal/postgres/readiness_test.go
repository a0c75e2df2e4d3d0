//go:build e2e

package postgres

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/postgres/embedded"
	"github.com/approvald/approvald/test/kit/pgtest"
)

func wantUnready(t *testing.T, store *Store, reason string) {
	t.Helper()
	if err := store.Ready(t.Context()); !problem.Is(err, problem.Unavailable) || !strings.Contains(err.Error(), reason) {
		t.Errorf("got %v, want it unready with %q", err, reason)
	}
}

func TestAReadOnlyDatabaseIsUnreadyUntilItCanBeWritten(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	db := openSession(t, url)
	db.setForDatabase(`default_transaction_read_only = on`)
	store := openStore(t, url)
	wantUnready(t, store, "read-only")

	db.setForDatabase(`default_transaction_read_only = off`)
	eventually(t, "readiness", func() bool { return store.Ready(t.Context()) == nil })
	_, err := store.Workspaces.Ensure(t.Context(), "eu")
	check(t, err)
}

func TestAWriteThatFindsTheDiskFullMakesItUnreadyForAWhile(t *testing.T) {
	t.Parallel()
	store := openStore(t, pgtest.URL(t))
	check(t, store.Ready(t.Context()))
	if _, err := exec(t.Context(), store.pool, `DO 'BEGIN RAISE disk_full; END'`); err == nil {
		t.Fatal("the write succeeded")
	}
	wantUnready(t, store, "disk is full")
	store.health.lastFailure.Load().at = time.Now().Add(-2 * failureCountsFor)
	check(t, store.Ready(t.Context()))
}

func TestTheProbeNeedsNewRoomOnTheDisk(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	db := openSession(t, url)
	db.setForDatabase(`temp_file_limit = 0`)
	store := openStore(t, url)
	if _, err := exec(t.Context(), store.pool, spillToDisk); !hasCode(err, tempFilesOff) {
		t.Errorf("the probe, with no room for temporary files: got %v", err)
	}
	check(t, store.Ready(t.Context())) // That limit stops no write.
}

func TestTheProbeWritesNoRow(t *testing.T) {
	t.Parallel()
	store := openStore(t, pgtest.URL(t))
	check(t, pgx.BeginFunc(t.Context(), store.pool, func(tx pgx.Tx) error {
		_, err := tx.Exec(t.Context(), failIfReadOnly)
		check(t, err)
		_, err = tx.Exec(t.Context(), spillToDisk)
		check(t, err)
		wrote, err := hasWritten(t.Context(), tx)
		if wrote {
			t.Error("the probe took a transaction id")
		}
		return err
	}))
}

func TestWritesAreRefusedAndReadsGoOnWhileTheStandbyIsAway(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	server, err := embedded.Start(ctx, embedded.Options{DataDir: pgtest.DataDir(t), BinDir: os.Getenv("APPROVALD_POSTGRES_BIN_DIR")})
	check(t, err)
	t.Cleanup(func() { check(t, server.Close()) })
	check(t, Migrate(ctx, server.URL()))
	store := openStore(t, server.URL())
	db := openSession(t, server.URL())
	const write = `INSERT INTO workspaces (name, name_key) SELECT n, n FROM md5(random()::text) n RETURNING name`
	setStandby := func(name string) {
		db.run(`ALTER SYSTEM SET synchronous_standby_names = '` + name + `'`)
		db.run(`SELECT pg_reload_conf()`)
	}

	setStandby("away")
	stopped := make(chan error, 1)
	go func() {
		for {
			if _, err := exec(ctx, store.pool, write); err != nil || store.pool.standbyAway.Load() {
				stopped <- err
				return
			}
		}
	}()
	eventually(t, "a commit to be stuck", func() bool { return store.watchStandby(ctx, 100*time.Millisecond) != nil })
	_, execErr := exec(ctx, store.pool, write)
	_, batchErr := lookUp(ctx, store.writes, pgx.RowTo[string], write)
	_, queryErr := queryFirst(ctx, store.pool, pgx.RowTo[string], write)
	for _, err := range []error{execErr, batchErr, queryErr, store.inTx(ctx, func(context.Context, pgx.Tx) error { return nil })} {
		if !problem.Is(err, problem.Unavailable) || !strings.Contains(err.Error(), "synchronous standby") {
			t.Errorf("a write: got %v", err)
		}
	}
	_, err = lookUp(ctx, store.reads, pgx.RowTo[int], `SELECT count(*) FROM workspaces`)
	check(t, err)
	_, err = store.Approvals.ExpireOverdue(ctx, 0) // It has nothing to write.
	check(t, err)

	setStandby("")
	_ = receive(t, "the commit to end", stopped) // Whether it had run out of time does not matter.
	eventually(t, "readiness", func() bool { return store.Ready(ctx) == nil })
	_, err = exec(ctx, store.pool, write)
	check(t, err)
}

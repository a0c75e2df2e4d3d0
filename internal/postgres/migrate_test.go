package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/postgres/backup"
	"github.com/approvald/approvald/migrations"
	"github.com/approvald/approvald/test/kit/pgtest"
)

func wantOldSchema(t *testing.T, url string) {
	t.Helper()
	if err := openStore(t, url).CheckSchema(t.Context()); err == nil || !strings.Contains(err.Error(), "approvald migrate") {
		t.Errorf("checking an old schema: got %v", err)
	}
}

func wantMigrates(t *testing.T, url string) {
	t.Helper()
	check(t, Migrate(t.Context(), url))
	check(t, openStore(t, url).CheckSchema(t.Context()))
}

// olderSchema returns a database as a release with only this much of the history would have left it.
func olderSchema(t *testing.T, own, jobs int) (url string) {
	t.Helper()
	history, err := loadSchemaHistory()
	check(t, err)
	then, _ := history.split(backup.Manifest{SchemaVersion: own, JobSchemaVersion: jobs})
	url = pgtest.EmptyURL(t)
	check(t, pgx.BeginFunc(t.Context(), openSession(t, url), func(tx pgx.Tx) error {
		return errors.Join(then.apply(t.Context(), tx), then.recordApplied(t.Context(), tx))
	}))
	return url
}

// wantCleanAtThree checks what is left when the fourth migration stops after its first table.
func wantCleanAtThree(t *testing.T, url string) {
	t.Helper()
	db := openSession(t, url)
	if !db.run(`SELECT FROM approvald_migrations HAVING count(*) = 1 AND bool_and(version = 3 AND NOT dirty)`) {
		t.Error("the version is not a clean 3")
	}
	if db.run(`SELECT FROM pg_tables WHERE tablename = 'webhooks'`) {
		t.Error("half of a migration was kept")
	}
	wantOldSchema(t, url)
}

func TestMigrationsAreNumberedWithNoGap(t *testing.T) {
	t.Parallel()
	files, err := fs.ReadDir(migrations.Files, ".")
	check(t, err)
	for i, file := range files {
		if name := file.Name(); !strings.HasPrefix(name, fmt.Sprintf("%04d_", i+1)) || !strings.HasSuffix(name, ".up.sql") {
			t.Errorf("migration %d is named %s", i+1, name)
		}
	}
}

func TestReplicasThatMigrateTogetherAllSucceed(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	wantOldSchema(t, url)
	store := openStore(t, url)
	const replicas = 6
	results := make(chan error, replicas)
	for range replicas {
		go func() { results <- errors.Join(Migrate(t.Context(), url), store.CheckSchema(t.Context())) }()
	}
	for range replicas {
		check(t, receive(t, "a migration", results))
	}
}

func TestANewerSchemaIsLeftAlone(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	db := openSession(t, url)
	db.run(`UPDATE approvald_migrations SET version = 9000; INSERT INTO river_migration (line, version) VALUES ('main', 9000)`)
	// The next release may be migrating still, and that must not keep this one from starting.
	db.run(`SELECT pg_advisory_lock($1)`, migrationLock)
	wantMigrates(t, url)
	if !db.run(`SELECT FROM approvald_migrations WHERE version = 9000 AND NOT dirty`) {
		t.Error("the version was changed")
	}
}

func TestALockThatTheFirstReleaseLeftInAPoolerHoldsUpNothing(t *testing.T) {
	t.Parallel()
	url := olderSchema(t, 10, 8)
	openSession(t, url).run(`SELECT pg_advisory_lock($1)`, int64(0x61707276_00000001))
	backUp(t, openStore(t, url), undisturbed)
	wantMigrates(t, url)
}

func TestAFailedMigrationSaysWhyAndCanBeRunAgain(t *testing.T) {
	t.Parallel()
	url := olderSchema(t, 3, 5)
	db := openSession(t, url)
	db.run(`CREATE TABLE webhook_deliveries ()`)
	err := Migrate(t.Context(), url)
	if err == nil || !strings.Contains(err.Error(), `"webhook_deliveries" already exists`) || strings.Contains(err.Error(), "CREATE TABLE") {
		t.Errorf("got %v", err)
	}
	wantCleanAtThree(t, url)

	db.run(`DROP TABLE webhook_deliveries`)
	wantMigrates(t, url)
}

func TestAMigrationThatStoppedAmongRiversIsFinished(t *testing.T) {
	t.Parallel()
	url := olderSchema(t, 3, 5)
	db := openSession(t, url)
	db.run(`CREATE TABLE river_notification ()`)
	if Migrate(t.Context(), url) == nil {
		t.Error("migrating over another's table succeeded")
	}
	wantOldSchema(t, url)

	db.run(`DROP TABLE river_notification`)
	wantMigrates(t, url)
}

func TestAnInterruptedMigrationCanBeRunAgain(t *testing.T) {
	t.Parallel()
	const blocked = ` FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'`
	for name, interrupt := range map[string]func(session, context.CancelFunc){
		"by losing its connection": func(db session, _ context.CancelFunc) { db.run(`SELECT pg_terminate_backend(pid)` + blocked) },
		"by a stop":                func(_ session, stop context.CancelFunc) { stop() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := olderSchema(t, 3, 5)
			db, blocker := openSession(t, url), openSession(t, url)
			blocker.run(`BEGIN; CREATE TABLE webhook_deliveries ()`)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			result := make(chan error, 1)
			go func() { result <- Migrate(ctx, url) }()
			eventually(t, "the migration to block", func() bool { return db.run(`SELECT` + blocked) })

			interrupt(db, stop)
			if receive(t, "the migration to end", result) == nil {
				t.Error("it reported success")
			}
			eventually(t, "the server to give it up", func() bool { return !db.run(`SELECT` + blocked) })
			blocker.run(`ROLLBACK`)
			wantCleanAtThree(t, url)
			wantMigrates(t, url)
		})
	}
}

package postgres

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/approvald/approvald/internal/postgres/backup"
	"github.com/approvald/approvald/internal/postgres/wake"
	"github.com/approvald/approvald/test/kit/pgtest"
)

// otherProgram returns the pool of a program that has set up River for itself.
func otherProgram(t *testing.T, url string) *pgxpool.Pool {
	t.Helper()
	conns, err := pgxpool.New(t.Context(), url)
	check(t, err)
	t.Cleanup(conns.Close)
	migrator, err := rivermigrate.New(riverpgxv5.New(conns), nil)
	check(t, err)
	_, err = migrator.Migrate(t.Context(), rivermigrate.DirectionUp, nil)
	check(t, err)
	return conns
}

func (s session) texts(sql string, args ...any) []string {
	s.t.Helper()
	texts, err := queryAll(s.t.Context(), s, pgx.RowTo[string], sql, args...)
	check(s.t, err)
	return texts
}

func (s session) objectsIn(schema string) []string {
	s.t.Helper()
	return s.texts(`
		SELECT relname::text FROM pg_class WHERE relnamespace = $1::text::regnamespace
		UNION ALL SELECT typname FROM pg_type WHERE typnamespace = $1::text::regnamespace
		UNION ALL SELECT proname FROM pg_proc WHERE pronamespace = $1::text::regnamespace ORDER BY 1`, schema)
}

func TestASchemaWithAnotherProgramsTablesIsRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	source := openStore(t, pgtest.URL(t))
	for name, occupy := range map[string]func(url string, db session){
		"schema_migrations": func(_ string, db session) { db.run(`CREATE TABLE schema_migrations (version bigint)`) },
		"report":            func(_ string, db session) { db.run(`CREATE VIEW report AS SELECT 1`) },
		"river_job":         func(url string, _ session) { otherProgram(t, url) },
		// Release 0.1.0 made its record of migrations before it met a table of the same name as one of ours.
		"workspaces": func(_ string, db session) {
			db.run(`CREATE TABLE workspaces (); CREATE TABLE approvald_migrations (version bigint PRIMARY KEY, dirty boolean NOT NULL)`)
		},
	} {
		url := pgtest.EmptyURL(t)
		db := openSession(t, url)
		occupy(url, db)
		before := db.objectsIn("public")
		_, restoring := openStore(t, url).Restore(t.Context(), backUp(t, source, undisturbed), nil)
		for _, err := range []error{Migrate(t.Context(), url), restoring} {
			if !errors.Is(err, ErrSchemaTaken) || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), "search_path=") {
				t.Errorf("beside %s: got %v", name, err)
			}
		}
		if after := db.objectsIn("public"); !slices.Equal(after, before) {
			t.Errorf("beside %s, the schema went from %v to %v", name, before, after)
		}
	}
}

func TestAnExtensionsTablesDoNotCount(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	openSession(t, url).run(`CREATE TABLE spatial_ref_sys (); ALTER EXTENSION plpgsql ADD TABLE spatial_ref_sys`)
	wantMigrates(t, url)
}

func TestASearchPathWithNoSchemaIsRefused(t *testing.T) {
	t.Parallel()
	if err := Migrate(t.Context(), pgtest.InSchema(pgtest.EmptyURL(t), "missing")); err == nil || !strings.Contains(err.Error(), "CREATE SCHEMA") {
		t.Errorf("got %v", err)
	}
}

func TestADatabaseThatIsAlreadySharedIsMigrated(t *testing.T) {
	t.Parallel()
	url := olderSchema(t, 9, 6)
	openSession(t, url).run(`CREATE TABLE orders ()`)
	wantMigrates(t, url)
}

func TestASchemaOfItsOwnTakesNothingFromTheRestOfTheSearchPath(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	otherProgram(t, url)
	db := openSession(t, url)
	db.run(`CREATE TABLE events (); CREATE SCHEMA "It's"; CREATE SCHEMA restored`)
	before := db.objectsIn("public")

	own := pgtest.InSchema(url, `"It's",public`)
	wantMigrates(t, own)
	rig := newQueueRigOn(t, own)
	delivery := rig.addDelivery(rig.addEndpoint())
	rig.reconcile()
	rig.wantAttempt(delivery)
	restored := openStore(t, pgtest.InSchema(url, "restored,public"))
	_, err := restored.Restore(t.Context(), backUp(t, rig.store, undisturbed), func() error { return nil })
	check(t, err)

	if !db.run(`SELECT FROM restored.webhook_deliveries WHERE id = $1`, delivery) {
		t.Error("the restore lacks the delivery")
	}
	if after := db.objectsIn("public"); !slices.Equal(after, before) || db.run(`SELECT FROM public.river_job`) {
		t.Errorf("the other program's schema was changed: it has %v", after)
	}
}

func TestTwoSchemasShareNoLongLockAndNoWake(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	db := openSession(t, url)
	db.run(`CREATE SCHEMA second`)
	secondURL := pgtest.InSchema(url, "second")
	first := openStore(t, url)
	db.run(`SELECT pg_advisory_lock($1)`, sealerLock)
	check(t, first.Snapshot(t.Context(), func(backup.Manifest, backup.CopyOut) error { return Migrate(t.Context(), secondURL) }))
	second := openStore(t, secondURL)
	if sealed, err := second.Events.Seal(t.Context()); err != nil || sealed.More {
		t.Errorf("sealing while the other schema's sealer is at work: got %+v, %v", sealed, err)
	}

	ctx, stop := context.WithCancel(t.Context())
	listening := make(chan bool, 1)
	heard := make(chan wake.Topic, 2)
	ended := make(chan error, 1)
	go func() {
		ended <- second.Listen(ctx, func() { listening <- true }, func(topic wake.Topic) { heard <- topic })
	}()
	receive(t, "LISTEN", listening)
	check(t, first.Notify(ctx, []wake.Topic{{WorkspaceID: 1}}))
	check(t, openStore(t, secondURL).Notify(ctx, []wake.Topic{{WorkspaceID: 2}}))
	if topic := receive(t, "a wake", heard); topic.WorkspaceID != 2 {
		t.Errorf("heard the other schema's %v", topic)
	}
	stop()
	check(t, receive(t, "the listener to end", ended))
}

package postgres

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/postgres/backup"
	"github.com/approvald/approvald/test/kit/pgtest"
)

func runSQL(t *testing.T, store *Store, sql string) {
	t.Helper()
	if _, err := store.pool.Exec(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
}

func column(t *testing.T, store *Store, sql string) []string {
	t.Helper()
	values, err := queryAll(t.Context(), store.pool, pgx.RowTo[string], sql)
	check(t, err)
	return values
}

// backUp calls meanwhile once the snapshot is taken, and before any table is read.
func backUp(t *testing.T, store *Store, meanwhile func(*backup.Manifest)) *backup.Reader {
	t.Helper()
	var file bytes.Buffer
	if err := store.Snapshot(t.Context(), func(manifest backup.Manifest, copyOut backup.CopyOut) error {
		meanwhile(&manifest)
		return backup.Write(&file, manifest, "", copyOut)
	}); err != nil {
		t.Fatal(err)
	}
	from, err := backup.NewReader(&file)
	check(t, err)
	return from
}

func undisturbed(*backup.Manifest) {}

func restoreAnew(t *testing.T, from *backup.Reader) *Store {
	t.Helper()
	store := openStore(t, pgtest.EmptyURL(t))
	if _, err := store.Restore(t.Context(), from, func() error { return nil }); err != nil {
		t.Fatal(err)
	}
	return store
}

const describeSchema = `
	SELECT concat_ws(' ', attrelid::regclass, attname, format_type(atttypid, atttypmod), attnotnull, attstattarget, relpersistence, reloptions)
	FROM pg_attribute JOIN pg_class c ON c.oid = attrelid WHERE relnamespace = 'public'::regnamespace AND attnum > 0 AND NOT attisdropped
	UNION ALL SELECT concat_ws(' ', conname, pg_get_constraintdef(oid)) FROM pg_constraint WHERE connamespace = 'public'::regnamespace
	UNION ALL SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'
	UNION ALL SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'public'::regnamespace
	UNION ALL SELECT enum_range(NULL::river_job_state)::text
	UNION ALL SELECT concat_ws(' ', line, version) FROM river_migration
	UNION ALL SELECT m::text FROM approvald_migrations m
	ORDER BY 1`

func TestABackupOfAnOlderSchemaIsRestoredAsThisReleaseWouldMigrateIt(t *testing.T) {
	t.Parallel()
	old := openStore(t, olderSchema(t, 9, 6))
	runSQL(t, old, `INSERT INTO workspaces (name, name_key) VALUES ('eu', 'eu')`)

	restored := restoreAnew(t, backUp(t, old, undisturbed))
	got, want := column(t, restored, describeSchema), column(t, openStore(t, pgtest.URL(t)), describeSchema)
	if !slices.Equal(got, want) {
		t.Errorf("got the schema\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if err := restored.CheckSchema(t.Context()); err != nil {
		t.Error(err)
	}
	if next, err := restored.Workspaces.Ensure(t.Context(), "us"); next == nil || next.ID != 2 {
		t.Errorf("the next workspace is %v, %v", next, err)
	}
}

func TestABackupHasEveryTableOfOursAsOfOneMoment(t *testing.T) {
	t.Parallel()
	store := openStore(t, pgtest.URL(t))
	want := column(t, store, `
		SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p') AND relpersistence = 'p'
		AND relname NOT IN ('approvald_migrations', 'river_migration') ORDER BY relname`)
	runSQL(t, store, `CREATE TABLE somebody_elses (id int); INSERT INTO workspaces (name, name_key) VALUES ('before', 'before')`)
	from := backUp(t, store, func(*backup.Manifest) {
		runSQL(t, store, `INSERT INTO workspaces (name, name_key) VALUES ('during', 'during')`)
	})
	var got []string
	if err := from.ReadTables(func(table backup.Table, rows io.Reader) error {
		got = append(got, table.Name)
		content, err := io.ReadAll(rows)
		if table.Name == "workspaces" && (!bytes.Contains(content, []byte("before")) || bytes.Contains(content, []byte("during"))) {
			t.Errorf("got the workspaces\n%s", content)
		}
		return err
	}); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v and the tables %v, want %v", err, got, want)
	}

	runSQL(t, store, `UPDATE approvald_migrations SET version = version + 1`)
	if err := store.Snapshot(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "a newer release") {
		t.Errorf("of a newer schema: got %v", err)
	}
}

func TestARestoreThatDoesNotFinishLeavesTheDatabaseEmpty(t *testing.T) {
	t.Parallel()
	source, target := openStore(t, pgtest.URL(t)), openStore(t, pgtest.EmptyURL(t))
	runSQL(t, source, `INSERT INTO workspaces (name, name_key) VALUES ('eu', 'eu')`)
	wantEmpty := func() {
		t.Helper()
		if made := column(t, target, `SELECT typname::text FROM pg_type WHERE typnamespace = 'public'::regnamespace`); len(made) > 0 {
			t.Errorf("the database has %v", made)
		}
	}
	lastMoment := func() error {
		wantEmpty()
		if _, err := target.Restore(t.Context(), backUp(t, source, undisturbed), nil); err == nil || !strings.Contains(err.Error(), "at work") {
			t.Errorf("a second restore at the same time: got %v", err)
		}
		return errors.New("stopped at the last moment")
	}
	for want, change := range map[string]func(*backup.Manifest){
		"the last moment":       undisturbed,
		"needs a newer release": func(m *backup.Manifest) { m.SchemaVersion++ },
		"its schemas are":       func(m *backup.Manifest) { m.JobSchemaVersion++ },
		"names no schema":       func(m *backup.Manifest) { m.SchemaVersion = -1 },
		"altered by hand":       func(m *backup.Manifest) { m.Tables = m.Tables[1:] },
	} {
		if _, err := target.Restore(t.Context(), backUp(t, source, change), lastMoment); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
		wantEmpty()
	}
}

package postgres

import (
	"context"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestTheServersUnsafeDefaultsAreOverruled(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{"off": "on", "local": "on", "remote_apply": "remote_apply"} {
		url := pgtest.URL(t)
		db := openSession(t, url)
		db.setForDatabase(`default_transaction_isolation = serializable`)
		db.setForDatabase(`synchronous_commit = ` + given)
		for _, directURL := range []string{"", url} {
			store, err := Open(t.Context(), url, directURL)
			check(t, err)
			wantEveryCallToSee(t, store, "read committed "+want+" public")
			store.Close()
		}
	}
}

func (s session) setForDatabase(setting string) {
	s.t.Helper()
	s.run(`ALTER DATABASE ` + pgx.Identifier{s.Config().Database}.Sanitize() + ` SET ` + setting)
}

// wantEveryCallToSee checks the isolation level, synchronous_commit and the schema, in each way that a statement can be sent.
func wantEveryCallToSee(t *testing.T, store *Store, want string) {
	t.Helper()
	const sql = `SELECT concat_ws(' ', current_setting('transaction_isolation'), current_setting('synchronous_commit'), current_schema())`
	ctx := t.Context()
	ask := func(db querier) error {
		if same, err := exec(ctx, db, `SELECT WHERE (`+sql+`) = $1`, want); err != nil || !same {
			t.Errorf("a command does not see %q (error: %v)", want, err)
		}
		got, err := queryAll(ctx, db, pgx.RowTo[string], sql)
		if err == nil && got[0] != want {
			t.Errorf("a query sees %q, want %q", got[0], want)
		}
		return err
	}
	check(t, ask(store.pool))
	check(t, store.inTx(ctx, func(_ context.Context, tx pgx.Tx) error { return ask(tx) }))
	check(t, store.inLongTx(ctx, beginReadCommitted, func(tx pgx.Tx) error { return ask(tx) }))
	got, err := lookUp(ctx, store.writes, pgx.RowTo[string], sql)
	check(t, err)
	if *got != want {
		t.Errorf("a batch sees %q, want %q", *got, want)
	}
}

func TestAFailedCommitIsReportedBehindAPooler(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	openSession(t, url).run(`CREATE TABLE once (n int, CONSTRAINT only_once UNIQUE (n) DEFERRABLE INITIALLY DEFERRED)`)
	store, err := Open(t.Context(), url, url)
	check(t, err)
	defer store.Close()
	const twice = `INSERT INTO once VALUES ($1), ($1) RETURNING n`
	changed, execErr := exec(t.Context(), store.pool, twice, 1)
	rows, queryErr := queryAll(t.Context(), store.pool, pgx.RowTo[int], twice, 1)
	_, batchErr := lookUp(t.Context(), store.writes, pgx.RowTo[int], twice, 1)
	if changed || len(rows) > 0 {
		t.Errorf("a change that was rolled back was reported: %v, %v", changed, rows)
	}
	for _, err := range []error{execErr, queryErr, batchErr} {
		if !violates(err, "only_once") {
			t.Errorf("got %v", err)
		}
	}
	if held := store.pool.conns.Stat().AcquiredConns(); held > 0 {
		t.Errorf("%d connections were not given back", held)
	}
}

func TestADirectURLMustLeadToTheSamePlace(t *testing.T) {
	t.Parallel()
	url := pgtest.EmptyURL(t)
	openSession(t, url).run(`CREATE SCHEMA other`)
	for _, directURL := range []string{pgtest.EmptyURL(t), pgtest.InSchema(url, "other")} {
		if _, err := Open(t.Context(), url, directURL); err == nil || !strings.Contains(err.Error(), "same server, database and schema") {
			t.Errorf("got %v", err)
		}
	}
	store, err := Open(t.Context(), pgtest.InSchema(url, "other"), url)
	check(t, err)
	defer store.Close()
	wantEveryCallToSee(t, store, "read committed on other")
}

func TestNoStatementIsPreparedBehindAPooler(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	store, err := Open(t.Context(), url, url)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	prepared, err := lookUp(t.Context(), store.reads, pgx.RowTo[int], `SELECT count(*) FROM pg_prepared_statements WHERE $1`, true)
	if err != nil || *prepared != 0 {
		t.Errorf("got %v, %v", prepared, err)
	}
}

package postgres

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/test/kit/pgtest"
)

// patience is how long a test waits for something that should happen. It is no measure of speed.
const patience = 30 * time.Second

func TestMain(m *testing.M) { pgtest.Main(m, Migrate) }

func openStore(t testing.TB, url string) *Store {
	t.Helper()
	url, directURL := pgtest.ServiceURLs(t, url)
	store, err := Open(t.Context(), url, directURL)
	check(t, err)
	t.Cleanup(store.Close)
	return store
}

// session is a connection of the test's own.
type session struct {
	*pgx.Conn
	t *testing.T
}

func openSession(t *testing.T, url string) session {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return session{conn, t}
}

// run reports whether the statement found or changed a row.
func (s session) run(sql string, args ...any) bool {
	s.t.Helper()
	tag, err := s.Exec(s.t.Context(), sql, args...)
	check(s.t, err)
	return tag.RowsAffected() > 0
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func receive[T any](t *testing.T, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatalf("gave up waiting for %s", what)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

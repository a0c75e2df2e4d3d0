package postgres

import (
	"errors"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/pgtest"
)

// test/chaos shows the loss that a cancel would cause.
func TestOnlyTheServerEndsACallThatRanOutOfTime(t *testing.T) {
	t.Parallel()
	store, err := Open(t.Context(), pgtest.URL(t), "")
	check(t, err)
	defer store.Close()
	conn, err := store.pool.conns.Acquire(t.Context())
	check(t, err)
	defer conn.Release()

	if err := conn.Conn().PgConn().CancelRequest(t.Context()); !errors.Is(err, errNeverCancels) {
		t.Errorf("a cancel request gave %v", err)
	}
	var limit time.Duration
	check(t, conn.QueryRow(t.Context(), `SELECT current_setting('statement_timeout')::interval`).Scan(&limit))
	if limit != callTimeout {
		t.Errorf("the server ends a statement after %s, and not %s", limit, callTimeout)
	}
}

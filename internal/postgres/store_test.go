package postgres

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestOnlyFailuresThatMayPassAreCalledUnavailable(t *testing.T) {
	t.Parallel()
	store := openStore(t, pgtest.EmptyURL(t))
	for condition, mayPass := range map[string]bool{
		"connection_failure": true, "read_only_sql_transaction": true, "serialization_failure": true, "deadlock_detected": true,
		"disk_full": true, "too_many_connections": true, "lock_not_available": true, "query_canceled": true, "admin_shutdown": true,
		"cannot_connect_now": true, "io_error": true,
		"unique_violation": false, "check_violation": false, "character_not_in_repertoire": false, "undefined_column": false,
		"program_limit_exceeded": false, "internal_error": false,
	} {
		_, err := exec(t.Context(), store.pool, `DO 'BEGIN RAISE `+condition+`; END'`)
		if _, keepsCause := errors.AsType[*pgconn.PgError](err); !keepsCause || problem.Is(err, problem.Unavailable) != mayPass {
			t.Errorf("%s: got %v", condition, err)
		}
	}

	_, misread := queryAll(t.Context(), store.pool, pgx.RowTo[int], `SELECT 'text'`)
	if misread == nil || problem.Is(misread, problem.Unavailable) {
		t.Errorf("a wrong scan: got %v", misread)
	}
	_, cutOff := exec(t.Context(), store.pool, `SELECT pg_terminate_backend(pg_backend_pid())`)
	for _, err := range []error{cutOff, classify(io.ErrUnexpectedEOF), classify(context.DeadlineExceeded)} {
		if !problem.Is(err, problem.Unavailable) {
			t.Errorf("a lost connection: got %v", err)
		}
	}
	refusal := store.inTx(t.Context(), func(context.Context, pgx.Tx) error { return problem.New(problem.NotFound, "no") })
	if !problem.Is(refusal, problem.NotFound) {
		t.Errorf("a refusal in a transaction: got %v", refusal)
	}
}

func TestAMalformedURLIsNotQuoted(t *testing.T) {
	t.Parallel()
	const url = "postgres://user:hush%zz@:x:/"
	_, opening := Open(t.Context(), url, "")
	for _, err := range []error{opening, Migrate(t.Context(), url)} {
		if err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("got %v", err)
		}
	}
}

package postgres

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/approvald/approvald/test/kit/pgtest"
)

// heldPipeline gathers every call until release, so that they go as one group.
type heldPipeline struct {
	*pipeline
	t testing.TB
}

func newHeldPipeline(t *testing.T) heldPipeline {
	store := openStore(t, pgtest.URL(t))
	if _, err := store.pool.Exec(t.Context(), `CREATE TABLE rows (n int PRIMARY KEY, commit xid8 DEFAULT pg_current_xact_id())`); err != nil {
		t.Fatal(err)
	}
	return heldPipeline{&pipeline{pool: store.pool, inFlight: groupsInFlight}, t}
}

func (p heldPipeline) insert(n int) func() error {
	return p.start(func() error {
		var batch statements
		batch.Queue(`INSERT INTO rows (n) VALUES ($1)`, n)
		return p.send(p.t.Context(), &batch)
	})
}

// start queues a call, and returns a function that waits for its result.
func (p heldPipeline) start(call func() error) func() error {
	p.mu.Lock()
	before := len(p.waiting)
	p.mu.Unlock()
	done := make(chan error, 1)
	go func() { done <- call() }()
	for deadline, queued := time.Now().Add(callTimeout), before; queued == before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatal("the call was never queued")
		}
		p.mu.Lock()
		queued = len(p.waiting)
		p.mu.Unlock()
	}
	return sync.OnceValue(func() error { return <-done })
}

func (p heldPipeline) ints(sql string) []int {
	values, err := queryAll(p.t.Context(), p.pool, pgx.RowTo[int], sql)
	if err != nil {
		p.t.Fatal(err)
	}
	return values
}

func TestGatheredCallsShareOneCommit(t *testing.T) {
	t.Parallel()
	p := newHeldPipeline(t)
	one, two, three := p.insert(1), p.insert(2), p.insert(3)
	p.releaseSlot()
	if err := errors.Join(one(), two(), three()); err != nil {
		t.Fatal(err)
	}
	if got := p.ints(`SELECT count(*) FROM rows GROUP BY commit`); !slices.Equal(got, []int{3}) {
		t.Errorf("rows in each commit: %v", got)
	}
}

func TestAFailingCallFailsAlone(t *testing.T) {
	t.Parallel()
	p := newHeldPipeline(t)
	p.ints(`INSERT INTO rows (n) VALUES (2) RETURNING n`)
	one, duplicate, three := p.insert(1), p.insert(2), p.insert(3)
	p.releaseSlot()
	if err := errors.Join(one(), three()); err != nil {
		t.Fatal(err)
	}
	if refused, ok := errors.AsType[*pgconn.PgError](duplicate()); !ok || refused.ConstraintName != "rows_pkey" {
		t.Errorf("the duplicate got %v", duplicate())
	}
	if got := p.ints(`SELECT n FROM rows ORDER BY n`); !slices.Equal(got, []int{1, 2, 3}) {
		t.Errorf("rows: %v", got)
	}
}

func TestACallThatWaitsForALockHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	p := newHeldPipeline(t)
	holder, err := p.pool.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = holder.Rollback(t.Context()) }()
	if _, err := holder.Exec(t.Context(), `INSERT INTO rows (n) VALUES (2)`); err != nil {
		t.Fatal(err)
	}
	one, blocked, three := p.insert(1), p.insert(2), p.insert(3)
	p.releaseSlot()
	if err := errors.Join(one(), three()); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(holder.Rollback(t.Context()), blocked()); err != nil {
		t.Fatal(err)
	}
	if got := p.ints(`SELECT n FROM rows ORDER BY n`); !slices.Equal(got, []int{1, 2, 3}) {
		t.Errorf("rows: %v", got)
	}
}

package postgres

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/pgtest"
)

// writer is a store with one agent.
type writer struct {
	*Store
	t     testing.TB
	agent auth.Caller
}

// write reports whether it was written.
type write func() (bool, error)

func newWriter(t testing.TB) writer {
	store := openStore(t, pgtest.URL(t))
	workspace, err := store.Workspaces.Ensure(t.Context(), "default")
	check(t, err)
	_, err = store.Principals.CreateKey(t.Context(), auth.Operator(*workspace), auth.Principal{Role: auth.Agent, Name: "billing"}, nil)
	check(t, err)
	agent, err := store.Principals.Get(t.Context(), workspace.ID, "billing")
	check(t, err)
	return writer{store, t, auth.Caller{Principal: *agent}}
}

func (w writer) asked(thread string, tools ...string) *approval.Approval {
	a := &approval.Approval{
		Request:     approval.Request{ThreadID: thread, InterruptID: "i"},
		WorkspaceID: w.agent.Workspace.ID, ID: ids.Approval.New(), AgentID: w.agent.ID, Status: approval.Pending, Revision: 1, Version: 1,
	}
	for _, tool := range tools {
		a.Actions = append(a.Actions, approval.Action{Name: tool, Args: rawjson.Value(`{}`)})
	}
	a.ExpiresAt = a.CreatedAt.Add(time.Duration(len(tools)) * time.Hour)
	return a
}

func (w writer) create(a *approval.Approval) write {
	return func() (bool, error) {
		return won(w.Approvals.Create(w.t.Context(), audit.Actor{Name: "billing"}, &Creation{Approval: a}))
	}
}

func (w writer) stored(thread string) *approval.Approval {
	a := w.asked(thread, thread)
	w.wantTogether([]write{w.create(a)}, true)
	return a
}

// cancel gives the canceller's name as the reason too.
func (w writer) cancel(a *approval.Approval, by string, adjust ...func(*approval.Change)) write {
	change, err := a.Cancel(by, rawjson.Text(by))
	check(w.t, err)
	for _, adjust := range adjust {
		adjust(&change)
	}
	return func() (bool, error) {
		return won(w.Approvals.ApplyChange(w.t.Context(), audit.Actor{Name: by}, change))
	}
}

// together sends the writes as one group, and calls meanwhile once that is under way.
func (w writer) together(writes []write, meanwhile func(results []func() error)) []bool {
	w.writes = &pipeline{pool: w.pool, inFlight: groupsInFlight}
	held := heldPipeline{w.writes, w.t}
	written := make([]bool, len(writes))
	var results []func() error
	for i, write := range writes {
		results = append(results, held.start(func() (err error) {
			written[i], err = write()
			return err
		}))
	}
	held.releaseSlot()
	meanwhile(results)
	for _, result := range results {
		check(w.t, result())
	}
	return written
}

func (w writer) wantTogether(writes []write, want ...bool) {
	w.t.Helper()
	if got := w.together(writes, func([]func() error) {}); !slices.Equal(got, want) {
		w.t.Fatalf("written: got %v, want %v", got, want)
	}
}

func (w writer) wantRows(sql string, want ...string) {
	w.t.Helper()
	got, err := queryAll(w.t.Context(), w.pool, pgx.RowTo[string], sql)
	if check(w.t, err); !slices.Equal(got, want) {
		w.t.Errorf("got %q, want %q, from %s", got, want, sql)
	}
}

const selectCancelled = `
	SELECT concat_ws(' ', tools[1], cancelled_by, actor, convert_from(body, 'UTF8')::json->>'cancel_reason')
	FROM approvals a JOIN event_outbox ON subject = a.id AND type = 'approval.cancelled' JOIN approval_answers ON approval_id = a.id
	ORDER BY 1`

func TestEachCreateInAStatementHasItsOwnValuesAndGuards(t *testing.T) {
	t.Parallel()
	w := newWriter(t)
	one, two, sameCall := w.asked("t1", "a"), w.asked("t2", "b", "c"), w.asked("t3", "a")
	sameNames, otherPolicy := w.asked("t1", "d"), w.asked("t4", "b")
	otherPolicy.PolicyVersion = 1
	w.wantTogether([]write{w.create(otherPolicy), w.create(one), w.create(sameNames), w.create(two), w.create(sameCall)},
		false, true, false, true, true)

	if got := fmt.Sprint(one.Repeats, two.Repeats, sameCall.Repeats); got != "false false true" {
		t.Errorf("repeats: %s", got)
	}
	w.wantRows(`
		SELECT concat_ws(' ', thread_id, tools, expires_at - created_at, repeats,
		                 (SELECT count(*) FROM approval_calls c WHERE c.approval_id = a.id AND call_hash = call_hashes[action + 1]))
		FROM approvals a JOIN approval_requests ON approval_id = a.id JOIN event_outbox ON subject = a.id AND content_hash = sha256(salt || body)
		ORDER BY 1`, "t1 {a} 01:00:00 f 1", "t2 {b,c} 02:00:00 f 2", "t3 {a} 01:00:00 t 1")
	w.wantRows(`SELECT count(*)::text FROM approvals GROUP BY xmin::text, cmin::text`, "3")
	w.wantRows(`SELECT count(*)::text FROM event_outbox WHERE type = 'approval.created'`, "3")
}

func TestEachChangeInAStatementHasItsOwnValuesAndGuards(t *testing.T) {
	t.Parallel()
	w := newWriter(t)
	one, two, changed, frozen, owned, early := w.stored("a"), w.stored("b"), w.stored("c"), w.stored("d"), w.stored("e"), w.stored("f")
	w.wantTogether([]write{w.cancel(changed, "first")}, true)
	_, err := w.Freezes.Place(t.Context(), w.agent, incident.Freeze{ID: ids.Freeze.New(), Tool: "d"}, 0)
	check(t, err)
	owned.Cached = true
	owned.AgentOwner = "a former owner"
	granting := func(c *approval.Change) { c.Releases = true }

	w.wantTogether([]write{
		w.cancel(changed, "late"), w.cancel(one, "ann", granting), w.cancel(frozen, "bob", granting), w.create(w.asked("t", "g")),
		w.cancel(owned, "cy"), w.cancel(early, "di", func(c *approval.Change) { c.AtDeadline = true }), w.cancel(two, "eve"),
	}, false, true, false, true, false, false, true)
	w.wantRows(selectCancelled, "a ann ann ann", "b eve eve eve", "c first first first")
}

func TestOfRivalChangesInOneStatementOneIsWritten(t *testing.T) {
	t.Parallel()
	w := newWriter(t)
	a := w.stored("a")
	names := []string{"ann", "bob", "cy"}
	written := w.together([]write{w.cancel(a, names[0]), w.cancel(a, names[1]), w.cancel(a, names[2])}, func([]func() error) {})
	var winners []string
	for i, name := range names {
		if written[i] {
			winners = append(winners, fmt.Sprintf("a %[1]s %[1]s %[1]s", name))
		}
	}
	if len(winners) != 1 {
		t.Fatalf("written: %v", written)
	}
	w.wantRows(selectCancelled, winners...)
}

func TestAStatementThatMeetsALockIsMadeAgainRowByRow(t *testing.T) {
	t.Parallel()
	w := newWriter(t)
	free, locked := w.stored("a"), w.stored("b")
	rival, err := w.pool.Begin(t.Context())
	check(t, err)
	defer func() { _ = rival.Rollback(t.Context()) }()
	_, err = rival.Exec(t.Context(), `UPDATE approvals SET revision = 2 WHERE id = $1`, locked.ID)
	check(t, err)
	written := w.together([]write{w.cancel(free, "ann"), w.cancel(locked, "bob")}, func(results []func() error) {
		check(t, results[0]())
		check(t, rival.Commit(t.Context()))
	})
	if !slices.Equal(written, []bool{true, false}) {
		t.Errorf("written: %v", written)
	}
	w.wantRows(selectCancelled, "a ann ann ann")
}

func won(err error) (bool, error) {
	if errors.Is(err, ErrLostRace) {
		return false, nil
	}
	return err == nil, err
}

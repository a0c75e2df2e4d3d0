package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const eventColumns = `e.seq, e.type, e.occurred_at, e.actor, e.entrance, e.subject, e.details, e.content_hash, e.prev_hash, e.hash`

func eventFields(e *audit.Event) []any {
	return []any{&e.Seq, &e.Type, &e.OccurredAt, &e.Actor.Name, &e.Actor.Entrance, &e.Subject,
		(*[]byte)(&e.Details), &e.ContentHash, &e.PrevHash, &e.Hash}
}

// List returns a workspace's sealed events that follow a number.
func (s EventStore) List(ctx context.Context, workspace auth.Workspace, after int64, limit int) ([]audit.Event, error) {
	return all(ctx, s.pool, func(row pgx.CollectableRow) (audit.Event, error) {
		e := audit.Event{Workspace: workspace.Name}
		err := row.Scan(eventFields(&e)...)
		return e, err
	}, `SELECT `+eventColumns+` FROM events e WHERE e.workspace_id = $1 AND e.seq > $2 ORDER BY e.seq LIMIT $3`, workspace.ID, after, limit)
}

// entry is an event that has no content, and that no webhook carries.
type entry struct {
	workspaceID int64
	actor       audit.Actor
	eventType   string
	subject     string
	details     map[string]any
}

// record writes the event in the transaction that makes its change.
func (e entry) record(ctx context.Context, db querier) error {
	if e.details == nil {
		e.details = map[string]any{}
	}
	details, err := rawjson.Marshal(e.details)
	if err != nil {
		return err
	}
	_, err = exec(ctx, db, `
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
		VALUES ($1, $2, clock_timestamp(), $3, $4, $5, $6)`,
		e.workspaceID, e.eventType, e.actor.Name, e.actor.Entrance, e.subject, string(details))
	return err
}

// execRecorded runs a statement about the entry's subject, which gets the workspace as $1 and
// the subject as $2. If that changes a row, the event is recorded too.
func (e entry) execRecorded(ctx context.Context, tx pgx.Tx, sql string, args ...any) (bool, error) {
	changed, err := exec(ctx, tx, sql, append([]any{e.workspaceID, e.subject}, args...)...)
	if !changed {
		return false, err
	}
	return true, e.record(ctx, tx)
}

// change is execRecorded in a transaction of its own.
func (s *connections) change(ctx context.Context, event entry, sql string, args ...any) (changed bool, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		changed, err = event.execRecorded(ctx, tx, sql, args...)
		return err
	})
	return changed, err
}

func entryBy(caller auth.Caller, eventType, subject string, details map[string]any) entry {
	return entry{caller.Workspace.ID, caller.Actor(), eventType, subject, details}
}

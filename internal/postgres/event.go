package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
)

// EventStore keeps each workspace's audit chain. A change puts its event in an outbox, in its own
// commit. Seal then moves it to the chain, where it gets a number and a hash, and only then can it be read.
type EventStore struct{ *connections }

const eventColumns = `e.seq, e.type, e.occurred_at, e.actor, e.entrance, e.subject, e.details, e.content_hash, e.prev_hash, e.hash`

func eventFields(e *audit.Event) []any {
	return []any{&e.Seq, &e.Type, &e.OccurredAt, &e.Actor.Name, &e.Actor.Entrance, &e.Subject,
		(*[]byte)(&e.Details), &e.ContentHash, &e.PrevHash, &e.Hash}
}

// List returns a workspace's sealed events that follow a number.
func (s EventStore) List(ctx context.Context, workspace auth.Workspace, after int64, limit int) ([]audit.Event, error) {
	return queryAll(ctx, s.pool, func(row pgx.CollectableRow) (audit.Event, error) {
		e := audit.Event{Workspace: workspace.Name}
		err := row.Scan(eventFields(&e)...)
		return e, err
	}, `SELECT `+eventColumns+` FROM events e WHERE e.workspace_id = $1 AND e.seq > $2 ORDER BY e.seq LIMIT $3`, workspace.ID, after, limit)
}

// Head returns the end of a workspace's chain.
func (s EventStore) Head(ctx context.Context, workspaceID int64) (audit.Head, error) {
	return readHead(ctx, s.pool, workspaceID)
}

func readHead(ctx context.Context, db querier, workspaceID int64) (audit.Head, error) {
	head, err := queryFirst(ctx, db, pgx.RowToStructByPos[audit.Head], `
		SELECT w.name, coalesce(h.seq, 0), h.hash
		FROM workspaces w LEFT JOIN event_heads h ON h.workspace_id = w.id WHERE w.id = $1`, workspaceID)
	if head == nil {
		return audit.Head{}, errors.Join(err, errors.New("the workspace's head could not be read"))
	}
	return *head, nil
}

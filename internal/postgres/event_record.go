package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// plainEvent is an audit event that has no content, and that no webhook carries, such as an admin's
// change. It goes into the outbox in the transaction that makes the change, and is sealed later.
type plainEvent struct {
	workspaceID int64
	actor       audit.Actor
	eventType   string
	subject     string
	details     map[string]any
}

func eventBy(caller auth.Caller, eventType, subject string, details map[string]any) plainEvent {
	return plainEvent{caller.Workspace.ID, caller.Actor(), eventType, subject, details}
}

func (e plainEvent) record(ctx context.Context, db querier) error {
	if e.details == nil {
		e.details = map[string]any{}
	}
	details, err := rawjson.Marshal(e.details)
	if err != nil {
		return err
	}
	_, err = exec(ctx, db, `
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
		VALUES (@workspace_id, @type, clock_timestamp(), @actor, @entrance, @subject, @details)`,
		named{
			"workspace_id": e.workspaceID,
			"type":         e.eventType,
			"actor":        e.actor.Name,
			"entrance":     e.actor.Entrance,
			"subject":      e.subject,
			"details":      string(details),
		})
	return err
}

// execRecorded runs a statement, and records the event if that changed a row.
func (e plainEvent) execRecorded(ctx context.Context, tx pgx.Tx, sql string, args ...any) (changed bool, err error) {
	if changed, err = exec(ctx, tx, sql, args...); !changed {
		return false, err
	}
	return true, e.record(ctx, tx)
}

// execWithEvent is execRecorded in a transaction of its own.
func (s *connections) execWithEvent(ctx context.Context, event plainEvent, sql string, args ...any) (changed bool, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		changed, err = event.execRecorded(ctx, tx, sql, args...)
		return err
	})
	return changed, err
}

// recordEverywhere records a command that concerns every workspace in each one's chain.
func recordEverywhere(ctx context.Context, tx pgx.Tx, eventType, subject string) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject)
		SELECT id, $1, clock_timestamp(), '', $2, $3 FROM workspaces`, eventType, audit.Command, subject)
	return err
}

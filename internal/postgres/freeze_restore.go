package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
)

// EventRestoreEnded is the type of the event that ends a restore's part in a freeze which an admin wants too.
const EventRestoreEnded = "freeze.restore_ended"

// UnderRestoreFreeze reports whether a workspace was restored, and has yet to be thawed.
func (s FreezeStore) UnderRestoreFreeze(ctx context.Context, workspaceID int64) (bool, error) {
	found, err := lookUp(ctx, s.reads, pgx.RowTo[bool],
		`SELECT true FROM freezes WHERE workspace_id = $1 AND restore_reason IS NOT NULL`, workspaceID)
	return found != nil, err
}

// ThawRestored is Thaw for the freeze of a restore. One that an admin has joined stays, as theirs alone.
func (s FreezeStore) ThawRestored(ctx context.Context, caller auth.Caller, id string) (thawed bool, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		thawed, err = eventBy(caller, incident.EventThawed, id, nil).execRecorded(ctx, tx, `
			DELETE FROM freezes WHERE workspace_id = $1 AND id = $2 AND reason IS NULL`, caller.Workspace.ID, id)
		if thawed || err != nil {
			return err
		}
		_, err = eventBy(caller, EventRestoreEnded, id, nil).execRecorded(ctx, tx, `
			UPDATE freezes SET restore_reason = NULL WHERE workspace_id = $1 AND id = $2 AND restore_reason IS NOT NULL`,
			caller.Workspace.ID, id)
		return err
	})
	return thawed, err
}

// FreezeRestored does to a database that another tool has restored what Restore does to its own.
func (s FreezeStore) FreezeRestored(ctx context.Context) (restored []incident.Restored, err error) {
	err = s.inLongTx(ctx, beginReadCommitted, func(tx pgx.Tx) error {
		if err := s.lockSchema(ctx, tx, toKeepSchema); err != nil {
			return err
		}
		restored, err = freezeRestored(ctx, tx, time.Time{})
		return err
	})
	return restored, err
}

// freezeRestored also signs everybody out and ends every grant, since what was used or ended may look good again.
func freezeRestored(ctx context.Context, tx pgx.Tx, takenAt time.Time) ([]incident.Restored, error) {
	if _, err := tx.Exec(ctx, `DELETE FROM sign_ins; DELETE FROM sign_in_links`); err != nil {
		return nil, err
	}
	workspaces, err := queryAll(ctx, tx, pgx.RowToStructByPos[auth.Workspace], `SELECT id, name FROM workspaces ORDER BY name_key`)
	if err != nil {
		return nil, err
	}
	restored := make([]incident.Restored, len(workspaces))
	for i, workspace := range workspaces {
		if restored[i], err = freezeWorkspace(ctx, tx, workspace, takenAt); err != nil {
			return nil, err
		}
		if err := endingBy(auth.Operator(workspace), grant.Restored).run(ctx, tx, `true`, named{}); err != nil {
			return nil, err
		}
	}
	return restored, nil
}

// freezeWorkspace takes over a freeze on everything that is already in force, and keeps its reason
// too. Otherwise whoever ended that incident would thaw a restored copy without knowing it.
func freezeWorkspace(ctx context.Context, tx pgx.Tx, workspace auth.Workspace, takenAt time.Time) (incident.Restored, error) {
	restored := incident.Restored{Workspace: workspace.Name}
	if err := tx.QueryRow(ctx, `
		INSERT INTO freezes (workspace_id, id, restore_reason, created_by, created_at)
		-- What is older than the freeze is in doubt, so it must follow every approval even if this server's clock is behind.
		SELECT @workspace_id, @id, @reason, @created_by, greatest(clock_timestamp(), max(created_at) + interval '1 microsecond')
		FROM approvals WHERE workspace_id = @workspace_id AND created_at > '-infinity'
		ON CONFLICT ON CONSTRAINT freezes_one_for_each_target
		DO UPDATE SET created_at = excluded.created_at, restore_reason = excluded.restore_reason
		RETURNING id, coalesce((SELECT seq FROM event_heads WHERE workspace_id = @workspace_id), 0)`,
		named{
			"workspace_id": workspace.ID,
			"id":           ids.Freeze.New(),
			"reason":       incident.RestoreReason(takenAt),
			"created_by":   incident.ByRecovery,
		},
	).Scan(&restored.FreezeID, &restored.LastEvent); err != nil {
		return restored, err
	}
	details := freezeDetails(incident.Freeze{})
	details["restored_at_seq"] = restored.LastEvent
	if !takenAt.IsZero() {
		details["backup_taken_at"] = takenAt.UTC().Format(time.RFC3339Nano)
	}
	return restored, eventBy(auth.Operator(workspace), incident.EventFrozen, restored.FreezeID, details).record(ctx, tx)
}

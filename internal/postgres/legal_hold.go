package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval/erasure"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
)

// An erased approval has no request. Each way has a query of its own, so that each has its index.
const countHeld = `CASE
	WHEN h.everything THEN (SELECT count(*) FROM approval_requests WHERE workspace_id = h.workspace_id)
	WHEN h.thread_id IS NOT NULL THEN (SELECT count(*) FROM approval_requests WHERE workspace_id = h.workspace_id AND thread_id = h.thread_id)
	WHEN h.label IS NOT NULL THEN (
		SELECT count(*) FROM approval_requests r WHERE workspace_id = h.workspace_id AND labels @> ARRAY[h.label] AND ` + hasHeldLabel + `)
	ELSE (SELECT count(*) FROM approval_requests WHERE workspace_id = h.workspace_id AND approval_id = ANY (h.approval_ids)) END`

// PlaceHold stores a hold, and sets its time. It takes turns with erasing, so nothing is erased
// after its hold is acknowledged.
func (s ErasureStore) PlaceHold(ctx context.Context, caller auth.Caller, hold *erasure.LegalHold) error {
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if err := lockWorkspace(ctx, tx, caller.Workspace.ID); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, `
			INSERT INTO legal_holds (
				workspace_id, id, approval_ids, thread_id,
				label, label_key, everything, reason, created_by)
			VALUES (
				@workspace_id, @id, nullif(@approval_ids::text[], '{}'), nullif(@thread_id, ''),
				nullif(@label, ''), nullif(@label_key, ''), @everything, @reason, @created_by)
			RETURNING created_at`,
			named{
				"workspace_id": caller.Workspace.ID,
				"id":           hold.ID,
				"approval_ids": hold.ApprovalIDs,
				"thread_id":    hold.ThreadID,
				"label":        hold.Label.Pair,
				"label_key":    hold.Label.Key,
				"everything":   hold.Everything,
				"reason":       hold.Reason,
				"created_by":   hold.CreatedBy,
			},
		).Scan(&hold.CreatedAt); err != nil {
			return err
		}
		return eventBy(caller, erasure.EventHoldPlaced, hold.ID, hold.Facts()).record(ctx, tx)
	})
}

// CountHeld says how many approvals a hold covers now.
func (s ErasureStore) CountHeld(ctx context.Context, workspaceID int64, holdID string) (int, error) {
	count, err := queryFirst(ctx, s.pool, pgx.RowTo[int], `SELECT `+countHeld+` FROM legal_holds h WHERE workspace_id = $1 AND id = $2`, workspaceID, holdID)
	if count == nil {
		return 0, err
	}
	return *count, nil
}

// Holds lists a workspace's holds, oldest first.
func (s ErasureStore) Holds(ctx context.Context, workspaceID int64) ([]erasure.LegalHold, error) {
	return queryAll(ctx, s.pool, func(row pgx.CollectableRow) (h erasure.LegalHold, err error) {
		err = row.Scan(&h.ID, &h.ApprovalIDs, &h.ThreadID, &h.Label.Pair, &h.Label.Key, &h.Everything,
			&h.Reason, &h.CreatedBy, &h.CreatedAt, &h.Approvals)
		return h, err
	}, `
		SELECT id, approval_ids, coalesce(thread_id, ''), coalesce(label, ''), coalesce(label_key, ''), everything,
		       reason, created_by, created_at, `+countHeld+`
		FROM legal_holds h WHERE workspace_id = $1 ORDER BY created_at, id`, workspaceID)
}

// ReleaseHold reports false if the caller's workspace has no such hold.
func (s ErasureStore) ReleaseHold(ctx context.Context, caller auth.Caller, id string) (bool, error) {
	if !ids.Hold.Matches(id) {
		return false, nil
	}
	return s.execWithEvent(ctx, eventBy(caller, erasure.EventHoldReleased, id, nil),
		`DELETE FROM legal_holds WHERE workspace_id = $1 AND id = $2`, caller.Workspace.ID, id)
}

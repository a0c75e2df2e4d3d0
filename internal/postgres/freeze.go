package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval/incident"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
)

// FreezeStore keeps the freezes in force. A freeze covers an agent, a tool, both or everything, and
// the statements that write approvals check it themselves, so it takes effect on every replica at once.
type FreezeStore struct{ *connections }

// toolNames is every name that a tool of the approval a goes by.
const toolNames = `(a.tools || a.bare_tools)`

// These ask the same of an approval a. The second is cheaper, and will do where no lock is waited for.
const (
	isFrozen     = `is_frozen(a.workspace_id, a.agent_id, ` + toolNames + `)`
	freezeCovers = `f.workspace_id = a.workspace_id AND coalesce(f.agent_id = a.agent_id, true) AND coalesce(f.tool = ANY ` + toolNames + `, true)`
)

const selectFreezes = `
	SELECT f.id, coalesce(p.name, ''), coalesce(f.tool, ''), num_nonnulls(f.agent_id, f.tool) = 0,
	       f.reason IS NOT NULL, coalesce(f.reason, ''), coalesce(f.restore_reason, ''), f.created_by, f.created_at,
	       (SELECT count(*) FROM approvals a WHERE a.status = 'pending' AND ` + freezeCovers + `)
	FROM freezes f LEFT JOIN principals p ON (p.workspace_id, p.id) = (f.workspace_id, f.agent_id)
	WHERE f.workspace_id = $1`

// Place stores a freeze on the agent with this id, or on all if that is 0. It returns the one
// that is in force on the same thing, which has another id if there was one already.
func (s FreezeStore) Place(ctx context.Context, caller auth.Caller, wanted incident.Freeze, agentID int64) (*incident.Freeze, error) {
	if _, err := s.execWithEvent(ctx, eventBy(caller, incident.EventFrozen, wanted.ID, freezeDetails(wanted)), `
		INSERT INTO freezes (workspace_id, id, agent_id, tool, reason, created_by)
		VALUES (@workspace_id, @id, nullif(@agent_id::bigint, 0), nullif(@tool, ''), @reason, @created_by)
		ON CONFLICT ON CONSTRAINT freezes_one_for_each_target DO NOTHING`,
		named{
			"workspace_id": caller.Workspace.ID,
			"id":           wanted.ID,
			"agent_id":     agentID,
			"tool":         wanted.Tool,
			"reason":       wanted.Reason,
			"created_by":   caller.Name,
		}); err != nil {
		return nil, err
	}
	return queryFirst(ctx, s.pool, pgx.RowToStructByPos[incident.Freeze],
		selectFreezes+` AND coalesce(f.agent_id, 0) = $2 AND coalesce(f.tool, '') = $3`, caller.Workspace.ID, agentID, wanted.Tool)
}

// Join records that the caller too wants the freeze of a restore. It reports false if that has ended.
func (s FreezeStore) Join(ctx context.Context, caller auth.Caller, freeze incident.Freeze) (bool, error) {
	return s.execWithEvent(ctx, eventBy(caller, incident.EventFrozen, freeze.ID, freezeDetails(freeze)),
		`UPDATE freezes SET reason = $3 WHERE workspace_id = $1 AND id = $2`, caller.Workspace.ID, freeze.ID, freeze.Reason)
}

// The reason is left out, since the chain can never be erased.
func freezeDetails(freeze incident.Freeze) map[string]any {
	return map[string]any{"agent": freeze.Agent, "tool": freeze.Tool}
}

// List lists a workspace's freezes, oldest first.
func (s FreezeStore) List(ctx context.Context, workspaceID int64) ([]incident.Freeze, error) {
	return queryAll(ctx, s.pool, pgx.RowToStructByPos[incident.Freeze], selectFreezes+` ORDER BY f.created_at, f.id`, workspaceID)
}

// Thaw reports false if the caller's workspace has no such freeze.
func (s FreezeStore) Thaw(ctx context.Context, caller auth.Caller, id string) (bool, error) {
	if !ids.Freeze.Matches(id) {
		return false, nil
	}
	return s.execWithEvent(ctx, eventBy(caller, incident.EventThawed, id, nil),
		`DELETE FROM freezes WHERE workspace_id = $1 AND id = $2`, caller.Workspace.ID, id)
}

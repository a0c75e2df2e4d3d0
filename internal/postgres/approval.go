package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
)

// ApprovalStore keeps approvals: each one's state in one row, and its request and answers in rows
// of their own, which can be erased. Every change raises the row's revision, and is written only if the
// revision is still the one that was read. So of two rivals one wins, and the other gets ErrLostRace.
type ApprovalStore struct {
	*connections
	cache approvalCache
}

// Scope is the approvals that a caller may see: a workspace's, or only one agent's among them.
type Scope struct {
	WorkspaceID int64
	// AgentID is 0 for every agent.
	AgentID int64
}

func (s Scope) has(a *approval.Approval) bool {
	return a.WorkspaceID == s.WorkspaceID && (s.AgentID == 0 || a.AgentID == s.AgentID)
}

// Get returns nil if the scope has none with this id.
func (s ApprovalStore) Get(ctx context.Context, scope Scope, id string) (*approval.Approval, error) {
	if !ids.Approval.Matches(id) {
		return nil, nil
	}
	// The agent is checked here and not in SQL, where it would tempt the planner to another index.
	a, err := lookUp(ctx, s.reads, scanApproval, selectApprovalByID, scope.WorkspaceID, id)
	if a == nil || !scope.has(a) {
		return nil, err
	}
	if a.Revision > 1 {
		s.cache.forget(id)
	}
	if err := s.AddConflictedPeople(ctx, scope, a); err != nil {
		return nil, err
	}
	return a, s.AddEarlier(ctx, a)
}

// Outline returns an approval with no content: its agent, status, deadlines and the names of its actions.
func (s ApprovalStore) Outline(ctx context.Context, workspaceID int64, id string) (*approval.Approval, error) {
	return lookUp(ctx, s.reads, func(row pgx.CollectableRow) (a approval.Approval, err error) {
		var tools []string
		err = row.Scan(&a.WorkspaceID, &a.ID, &a.Agent, &a.Status, &a.ExpiresAt, &a.StaleAt, &a.AsOf, &tools)
		for _, tool := range tools {
			a.Actions = append(a.Actions, approval.Action{Name: tool})
		}
		return a, err
	}, `
		SELECT a.workspace_id, a.id, p.name, a.status, a.expires_at, a.stale_at, clock_timestamp(), a.tools
		FROM approvals a JOIN principals p ON (p.workspace_id, p.id) = (a.workspace_id, a.agent_id)
		WHERE a.workspace_id = $1 AND a.id = $2`, workspaceID, id)
}

// ContentBytes returns how much a read of the approval would take, without making it.
func (s ApprovalStore) ContentBytes(ctx context.Context, workspaceID int64, id string) (int, error) {
	size, err := lookUp(ctx, s.reads, pgx.RowTo[int], `
		SELECT coalesce(sum(octet_length(body)), 0) FROM (
			SELECT body FROM approval_requests WHERE workspace_id = $1 AND approval_id = $2
			UNION ALL SELECT body FROM approval_answers WHERE workspace_id = $1 AND approval_id = $2
		) content`, workspaceID, id)
	if err != nil {
		return 0, err
	}
	return *size, nil
}

// CurrentIDs returns the current approval of each agent that uses these names, two at
// most. A non-empty agent narrows it to that one.
func (s ApprovalStore) CurrentIDs(ctx context.Context, scope Scope, agent, threadID, interruptID string) ([]string, error) {
	if ids.CheckName(threadID) != nil || ids.CheckName(interruptID) != nil {
		return nil, nil
	}
	if err := s.completeMaskedNames(ctx, scope, approval.Filter{ThreadID: threadID}); err != nil {
		return nil, err
	}
	return queryAll(ctx, s.pool, pgx.RowTo[string], `
		SELECT approval_id FROM approval_requests
		WHERE workspace_id = @workspace_id AND thread_id = @thread_id AND interrupt_id = @interrupt_id AND is_current
		  AND (agent_id = @agent_id
		       OR @agent_id::bigint = 0 AND NOT masked_names && ARRAY[@thread_id::text, @interrupt_id::text])
		  AND (@agent_key::text = ''
		       OR agent_id = (SELECT id FROM principals WHERE workspace_id = @workspace_id AND name_key = @agent_key))
		LIMIT 2`,
		named{
			"workspace_id": scope.WorkspaceID,
			"thread_id":    threadID,
			"interrupt_id": interruptID,
			"agent_id":     scope.AgentID,
			"agent_key":    ids.Fold(agent),
		})
}

// PendingCount counts one agent's pending approvals.
func (s ApprovalStore) PendingCount(ctx context.Context, scope Scope) (int, error) {
	count, err := queryFirst(ctx, s.pool, pgx.RowTo[int], `
		SELECT count(*) FROM approvals WHERE workspace_id = $1 AND status = 'pending' AND agent_id = $2`,
		scope.WorkspaceID, scope.AgentID)
	if err != nil {
		return 0, err
	}
	return *count, nil
}

// Exists reports whether any agent of the workspace has an approval with this id.
func (s ApprovalStore) Exists(ctx context.Context, workspaceID int64, id string) (bool, error) {
	found, err := lookUp(ctx, s.reads, pgx.RowTo[bool], `SELECT true FROM approvals WHERE workspace_id = $1 AND id = $2`, workspaceID, id)
	return found != nil, err
}

package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// TimeLeft returns how long a pending approval has until its deadline, without reading its
// content. It is not positive for one that is overdue, closed or not in the scope, unless
// another replica has closed it and the wake for that is yet to come.
func (s ApprovalStore) TimeLeft(ctx context.Context, scope Scope, id string) (time.Duration, error) {
	if !ids.Approval.Matches(id) {
		return 0, nil
	}
	if entry, found := s.cache.find(scope, id); found {
		return entry.facts.ExpiresAt.Sub(entry.facts.AsOf), nil
	}
	left, err := lookUp(ctx, s.reads, pgx.RowTo[time.Duration], `
		SELECT expires_at - clock_timestamp() FROM approvals
		WHERE workspace_id = $1 AND id = $2 AND closed_at IS NULL AND $3::bigint IN (0, agent_id)`,
		scope.WorkspaceID, id, scope.AgentID)
	if left == nil {
		return 0, err
	}
	return *left, nil
}

// Closed returns those of the topics whose approvals are no longer pending, and have no answer under a freeze.
func (s ApprovalStore) Closed(ctx context.Context, topics []wake.Topic) ([]wake.Topic, error) {
	workspaces := make([]int64, len(topics))
	approvals := make([]string, len(topics))
	for i, topic := range topics {
		workspaces[i] = topic.WorkspaceID
		approvals[i] = topic.ApprovalID
	}
	// The subquery makes it one lookup for each waiter, however large the table.
	return queryAll(ctx, s.pool, pgx.RowToStructByPos[wake.Topic], `
		SELECT w.workspace_id, w.id
		FROM unnest($1::bigint[], $2::text[]) AS w (workspace_id, id)
		WHERE (
			SELECT CASE WHEN status = 'pending' THEN false WHEN num_nonnulls(claimed_at, superseded_by, erased_at) > 0 THEN true
			            ELSE NOT `+isFrozen+` END
			FROM approvals a WHERE a.workspace_id = w.workspace_id AND a.id = w.id)`,
		workspaces, approvals)
}

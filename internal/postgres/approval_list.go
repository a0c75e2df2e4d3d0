package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
)

// Thread ids have no statistics, so the array makes the planner start from the thread's few rows.
const inThread = `a.id = ANY (ARRAY (SELECT approval_id FROM approval_requests WHERE workspace_id = ? AND thread_id = ?))`

// List returns one page of the scope's approvals that match the filter.
func (s ApprovalStore) List(
	ctx context.Context, scope Scope, filter approval.Filter, request paging.Request,
) (paging.Page[approval.Approval], error) {
	if err := s.completeMaskedNames(ctx, scope, filter); err != nil {
		return paging.Page[approval.Approval]{}, err
	}
	return listPage(ctx, s.pool, matchingFilter(scope, filter), request, scanApproval, (*approval.Approval).Cursor)
}

// MatchingIDs returns the oldest of the scope's approvals that match, and how many match in all.
func (s ApprovalStore) MatchingIDs(ctx context.Context, scope Scope, filter approval.Filter, limit int) (oldest []string, count int, err error) {
	if err := s.completeMaskedNames(ctx, scope, filter); err != nil {
		return nil, 0, err
	}
	query := matchingFilter(scope, filter)
	oldest, err = queryAll(ctx, s.pool, func(row pgx.CollectableRow) (id string, err error) {
		err = row.Scan(&id, &count)
		return id, err
	}, fmt.Sprintf(`SELECT a.id, count(*) OVER () %s %s ORDER BY a.created_at, a.id LIMIT %d`,
		fromRequests, query.whereClause(), limit), query.args()...)
	return oldest, count, err
}

func matchingFilter(scope Scope, filter approval.Filter) *listQuery {
	query := &listQuery{selectFrom: selectApprovals, alias: "a", newestFirst: filter.NewestFirst}
	query.where("a.workspace_id = ?", scope.WorkspaceID)
	if len(filter.Statuses) != 1 || filter.Statuses[0] == approval.Decided {
		// This is always true. It lets the planner use approvals_by_age, which for one other status
		// would walk the whole history where approvals_undecided need not.
		query.where("a.created_at > '-infinity'")
	}
	if scope.AgentID != 0 {
		query.where("a.agent_id = ?", scope.AgentID)
	}
	if len(filter.Statuses) == 1 {
		query.where("a.status = ?", filter.Statuses[0]) // Unlike ANY, this reads the index in order.
	} else if len(filter.Statuses) > 1 {
		query.where("a.status = ANY (?::text[])", filter.Statuses)
	}
	whereThreadAndLabels(query, scope, filter)
	if filter.Agent != "" {
		query.where("a.agent_id = (SELECT id FROM principals WHERE workspace_id = ? AND name_key = ?)",
			scope.WorkspaceID, ids.Fold(filter.Agent))
	}
	if filter.Tool != "" {
		query.where(toolNames+" @> ?", []string{filter.Tool})
	}
	if filter.Execution != "" {
		query.where("a.execution = ?", filter.Execution)
	}
	if filter.OnlyClosed {
		query.where("a.closed_at IS NOT NULL")
	}
	if filter.QueueViewer != nil {
		whereOpenTo(query, *filter.QueueViewer)
	}
	if filter.Search != "" {
		whereSearchFinds(query, scope, filter)
	}
	if filter.OnlyFlagged {
		query.where("a.flagged")
	}
	if !filter.CreatedAfter.IsZero() {
		query.where("a.created_at > ?", filter.CreatedAfter)
	}
	if !filter.CreatedBefore.IsZero() {
		query.where("a.created_at < ?", filter.CreatedBefore)
	}
	return query
}

// Count counts the scope's approvals that match. It stops at limit, so that its cost does not grow with the history.
func (s ApprovalStore) Count(ctx context.Context, scope Scope, filter approval.Filter, limit int) (int, error) {
	query := matchingFilter(scope, filter)
	count, err := queryFirst(ctx, s.pool, pgx.RowTo[int], fmt.Sprintf(`SELECT count(*) FROM (SELECT %s %s LIMIT %d) found`,
		fromRequests, query.whereClause(), limit), query.args()...)
	if err != nil {
		return 0, err
	}
	return *count, nil
}

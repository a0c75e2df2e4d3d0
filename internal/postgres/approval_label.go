package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/platform/paging"
)

// whereLabelled reads a body only where the index cannot tell two labels apart.
func whereLabelled(query *listQuery, selectors ...label.Selector) {
	var pairs []string
	for _, selector := range selectors {
		pairs = append(pairs, selector.Pair)
		if selector.Key != "" {
			query.where("CASE WHEN r.labels @> ? THEN ? = ANY (label_keys(r.body, ?)) ELSE false END", []string{selector.Pair}, selector.Key, selector.Pair)
		}
	}
	query.where("r.labels @> ?", pairs)
}

// whereThreadAndLabels applies a filter's thread and labels. Only an approval's own agent finds it by one that
// is masked. This is part of the query, so that neither a count nor a cursor confirms a guess.
func whereThreadAndLabels(query *listQuery, scope Scope, filter approval.Filter) {
	var names []string
	if filter.ThreadID != "" {
		query.where(inThread, scope.WorkspaceID, filter.ThreadID)
		names = append(names, filter.ThreadID)
	}
	var selectors []label.Selector
	for _, text := range filter.Labels {
		selector := label.Parse(text)
		selectors = append(selectors, selector)
		names = append(names, selector.Pair)
	}
	if selectors != nil {
		whereLabelled(query, selectors...)
	}
	if names != nil && scope.AgentID == 0 {
		query.where("NOT r.masked_names && ?", names)
	}
}

// completeMaskedNames works out those that a migration left unknown, if this filter depends on them.
func (s ApprovalStore) completeMaskedNames(ctx context.Context, scope Scope, filter approval.Filter) error {
	if scope.AgentID != 0 || filter.ThreadID == "" && len(filter.Labels) == 0 {
		return nil
	}
	const atOnce = 500
	for {
		unknown, err := queryAll(ctx, s.pool, pgx.RowTo[string],
			`SELECT approval_id FROM approval_requests WHERE workspace_id = $1 AND masked_names IS NULL LIMIT $2`, scope.WorkspaceID, atOnce)
		if len(unknown) == 0 {
			return err
		}
		query := &listQuery{selectFrom: selectApprovals, alias: "a"}
		query.where("a.workspace_id = ? AND a.id = ANY (?)", scope.WorkspaceID, unknown)
		page, err := listPage(ctx, s.pool, query, paging.Request{Limit: atOnce}, scanApproval, (*approval.Approval).Cursor)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		for _, a := range page.Items {
			batch.Queue(`UPDATE approval_requests SET masked_names = coalesce($3::text[], '{}') WHERE workspace_id = $1 AND approval_id = $2`,
				a.WorkspaceID, a.ID, a.MaskedNames())
		}
		if err := s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
			// Erasure changes many of these rows too, in another order.
			if err := lockWorkspace(ctx, tx, scope.WorkspaceID); err != nil {
				return err
			}
			return tx.SendBatch(ctx, &batch).Close()
		}); err != nil {
			return err
		}
	}
}

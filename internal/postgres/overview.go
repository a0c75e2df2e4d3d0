package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
)

// CountApprovals stops counting at limit, so that its cost does not grow with the history.
func (s StatsStore) CountApprovals(ctx context.Context, scope Scope, filter approval.Filter, limit int) (int, error) {
	query := matching(scope, filter)
	count, err := first(ctx, s.pool, pgx.RowTo[int], fmt.Sprintf(`SELECT count(*) FROM (SELECT %s WHERE %s LIMIT %d) found`,
		fromRequests, strings.Join(query.conditions, " AND "), limit), append([]any{pgx.QueryExecModeCacheDescribe}, query.args...)...)
	if err != nil {
		return 0, err
	}
	return *count, nil
}

// Undelivered counts the deliveries to one endpoint that were tried and have not arrived.
type Undelivered struct {
	WebhookID         string
	Retrying, GivenUp int
}

// Undelivered leaves out the endpoints that have been sent everything.
func (s StatsStore) Undelivered(ctx context.Context, workspaceID int64) ([]Undelivered, error) {
	return all(ctx, s.pool, pgx.RowToStructByPos[Undelivered], `
		SELECT webhook_id, count(*) FILTER (WHERE status = 'pending' AND round_attempts > 0), count(*) FILTER (WHERE status = 'failed')
		FROM webhook_deliveries WHERE workspace_id = $1 AND status <> 'succeeded' GROUP BY webhook_id`, workspaceID)
}

package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
)

// A cancellation counts, since that is how a reviewer says no where a rejection is not allowed. A
// rejection counts from when it was given, whatever becomes of its batch.
const selectThrottled = `
	SELECT k.n - 1, nth.refused_at + @within::interval - clock_timestamp()
	FROM unnest(@call_hashes::uuid[]) WITH ORDINALITY k (call_hash, n), LATERAL (
		SELECT max(r.at) AS refused_at
		FROM (
			SELECT * FROM approval_calls
			WHERE workspace_id = @workspace_id AND call_hash = k.call_hash
			ORDER BY created_at DESC LIMIT 1000
		) c, LATERAL (
			SELECT * FROM approvals WHERE workspace_id = @workspace_id AND id = c.approval_id OFFSET 0
		) a, LATERAL (
			SELECT CASE WHEN c.result = 'reject' THEN c.settled_at
			            WHEN a.decision_types[c.action + 1] = 'reject'
			              OR a.cancelled_by <> @agent AND NOT starts_with(a.cancelled_by, @rule_prefix)
			            THEN a.closed_at END
		) r (at)
		WHERE NOT c.by_rule AND NOT c.is_edit AND r.at > clock_timestamp() - @within::interval
		GROUP BY a.id
		ORDER BY 1 DESC OFFSET @rejections::integer - 1 LIMIT 1
	) nth
	ORDER BY 2 DESC`

// Throttled is an action that people have rejected too often, and how long that stays so.
type Throttled struct {
	Action int
	For    time.Duration
}

// Throttled finds the actions of a new approval that people have rejected this many times within
// the period. The one that stays so longest is first.
func (s ApprovalStore) Throttled(ctx context.Context, a *approval.Approval, rejections int, within time.Duration) ([]Throttled, error) {
	return lookUpAll(ctx, s.reads, pgx.RowToStructByPos[Throttled], selectThrottled, named{
		"workspace_id": a.WorkspaceID,
		"call_hashes":  a.CallHashes(),
		"within":       within,
		"rejections":   rejections,
		"agent":        a.Agent,
		"rule_prefix":  ids.RulePrefix,
	})
}

package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
)

// A refusal is shown by its first event. Its count is its repeats plus its single events, of which
// release 0.1.0 wrote one for every attempt. The events that report repeats would count them twice.
//
// OFFSET keeps the planner from walking the whole workspace instead. The test of the type keeps
// out a principal whose name is that id.
const selectTimeline = `
	WITH folded AS (
		SELECT min(seq) AS seq, count(*) AS events
		FROM (
			SELECT *, type = ANY (@refusal_types) AS refused FROM events
			WHERE subject = @approval_id AND type LIKE 'approval.%' OFFSET 0
		) own
		WHERE workspace_id = @workspace_id AND NOT (refused AND details LIKE '%"repeats":%')
		GROUP BY CASE WHEN NOT refused THEN seq END, actor, entrance, type, details
		HAVING min(seq) > @after
		ORDER BY seq LIMIT @limit
	)
	SELECT ` + eventColumns + `,
	       CASE WHEN e.type = ANY (@refusal_types) THEN f.events + coalesce((
	           SELECT repeats FROM refusals r
	           WHERE (r.workspace_id, r.subject, r.actor, r.entrance, r.type, r.details)
	               = (@workspace_id, e.subject, e.actor, e.entrance, e.type, e.details)
	       ), 0) ELSE 0 END
	FROM folded f, LATERAL (SELECT * FROM events WHERE workspace_id = @workspace_id AND seq = f.seq OFFSET 0) e
	ORDER BY f.seq`

// Timeline returns an approval's sealed events that follow a number, with each distinct refusal once.
func (s EventStore) Timeline(ctx context.Context, workspace auth.Workspace, approvalID string, after int64, limit int) ([]audit.Event, error) {
	refusalTypes := []string{approval.EventDecisionRefused, approval.EventRedemptionRefused}
	return queryAll(ctx, s.pool, func(row pgx.CollectableRow) (audit.Event, error) {
		e := audit.Event{Workspace: workspace.Name}
		err := row.Scan(append(eventFields(&e), &e.Count)...)
		return e, err
	}, selectTimeline, named{
		"workspace_id":  workspace.ID,
		"approval_id":   approvalID,
		"after":         after,
		"limit":         limit,
		"refusal_types": refusalTypes,
	})
}

package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

const reportBatch = 1000

// The event is the first one again, with the time of the last repeat and how many are new.
const reportRepeats = `
	WITH due AS MATERIALIZED (
		SELECT * FROM refusals WHERE report_at <= now() ORDER BY report_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED
	), marked AS (
		UPDATE refusals r SET reported = r.repeats, reports = r.reports + 1, report_at = NULL
		FROM due d
		WHERE (r.workspace_id, r.subject, r.actor, r.entrance, r.type, r.details) = (d.workspace_id, d.subject, d.actor, d.entrance, d.type, d.details)
	)
	INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
	SELECT workspace_id, type, last_at, actor, entrance, subject, format('%s,"repeats":%s}', left(details, -1), repeats - reported)
	FROM due`

// ReportRepeats writes an event for each of a batch of refusals whose repeats are due in the chain.
func (s EventStore) ReportRepeats(ctx context.Context) error {
	_, err := exec(ctx, s.pool, reportRepeats, pgx.QueryExecModeCacheDescribe, reportBatch)
	return err
}

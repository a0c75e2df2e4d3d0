package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// A refusal's repeats wait this long to be reported, and twice as long after each report. So a flood
// that never ends writes 15 events in its first two days, and then one a day.
const (
	firstReportAfter   = 5 * time.Second
	longestReportAfter = 24 * time.Hour
)

const recordRefusal = `
	WITH counted AS (
		INSERT INTO refusals AS r (workspace_id, subject, actor, entrance, type, details)
		VALUES (@workspace_id, @subject, @actor, @entrance, @type, @details)
		ON CONFLICT (workspace_id, subject, actor, entrance, type, details) DO UPDATE
		SET repeats   = r.repeats + 1,
		    last_at   = clock_timestamp(),
		    report_at = coalesce(r.report_at,
		                         clock_timestamp() + least(@first_wait::interval * 2 ^ least(r.reports, 20), @longest_wait::interval))
		RETURNING *
	)
	INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
	SELECT workspace_id, type, last_at, actor, entrance, subject, details FROM counted WHERE repeats = 0`

// RecordRefusal records an attempt on an approval that changed nothing. The first time it writes an
// event, and reports true. After that it only counts.
func (s EventStore) RecordRefusal(ctx context.Context, caller auth.Caller, eventType, approvalID string, details map[string]any) (isFirst bool, err error) {
	encoded, err := rawjson.Marshal(details)
	if err != nil {
		return false, err
	}
	actor := caller.Actor()
	// Repeats all wait for one row. Sharing a commit keeps them from taking every connection meanwhile.
	var batch statements
	batch.Queue(recordRefusal, named{
		"workspace_id": caller.Workspace.ID,
		"subject":      approvalID,
		"actor":        actor.Name,
		"entrance":     actor.Entrance,
		"type":         eventType,
		"details":      string(encoded),
		"first_wait":   firstReportAfter,
		"longest_wait": longestReportAfter,
	}).Query(func(rows pgx.Rows) error {
		rows.Close()
		isFirst = rows.CommandTag().RowsAffected() > 0
		return rows.Err()
	})
	err = s.writes.send(ctx, &batch)
	return isFirst, err
}

const reportBatch = 1000

// The event is the first one again, with the time of the last repeat and how many are new.
const reportRepeats = `
	WITH due AS MATERIALIZED (
		SELECT * FROM refusals WHERE report_at <= now() ORDER BY report_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED
	), marked AS (
		UPDATE refusals r SET reported = r.repeats, reports = r.reports + 1, report_at = NULL
		FROM due d
		WHERE (r.workspace_id, r.subject, r.actor, r.entrance, r.type, r.details)
		    = (d.workspace_id, d.subject, d.actor, d.entrance, d.type, d.details)
	)
	INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
	SELECT workspace_id, type, last_at, actor, entrance, subject, format('%s,"repeats":%s}', left(details, -1), repeats - reported)
	FROM due`

// ReportRepeats writes an event for each of a batch of refusals whose repeats are due in the chain.
func (s EventStore) ReportRepeats(ctx context.Context) error {
	_, err := exec(ctx, s.pool, reportRepeats, planAfresh, reportBatch)
	return err
}

package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval/stats"
	"github.com/approvald/approvald/internal/platform/metrics"
)

// BacklogsAndReadiness also fails, with the figures, if the database cannot be written. A load balancer
// then sends no calls, so no failing call would raise an alert.
func (s *Store) BacklogsAndReadiness(ctx context.Context) ([]metrics.Backlog, error) {
	backlogs, err := s.Stats.Backlogs(ctx)
	if err != nil {
		return nil, err
	}
	return backlogs, s.Ready(ctx)
}

// Backlogs measures what is waiting in each workspace. An erased approval takes no claim or
// report, and a superseded one no claim, so counting those would keep a gauge from ever draining.
func (s StatsStore) Backlogs(ctx context.Context) ([]metrics.Backlog, error) {
	return queryAll(ctx, s.pool, pgx.RowToStructByPos[metrics.Backlog], `
		SELECT w.name, a.count, a.age, e.count, e.age, d.pending, d.failed,
		       x.unclaimed, x.unknown, (SELECT count(*) FROM approvals WHERE workspace_id = w.id AND flagged),
		       (SELECT count(*) FROM notices WHERE workspace_id = w.id AND message_ref IS NULL),
		       (SELECT count(*) FROM channels WHERE workspace_id = w.id AND failing_since IS NOT NULL)
		FROM workspaces w,
		LATERAL (
			SELECT count(*), coalesce(extract(epoch FROM clock_timestamp() - min(created_at)), 0)::float8 AS age
			FROM approvals WHERE workspace_id = w.id AND status = 'pending'
		) a,
		LATERAL (
			SELECT count(*) FILTER (WHERE execution = 'unclaimed' AND superseded_by IS NULL) AS unclaimed,
			       count(*) FILTER (WHERE execution = 'unknown') AS unknown
			FROM approvals WHERE workspace_id = w.id AND execution <> 'reported' AND erased_at IS NULL
		) x,
		LATERAL (
			SELECT count(*), coalesce(extract(epoch FROM clock_timestamp() - min(occurred_at)), 0)::float8 AS age
			FROM event_outbox WHERE workspace_id = w.id
		) e,
		LATERAL (
			SELECT count(*) FILTER (WHERE status = 'pending') AS pending, count(*) FILTER (WHERE status = 'failed') AS failed
			FROM webhook_deliveries WHERE workspace_id = w.id AND status <> 'succeeded'
		) d`)
}

// BacklogByAge measures a workspace's pending approvals.
func (s StatsStore) BacklogByAge(ctx context.Context, workspaceID int64) (stats.Backlog, error) {
	type group struct {
		Index, Pending int
		Oldest         time.Duration
	}
	ages := stats.BacklogAges()
	groups, err := queryAll(ctx, s.pool, pgx.RowToStructByPos[group], `
		SELECT width_bucket(statement_timestamp() - created_at, $2::interval[]), count(*), statement_timestamp() - min(created_at)
		FROM approvals WHERE workspace_id = $1 AND status = 'pending' GROUP BY 1`, planAfresh, workspaceID, ages[1:])
	backlog := stats.Backlog{ByAge: make([]int, len(ages))}
	for _, g := range groups {
		backlog.ByAge[g.Index] = g.Pending
		backlog.Pending += g.Pending
		backlog.Oldest = max(backlog.Oldest, g.Oldest)
	}
	return backlog, err
}

package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval/stats"
)

// SumTallies adds up a period's tallies. Of the tools, it keeps the stats.MaxTools with the most
// actions. Periods differ widely, so the plans are made afresh each time.
func (s StatsStore) SumTallies(ctx context.Context, workspaceID int64, period stats.Period) (stats.Sums, error) {
	const inPeriod = ` FROM stats_days WHERE workspace_id = $1 AND day BETWEEN $2 AND $3`
	ctx, cancel := bounded(ctx)
	defer cancel()
	var (
		dimension stats.Dimension
		name      string
		encoded   []byte
	)
	sums := stats.Sums{}
	// Under an OR, the busiest names are found once and hashed, and cannot become the inside of a loop.
	rows, _ := s.pool.Query(ctx, `
		SELECT dimension, name, tally`+inPeriod+` AND (dimension <> $4 OR name IN (
			SELECT name`+inPeriod+` AND dimension = $4 GROUP BY name ORDER BY sum(actions) DESC, name LIMIT $5))`,
		pgx.QueryExecModeCacheDescribe, workspaceID, period.Since, period.Until, stats.ByTool, stats.MaxTools)
	_, err := pgx.ForEachRow(rows, []any{&dimension, &name, &encoded}, func() error {
		return sums.Of(dimension, name).AddEncoded(encoded)
	})
	return sums, classify(err)
}

// BacklogByAge measures a workspace's pending approvals.
func (s StatsStore) BacklogByAge(ctx context.Context, workspaceID int64) (stats.Backlog, error) {
	type group struct {
		Index, Pending int
		Oldest         time.Duration
	}
	ages := stats.BacklogAges()
	groups, err := all(ctx, s.pool, pgx.RowToStructByPos[group], `
		SELECT width_bucket(statement_timestamp() - created_at, $2::interval[]), count(*), statement_timestamp() - min(created_at)
		FROM approvals WHERE workspace_id = $1 AND status = 'pending' GROUP BY 1`, pgx.QueryExecModeCacheDescribe, workspaceID, ages[1:])
	backlog := stats.Backlog{ByAge: make([]int, len(ages))}
	for _, g := range groups {
		backlog.ByAge[g.Index] = g.Pending
		backlog.Pending, backlog.Oldest = backlog.Pending+g.Pending, max(backlog.Oldest, g.Oldest)
	}
	return backlog, err
}

package postgres

import (
	"context"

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

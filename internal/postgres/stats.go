package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval/stats"
)

// StatsStore keeps daily tallies, which it counts from the audit chain, and measures what is waiting now.
type StatsStore struct{ *connections }

// SumTallies adds up a period's tallies. Of the tools, it keeps the stats.MaxTools with the most
// actions. Periods differ widely, so the plans are made afresh each time.
func (s StatsStore) SumTallies(ctx context.Context, workspaceID int64, period stats.Period) (stats.Sums, error) {
	const inPeriod = ` FROM stats_days WHERE workspace_id = @workspace_id AND day BETWEEN @since AND @until`
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	var (
		dimension stats.Dimension
		name      string
		encoded   []byte
	)
	sums := stats.Sums{}
	// Under an OR, the busiest names are found once and hashed, and cannot become the inside of a loop.
	rows, _ := s.pool.Query(ctx, `
		SELECT dimension, name, tally`+inPeriod+` AND (dimension <> @by_tool OR name IN (
			SELECT name`+inPeriod+` AND dimension = @by_tool GROUP BY name ORDER BY sum(actions) DESC, name LIMIT @max_tools))`,
		planAfresh, named{
			"workspace_id": workspaceID,
			"since":        period.Since,
			"until":        period.Until,
			"by_tool":      stats.ByTool,
			"max_tools":    stats.MaxTools,
		})
	_, err := pgx.ForEachRow(rows, []any{&dimension, &name, &encoded}, func() error {
		return sums.Of(dimension, name).AddEncoded(encoded)
	})
	return sums, classify(err)
}

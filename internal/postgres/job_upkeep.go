package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/platform/ids"
)

// River's elected leader would do this upkeep for every job in the table, and discard those of kinds
// that it does not know. Another program may keep its jobs there too, so we never stand for election.

// UpkeepEvery is how often KeepUp must run. River leaves a job that is due within this time available.
const UpkeepEvery = 5 * time.Second

const upkeepBatch = 5000

// A kind alone would not tell our jobs from another program's, which may well deliver webhooks too.
const (
	endpointQueues = `'^` + string(ids.Webhook) + `[0-9a-z]{26}$'`
	isOurJob       = `(kind = '` + deliveryKind + `' AND queue ~ ` + endpointQueues + `
		OR kind = '` + channelKind + `' AND queue = '` + channelQueue + `')`
	someOfOurJobs = `SELECT id FROM river_job WHERE ` + isOurJob + ` AND `
	inOneBatch    = ` LIMIT $1 FOR UPDATE SKIP LOCKED`
)

// KeepUp makes the jobs that are nearly due available, and removes finished jobs and unused queues.
func (q *DeliveryQueue) KeepUp(ctx context.Context) error {
	for _, step := range []struct {
		sql  string
		span time.Duration
	}{
		{`UPDATE river_job SET state = 'available' WHERE id = ANY (ARRAY (` + someOfOurJobs + `
			state IN ('scheduled', 'retryable') AND scheduled_at <= now() + $2::interval` + inOneBatch + `))`, UpkeepEvery},
		// Another program's leader discards a job of ours that a dead replica has left running.
		{`UPDATE river_job SET state = 'available', scheduled_at = now(), finalized_at = NULL WHERE id = ANY (ARRAY (` + someOfOurJobs + `
			state = 'discarded' AND attempt < max_attempts AND finalized_at <= now() - $2::interval` + inOneBatch + `))`, 0},
		{`DELETE FROM river_job WHERE id = ANY (ARRAY (` + someOfOurJobs + `
			state IN ('completed', 'cancelled', 'discarded') AND finalized_at < now() - $2::interval
			AND NOT (state = 'discarded' AND attempt < max_attempts)` + inOneBatch + `))`, time.Minute},
		{`DELETE FROM river_queue WHERE name = ANY (ARRAY (
			SELECT name FROM river_queue WHERE name ~ ` + endpointQueues + ` AND updated_at < now() - $2::interval` + inOneBatch + `))`, 24 * time.Hour},
	} {
		for more := true; more && ctx.Err() == nil; {
			call, cancel := withCallTimeout(ctx)
			tag, err := q.pool.Exec(call, step.sql, upkeepBatch, step.span)
			cancel()
			if err != nil {
				return classify(err)
			}
			more = tag.RowsAffected() == upkeepBatch
		}
	}
	return q.shrinkArgsIndex(ctx, largestArgsIndex)
}

const (
	largestArgsIndex = 32 << 20

	// A rebuild holds up new jobs, so it waits for the table to be small. Where another program has
	// jobs, its leader does this.
	argsIndexIsDue = `
		SELECT CASE WHEN pg_relation_size(oid) > $1 AND pg_relation_size('river_job') < $1
		            THEN NOT EXISTS (SELECT FROM river_job WHERE NOT ` + isOurJob + `) ELSE false END
		FROM pg_class WHERE oid = to_regclass('river_job_args_index') AND pg_has_role(relowner, 'USAGE')`
)

// shrinkArgsIndex rebuilds River's index of arguments once it passes a size. Vacuum reads all of it
// every time, and never takes a key out, so it would keep the id of every delivery ever made.
func (q *DeliveryQueue) shrinkArgsIndex(ctx context.Context, size int) error {
	if due, err := queryFirst(ctx, q.pool, pgx.RowTo[bool], argsIndexIsDue, size); due == nil || !*due {
		return err
	}
	_, err := exec(ctx, q.pool, `SELECT set_config('lock_timeout', '50ms', true); REINDEX INDEX river_job_args_index`)
	if hasCode(err, lockNotAvailable) { // As during a backup.
		return nil
	}
	return err
}

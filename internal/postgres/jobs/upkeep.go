package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// UpkeepEvery is how often KeepUp must run. River leaves a job that is due within this time available.
const UpkeepEvery = 5 * time.Second

const (
	upkeepBatch      = 5000
	keepFinishedJobs = time.Minute
	keepUnusedQueues = 24 * time.Hour
	largestArgsIndex = 32 << 20
)

// Each of these takes one batch, and passes over the rows that another replica has.
const (
	scheduleJobs = `
		UPDATE river_job SET state = 'available' WHERE id = ANY (ARRAY (
			SELECT id FROM river_job
			WHERE ` + IsOurJob + ` AND state IN ('scheduled', 'retryable') AND scheduled_at <= now() + @span::interval
			LIMIT @limit FOR UPDATE SKIP LOCKED))`

	// Another program's leader discards a job of ours that a dead replica has left running.
	reviveJobs = `
		UPDATE river_job SET state = 'available', scheduled_at = now(), finalized_at = NULL WHERE id = ANY (ARRAY (
			SELECT id FROM river_job
			WHERE ` + IsOurJob + ` AND state = 'discarded' AND attempt < max_attempts AND finalized_at <= now() - @span::interval
			LIMIT @limit FOR UPDATE SKIP LOCKED))`

	removeJobs = `
		DELETE FROM river_job WHERE id = ANY (ARRAY (
			SELECT id FROM river_job
			WHERE ` + IsOurJob + ` AND state IN ('completed', 'cancelled', 'discarded') AND finalized_at < now() - @span::interval
			  AND NOT (state = 'discarded' AND attempt < max_attempts)
			LIMIT @limit FOR UPDATE SKIP LOCKED))`

	removeQueues = `
		DELETE FROM river_queue WHERE name = ANY (ARRAY (
			SELECT name FROM river_queue
			WHERE name ~ ` + endpointQueues + ` AND updated_at < now() - @span::interval
			LIMIT @limit FOR UPDATE SKIP LOCKED))`
)

// KeepUp makes the jobs that are nearly due available, and removes finished jobs and unused queues.
//
// River's elected leader would do this for every job in the table, and discard those of kinds that it
// does not know. Another program may keep its jobs there too, so we never stand for election.
func (r *Runner) KeepUp(ctx context.Context) error {
	for _, step := range []struct {
		sql  string
		span time.Duration
	}{
		{scheduleJobs, UpkeepEvery},
		{reviveJobs, 0},
		{removeJobs, keepFinishedJobs},
		{removeQueues, keepUnusedQueues},
	} {
		for more := true; more && ctx.Err() == nil; {
			rows, err := r.db.Exec(ctx, step.sql, pgx.StrictNamedArgs{"span": step.span, "limit": upkeepBatch})
			if err != nil {
				return err
			}
			more = rows == upkeepBatch
		}
	}
	return r.shrinkArgsIndex(ctx, largestArgsIndex)
}

// A rebuild holds up new jobs, so it waits for the table to be small. Where another program has
// jobs, its leader does this.
const argsIndexIsDue = `
	SELECT CASE WHEN pg_relation_size(oid) > $1 AND pg_relation_size('river_job') < $1
	            THEN NOT EXISTS (SELECT FROM river_job WHERE NOT ` + IsOurJob + `) ELSE false END
	FROM pg_class WHERE oid = to_regclass('river_job_args_index') AND pg_has_role(relowner, 'USAGE')`

const lockNotAvailable = "55P03"

// shrinkArgsIndex rebuilds River's index of arguments once it passes a size. Vacuum reads all of it
// every time, and never takes a key out, so it would keep the id of every delivery ever made.
func (r *Runner) shrinkArgsIndex(ctx context.Context, size int) error {
	var due bool
	err := r.db.Query(ctx, func(row pgx.CollectableRow) error { return row.Scan(&due) }, argsIndexIsDue, size)
	if err != nil || !due {
		return err
	}
	_, err = r.db.Exec(ctx, `SELECT set_config('lock_timeout', '50ms', true); REINDEX INDEX river_job_args_index`)
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok && refused.Code == lockNotAvailable {
		return nil // The index is in use, as during a backup.
	}
	return err
}

package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Only an erasure deletes a request. There is no row if the statistics hold no label.
const countErasures = `
	SELECT pg_stat_get_tuples_deleted('approval_requests'::regclass) FROM pg_stats
	WHERE schemaname = $1 AND tablename = 'approval_requests' AND attname = 'labels' AND null_frac < 1`

// It does not wait for a vacuum, which would be cancelled. ANALYZE keeps the old samples of an empty
// table, so it is given a row that nobody else sees.
const resampleLabels = `
	LOCK approval_requests IN SHARE UPDATE EXCLUSIVE MODE NOWAIT;
	INSERT INTO approval_requests (workspace_id, approval_id, agent_id, thread_id, interrupt_id, digest, salt, body)
	SELECT 0, '', 0, '', '', '', '', '' WHERE NOT EXISTS (SELECT FROM approval_requests);
	ANALYZE approval_requests (labels);
	DELETE FROM approval_requests WHERE (workspace_id, approval_id) = (0, '')`

// LabelSamples keeps erased labels out of the planner's statistics. Other content has none, but a
// list needs these to tell a rare label from a common one.
type LabelSamples struct {
	Store *Store
	// erasures is the server's count at the last sampling. It is nil at a start, since a crash resets the count.
	erasures *int64
}

// Refresh samples the labels again if anything has been erased since it last did.
func (l *LabelSamples) Refresh(ctx context.Context) error {
	erasures, err := queryFirst(ctx, l.Store.pool, pgx.RowTo[int64], countErasures, l.Store.location.schema)
	if erasures == nil || l.erasures != nil && *erasures == *l.erasures {
		return err
	}
	err = l.Store.inLongTx(ctx, beginReadCommitted, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, resampleLabels)
		return err
	})
	if err == nil {
		l.erasures = erasures
	} else if !hasCode(err, lockNotAvailable) {
		return err
	}
	return nil
}

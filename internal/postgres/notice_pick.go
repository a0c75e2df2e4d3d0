package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

const offerAgainAfter = time.Minute

type deferredNotices struct {
	AgentID int64
	To      []string
	Count   int
	Until   time.Time
}

// pickDeferred is for when nothing else can be sent before wait has passed, or at all if that is 0. An agent's
// notices that the same recipients are owed go as one digest, so a full mailbox costs one attempt a minute.
func (t *ChannelLease) pickDeferred(ctx context.Context, tx pgx.Tx, wait time.Duration) (found bool, _ time.Duration, err error) {
	next, err := first(ctx, tx, pgx.RowToStructByPos[deferredNotices], `
		SELECT agent_id, deferred_to, count(*), min(deferred_until) FROM notices
		WHERE workspace_id = $1 AND channel_id = $2 AND message_ref IS NULL AND deferred_to IS NOT NULL
		GROUP BY agent_id, deferred_to ORDER BY min(deferred_until) LIMIT 1`, t.args()...)
	if next == nil {
		return false, wait, err
	}
	if due := next.Until.Sub(t.takenAt); due > 0 {
		if wait == 0 || due < wait {
			wait = due
		}
		return false, wait, nil
	}
	t.DeferredTo = next.To
	if next.Count > 1 {
		return true, 0, t.pickDigest(ctx, tx, next.AgentID)
	}
	found, err = t.pickUnsent(ctx, tx, next.AgentID)
	return found, 0, err
}

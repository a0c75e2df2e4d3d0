package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// An outdated message does little harm, and its failures hold up new ones.
const maxUpdateAttempts = 60

const (
	recordNoticeEvents = `
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
		SELECT $1, $3, clock_timestamp(), '', $4, subject, $5 FROM (SELECT DISTINCT unnest($2::text[])) s (subject)`
	// The lease may have run out, and be somebody else's by now.
	releaseChannel = `UPDATE channels SET leased_until = 'epoch' WHERE workspace_id = $1 AND id = $2 AND leased_until = $3`
	turnsNotices   = `workspace_id = $1 AND channel_id = $2 AND id = ANY ($3)`
)

func noticeDetails(channel, key, value string) string {
	details, _ := rawjson.Marshal(map[string]string{"channel": channel, key: value}) // Strings never fail.
	return string(details)
}

func (t *ChannelLease) recordSuccess(ctx context.Context, tx pgx.Tx, result notify.Result) error {
	if !result.Delivered() || t.Ref != "" {
		return nil
	}
	return t.recordEvents(ctx, tx, approval.EventNotified, noticeDetails(t.Notice.Channel.Name, "kind", string(t.Notice.Kind)),
		`SELECT approval_id FROM notices WHERE `+turnsNotices, t.noticeIDs)
}

// recordFailure says so once for each notice. A failure of the channel holds up all that are waiting in it.
func (t *ChannelLease) recordFailure(ctx context.Context, tx pgx.Tx, result notify.Result) error {
	if !result.Faulty() || t.DeferredTo != nil && result.StillOwed() != nil {
		return nil
	}
	return t.recordEvents(ctx, tx, approval.EventNoticeFailed, noticeDetails(t.Notice.Channel.Name, "cause", result.Failure.Cause), `
		UPDATE notices SET reported = true
		WHERE workspace_id = $1 AND channel_id = $2 AND message_ref IS NULL AND (id = ANY ($3) AND $4 OR NOT $4 AND NOT reported)
		RETURNING approval_id`, t.noticeIDs, result.Finished())
}

func (t *ChannelLease) recordEvents(ctx context.Context, tx pgx.Tx, eventType, details, findApprovals string, args ...any) error {
	approvalIDs, err := all(ctx, tx, pgx.RowTo[string], findApprovals, t.args(args...)...)
	if len(approvalIDs) > 0 {
		_, err = tx.Exec(ctx, recordNoticeEvents, t.Notice.Workspace.ID, approvalIDs, eventType, audit.System, details)
	}
	return err
}

func (t *ChannelLease) recordShare(ctx context.Context, tx pgx.Tx, result notify.Result) error {
	if t.DeferredTo != nil {
		return nil
	}
	share := t.share.After(result, t.takenAt)
	_, err := tx.Exec(ctx, `
		INSERT INTO channel_shares (workspace_id, channel_id, agent_id, served_at, window_ends, sent, digested) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (workspace_id, channel_id, agent_id) DO UPDATE SET served_at = $4, window_ends = $5, sent = $6, digested = $7`,
		t.args(share.AgentID, share.ServedAt, share.WindowEnds, share.Sent, share.Digested)...)
	return err
}

// settleNotices keeps a notice while it is unsent, or its message may need another update.
func (t *ChannelLease) settleNotices(ctx context.Context, tx pgx.Tx, result notify.Result) (err error) {
	switch {
	case result.Delivered() && result.Ref != "" && t.ApprovalID != "" && !t.Notice.Closed():
		_, err = tx.Exec(ctx, `UPDATE notices SET message_ref = $4, changes_shown = $5, attempts = 0 WHERE `+turnsNotices,
			t.args(t.noticeIDs, result.Ref, t.changes)...)
	case result.StillOwed() != nil:
		_, err = tx.Exec(ctx, `UPDATE notices SET deferred_to = $4, deferred_until = clock_timestamp() + $5::interval, reported = true WHERE `+turnsNotices,
			t.args(t.noticeIDs, result.StillOwed(), offerAgainAfter)...)
	case result.Finished():
		_, err = tx.Exec(ctx, `DELETE FROM notices WHERE `+turnsNotices, t.args(t.noticeIDs)...)
	case result.Faulty() && t.ApprovalID != "":
		if _, err = tx.Exec(ctx, `UPDATE notices SET attempts = attempts + 1 WHERE `+turnsNotices, t.args(t.noticeIDs)...); err == nil && t.Ref != "" {
			_, err = tx.Exec(ctx, `DELETE FROM notices WHERE `+turnsNotices+` AND attempts >= $4`, t.args(t.noticeIDs, maxUpdateAttempts)...)
		}
	}
	return err
}

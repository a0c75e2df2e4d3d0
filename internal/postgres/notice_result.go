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
	// The lease may have run out, and be somebody else's by now.
	releaseChannel = `
		UPDATE channels SET leased_until = 'epoch'
		WHERE workspace_id = @workspace_id AND id = @channel_id AND leased_until = @leased_until`
	// leasedNotices are those that one message stands for.
	leasedNotices = `workspace_id = @workspace_id AND channel_id = @channel_id AND id = ANY (@ids)`
)

// queueNoticeEvents puts an event about a channel in the timeline of each of these approvals.
func queueNoticeEvents(batch *pgx.Batch, workspaceID int64, approvalIDs []string, eventType, details string) {
	batch.Queue(`
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
		SELECT @workspace_id, @type, clock_timestamp(), '', @entrance, subject, @details
		FROM (SELECT DISTINCT unnest(@approval_ids::text[])) s (subject)`,
		named{
			"workspace_id": workspaceID,
			"approval_ids": approvalIDs,
			"type":         eventType,
			"entrance":     audit.System,
			"details":      details,
		})
}

func noticeDetails(channel, key, value string) string {
	details, _ := rawjson.Marshal(map[string]string{"channel": channel, key: value}) // Strings never fail.
	return string(details)
}

func (l *ChannelLease) recordSuccess(ctx context.Context, tx pgx.Tx, result notify.Result) error {
	if !result.Delivered() || l.Ref != "" {
		return nil
	}
	return l.recordEvents(ctx, tx, approval.EventNotified, noticeDetails(l.Notice.Channel.Name, "kind", string(l.Notice.Kind)),
		`SELECT approval_id FROM notices WHERE `+leasedNotices, named{"ids": l.noticeIDs})
}

// recordFailure says so once for each notice. A failure of the channel holds up all that are waiting in it.
func (l *ChannelLease) recordFailure(ctx context.Context, tx pgx.Tx, result notify.Result) error {
	if !result.Faulty() || l.DeferredTo != nil && result.StillOwed() != nil {
		return nil
	}
	return l.recordEvents(ctx, tx, approval.EventNoticeFailed, noticeDetails(l.Notice.Channel.Name, "cause", result.Failure.Cause), `
		UPDATE notices SET reported = true
		WHERE workspace_id = @workspace_id AND channel_id = @channel_id AND message_ref IS NULL
		  AND (id = ANY (@ids) AND @finished OR NOT @finished AND NOT reported)
		RETURNING approval_id`, named{"ids": l.noticeIDs, "finished": result.Finished()})
}

func (l *ChannelLease) recordEvents(ctx context.Context, tx pgx.Tx, eventType, details, findApprovals string, args named) error {
	approvalIDs, err := queryAll(ctx, tx, pgx.RowTo[string], findApprovals, l.args(args)...)
	if len(approvalIDs) == 0 {
		return err
	}
	var batch pgx.Batch
	queueNoticeEvents(&batch, l.Notice.Workspace.ID, approvalIDs, eventType, details)
	return tx.SendBatch(ctx, &batch).Close()
}

func (l *ChannelLease) recordShare(ctx context.Context, tx pgx.Tx, result notify.Result) error {
	if l.DeferredTo != nil {
		return nil
	}
	share := l.share.After(result, l.takenAt)
	_, err := tx.Exec(ctx, `
		INSERT INTO channel_shares (workspace_id, channel_id, agent_id, served_at, window_ends, sent, digested)
		VALUES (@workspace_id, @channel_id, @agent_id, @served_at, @window_ends, @sent, @digested)
		ON CONFLICT (workspace_id, channel_id, agent_id)
		DO UPDATE SET served_at = @served_at, window_ends = @window_ends, sent = @sent, digested = @digested`,
		l.args(named{
			"agent_id":    share.AgentID,
			"served_at":   share.ServedAt,
			"window_ends": share.WindowEnds,
			"sent":        share.Sent,
			"digested":    share.Digested,
		})...)
	return err
}

// settleNotices keeps a notice while it is unsent, or its message may need another update.
func (l *ChannelLease) settleNotices(ctx context.Context, tx pgx.Tx, result notify.Result) (err error) {
	switch {
	case result.Delivered() && result.Ref != "" && l.ApprovalID != "" && !l.Notice.Closed():
		_, err = tx.Exec(ctx, `UPDATE notices SET message_ref = @ref, changes_shown = @changes, attempts = 0 WHERE `+leasedNotices,
			l.args(named{"ids": l.noticeIDs, "ref": result.Ref, "changes": l.changes})...)
	case result.StillOwed() != nil:
		_, err = tx.Exec(ctx, `
			UPDATE notices SET deferred_to = @owed, deferred_until = clock_timestamp() + @wait::interval, reported = true
			WHERE `+leasedNotices,
			l.args(named{"ids": l.noticeIDs, "owed": result.StillOwed(), "wait": offerAgainAfter})...)
	case result.Finished():
		_, err = tx.Exec(ctx, `DELETE FROM notices WHERE `+leasedNotices, l.args(named{"ids": l.noticeIDs})...)
	case result.Faulty() && l.ApprovalID != "":
		_, err = tx.Exec(ctx, `UPDATE notices SET attempts = attempts + 1 WHERE `+leasedNotices, l.args(named{"ids": l.noticeIDs})...)
		if err == nil && l.Ref != "" {
			_, err = tx.Exec(ctx, `DELETE FROM notices WHERE `+leasedNotices+` AND attempts >= @max_attempts`,
				l.args(named{"ids": l.noticeIDs, "max_attempts": maxUpdateAttempts})...)
		}
	}
	return err
}

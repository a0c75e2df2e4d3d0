package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/ids"
)

const maxDigestTools = 6

// isOutdated is true of a notice whose approval has changed since its message was sent.
const isOutdated = `changes > changes_shown AND message_ref IS NOT NULL`

// pick chooses the lease's message, after dropping the unsent notices of approvals that have closed. If
// there is none to send now, wait says when there will be, and is 0 if nothing is left.
func (l *ChannelLease) pick(ctx context.Context, tx pgx.Tx) (found bool, wait time.Duration, err error) {
	if _, err := tx.Exec(ctx, `
		DELETE FROM notices n
		WHERE workspace_id = @workspace_id AND channel_id = @channel_id AND changes > changes_shown AND message_ref IS NULL
		  AND (SELECT status <> 'pending' FROM approvals WHERE workspace_id = n.workspace_id AND id = n.approval_id)`,
		l.args(nil)...); err != nil {
		return false, 0, err
	}
	shares, err := queryAll(ctx, tx, pgx.RowToStructByPos[notify.Share], `
		SELECT n.agent_id, n.count, n.min, coalesce(s.served_at, 'epoch'), coalesce(s.window_ends, 'epoch'),
		       coalesce(s.sent, 0), coalesce(s.digested, false)
		FROM (
			SELECT agent_id, count(*), min(send_by) FROM notices
			WHERE workspace_id = @workspace_id AND channel_id = @channel_id AND message_ref IS NULL AND deferred_to IS NULL
			GROUP BY agent_id
			UNION ALL
			SELECT @updates, 1, now()
			WHERE EXISTS (SELECT FROM notices WHERE workspace_id = @workspace_id AND channel_id = @channel_id AND `+isOutdated+`)
		) n
		LEFT JOIN channel_shares s ON (s.workspace_id, s.channel_id, s.agent_id) = (@workspace_id, @channel_id, n.agent_id)`,
		l.args(named{"updates": notify.Updates})...)
	if err != nil {
		return false, 0, err
	}
	l.share, wait = notify.NextShare(shares, l.takenAt)
	switch {
	case l.share == nil:
		return l.pickDeferred(ctx, tx, wait)
	case l.share.AgentID == notify.Updates:
		found, err = l.pickOne(ctx, tx, isOutdated, nil)
	case l.share.Floods():
		found = true
		err = l.pickDigest(ctx, tx, l.share.AgentID)
	default:
		found, err = l.pickUnsent(ctx, tx, l.share.AgentID)
	}
	return found, wait, err
}

func (l *ChannelLease) pickUnsent(ctx context.Context, tx pgx.Tx, agentID int64) (found bool, err error) {
	return l.pickOne(ctx, tx, `agent_id = @agent_id AND message_ref IS NULL AND deferred_to IS NOT DISTINCT FROM @deferred_to`,
		named{"agent_id": agentID, "deferred_to": l.DeferredTo})
}

// pickOne puts a notice that has failed behind the others, in case it is the cause.
func (l *ChannelLease) pickOne(ctx context.Context, tx pgx.Tx, which string, args named) (found bool, err error) {
	err = scanOptional(tx.QueryRow(ctx, `
		SELECT id, kind, approval_id, coalesce(message_ref, ''), changes FROM notices
		WHERE workspace_id = @workspace_id AND channel_id = @channel_id AND `+which+`
		ORDER BY attempts, id LIMIT 1`, l.args(args)...),
		&found, &l.Notice.ID, &l.Notice.Kind, &l.ApprovalID, &l.Ref, &l.changes)
	l.noticeIDs = []string{l.Notice.ID}
	return found, err
}

func (l *ChannelLease) pickDigest(ctx context.Context, tx pgx.Tx, agentID int64) error {
	n := &l.Notice
	n.ID = ids.Notice.New()
	n.Kind = notify.Digest
	return tx.QueryRow(ctx, `
		WITH waiting AS MATERIALIZED (
			SELECT n.id, n.kind, n.approval_id, a.tools, a.expires_at
			FROM notices n, LATERAL (
				SELECT tools, expires_at FROM approvals WHERE workspace_id = n.workspace_id AND id = n.approval_id OFFSET 0
			) a
			WHERE n.workspace_id = @workspace_id AND n.channel_id = @channel_id AND n.agent_id = @agent_id
			  AND n.message_ref IS NULL AND n.deferred_to IS NOT DISTINCT FROM @deferred_to
		)
		SELECT array_agg(id),
		       count(DISTINCT approval_id),
		       count(DISTINCT approval_id) FILTER (WHERE kind = @escalation),
		       min(expires_at),
		       ARRAY (SELECT tool FROM waiting, unnest(tools) tool GROUP BY tool ORDER BY count(*) DESC, tool LIMIT @max_tools),
		       (SELECT name FROM principals WHERE workspace_id = @workspace_id AND id = @agent_id)
		FROM waiting`,
		l.args(named{
			"agent_id":    agentID,
			"deferred_to": l.DeferredTo,
			"escalation":  notify.Escalation,
			"max_tools":   maxDigestTools,
		})...,
	).Scan(&l.noticeIDs, &n.Count, &n.Escalated, &n.Deadline, &n.Tools, &n.Agent)
}

const offerAgainAfter = time.Minute

type deferredNotices struct {
	AgentID int64
	To      []string
	Count   int
	Until   time.Time
}

// pickDeferred is for when nothing else can be sent before wait has passed, or at all if that is 0. An agent's
// notices that the same recipients are owed go as one digest, so a full mailbox costs one attempt a minute.
func (l *ChannelLease) pickDeferred(ctx context.Context, tx pgx.Tx, wait time.Duration) (found bool, _ time.Duration, err error) {
	next, err := queryFirst(ctx, tx, pgx.RowToStructByPos[deferredNotices], `
		SELECT agent_id, deferred_to, count(*), min(deferred_until) FROM notices
		WHERE workspace_id = @workspace_id AND channel_id = @channel_id AND message_ref IS NULL AND deferred_to IS NOT NULL
		GROUP BY agent_id, deferred_to ORDER BY min(deferred_until) LIMIT 1`, l.args(nil)...)
	if next == nil {
		return false, wait, err
	}
	if due := next.Until.Sub(l.takenAt); due > 0 {
		if wait == 0 || due < wait {
			wait = due
		}
		return false, wait, nil
	}
	l.DeferredTo = next.To
	if next.Count > 1 {
		return true, 0, l.pickDigest(ctx, tx, next.AgentID)
	}
	found, err = l.pickUnsent(ctx, tx, next.AgentID)
	return found, 0, err
}

package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/ids"
)

func (t *ChannelLease) pick(ctx context.Context, tx pgx.Tx) (found bool, wait time.Duration, err error) {
	if _, err := tx.Exec(ctx, `
		DELETE FROM notices n
		WHERE workspace_id = @workspace_id AND channel_id = @channel_id AND changes > changes_shown AND message_ref IS NULL
		  AND (SELECT status <> 'pending' FROM approvals WHERE workspace_id = n.workspace_id AND id = n.approval_id)`,
		t.args(nil)...); err != nil {
		return false, 0, err
	}
	shares, err := all(ctx, tx, pgx.RowToStructByPos[notify.Share], `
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
		t.args(named{"updates": notify.Updates})...)
	if err != nil {
		return false, 0, err
	}
	switch t.share, wait = notify.NextShare(shares, t.takenAt); {
	case t.share == nil:
		return t.pickDeferred(ctx, tx, wait)
	case t.share.AgentID == notify.Updates:
		found, err = t.pickOne(ctx, tx, isOutdated, nil)
	case t.share.Floods():
		found, err = true, t.pickDigest(ctx, tx, t.share.AgentID)
	default:
		found, err = t.pickUnsent(ctx, tx, t.share.AgentID)
	}
	return found, wait, err
}

func (t *ChannelLease) pickUnsent(ctx context.Context, tx pgx.Tx, agentID int64) (found bool, err error) {
	return t.pickOne(ctx, tx, `agent_id = @agent_id AND message_ref IS NULL AND deferred_to IS NOT DISTINCT FROM @deferred_to`,
		named{"agent_id": agentID, "deferred_to": t.DeferredTo})
}

// pickOne puts a notice that has failed behind the others, in case it is the cause.
func (t *ChannelLease) pickOne(ctx context.Context, tx pgx.Tx, which string, args named) (found bool, err error) {
	err = scanOptional(tx.QueryRow(ctx, `
		SELECT id, kind, approval_id, coalesce(message_ref, ''), changes FROM notices
		WHERE workspace_id = @workspace_id AND channel_id = @channel_id AND `+which+`
		ORDER BY attempts, id LIMIT 1`, t.args(args)...),
		&found, &t.Notice.ID, &t.Notice.Kind, &t.ApprovalID, &t.Ref, &t.changes)
	t.noticeIDs = []string{t.Notice.ID}
	return found, err
}

func (t *ChannelLease) pickDigest(ctx context.Context, tx pgx.Tx, agentID int64) error {
	n := &t.Notice
	n.ID, n.Kind = ids.Notice.New(), notify.Digest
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
		t.args(named{
			"agent_id":    agentID,
			"deferred_to": t.DeferredTo,
			"escalation":  notify.Escalation,
			"max_tools":   maxDigestTools,
		})...,
	).Scan(&t.noticeIDs, &n.Count, &n.Escalated, &n.Deadline, &n.Tools, &n.Agent)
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
func (t *ChannelLease) pickDeferred(ctx context.Context, tx pgx.Tx, wait time.Duration) (found bool, _ time.Duration, err error) {
	next, err := first(ctx, tx, pgx.RowToStructByPos[deferredNotices], `
		SELECT agent_id, deferred_to, count(*), min(deferred_until) FROM notices
		WHERE workspace_id = @workspace_id AND channel_id = @channel_id AND message_ref IS NULL AND deferred_to IS NOT NULL
		GROUP BY agent_id, deferred_to ORDER BY min(deferred_until) LIMIT 1`, t.args(nil)...)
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

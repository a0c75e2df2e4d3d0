package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/ids"
)

const (
	// The lease outlasts any job, so it only runs out on a replica that died.
	channelLease    = abandonedAfter
	leasedLookAgain = 200 * time.Millisecond
	// In a flood, each look counts all that is held back, and the sealer asks for many looks a second.
	floodLookAgain = 250 * time.Millisecond
	maxDigestTools = 6
	// A restored copy tells nobody until it is thawed, since it may be a rehearsal.
	restoringLookAgain = time.Second

	isOutdated = `changes > changes_shown AND message_ref IS NOT NULL`
)

// ChannelLease is the right to send one message to a channel. FinishTurn or AbandonTurn must follow it.
type ChannelLease struct {
	// Notice lacks its Link, and all that comes from a single approval.
	Notice notify.Notice
	// ApprovalID is empty for a digest.
	ApprovalID string
	// Ref is set when the message was sent before, and is to be updated.
	Ref string
	// DeferredTo is set when the others have the message, and it is only for these recipients.
	DeferredTo []string

	noticeIDs []string
	changes   int
	share     *notify.Share
	takenAt   time.Time
}

// Pause is what a job does when there is no turn to take.
type Pause struct {
	// For is 0 when nothing is left to send.
	For time.Duration
	// Superseded means that a newer job will do the waiting.
	Superseded bool
}

// Lease leases a channel and picks its next message. Agents take turns, and updates count as one
// more agent. It returns nil if nothing may be sent now.
func (s ChannelStore) Lease(ctx context.Context, job ChannelJob) (turn *ChannelLease, pause Pause, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		state, err := lockChannel(ctx, tx, job)
		if state == nil {
			return err
		}
		pause.Superseded = state.round > job.Round
		if pause.For = state.notBefore.Sub(state.now); state.leasedUntil.After(state.now) {
			pause.For = leasedLookAgain
		}
		if state.restoring {
			pause.For = max(pause.For, restoringLookAgain)
		}
		if pause.For > 0 {
			return nil
		}
		next := &ChannelLease{Notice: notify.Notice{Workspace: state.workspace, Channel: state.channel}, takenAt: state.now}
		var found bool
		switch found, pause.For, err = next.pick(ctx, tx); {
		case err != nil:
		case found:
			turn = next
			_, err = tx.Exec(ctx, `UPDATE channels SET leased_until = $3 WHERE workspace_id = $1 AND id = $2`,
				job.WorkspaceID, job.ChannelID, state.now.Add(channelLease))
		case pause.For > 0:
			_, err = tx.Exec(ctx, `UPDATE channels SET not_before = $3 WHERE workspace_id = $1 AND id = $2`,
				job.WorkspaceID, job.ChannelID, state.now.Add(floodLookAgain))
		}
		return err
	})
	if err != nil {
		return nil, Pause{}, err
	}
	return turn, pause, nil
}

type channelState struct {
	channel                     notify.Channel
	workspace                   auth.Workspace
	round                       int64
	now, notBefore, leasedUntil time.Time
	restoring                   bool
}

func lockChannel(ctx context.Context, tx pgx.Tx, job ChannelJob) (*channelState, error) {
	return first(ctx, tx, func(row pgx.CollectableRow) (s channelState, err error) {
		err = row.Scan(append(channelFields(&s.channel), &s.workspace.ID, &s.workspace.Name, &s.round, &s.notBefore, &s.leasedUntil, &s.now, &s.restoring)...)
		return s, err
	}, `
		WITH locked AS MATERIALIZED (
			SELECT `+channelColumns+`, w.id AS workspace, w.name AS workspace_name, c.round, c.not_before, c.leased_until
			FROM channels c JOIN workspaces w ON w.id = c.workspace_id WHERE c.workspace_id = $1 AND c.id = $2 FOR NO KEY UPDATE OF c
		)
		SELECT *, clock_timestamp(), EXISTS (SELECT FROM freezes WHERE workspace_id = $1 AND restore_reason IS NOT NULL)
		FROM locked`, job.WorkspaceID, job.ChannelID)
}

// The table's size swings widely, so plans are made afresh each time.
func (t *ChannelLease) args(more ...any) []any {
	return append([]any{pgx.QueryExecModeCacheDescribe, t.Notice.Channel.WorkspaceID, t.Notice.Channel.ID}, more...)
}

func (t *ChannelLease) pick(ctx context.Context, tx pgx.Tx) (found bool, wait time.Duration, err error) {
	if _, err := tx.Exec(ctx, `
		DELETE FROM notices n WHERE workspace_id = $1 AND channel_id = $2 AND changes > changes_shown AND message_ref IS NULL
		   AND (SELECT status <> 'pending' FROM approvals WHERE workspace_id = n.workspace_id AND id = n.approval_id)`, t.args()...); err != nil {
		return false, 0, err
	}
	shares, err := all(ctx, tx, pgx.RowToStructByPos[notify.Share], `
		SELECT n.agent_id, n.count, n.min, coalesce(s.served_at, 'epoch'), coalesce(s.window_ends, 'epoch'),
		       coalesce(s.sent, 0), coalesce(s.digested, false)
		FROM (
			SELECT agent_id, count(*), min(send_by) FROM notices
			WHERE workspace_id = $1 AND channel_id = $2 AND message_ref IS NULL AND deferred_to IS NULL GROUP BY agent_id
			UNION ALL SELECT $3, 1, now() WHERE EXISTS (SELECT FROM notices WHERE workspace_id = $1 AND channel_id = $2 AND `+isOutdated+`)
		) n LEFT JOIN channel_shares s ON (s.workspace_id, s.channel_id, s.agent_id) = ($1, $2, n.agent_id)`, t.args(notify.Updates)...)
	if err != nil {
		return false, 0, err
	}
	switch t.share, wait = notify.NextShare(shares, t.takenAt); {
	case t.share == nil:
		return t.pickDeferred(ctx, tx, wait)
	case t.share.AgentID == notify.Updates:
		found, err = t.pickOne(ctx, tx, isOutdated)
	case t.share.Floods():
		found, err = true, t.pickDigest(ctx, tx, t.share.AgentID)
	default:
		found, err = t.pickUnsent(ctx, tx, t.share.AgentID)
	}
	return found, wait, err
}

func (t *ChannelLease) pickUnsent(ctx context.Context, tx pgx.Tx, agentID int64) (found bool, err error) {
	return t.pickOne(ctx, tx, `agent_id = $3 AND message_ref IS NULL AND deferred_to IS NOT DISTINCT FROM $4`, agentID, t.DeferredTo)
}

// pickOne puts a notice that has failed behind the others, in case it is the cause.
func (t *ChannelLease) pickOne(ctx context.Context, tx pgx.Tx, which string, args ...any) (found bool, err error) {
	err = scanOptional(tx.QueryRow(ctx, `
		SELECT id, kind, approval_id, coalesce(message_ref, ''), changes FROM notices
		WHERE workspace_id = $1 AND channel_id = $2 AND `+which+` ORDER BY attempts, id LIMIT 1`, t.args(args...)...),
		&found, &t.Notice.ID, &t.Notice.Kind, &t.ApprovalID, &t.Ref, &t.changes)
	t.noticeIDs = []string{t.Notice.ID}
	return found, err
}

func (t *ChannelLease) pickDigest(ctx context.Context, tx pgx.Tx, agentID int64) error {
	n := &t.Notice
	n.ID, n.Kind = ids.Notice.New(), notify.Digest
	return tx.QueryRow(ctx, `
		WITH waiting AS MATERIALIZED (
			SELECT n.id, n.kind, n.approval_id, a.tools, a.expires_at FROM notices n, LATERAL (
				SELECT tools, expires_at FROM approvals WHERE workspace_id = n.workspace_id AND id = n.approval_id OFFSET 0) a
			WHERE n.workspace_id = $1 AND n.channel_id = $2 AND n.agent_id = $3 AND n.message_ref IS NULL
			  AND n.deferred_to IS NOT DISTINCT FROM $6
		)
		SELECT array_agg(id), count(DISTINCT approval_id), count(DISTINCT approval_id) FILTER (WHERE kind = $4), min(expires_at),
		       ARRAY (SELECT tool FROM waiting, unnest(tools) tool GROUP BY tool ORDER BY count(*) DESC, tool LIMIT $5),
		       (SELECT name FROM principals WHERE workspace_id = $1 AND id = $3)
		FROM waiting`, t.args(agentID, notify.Escalation, maxDigestTools, t.DeferredTo)...).
		Scan(&t.noticeIDs, &n.Count, &n.Escalated, &n.Deadline, &n.Tools, &n.Agent)
}

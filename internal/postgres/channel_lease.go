package postgres

import (
	"context"
	"maps"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/postgres/jobs"
)

const (
	// The lease outlasts any job, so it only runs out on a replica that died.
	leaseDuration   = jobs.AbandonedAfter
	leasedLookAgain = 200 * time.Millisecond
	// In a flood, each look counts all that is held back, and the sealer asks for many looks a second.
	floodLookAgain = 250 * time.Millisecond
	// A restored copy tells nobody until it is thawed, since it may be a rehearsal.
	restoringLookAgain = time.Second
)

// ChannelLease is the right to send one message to a channel, and says which message that is. A channel
// has one lease at a time across all replicas, which keeps its messages within its rate limit. The lease
// is a time in the channel's row, so no transaction stays open while the message is sent.
// FinishLease or AbandonLease must follow it.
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

// Pause is how a channel's job waits when it gets no lease.
type Pause struct {
	// For is 0 when nothing is left to send.
	For time.Duration
	// Superseded means that a newer job will do the waiting.
	Superseded bool
}

// Lease leases a channel and picks its next message. Agents take turns, and updates count as one
// more agent. It returns nil if nothing may be sent now.
func (s ChannelStore) Lease(ctx context.Context, job jobs.Channel) (lease *ChannelLease, pause Pause, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		state, err := lockChannel(ctx, tx, job)
		if state == nil {
			return err
		}
		pause.Superseded = state.round > job.Round
		pause.For = state.notBefore.Sub(state.now)
		if state.leasedUntil.After(state.now) {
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
		found, pause.For, err = next.pick(ctx, tx)
		switch {
		case err != nil:
		case found:
			lease = next
			_, err = tx.Exec(ctx, `UPDATE channels SET leased_until = $3 WHERE workspace_id = $1 AND id = $2`,
				job.WorkspaceID, job.ChannelID, state.now.Add(leaseDuration))
		case pause.For > 0:
			_, err = tx.Exec(ctx, `UPDATE channels SET not_before = $3 WHERE workspace_id = $1 AND id = $2`,
				job.WorkspaceID, job.ChannelID, state.now.Add(floodLookAgain))
		}
		return err
	})
	if err != nil {
		return nil, Pause{}, err
	}
	return lease, pause, nil
}

type channelState struct {
	channel                     notify.Channel
	workspace                   auth.Workspace
	round                       int64
	now, notBefore, leasedUntil time.Time
	restoring                   bool
}

func lockChannel(ctx context.Context, tx pgx.Tx, job jobs.Channel) (*channelState, error) {
	return queryFirst(ctx, tx, func(row pgx.CollectableRow) (s channelState, err error) {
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

// args adds the channel, as @workspace_id and @channel_id, to a statement's other arguments. The size of
// the notices table swings widely, so plans are made afresh each time.
func (l *ChannelLease) args(others named) []any {
	values := named{"workspace_id": l.Notice.Channel.WorkspaceID, "channel_id": l.Notice.Channel.ID}
	maps.Copy(values, others)
	return []any{planAfresh, values}
}

// AbandonLease ends a lease under which nothing was tried. With drop, its notice is no longer wanted.
func (s ChannelStore) AbandonLease(ctx context.Context, l *ChannelLease, drop bool) error {
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		held, err := exec(ctx, tx, releaseChannel, l.args(named{"leased_until": l.takenAt.Add(leaseDuration)})...)
		if held && drop {
			_, err = tx.Exec(ctx, `DELETE FROM notices WHERE `+leasedNotices, l.args(named{"ids": l.noticeIDs})...)
		}
		return err
	})
}

// FinishLease records an attempt: in the channel, its notices and their approvals' timelines.
func (s ChannelStore) FinishLease(ctx context.Context, l *ChannelLease, result notify.Result) error {
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if found, err := recordHealth(ctx, tx, l.Notice.Channel, result); !found {
			return err
		}
		if _, err := tx.Exec(ctx, releaseChannel, l.args(named{"leased_until": l.takenAt.Add(leaseDuration)})...); err != nil {
			return err
		}
		for _, record := range []func(context.Context, pgx.Tx, notify.Result) error{l.recordSuccess, l.recordFailure, l.recordShare, l.settleNotices} {
			if err := record(ctx, tx, result); err != nil {
				return err
			}
		}
		return nil
	})
}

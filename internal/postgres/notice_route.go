package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/platform/ids"
)

// routeNotices makes a notice for each channel that is to be told of an event, and marks the
// messages that the events outdate.
func (s *connections) routeNotices(ctx context.Context, tx pgx.Tx, events []unsealedEvent, workspaces []int64) error {
	channels, err := queryAll(ctx, tx, scanChannel, selectChannels+` WHERE c.workspace_id = ANY ($1) ORDER BY c.id FOR NO KEY UPDATE`, workspaces)
	if err != nil {
		return err
	}
	byWorkspace := map[int64][]notify.Channel{}
	for _, channel := range channels {
		byWorkspace[channel.WorkspaceID] = append(byWorkspace[channel.WorkspaceID], channel)
	}

	var notices newNotices
	var changed []string
	var unroutable pgx.Batch
	for _, event := range events {
		if notify.Outdates(event.Type) && byWorkspace[event.workspaceID] != nil {
			changed = append(changed, event.Subject)
		}
		kind := notify.KindOf(event.Type)
		if kind == "" {
			continue
		}
		chosen, missing := notify.Route(approval.ToNotify(event.Type, event.Details), byWorkspace[event.workspaceID])
		for _, channel := range chosen {
			notices.add(channel, event.Subject, kind)
		}
		for _, name := range missing {
			queueNoticeEvents(&unroutable, event.workspaceID, []string{event.Subject}, approval.EventNoticeFailed,
				noticeDetails(name, "cause", "there is no channel of this name"))
		}
	}

	if err := notices.insert(ctx, tx); err != nil {
		return err
	}
	busy := notices.channelIDs
	if changed != nil {
		outdated, err := queryAll(ctx, tx, pgx.RowTo[string], `UPDATE notices SET changes = changes + 1 WHERE approval_id = ANY ($1) RETURNING channel_id`,
			planAfresh, changed)
		if err != nil {
			return err
		}
		busy = append(busy, outdated...)
	}
	if unroutable.Len() > 0 {
		if err := tx.SendBatch(ctx, &unroutable).Close(); err != nil {
			return err
		}
	}
	return s.queueChannelJobs(ctx, tx, slices.Compact(slices.Sorted(slices.Values(busy))))
}

type newNotices struct {
	workspaceIDs                        []int64
	channelIDs, ids, approvalIDs, kinds []string
}

func (n *newNotices) add(channel notify.Channel, approvalID string, kind notify.Kind) {
	n.workspaceIDs = append(n.workspaceIDs, channel.WorkspaceID)
	n.channelIDs = append(n.channelIDs, channel.ID)
	n.ids = append(n.ids, ids.Notice.NewInOrder())
	n.approvalIDs = append(n.approvalIDs, approvalID)
	n.kinds = append(n.kinds, string(kind))
}

func (n *newNotices) insert(ctx context.Context, tx pgx.Tx) error {
	if n.ids == nil {
		return nil
	}
	_, err := tx.Exec(ctx, `
		INSERT INTO notices (workspace_id, channel_id, id, approval_id, kind, agent_id, send_by)
		SELECT n.*, a.agent_id, now() + (a.expires_at - now()) / 2
		FROM unnest(@workspace_ids::bigint[], @channel_ids::text[], @ids::text[], @approval_ids::text[], @kinds::text[])
		     n (workspace_id, channel_id, id, approval_id, kind),
		LATERAL (SELECT agent_id, expires_at FROM approvals WHERE workspace_id = n.workspace_id AND id = n.approval_id OFFSET 0) a`,
		named{
			"workspace_ids": n.workspaceIDs,
			"channel_ids":   n.channelIDs,
			"ids":           n.ids,
			"approval_ids":  n.approvalIDs,
			"kinds":         n.kinds,
		})
	return err
}

package postgres

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/problem"
)

// SealBatch is the most events that one call seals.
const SealBatch = 1000

// Sealed is what one run of the sealer did.
type Sealed struct {
	Events int
	// Workspaces got new events, and Webhooks got new deliveries.
	Workspaces []int64
	Webhooks   []string
	// More means that events may be left: the batch was full, or another replica was sealing.
	More bool
}

type unsealedEvent struct {
	audit.Event
	workspaceID       int64
	contentRevision   *int
	agentID           int64
	callbackWebhookID string
}

// Seal numbers and chains a batch of committed events, and queues their deliveries and notices, all in one
// transaction. One replica seals at a time.
func (s EventStore) Seal(ctx context.Context) (sealed Sealed, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var locked bool
		if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1)`, s.location.lock(sealerLock)).Scan(&locked); err != nil || !locked {
			sealed.More = true
			return err
		}
		events, err := takeUnsealed(ctx, tx)
		if len(events) == 0 {
			return err
		}
		sealed.Events = len(events)
		sealed.More = len(events) == SealBatch
		if sealed.Workspaces, err = appendToChains(ctx, tx, events); err != nil {
			return err
		}
		// The lock keeps an endpoint from being deleted under its new deliveries.
		endpoints, err := queryAll(ctx, tx, scanWebhook, selectWebhooks+` WHERE w.workspace_id = ANY ($1) ORDER BY w.created_at FOR KEY SHARE OF w`, sealed.Workspaces)
		if err != nil {
			return err
		}
		if err := holdCallbacks(ctx, tx, events, endpoints); err != nil {
			return err
		}
		deliveries := routeDeliveries(events, endpoints)
		for _, delivery := range deliveries {
			sealed.Webhooks = append(sealed.Webhooks, delivery.WebhookID)
		}
		if err := s.insertDeliveries(ctx, tx, deliveries); err != nil {
			return err
		}
		return s.routeNotices(ctx, tx, events, sealed.Workspaces)
	})
	if err != nil {
		return Sealed{}, err
	}
	return sealed, nil
}

// takeUnsealed keeps each approval's events in order, since a change commits before the next begins.
// The outbox's size swings widely, so the plan is made afresh each time.
func takeUnsealed(ctx context.Context, tx pgx.Tx) ([]unsealedEvent, error) {
	return queryAll(ctx, tx, func(row pgx.CollectableRow) (e unsealedEvent, err error) {
		err = row.Scan(&e.workspaceID, &e.Type, &e.OccurredAt, &e.Actor.Name, &e.Actor.Entrance, &e.Subject,
			(*[]byte)(&e.Details), &e.ContentHash, &e.contentRevision, &e.agentID, &e.callbackWebhookID)
		return e, err
	}, `
		WITH taken AS (
			DELETE FROM event_outbox WHERE ctid = ANY (ARRAY (SELECT ctid FROM event_outbox ORDER BY id LIMIT $1))
			RETURNING *
		)
		SELECT workspace_id, type, occurred_at, actor, entrance, subject, details, content_hash, content_revision,
		       coalesce(agent_id, 0), coalesce(callback_webhook_id, '')
		FROM taken ORDER BY id`, planAfresh, SealBatch)
}

// appendToChains appends the events to their workspaces' logs, and returns those workspaces.
func appendToChains(ctx context.Context, tx pgx.Tx, events []unsealedEvent) ([]int64, error) {
	heads := map[int64]*audit.Head{}
	for _, event := range events {
		heads[event.workspaceID] = new(audit.Head)
	}
	workspaces := slices.Collect(maps.Keys(heads))
	var id int64
	var head audit.Head
	rows, _ := tx.Query(ctx, `
		SELECT w.id, w.name, coalesce(h.seq, 0), h.hash
		FROM workspaces w LEFT JOIN event_heads h ON h.workspace_id = w.id WHERE w.id = ANY ($1)`, workspaces)
	if _, err := pgx.ForEachRow(rows, []any{&id, &head.Workspace, &head.Seq, &head.Hash}, func() error {
		*heads[id] = head
		return nil
	}); err != nil {
		return nil, err
	}

	columns := []string{
		"workspace_id", "seq", "type", "occurred_at", "actor", "entrance", "subject", "details",
		"content_hash", "content_revision", "prev_hash", "hash",
	}
	if _, err := tx.CopyFrom(ctx, pgx.Identifier{"events"}, columns, pgx.CopyFromSlice(len(events), func(i int) ([]any, error) {
		e := &events[i]
		heads[e.workspaceID].Seal(&e.Event)
		return []any{e.workspaceID, e.Seq, e.Type, e.OccurredAt, e.Actor.Name, string(e.Actor.Entrance), e.Subject,
			string(e.Details), e.ContentHash, e.contentRevision, e.PrevHash, e.Hash}, nil
	})); err != nil {
		return nil, err
	}

	var batch pgx.Batch
	for id, head := range heads {
		batch.Queue(`
			INSERT INTO event_heads (workspace_id, seq, hash) VALUES ($1, $2, $3)
			ON CONFLICT (workspace_id) DO UPDATE SET seq = excluded.seq, hash = excluded.hash`, id, head.Seq, head.Hash)
	}
	return workspaces, tx.SendBatch(ctx, &batch).Close()
}

const sealPollEvery = 10 * time.Millisecond

func errSealerBehind() error {
	return problem.New(problem.Unavailable, "the latest events are not yet sealed; try again shortly")
}

// AwaitSealed returns once the workspace's events that are committed now are in its chain. It
// calls askToSeal for as long as they are not.
func (s EventStore) AwaitSealed(ctx context.Context, workspaceID int64, askToSeal func() error) error {
	newest, err := queryFirst(ctx, s.pool, pgx.RowTo[int64], `SELECT id FROM event_outbox WHERE workspace_id = $1 ORDER BY id DESC LIMIT 1`, workspaceID)
	left := newest
	for deadline := time.Now().Add(callTimeout); left != nil; {
		if time.Now().After(deadline) || ctx.Err() != nil {
			return errSealerBehind()
		}
		if err := askToSeal(); err != nil {
			return err
		}
		time.Sleep(sealPollEvery)
		left, err = queryFirst(ctx, s.pool, pgx.RowTo[int64],
			`SELECT id FROM event_outbox WHERE workspace_id = $1 AND id <= $2 LIMIT 1`, workspaceID, *newest)
	}
	return err
}

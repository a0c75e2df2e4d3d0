package postgres

import (
	"context"
	"net/url"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/postgres/jobs"
)

// WebhookStore keeps webhook endpoints, the log of deliveries to them, and the callbacks that are
// waiting for an endpoint.
type WebhookStore struct{ *connections }

const selectWebhooks = `
	SELECT w.workspace_id, w.id, w.url, w.events, coalesce(w.agent_id, 0), coalesce(p.name, ''),
	       CASE WHEN w.previous_secret_until > clock_timestamp()
	            THEN ARRAY[w.secret, w.previous_secret] ELSE ARRAY[w.secret] END,
	       w.created_at, w.disabled_at IS NOT NULL
	FROM webhooks w LEFT JOIN principals p ON (p.workspace_id, p.id) = (w.workspace_id, w.agent_id)`

func scanWebhook(row pgx.CollectableRow) (e webhook.Endpoint, err error) {
	err = row.Scan(&e.WorkspaceID, &e.ID, &e.URL, &e.Events, &e.AgentID, &e.Agent, &e.EncryptedSecrets, &e.CreatedAt, &e.Disabled)
	return e, err
}

// Get returns nil if the workspace has no endpoint with this id.
func (s WebhookStore) Get(ctx context.Context, workspaceID int64, id string) (*webhook.Endpoint, error) {
	if !ids.Webhook.Matches(id) {
		return nil, nil
	}
	return queryFirst(ctx, s.pool, scanWebhook, selectWebhooks+` WHERE w.workspace_id = $1 AND w.id = $2`, workspaceID, id)
}

// List lists a workspace's endpoints, oldest first.
func (s WebhookStore) List(ctx context.Context, workspaceID int64) ([]webhook.Endpoint, error) {
	return queryAll(ctx, s.pool, scanWebhook, selectWebhooks+` WHERE w.workspace_id = $1 ORDER BY w.created_at, w.id`, workspaceID)
}

// Create stores a new endpoint and sets its time, unless check refuses it. check sees the workspace's
// endpoints, and none is added meanwhile.
func (s WebhookStore) Create(ctx context.Context, caller auth.Caller, e *webhook.Endpoint, check func([]webhook.Endpoint) error) error {
	address, err := url.Parse(e.URL)
	if err != nil {
		return err
	}
	// Only the origin is recorded: a path or query may hold a token, and viewers read events.
	details := map[string]any{"origin": address.Scheme + "://" + address.Host, "events": e.Events, "agent": e.Agent}
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if err := lockWorkspace(ctx, tx, caller.Workspace.ID); err != nil {
			return err
		}
		existing, err := queryAll(ctx, tx, scanWebhook, selectWebhooks+` WHERE w.workspace_id = $1`, caller.Workspace.ID)
		if err != nil {
			return err
		}
		if err := check(existing); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, `
			INSERT INTO webhooks (workspace_id, id, url, events, agent_id, secret)
			VALUES (@workspace_id, @id, @url, @events, nullif(@agent_id::bigint, 0), @secret)
			RETURNING created_at`,
			named{
				"workspace_id": caller.Workspace.ID,
				"id":           e.ID,
				"url":          e.URL,
				"events":       e.Events,
				"agent_id":     e.AgentID,
				"secret":       e.EncryptedSecrets[0],
			},
		).Scan(&e.CreatedAt); err != nil {
			return err
		}
		return eventBy(caller, webhook.EventCreated, e.ID, details).record(ctx, tx)
	})
}

// RotateSecret makes the current secret the previous one. If seen is set, it does so only if that
// is the current one, and otherwise reports false.
func (s WebhookStore) RotateSecret(ctx context.Context, caller auth.Caller, id string, encrypted, seen []byte) (bool, error) {
	return s.execWithEvent(ctx, eventBy(caller, webhook.EventRotated, id, nil), `
		UPDATE webhooks
		SET secret                = @secret,
		    previous_secret       = secret,
		    previous_secret_until = clock_timestamp() + make_interval(secs => @overlap_seconds)
		WHERE workspace_id = @workspace_id AND id = @id AND secret = coalesce(@seen, secret)`,
		named{
			"workspace_id":    caller.Workspace.ID,
			"id":              id,
			"secret":          encrypted,
			"overlap_seconds": webhook.RotationOverlap.Seconds(),
			"seen":            seen,
		})
}

// Enable undoes a receiver's 410.
func (s WebhookStore) Enable(ctx context.Context, caller auth.Caller, id string) error {
	_, err := s.execWithEvent(ctx, eventBy(caller, webhook.EventEnabled, id, nil), `
		UPDATE webhooks SET disabled_at = NULL WHERE workspace_id = $1 AND id = $2 AND disabled_at IS NOT NULL`,
		caller.Workspace.ID, id)
	return err
}

// Delete removes an endpoint with its deliveries and their jobs.
func (s WebhookStore) Delete(ctx context.Context, caller auth.Caller, id string) error {
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		deleted, err := eventBy(caller, webhook.EventDeleted, id, nil).execRecorded(ctx, tx, `
			DELETE FROM webhooks WHERE workspace_id = $1 AND id = $2`, caller.Workspace.ID, id)
		if !deleted || err != nil {
			return err
		}
		return jobs.DropDeliveries(ctx, tx, id)
	})
}

package postgres

import (
	"context"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The clock and the freezes must be read after any wait for the row, so they are columns of `timed`: a
// condition could be pushed below the lock. The guard is the revision and not the status, which would have the
// planner use a partial index. With all the guards in `allowed` it expects one row, and updates by the primary key.
var changeApprovals = newBulk(`
	workspace_id bigint, id text, revision integer, at_deadline boolean, grants boolean, successor_tools text[], assumed_owner text,
	status text, decision_types text[], decided_by text[], cancelled_by text, revoked_by text, superseded_by text,
	holder_hash bytea, redeemed integer[], outcome_statuses text[], execution text, flagged boolean, goes_stale boolean,
	version integer, allows_at_deadline boolean, masked boolean, earlier_deadline timestamptz,
	open_to text[], closed_to text[], open_to_owner boolean, next_step_at timestamptz,
	salt bytea, body bytea, content_hash bytea, event text, actor text, entrance text, details text, callback_webhook_id text`, `
	allowed AS MATERIALIZED (
		SELECT i.*, timed.now, timed.frozen FROM input i, LATERAL (
			SELECT *, clock_timestamp() AS now, is_frozen(i.workspace_id, agent_id, tools) AS frozen,
			       CASE WHEN successor_tools IS NULL THEN false ELSE is_frozen(i.workspace_id, agent_id, successor_tools) END AS successor_frozen
			FROM (
				SELECT revision, due_at, agent_id, `+toolNames+` AS tools
				FROM approvals a WHERE workspace_id = i.workspace_id AND id = i.id FOR NO KEY UPDATE
			) locked
		) timed
		WHERE timed.revision = i.revision AND coalesce(now >= due_at, false) = at_deadline AND NOT (frozen AND grants) AND NOT successor_frozen
		  AND (assumed_owner IS NULL OR assumed_owner = (SELECT owner FROM principals WHERE workspace_id = i.workspace_id AND id = agent_id))
	), changed AS (
		UPDATE approvals a
		SET revision = c.revision + 1, status = c.status, decision_types = c.decision_types, decided_by = c.decided_by,
		    cancelled_by = nullif(c.cancelled_by, ''), revoked_by = nullif(c.revoked_by, ''), superseded_by = nullif(c.superseded_by, ''),
		    holder_hash = c.holder_hash, redeemed = c.redeemed, outcome_statuses = c.outcome_statuses,
		    execution = nullif(c.execution, ''), flagged = c.flagged, version = c.version,
		    allows_at_deadline = c.allows_at_deadline, masked = c.masked, expires_at = least(a.expires_at, c.earlier_deadline),
		    open_to = c.open_to, closed_to = c.closed_to, open_to_owner = c.open_to_owner, next_step_at = c.next_step_at,
		    closed_at  = coalesce(a.closed_at, CASE WHEN c.status <> 'pending' THEN now END),
		    claimed_at = coalesce(a.claimed_at, CASE WHEN c.holder_hash IS NOT NULL THEN now END),
		    revoked_at = coalesce(a.revoked_at, CASE WHEN c.revoked_by <> '' THEN now END),
		    stale_at   = CASE WHEN goes_stale THEN coalesce(a.stale_at, now + a.valid_for) END
		FROM allowed c WHERE a.workspace_id = c.workspace_id AND a.id = c.id
		RETURNING n, now, frozen, a.closed_at, a.claimed_at, a.revoked_at, a.stale_at, a.workspace_id, a.id, a.revision, a.agent_id,
		          salt, body, content_hash, event, actor, entrance, details, c.callback_webhook_id
	), said AS (
		INSERT INTO approval_answers (workspace_id, approval_id, revision, salt, body)
		SELECT workspace_id, id, revision, salt, body FROM changed WHERE body IS NOT NULL
	), recorded AS (
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details,
		                          content_hash, content_revision, agent_id, callback_webhook_id)
		SELECT workspace_id, event, now, actor, entrance, id, details,
		       content_hash, CASE WHEN content_hash IS NOT NULL THEN revision END, agent_id, nullif(callback_webhook_id, '')
		FROM changed
	)
	SELECT n, now, frozen, closed_at, claimed_at, revoked_at, stale_at FROM changed`)

// ApplyChange writes a change with its event, and sets its times. It returns ErrLostRace if somebody
// else changed the approval first, its deadline has passed, or a freeze forbids it.
func (s ApprovalStore) ApplyChange(ctx context.Context, actor audit.Actor, change approval.Change) error {
	defer s.recent.forget(change.From.ID)
	var batch statements
	applied, err := queueChange(&batch, actor, change, nil)
	if err == nil {
		err = queueSettledBy(&batch, change)
	}
	if err == nil {
		err = s.writes.send(ctx, &batch)
	}
	if err == nil && !*applied {
		return ErrLostRace
	}
	return err
}

// successorTools are those of a new approval in which rules allow something. A freeze on them forbids making way for it.
func queueChange(batch *statements, actor audit.Actor, change approval.Change, successorTools []string) (applied *bool, err error) {
	to := change.To
	var said audit.Content
	if !change.Content.Empty() {
		if said, err = audit.NewContent(change.Content); err != nil {
			return nil, err
		}
	}
	details, err := encodeDetails(to, change.Details, said)
	if err != nil {
		return nil, err
	}
	var callbackWebhookID string
	if change.Closes() {
		callbackWebhookID = to.CallbackWebhookID
	}
	if change.By != "" {
		actor = audit.Actor{Name: change.By, Entrance: audit.Policy}
	}
	var earlierDeadline *time.Time
	if to.ExpiresAt.Before(change.From.ExpiresAt) {
		earlierDeadline = &to.ExpiresAt
	}
	var assumedOwner *string
	if change.From.Cached {
		assumedOwner = &to.AgentOwner
	}
	audience := to.Audience()
	row := &bulkRow{of: changeApprovals, args: []any{
		to.WorkspaceID, to.ID, change.From.Revision, change.AtDeadline, change.Grants, successorTools, assumedOwner,
		string(to.Status), to.DecisionTypes(), to.DecidedBy, to.CancelledBy, to.RevokedBy, to.SupersededBy,
		to.HolderHash, to.Redeemed, to.OutcomeStatuses, string(to.Execution()), to.Flagged(), to.Claimable() || to.Status == approval.Stale,
		to.Version, to.AllowsAtDeadline(), to.HasSecrets(), earlierDeadline,
		audience.Groups, audience.Except, audience.OwnerToo, to.NextStepAt(),
		said.Salt, []byte(said.Body), said.Hash(), change.Event, actor.Name, string(actor.Entrance), details, callbackWebhookID,
	}, into: []any{&to.AsOf, &to.Frozen, &to.ClosedAt, &to.ClaimedAt, &to.RevokedAt, &to.StaleAt}}
	batch.queueRow(row)
	return &row.written, nil
}

// encodeDetails marks the events whose content an export may withhold.
func encodeDetails(a *approval.Approval, details map[string]any, content audit.Content) (string, error) {
	if a.Maskable && content.Body != nil {
		details[audit.Maskable] = true
	}
	encoded, err := rawjson.Marshal(details)
	return string(encoded), err
}

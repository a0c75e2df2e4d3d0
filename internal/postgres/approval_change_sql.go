package postgres

import (
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
)

// changeRow is one change to an approval, with all that its statement needs.
type changeRow struct {
	approval.Change
	actor    audit.Actor
	audience approval.Audience
	// answer is what people said in this change. It is empty if they said nothing.
	answer  audit.Content
	details string
	// successorTools are those of the new approval that this change makes way for, if rules allow
	// anything in that one. A freeze on them forbids the change.
	successorTools []string
}

// changeApprovals writes each change that passes its guards, together with its answer and its event.
var changeApprovals = newBulk(bulk[changeRow]{
	input: []inputColumn[changeRow]{
		// Which approval, and what the change was prepared for.
		{"workspace_id", "bigint", func(c *changeRow) any { return c.To.WorkspaceID }},
		{"id", "text", func(c *changeRow) any { return c.To.ID }},
		{"revision", "integer", func(c *changeRow) any { return c.From.Revision }},
		{"at_deadline", "boolean", func(c *changeRow) any { return c.AtDeadline }},
		{"releases", "boolean", func(c *changeRow) any { return c.Releases }},
		{"successor_tools", "text[]", func(c *changeRow) any { return c.successorTools }},
		{"assumed_owner", "text", func(c *changeRow) any { return c.assumedOwner() }},

		// Its new state.
		{"status", "text", func(c *changeRow) any { return string(c.To.Status) }},
		{"version", "integer", func(c *changeRow) any { return c.To.Version }},
		{"decision_types", "text[]", func(c *changeRow) any { return c.To.DecisionTypes() }},
		{"decided_by", "text[]", func(c *changeRow) any { return c.To.DecidedBy }},
		{"cancelled_by", "text", func(c *changeRow) any { return c.To.CancelledBy }},
		{"revoked_by", "text", func(c *changeRow) any { return c.To.RevokedBy }},
		{"superseded_by", "text", func(c *changeRow) any { return c.To.SupersededBy }},
		{"holder_hash", "bytea", func(c *changeRow) any { return c.To.HolderHash }},
		{"redeemed", "integer[]", func(c *changeRow) any { return c.To.Redeemed }},
		{"outcome_statuses", "text[]", func(c *changeRow) any { return c.To.OutcomeStatuses }},
		{"execution", "text", func(c *changeRow) any { return string(c.To.Execution()) }},
		{"flagged", "boolean", func(c *changeRow) any { return c.To.Flagged() }},
		{"masked", "boolean", func(c *changeRow) any { return c.To.HasSecrets() }},
		{"open_to", "text[]", func(c *changeRow) any { return c.audience.Groups }},
		{"closed_to", "text[]", func(c *changeRow) any { return c.audience.Except }},
		{"open_to_owner", "boolean", func(c *changeRow) any { return c.audience.OwnerToo }},

		// Its deadlines.
		{"allows_at_deadline", "boolean", func(c *changeRow) any { return c.To.AllowsAtDeadline() }},
		{"earlier_deadline", "timestamptz", func(c *changeRow) any { return c.earlierDeadline() }},
		{"goes_stale", "boolean", func(c *changeRow) any { return c.To.Claimable() || c.To.Status == approval.Stale }},
		{"next_step_at", "timestamptz", func(c *changeRow) any { return c.To.NextStepAt() }},

		// The answer and the event.
		{"salt", "bytea", func(c *changeRow) any { return c.answer.Salt }},
		{"body", "bytea", func(c *changeRow) any { return []byte(c.answer.Body) }},
		{"content_hash", "bytea", func(c *changeRow) any { return c.answer.Hash() }},
		{"event", "text", func(c *changeRow) any { return c.Event }},
		{"actor", "text", func(c *changeRow) any { return c.actor.Name }},
		{"entrance", "text", func(c *changeRow) any { return string(c.actor.Entrance) }},
		{"details", "text", func(c *changeRow) any { return c.details }},
		{"callback_webhook_id", "text", func(c *changeRow) any { return c.callbackWebhookID() }},
	},
	steps: changeSteps,
	results: fields[changeRow]{
		{"now", func(c *changeRow) any { return &c.To.AsOf }},
		{"frozen", func(c *changeRow) any { return &c.To.Frozen }},
		{"closed_at", func(c *changeRow) any { return &c.To.ClosedAt }},
		{"claimed_at", func(c *changeRow) any { return &c.To.ClaimedAt }},
		{"revoked_at", func(c *changeRow) any { return &c.To.RevokedAt }},
		{"stale_at", func(c *changeRow) any { return &c.To.StaleAt }},
	},
})

// The clock and the freezes must be read after any wait for the row, so they are columns of `timed`: a
// condition could be pushed below the lock. The guard is the revision and not the status, which would have the
// planner use a partial index. With all the guards in `allowed` it expects one row, and updates by the primary key.
const changeSteps = `
	allowed AS MATERIALIZED (
		SELECT i.*, timed.now, timed.frozen
		FROM input i, LATERAL (
			SELECT *,
			       clock_timestamp() AS now,
			       is_frozen(i.workspace_id, agent_id, tools) AS frozen,
			       CASE WHEN successor_tools IS NULL THEN false
			            ELSE is_frozen(i.workspace_id, agent_id, successor_tools) END AS successor_frozen
			FROM (
				SELECT revision, due_at, agent_id, ` + toolNames + ` AS tools
				FROM approvals a
				WHERE workspace_id = i.workspace_id AND id = i.id
				FOR NO KEY UPDATE
			) locked
		) timed
		WHERE timed.revision = i.revision AND coalesce(now >= due_at, false) = at_deadline
		  AND NOT (frozen AND releases)
		  AND NOT successor_frozen
		  AND (assumed_owner IS NULL
		       OR assumed_owner = (SELECT owner FROM principals WHERE workspace_id = i.workspace_id AND id = agent_id))
	), written AS (
		UPDATE approvals a
		SET revision           = c.revision + 1,
		    status             = c.status,
		    decision_types     = c.decision_types,
		    decided_by         = c.decided_by,
		    cancelled_by       = nullif(c.cancelled_by, ''),
		    revoked_by         = nullif(c.revoked_by, ''),
		    superseded_by      = nullif(c.superseded_by, ''),
		    holder_hash        = c.holder_hash,
		    redeemed           = c.redeemed,
		    outcome_statuses   = c.outcome_statuses,
		    execution          = nullif(c.execution, ''),
		    flagged            = c.flagged,
		    version            = c.version,
		    allows_at_deadline = c.allows_at_deadline,
		    masked             = c.masked,
		    expires_at         = least(a.expires_at, c.earlier_deadline),
		    open_to            = c.open_to,
		    closed_to          = c.closed_to,
		    open_to_owner      = c.open_to_owner,
		    next_step_at       = c.next_step_at,
		    closed_at          = coalesce(a.closed_at, CASE WHEN c.status <> 'pending' THEN now END),
		    claimed_at         = coalesce(a.claimed_at, CASE WHEN c.holder_hash IS NOT NULL THEN now END),
		    revoked_at         = coalesce(a.revoked_at, CASE WHEN c.revoked_by <> '' THEN now END),
		    stale_at           = CASE WHEN goes_stale THEN coalesce(a.stale_at, now + a.valid_for) END
		FROM allowed c
		WHERE a.workspace_id = c.workspace_id AND a.id = c.id
		RETURNING n, now, frozen, a.closed_at, a.claimed_at, a.revoked_at, a.stale_at,
		          a.workspace_id, a.id, a.revision, a.agent_id,
		          salt, body, content_hash, event, actor, entrance, details, c.callback_webhook_id
	), answers AS (
		INSERT INTO approval_answers (workspace_id, approval_id, revision, salt, body)
		SELECT workspace_id, id, revision, salt, body
		FROM written
		WHERE body IS NOT NULL
	), recorded AS (
		INSERT INTO event_outbox (
			workspace_id, type, occurred_at, actor, entrance, subject, details,
			content_hash, content_revision,
			agent_id, callback_webhook_id)
		SELECT
			workspace_id, event, now, actor, entrance, id, details,
			content_hash, CASE WHEN content_hash IS NOT NULL THEN revision END,
			agent_id, nullif(callback_webhook_id, '')
		FROM written
	)`

// assumedOwner is nil unless the approval came from the cache, whose idea of the agent's owner may be old.
func (c *changeRow) assumedOwner() *string {
	if !c.From.Cached {
		return nil
	}
	return &c.To.AgentOwner
}

func (c *changeRow) earlierDeadline() *time.Time {
	if !c.To.ExpiresAt.Before(c.From.ExpiresAt) {
		return nil
	}
	return &c.To.ExpiresAt
}

// callbackWebhookID is empty unless the change closes the approval, which is when its callback is due.
func (c *changeRow) callbackWebhookID() string {
	if !c.Closes() {
		return ""
	}
	return c.To.CallbackWebhookID
}

package postgres

import (
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
)

// insertRow is one new approval, with all that its statement needs.
type insertRow struct {
	*approval.Approval
	actor    audit.Actor
	audience approval.Audience
	content  audit.Content
	details  string
	// lifetime is how long it may stay pending. The deadline itself is set by the database's clock.
	lifetime time.Duration
	allows   bool
	// latestGrant is nil where a newer grant would change nothing.
	latestGrant *int
	// unconditional skips the guards on the policy, the freezes and the grants.
	unconditional    bool
	allowsAtDeadline bool
}

// insertApprovals writes each new approval that passes its guards, together with its request and its event.
var insertApprovals = newBulk(bulk[insertRow]{
	input: []inputColumn[insertRow]{
		// Whose it is, and what it was prepared for.
		{"workspace_id", "bigint", func(r *insertRow) any { return r.WorkspaceID }},
		{"id", "text", func(r *insertRow) any { return r.ID }},
		{"agent_id", "bigint", func(r *insertRow) any { return r.AgentID }},
		{"unconditional", "boolean", func(r *insertRow) any { return r.unconditional }},
		{"policy_version", "integer", func(r *insertRow) any { return r.PolicyVersion }},
		{"allows", "boolean", func(r *insertRow) any { return r.allows }},
		{"latest_grant", "integer", func(r *insertRow) any { return r.latestGrant }},

		// What it is found by.
		{"thread_id", "text", func(r *insertRow) any { return r.ThreadID }},
		{"interrupt_id", "text", func(r *insertRow) any { return r.InterruptID }},
		{"digest", "text", func(r *insertRow) any { return r.Digest }},
		{"labels", "text[]", func(r *insertRow) any { return labelPairs(r.Labels) }},
		{"masked_names", "text[]", func(r *insertRow) any { return r.MaskedNames() }},
		{"tools", "text[]", func(r *insertRow) any { return r.Tools() }},
		{"bare_tools", "text[]", func(r *insertRow) any { return r.BareTools() }},
		{"call_hashes", "uuid[]", func(r *insertRow) any { return r.CallHashes() }},

		// Its state.
		{"by_rule", "boolean[]", func(r *insertRow) any { return r.settledByRule() }},
		{"passive", "integer[]", func(r *insertRow) any { return r.NonExecutable }},
		{"masked", "boolean", func(r *insertRow) any { return r.HasSecrets() }},
		{"open_to", "text[]", func(r *insertRow) any { return r.audience.Groups }},
		{"closed_to", "text[]", func(r *insertRow) any { return r.audience.Except }},
		{"open_to_owner", "boolean", func(r *insertRow) any { return r.audience.OwnerToo }},
		{"callback_webhook_id", "text", func(r *insertRow) any { return r.CallbackWebhookID }},

		// Its deadlines.
		{"lifetime", "interval", func(r *insertRow) any { return r.lifetime }},
		{"allows_at_deadline", "boolean", func(r *insertRow) any { return r.allowsAtDeadline }},
		{"valid_for", "interval", func(r *insertRow) any { return r.ValidFor }},
		{"until_first_step", "interval", func(r *insertRow) any { return r.untilFirstStep() }},

		// The request and the event.
		{"salt", "bytea", func(r *insertRow) any { return r.content.Salt }},
		{"body", "bytea", func(r *insertRow) any { return []byte(r.content.Body) }},
		{"content_hash", "bytea", func(r *insertRow) any { return r.content.Hash() }},
		{"actor", "text", func(r *insertRow) any { return r.actor.Name }},
		{"entrance", "text", func(r *insertRow) any { return string(r.actor.Entrance) }},
		{"details", "text", func(r *insertRow) any { return r.details }},
	},
	steps: insertSteps,
	results: fields[insertRow]{
		{"now", func(r *insertRow) any { return &r.CreatedAt }},
		{"repeats", func(r *insertRow) any { return &r.Repeats }},
		{"frozen", func(r *insertRow) any { return &r.Frozen }},
	},
})

// The unique constraint decides: if another approval is current, nothing is inserted anywhere.
// A statement does not see its own rows in approval_calls, so it looks for repeats among them apart.
const insertSteps = `
	asked AS MATERIALIZED (
		SELECT *, ` + latestPolicy + ` AS latest_policy, ` + underFreeze + ` AS frozen,
		       latest_grant IS NULL OR latest_grant = ` + latestGrant + ` AS knows_grants
		FROM input a
	), request AS (
		INSERT INTO approval_requests (
			workspace_id, approval_id, agent_id,
			thread_id, interrupt_id, digest, labels,
			masked_names, call_hashes,
			salt, body)
		SELECT
			workspace_id, id, agent_id,
			thread_id, interrupt_id, digest, labels,
			coalesce(masked_names, '{}'), call_hashes,
			salt, body
		FROM asked
		WHERE unconditional OR policy_version = latest_policy AND NOT (frozen AND allows) AND knows_grants
		ON CONFLICT ON CONSTRAINT approval_requests_one_is_current DO NOTHING
		RETURNING approval_id AS id, clock_timestamp() AS now
	), written AS MATERIALIZED (
		SELECT *, EXISTS (
			SELECT FROM asked b
			WHERE b.n < a.n AND b.call_hashes && a.call_hashes AND b.id IN (SELECT id FROM request)
		) OR EXISTS (
			SELECT FROM unnest(a.call_hashes) c (hash), LATERAL (
				SELECT FROM approval_calls
				WHERE workspace_id = a.workspace_id AND call_hash = c.hash
				ORDER BY created_at LIMIT 1
			) found
		) AS repeats
		FROM asked a JOIN request USING (id)
	), calls AS (
		INSERT INTO approval_calls (workspace_id, call_hash, created_at, approval_id, action, by_rule)
		SELECT workspace_id, c.hash, now, id, c.n - 1, a.by_rule[c.n]
		FROM written a, unnest(call_hashes) WITH ORDINALITY c (hash, n)
	), recorded AS (
		INSERT INTO event_outbox (
			workspace_id, type, occurred_at, actor, entrance, subject, details,
			content_hash, content_revision, agent_id)
		SELECT
			workspace_id, 'approval.created', now, actor, entrance, id, details,
			content_hash, 1, agent_id
		FROM written
	), stored AS (
		INSERT INTO approvals (
			workspace_id, id, agent_id, tools,
			callback_webhook_id, valid_for,
			created_at, expires_at, next_step_at,
			bare_tools, policy_version, allows_at_deadline, masked, passive,
			open_to, closed_to, open_to_owner, repeats)
		SELECT
			workspace_id, id, agent_id, tools,
			nullif(callback_webhook_id, ''), nullif(valid_for, '0'),
			now, now + lifetime, now + until_first_step,
			bare_tools, policy_version, allows_at_deadline, masked, passive,
			open_to, closed_to, open_to_owner, repeats
		FROM written
	)`

// settledByRule says for each action whether the policy answers it, and not a person.
func (r *insertRow) settledByRule() []bool {
	byRule := make([]bool, len(r.Actions))
	for i, requirement := range r.Requirements {
		byRule[i] = requirement.Effect != approval.Reviewed
	}
	return byRule
}

// untilFirstStep is nil if it has no reminder and no escalation.
func (r *insertRow) untilFirstStep() *time.Duration {
	at := r.NextStepAt()
	if at == nil {
		return nil
	}
	return new(at.Sub(r.CreatedAt))
}

func labelPairs(labels map[string]string) []string {
	var pairs []string
	for key, value := range labels {
		pairs = append(pairs, key+":"+value)
	}
	return pairs
}

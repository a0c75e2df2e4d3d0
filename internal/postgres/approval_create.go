package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
)

// These are the Conditions of an approval a.
const (
	latestPolicy = `(SELECT coalesce(max(version), 0) FROM policies WHERE workspace_id = a.workspace_id)`
	underFreeze  = `EXISTS (SELECT FROM freezes f WHERE ` + freezeCovers + `)`
)

// The unique constraint decides: if another approval is current, nothing is inserted anywhere.
// A statement does not see its own rows in approval_calls, so it looks for repeats among them apart.
var insertApprovals = newBulk(`
	workspace_id bigint, id text, agent_id bigint, tools text[], bare_tools text[], unconditional boolean, policy_version integer, allows boolean,
	thread_id text, interrupt_id text, digest text, labels text[], masked_names text[], call_hashes uuid[], by_rule boolean[],
	callback_webhook_id text, valid_for interval, lifetime interval, until_first_step interval,
	allows_at_deadline boolean, masked boolean, passive integer[], open_to text[], closed_to text[], open_to_owner boolean,
	salt bytea, body bytea, content_hash bytea, actor text, entrance text, details text`, `
	asked AS MATERIALIZED (
		SELECT *, `+latestPolicy+` AS latest_policy, `+underFreeze+` AS frozen FROM input a
	), request AS (
		INSERT INTO approval_requests (workspace_id, approval_id, agent_id, thread_id, interrupt_id, digest, labels, masked_names,
		                               call_hashes, salt, body)
		SELECT workspace_id, id, agent_id, thread_id, interrupt_id, digest, labels, coalesce(masked_names, '{}'), call_hashes, salt, body
		FROM asked
		WHERE unconditional OR policy_version = latest_policy AND NOT (frozen AND allows)
		ON CONFLICT ON CONSTRAINT approval_requests_one_is_current DO NOTHING
		RETURNING approval_id AS id, clock_timestamp() AS now
	), accepted AS MATERIALIZED (
		SELECT *, EXISTS (
			SELECT FROM asked b WHERE b.n < a.n AND b.call_hashes && a.call_hashes AND b.id IN (SELECT id FROM request)
		) OR EXISTS (
			SELECT FROM unnest(a.call_hashes) c (hash), LATERAL (
				SELECT FROM approval_calls WHERE workspace_id = a.workspace_id AND call_hash = c.hash ORDER BY created_at LIMIT 1) found
		) AS repeats
		FROM asked a JOIN request USING (id)
	), calls AS (
		INSERT INTO approval_calls (workspace_id, call_hash, created_at, approval_id, action, by_rule)
		SELECT workspace_id, c.hash, now, id, c.n - 1, a.by_rule[c.n] FROM accepted a, unnest(call_hashes) WITH ORDINALITY c (hash, n)
	), recorded AS (
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details, content_hash, content_revision, agent_id)
		SELECT workspace_id, 'approval.created', now, actor, entrance, id, details, content_hash, 1, agent_id FROM accepted
	), stored AS (
		INSERT INTO approvals (workspace_id, id, agent_id, tools, callback_webhook_id, valid_for, created_at, expires_at, next_step_at,
		                       bare_tools, policy_version, allows_at_deadline, masked, passive, open_to, closed_to, open_to_owner, repeats)
		SELECT workspace_id, id, agent_id, tools, nullif(callback_webhook_id, ''), nullif(valid_for, '0'), now, now + lifetime, now + until_first_step,
		       bare_tools, policy_version, allows_at_deadline, masked, passive, open_to, closed_to, open_to_owner, repeats
		FROM accepted
	)
	SELECT n, now, repeats, frozen FROM accepted`)

const retireRequest = `
	UPDATE approval_requests SET is_current = NULL
	WHERE workspace_id = $1 AND approval_id = $2
	  AND (SELECT superseded_by FROM approvals WHERE workspace_id = $1 AND id = $2) = $3`

// Conditions are what a new approval depends on, besides its request.
type Conditions struct {
	PolicyVersion int
	Frozen        bool
}

// Conditions reads those that hold now.
func (s ApprovalStore) Conditions(ctx context.Context, a *approval.Approval) (Conditions, error) {
	conditions, err := lookUp(ctx, s.reads, pgx.RowToStructByPos[Conditions], `
		SELECT `+latestPolicy+`, `+underFreeze+`
		FROM (SELECT $1::bigint, $2::bigint, $3::text[], $4::text[]) a (workspace_id, agent_id, tools, bare_tools)`,
		a.WorkspaceID, a.AgentID, a.Tools(), a.BareTools())
	if err != nil {
		return Conditions{}, err
	}
	return *conditions, nil
}

// Creation is a new approval, with the changes that belong in the same commit.
type Creation struct {
	Approval *approval.Approval
	// Superseding retires the current approval, and Settling closes the new one. Either may be nil.
	Superseding, Settling *approval.Change
}

// Create stores an approval and sets its times. It returns ErrLostRace if
// some other approval is current, the one to supersede has changed, or the conditions are not those
// that it was prepared for. It drops Settling if that came too late.
func (s ApprovalStore) Create(ctx context.Context, actor audit.Actor, c *Creation) error {
	a := c.Approval
	lifetime := a.ExpiresAt.Sub(a.CreatedAt)
	// A batch is one round trip and one transaction.
	var batch statements
	if c.Superseding != nil {
		defer s.recent.forget(c.Superseding.From.ID)
		var allowedTools []string
		if a.AllowsAnything() {
			allowedTools = append(a.Tools(), a.BareTools()...)
		}
		if _, err := queueChange(&batch, actor, *c.Superseding, allowedTools); err != nil {
			return err
		}
		batch.Queue(retireRequest, a.WorkspaceID, c.Superseding.From.ID, a.ID)
	}
	content, err := audit.NewContent(approval.RequestContent{Request: a.Request, PolicyResult: a.PolicyResult})
	if err != nil {
		return err
	}
	inserted, err := queueInsert(&batch, actor, c, content, lifetime)
	if err != nil {
		return err
	}
	settled := new(bool)
	if c.Settling != nil {
		if settled, err = queueChange(&batch, actor, *c.Settling, nil); err != nil {
			return err
		}
	}
	queueSettledByRules(&batch, c)
	if err := s.writes.send(ctx, &batch); err != nil {
		return err
	}
	if !*inserted {
		return ErrLostRace
	}

	a.AsOf, a.ExpiresAt = a.CreatedAt, a.CreatedAt.Add(lifetime)
	if c.Settling == nil {
		s.recent.remember(*a, content.Body)
	}
	if !*settled {
		c.Settling = nil
		return nil
	}
	closed := c.Settling.To
	closed.CreatedAt, closed.ExpiresAt, closed.Repeats = a.CreatedAt, a.ExpiresAt, a.Repeats
	return nil
}

func queueInsert(batch *statements, actor audit.Actor, c *Creation, content audit.Content, lifetime time.Duration) (inserted *bool, err error) {
	a := c.Approval
	details, err := encodeDetails(a, a.CreationDetails(), content)
	if err != nil {
		return nil, err
	}
	byRule := make([]bool, len(a.Actions))
	for i, requirement := range a.Requirements {
		byRule[i] = requirement.Effect != approval.Reviewed
	}
	// Once the current approval is retired, its successor must be stored. Superseding checks the freezes.
	unconditional := c.Superseding != nil
	// What rules were to settle at once expires if that comes too late, since they may have cancelled it.
	allowsAtDeadline := c.Settling == nil && a.AllowsAtDeadline()
	audience := a.Audience()
	var untilFirstStep *time.Duration
	if at := a.NextStepAt(); at != nil {
		untilFirstStep = new(at.Sub(a.CreatedAt))
	}
	row := &bulkRow{of: insertApprovals, args: []any{
		a.WorkspaceID, a.ID, a.AgentID, a.Tools(), a.BareTools(), unconditional, a.PolicyVersion, a.AllowsAnything(),
		a.ThreadID, a.InterruptID, a.Digest, labelPairs(a.Labels), a.MaskedNames(), a.CallHashes(), byRule,
		a.CallbackWebhookID, a.ValidFor, lifetime, untilFirstStep,
		allowsAtDeadline, a.HasSecrets(), a.NonExecutable, audience.Groups, audience.Except, audience.OwnerToo,
		content.Salt, []byte(content.Body), content.Hash(), actor.Name, string(actor.Entrance), details,
	}, into: []any{&a.CreatedAt, &a.Repeats, &a.Frozen}}
	batch.queueRow(row)
	return &row.written, nil
}

func labelPairs(labels map[string]string) []string {
	var pairs []string
	for key, value := range labels {
		pairs = append(pairs, key+":"+value)
	}
	return pairs
}

package postgres

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// ExpiryBatch is the most approvals that one call expires.
const ExpiryBatch = 1000

// A rule approves at the deadline only if that is noticed soon. Any later, the service was down,
// and nobody could have rejected.
const allowedAtDeadline = `CASE WHEN a.allows_at_deadline AND a.due_at > statement_timestamp() - interval '5 minutes' THEN NOT ` + isFrozen + ` ELSE false END`

// Expired is an approval that has just expired or gone stale.
type Expired struct {
	WorkspaceID int64
	ID          string
	Status      approval.Status
}

// Expire writes one approval's expiry or staleness, if that is due. It waits for whoever holds the row.
func (s ApprovalStore) Expire(ctx context.Context, workspaceID int64, id string) ([]Expired, error) {
	return s.expire(ctx, `workspace_id = $1 AND id = $2`, ``, workspaceID, id)
}

// ExpireOverdue is Expire for a batch in a workspace, or in all of them if that is 0. It passes over
// rows that others hold, so one that a dead replica left locked holds up no other.
func (s ApprovalStore) ExpireOverdue(ctx context.Context, workspaceID int64) ([]Expired, error) {
	return s.expire(ctx, `($1::bigint = 0 OR workspace_id = $1)`, `SKIP LOCKED`, workspaceID)
}

// DueToBeAllowed lists a batch of the overdue approvals that expiry passes over, because rules
// will approve them.
func (s ApprovalStore) DueToBeAllowed(ctx context.Context, workspaceID int64) ([]wake.Topic, error) {
	return queryAll(ctx, s.pool, pgx.RowToStructByPos[wake.Topic], `
		SELECT workspace_id, id FROM approvals a
		WHERE ($1::bigint = 0 OR workspace_id = $1) AND due_at <= statement_timestamp() AND `+allowedAtDeadline+`
		ORDER BY due_at LIMIT `+strconv.Itoa(ExpiryBatch), workspaceID)
}

// DueToEscalate lists a batch of the approvals that have a reminder or an escalation due.
func (s ApprovalStore) DueToEscalate(ctx context.Context) ([]wake.Topic, error) {
	return queryAll(ctx, s.pool, pgx.RowToStructByPos[wake.Topic], `
		SELECT workspace_id, id FROM approvals WHERE next_step_at <= statement_timestamp() ORDER BY next_step_at LIMIT `+strconv.Itoa(ExpiryBatch))
}

// HasOverdue reports whether any of a workspace's approvals is due to expire or go stale.
func (s ApprovalStore) HasOverdue(ctx context.Context, workspaceID int64) (bool, error) {
	found, err := queryFirst(ctx, s.pool, pgx.RowTo[bool], `
		SELECT true FROM approvals WHERE due_at <= statement_timestamp() AND workspace_id = $1 ORDER BY due_at LIMIT 1`, workspaceID)
	return found != nil, err
}

// expire compares with the statement's start. That can only be earlier than the clock, which errs on the
// safe side here and lets the index be used.
func (s ApprovalStore) expire(ctx context.Context, which, ifLocked string, args ...any) ([]Expired, error) {
	expired, err := queryAll(ctx, s.pool, pgx.RowToStructByPos[Expired], `
		WITH due AS MATERIALIZED (
			SELECT workspace_id, id FROM approvals a
			WHERE `+which+` AND due_at <= statement_timestamp() AND NOT `+allowedAtDeadline+`
			ORDER BY due_at LIMIT `+strconv.Itoa(ExpiryBatch)+` FOR NO KEY UPDATE `+ifLocked+`
		), expired AS (
			UPDATE approvals a
			SET status = CASE a.status WHEN 'pending' THEN 'expired' ELSE 'stale' END,
			    revision = a.revision + 1, closed_at = coalesce(a.closed_at, clock_timestamp()),
			    open_to = NULL, closed_to = NULL, next_step_at = NULL
			FROM due WHERE a.workspace_id = due.workspace_id AND a.id = due.id
			RETURNING a.*
		), events AS (
			INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, agent_id, callback_webhook_id)
			SELECT workspace_id, 'approval.' || status, CASE status WHEN 'expired' THEN closed_at ELSE clock_timestamp() END,
			       '', 'system', id, agent_id, CASE status WHEN 'expired' THEN callback_webhook_id END
			FROM expired
		)
		SELECT workspace_id, id, status::text FROM expired`, args...)
	for _, a := range expired {
		s.cache.forget(a.ID)
	}
	return expired, err
}

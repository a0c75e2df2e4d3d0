package postgres

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// Scope is the approvals that a caller may see: a workspace's, or only one agent's among them.
type Scope struct {
	WorkspaceID int64
	// AgentID is 0 for every agent.
	AgentID int64
}

func (s Scope) has(a *approval.Approval) bool {
	return a.WorkspaceID == s.WorkspaceID && (s.AgentID == 0 || a.AgentID == s.AgentID)
}

const selectApprovals = `
	SELECT a.workspace_id, a.id, a.agent_id, p.name, p.owner, a.status, a.revision, a.version,
	       a.decision_types, a.decided_by, coalesce(a.cancelled_by, ''), coalesce(a.revoked_by, ''),
	       coalesce(a.superseded_by, ''), a.holder_hash, a.redeemed, a.outcome_statuses,
	       coalesce(a.valid_for, '0'), coalesce(a.callback_webhook_id, ''),
	       a.created_at, a.expires_at, a.closed_at, a.claimed_at, a.revoked_at, a.stale_at, a.erased_at,
	       a.passive, a.policy_version, a.repeats, EXISTS (SELECT FROM freezes f WHERE ` + freezeCovers + `), clock_timestamp(), coalesce(r.digest, ''), r.body,
	       CASE WHEN a.revision > 1 THEN ARRAY (
	           SELECT body FROM approval_answers WHERE workspace_id = a.workspace_id AND approval_id = a.id ORDER BY revision
	       ) END
	FROM approvals a
	JOIN principals p             ON (p.workspace_id, p.id) = (a.workspace_id, a.agent_id)
	LEFT JOIN approval_requests r ON (r.workspace_id, r.approval_id) = (a.workspace_id, a.id)`

func scanApproval(row pgx.CollectableRow) (a approval.Approval, err error) {
	var decisionTypes []string
	// These are the driver's own bytes. Decoding copies all that it keeps, before the next row is read.
	var request pgtype.DriverBytes
	var answers []pgtype.DriverBytes
	defer letGoOf(row)
	if err := row.Scan(&a.WorkspaceID, &a.ID, &a.AgentID, &a.Agent, &a.AgentOwner, &a.Status, &a.Revision, &a.Version,
		&decisionTypes, &a.DecidedBy, &a.CancelledBy, &a.RevokedBy,
		&a.SupersededBy, &a.HolderHash, &a.Redeemed, &a.OutcomeStatuses,
		&a.ValidFor, &a.CallbackWebhookID,
		&a.CreatedAt, &a.ExpiresAt, &a.ClosedAt, &a.ClaimedAt, &a.RevokedAt, &a.StaleAt, &a.ErasedAt,
		&a.NonExecutable, &a.PolicyVersion, &a.Repeats, &a.Frozen, &a.AsOf, &a.Digest, &request, &answers); err != nil {
		return a, err
	}
	if a.ErasedAt != nil {
		for _, decisionType := range decisionTypes {
			a.Decisions = append(a.Decisions, approval.Decision{Type: approval.DecisionType(decisionType)})
		}
		return a, nil
	}
	for _, body := range answers {
		var part approval.ResponseContent
		if err := json.Unmarshal(body, &part); err != nil {
			return a, err
		}
		a.ResponseContent = a.With(part)
	}
	err = readAsked(&a, request)
	return a, err
}

// letGoOf frees a large row's buffer. Its connection would otherwise refer to it until it next reads a row as wide.
func letGoOf(row pgx.CollectableRow) { clear(row.RawValues()) }

// Get returns nil if the scope has none with this id.
func (s ApprovalStore) Get(ctx context.Context, scope Scope, id string) (*approval.Approval, error) {
	if !ids.Approval.Matches(id) {
		return nil, nil
	}
	// The agent is checked here and not in SQL, where it would tempt the planner to another index.
	a, err := lookUp(ctx, s.reads, scanApproval, selectApprovals+` WHERE a.workspace_id = $1 AND a.id = $2`, scope.WorkspaceID, id)
	if a == nil || !scope.has(a) {
		return nil, err
	}
	if a.Revision > 1 {
		s.recent.forget(id)
	}
	if err := s.AddConflictedPeople(ctx, scope, a); err != nil {
		return nil, err
	}
	return a, s.AddEarlier(ctx, a)
}

// Outline returns an approval with no content: its agent, status, deadlines and the names of its actions.
func (s ApprovalStore) Outline(ctx context.Context, workspaceID int64, id string) (*approval.Approval, error) {
	return lookUp(ctx, s.reads, func(row pgx.CollectableRow) (a approval.Approval, err error) {
		var tools []string
		err = row.Scan(&a.WorkspaceID, &a.ID, &a.Agent, &a.Status, &a.ExpiresAt, &a.StaleAt, &a.AsOf, &tools)
		for _, tool := range tools {
			a.Actions = append(a.Actions, approval.Action{Name: tool})
		}
		return a, err
	}, `
		SELECT a.workspace_id, a.id, p.name, a.status, a.expires_at, a.stale_at, clock_timestamp(), a.tools
		FROM approvals a JOIN principals p ON (p.workspace_id, p.id) = (a.workspace_id, a.agent_id)
		WHERE a.workspace_id = $1 AND a.id = $2`, workspaceID, id)
}

// ContentBytes returns how much a read of the approval would take, without making it.
func (s ApprovalStore) ContentBytes(ctx context.Context, workspaceID int64, id string) (int, error) {
	size, err := lookUp(ctx, s.reads, pgx.RowTo[int], `
		SELECT coalesce(sum(octet_length(body)), 0) FROM (
			SELECT body FROM approval_requests WHERE workspace_id = $1 AND approval_id = $2
			UNION ALL SELECT body FROM approval_answers WHERE workspace_id = $1 AND approval_id = $2
		) content`, workspaceID, id)
	if err != nil {
		return 0, err
	}
	return *size, nil
}

// TimeLeft returns how long a pending approval has until its deadline, without reading its
// content. It is not positive for one that is overdue, closed or not in the scope, unless
// another replica has closed it and the wake for that is yet to come.
func (s ApprovalStore) TimeLeft(ctx context.Context, scope Scope, id string) (time.Duration, error) {
	if !ids.Approval.Matches(id) {
		return 0, nil
	}
	if entry, found := s.recent.find(scope, id); found {
		return entry.facts.ExpiresAt.Sub(entry.facts.AsOf), nil
	}
	left, err := lookUp(ctx, s.reads, pgx.RowTo[time.Duration], `
		SELECT expires_at - clock_timestamp() FROM approvals
		WHERE workspace_id = $1 AND id = $2 AND closed_at IS NULL AND $3::bigint IN (0, agent_id)`,
		scope.WorkspaceID, id, scope.AgentID)
	if left == nil {
		return 0, err
	}
	return *left, nil
}

// CurrentIDs returns the current approval of each agent that uses these names, two at
// most. A non-empty agent narrows it to that one.
func (s ApprovalStore) CurrentIDs(ctx context.Context, scope Scope, agent, threadID, interruptID string) ([]string, error) {
	if slices.ContainsFunc([]string{threadID, interruptID}, func(name string) bool { return ids.CheckName(name) != nil }) {
		return nil, nil
	}
	if err := s.completeMaskedNames(ctx, scope, approval.Filter{ThreadID: threadID}); err != nil {
		return nil, err
	}
	return all(ctx, s.pool, pgx.RowTo[string], `
		SELECT approval_id FROM approval_requests
		WHERE workspace_id = $1 AND thread_id = $2 AND interrupt_id = $3 AND is_current
		  AND (agent_id = $4 OR $4::bigint = 0 AND NOT masked_names && ARRAY[$2::text, $3::text])
		  AND ($5::text = '' OR agent_id = (SELECT id FROM principals WHERE workspace_id = $1 AND name_key = $5))
		LIMIT 2`,
		scope.WorkspaceID, threadID, interruptID, scope.AgentID, ids.Fold(agent))
}

// Closed returns those of the topics whose approvals are no longer pending, and have no answer under a freeze.
func (s ApprovalStore) Closed(ctx context.Context, topics []wake.Topic) ([]wake.Topic, error) {
	workspaces, approvals := make([]int64, len(topics)), make([]string, len(topics))
	for i, topic := range topics {
		workspaces[i], approvals[i] = topic.WorkspaceID, topic.ApprovalID
	}
	// The subquery makes it one lookup for each waiter, however large the table.
	return all(ctx, s.pool, pgx.RowToStructByPos[wake.Topic], `
		SELECT w.workspace_id, w.id
		FROM unnest($1::bigint[], $2::text[]) AS w (workspace_id, id)
		WHERE (
			SELECT CASE WHEN status = 'pending' THEN false WHEN num_nonnulls(claimed_at, superseded_by, erased_at) > 0 THEN true
			            ELSE NOT `+isFrozen+` END
			FROM approvals a WHERE a.workspace_id = w.workspace_id AND a.id = w.id)`,
		workspaces, approvals)
}

// PendingCount counts one agent's pending approvals.
func (s ApprovalStore) PendingCount(ctx context.Context, scope Scope) (int, error) {
	count, err := first(ctx, s.pool, pgx.RowTo[int], `
		SELECT count(*) FROM approvals WHERE workspace_id = $1 AND status = 'pending' AND agent_id = $2`,
		scope.WorkspaceID, scope.AgentID)
	if err != nil {
		return 0, err
	}
	return *count, nil
}

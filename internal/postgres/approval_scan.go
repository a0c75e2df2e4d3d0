package postgres

import (
	"encoding/json"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/approvald/approvald/internal/approval"
)

func readAsked(a *approval.Approval, body []byte) error {
	var asked approval.RequestContent
	err := json.Unmarshal(body, &asked)
	a.Request, a.PolicyResult = asked.Request, asked.PolicyResult
	return err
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

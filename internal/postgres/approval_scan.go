package postgres

import (
	"encoding/json"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/approvald/approvald/internal/approval"
)

func decodeRequest(a *approval.Approval, body []byte) error {
	var content approval.RequestContent
	err := json.Unmarshal(body, &content)
	a.Request = content.Request
	a.PolicyResult = content.PolicyResult
	return err
}

// approvalRow is an approval as it is stored, before its content is decoded.
type approvalRow struct {
	approval.Approval
	decisionTypes []string
	// These are the driver's own bytes. Decoding copies all that it keeps, before the next row is read.
	request pgtype.DriverBytes
	answers []pgtype.DriverBytes
}

// approvalFields are read from an approval a, its agent p and its request r, which erasure removes.
var approvalFields = fields[approvalRow]{
	{"a.workspace_id", func(r *approvalRow) any { return &r.WorkspaceID }},
	{"a.id", func(r *approvalRow) any { return &r.ID }},
	{"a.agent_id", func(r *approvalRow) any { return &r.AgentID }},
	{"p.name", func(r *approvalRow) any { return &r.Agent }},
	{"p.owner", func(r *approvalRow) any { return &r.AgentOwner }},

	{"a.status", func(r *approvalRow) any { return &r.Status }},
	{"a.revision", func(r *approvalRow) any { return &r.Revision }},
	{"a.version", func(r *approvalRow) any { return &r.Version }},
	{"a.decision_types", func(r *approvalRow) any { return &r.decisionTypes }},
	{"a.decided_by", func(r *approvalRow) any { return &r.DecidedBy }},
	{"coalesce(a.cancelled_by, '')", func(r *approvalRow) any { return &r.CancelledBy }},
	{"coalesce(a.revoked_by, '')", func(r *approvalRow) any { return &r.RevokedBy }},
	{"coalesce(a.superseded_by, '')", func(r *approvalRow) any { return &r.SupersededBy }},
	{"a.holder_hash", func(r *approvalRow) any { return &r.HolderHash }},
	{"a.redeemed", func(r *approvalRow) any { return &r.Redeemed }},
	{"a.outcome_statuses", func(r *approvalRow) any { return &r.OutcomeStatuses }},
	{"coalesce(a.callback_webhook_id, '')", func(r *approvalRow) any { return &r.CallbackWebhookID }},
	{"a.passive", func(r *approvalRow) any { return &r.NonExecutable }},
	{"a.policy_version", func(r *approvalRow) any { return &r.PolicyVersion }},
	{"a.repeats", func(r *approvalRow) any { return &r.Repeats }},
	{underFreeze, func(r *approvalRow) any { return &r.Frozen }},

	{"coalesce(a.valid_for, '0')", func(r *approvalRow) any { return &r.ValidFor }},
	{"a.created_at", func(r *approvalRow) any { return &r.CreatedAt }},
	{"a.expires_at", func(r *approvalRow) any { return &r.ExpiresAt }},
	{"a.closed_at", func(r *approvalRow) any { return &r.ClosedAt }},
	{"a.claimed_at", func(r *approvalRow) any { return &r.ClaimedAt }},
	{"a.revoked_at", func(r *approvalRow) any { return &r.RevokedAt }},
	{"a.stale_at", func(r *approvalRow) any { return &r.StaleAt }},
	{"a.erased_at", func(r *approvalRow) any { return &r.ErasedAt }},
	{"clock_timestamp()", func(r *approvalRow) any { return &r.AsOf }},

	{"coalesce(r.digest, '')", func(r *approvalRow) any { return &r.Digest }},
	{"r.body", func(r *approvalRow) any { return &r.request }},
	{selectAnswers, func(r *approvalRow) any { return &r.answers }},
}

const selectAnswers = `
	CASE WHEN a.revision > 1 THEN ARRAY (
		SELECT body FROM approval_answers WHERE workspace_id = a.workspace_id AND approval_id = a.id ORDER BY revision
	) END`

var (
	selectApprovals = `
		SELECT ` + approvalFields.selectList() + `
		FROM approvals a
		JOIN principals p             ON (p.workspace_id, p.id) = (a.workspace_id, a.agent_id)
		LEFT JOIN approval_requests r ON (r.workspace_id, r.approval_id) = (a.workspace_id, a.id)`
	selectApprovalByID = selectApprovals + ` WHERE a.workspace_id = $1 AND a.id = $2`
)

func scanApproval(row pgx.CollectableRow) (approval.Approval, error) {
	defer releaseRow(row)
	var stored approvalRow
	err := row.Scan(approvalFields.targets(&stored)...)
	if err == nil {
		err = stored.decode()
	}
	return stored.Approval, err
}

// decode fills in the content. Of an erased approval's, only the types of its decisions are left.
func (r *approvalRow) decode() error {
	if r.ErasedAt != nil {
		for _, decisionType := range r.decisionTypes {
			r.Decisions = append(r.Decisions, approval.Decision{Type: approval.DecisionType(decisionType)})
		}
		return nil
	}
	for _, body := range r.answers {
		var part approval.ResponseContent
		if err := json.Unmarshal(body, &part); err != nil {
			return err
		}
		r.ResponseContent = r.With(part)
	}
	return decodeRequest(&r.Approval, r.request)
}

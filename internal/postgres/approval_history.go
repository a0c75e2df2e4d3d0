package postgres

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/paging"
)

const (
	decidedByPerson = `EXISTS (SELECT FROM unnest(a.decided_by) decider WHERE decider NOT LIKE 'rule:%')`

	// A vote that was outvoted or withdrawn takes a second person, so one person's approval of everything hides none.
	mayHoldObjection = `a.revision > 1 AND (a.status <> 'decided' OR ` + decidedByPerson + `
		AND (cardinality(a.decided_by) > 1 OR NOT a.decision_types <@ '{approve}'))`
)

// ApprovedByPeople returns a page of the approvals in which a person approved something, newest first. It leaves out erased ones.
func (s ApprovalStore) ApprovedByPeople(ctx context.Context, workspaceID int64, request paging.Request) (paging.Page[approval.Approval], error) {
	query := matchingFilter(Scope{WorkspaceID: workspaceID}, approval.Filter{NewestFirst: true})
	query.where(`a.erased_at IS NULL AND 'approve' = ANY (a.decision_types) AND ` + decidedByPerson)
	return s.historyPage(ctx, query, request, scanApproval)
}

// MayHoldObjections returns a page of approvals, newest first, among which are all that a person refused, edited,
// answered, cancelled or revoked any part of. An erased one comes with the names of its tools and the types of its votes.
func (s ApprovalStore) MayHoldObjections(ctx context.Context, workspaceID int64, request paging.Request) (paging.Page[approval.Approval], error) {
	query := matchingFilter(Scope{WorkspaceID: workspaceID}, approval.Filter{NewestFirst: true})
	query.selectFrom = selectWithErasedFacts
	query.where(mayHoldObjection)
	return s.historyPage(ctx, query, request, scanWithErasedFacts)
}

// historyPage keeps the planner to the index by age. Without statistics, it would sort all that is left for every page.
func (s ApprovalStore) historyPage(
	ctx context.Context, query *listQuery, request paging.Request, scan pgx.RowToFunc[approval.Approval],
) (page paging.Page[approval.Approval], err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT set_config('enable_sort', 'off', true), set_config('jit', 'off', true)`); err != nil {
			return err
		}
		page, err = listPage(ctx, tx, query, request, scan, (*approval.Approval).Cursor)
		return err
	})
	return page, err
}

// The votes that closed nothing are left only in the audit log, or in its outbox if they are not sealed yet.
var selectWithErasedFacts = `
	SELECT ` + approvalFields.selectList() + `, a.tools,
	       CASE WHEN a.erased_at IS NOT NULL AND a.policy_version > 0 THEN ARRAY (
	           SELECT json_build_object('by', actor, 'types', details::json -> 'votes')::text
	           FROM (SELECT workspace_id, subject, type, actor, details FROM events
	                 UNION ALL SELECT workspace_id, subject, type, actor, details FROM event_outbox) e
	           WHERE e.workspace_id = a.workspace_id AND e.subject = a.id AND e.type = '` + approval.EventVoted + `'
	       ) END
	FROM approvals a
	JOIN principals p             ON (p.workspace_id, p.id) = (a.workspace_id, a.agent_id)
	LEFT JOIN approval_requests r ON (r.workspace_id, r.approval_id) = (a.workspace_id, a.id)`

func scanWithErasedFacts(row pgx.CollectableRow) (approval.Approval, error) {
	defer releaseRow(row)
	var stored approvalRow
	var tools, ballots []string
	if err := row.Scan(slices.Concat(approvalFields.targets(&stored), []any{&tools, &ballots})...); err != nil {
		return approval.Approval{}, err
	}
	if err := stored.decode(); err != nil || stored.ErasedAt == nil {
		return stored.Approval, err
	}
	for _, tool := range tools {
		stored.Actions = append(stored.Actions, approval.Action{Name: tool})
	}
	for _, encoded := range ballots {
		var ballot struct {
			By    string
			Types []approval.DecisionType
		}
		if err := json.Unmarshal([]byte(encoded), &ballot); err != nil {
			return approval.Approval{}, err
		}
		for action, decision := range ballot.Types {
			if decision != "" {
				stored.Votes = append(stored.Votes, approval.Vote{Action: action, By: ballot.By, Decision: approval.Decision{Type: decision}})
			}
		}
	}
	return stored.Approval, nil
}

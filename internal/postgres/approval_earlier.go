package postgres

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
)

// These bound what one read fetches of other approvals' decisions. Beyond them, only the type is shown.
const (
	maxEarlierDecisions     = 500
	maxEarlierDecisionBytes = 64 << 10
	// One decision is shown with every action that repeats its call, so their sum is bounded too.
	maxEarlierBytes = 1 << 20
)

const selectEarlier = `
	SELECT k.n - 1, c.action, a.id, a.created_at, a.status,
	       coalesce(a.decision_types[c.action + 1], CASE c.result WHEN 'reject' THEN c.result END, ''),
	       CASE WHEN c.result = 'reject' OR a.decided_by IS NOT NULL THEN coalesce(c.decided_by, a.decided_by)
	            ELSE array_remove(ARRAY[a.cancelled_by], NULL) END,
	       CASE WHEN a.claimed_at IS NULL THEN '' ELSE coalesce(a.outcome_statuses[c.action + 1], 'unknown') END,
	       a.masked
	FROM unnest(@call_hashes::uuid[], @befores::timestamptz[]) WITH ORDINALITY k (call_hash, before, n),
	LATERAL (
		SELECT approval_id, action, result, decided_by FROM approval_calls
		WHERE workspace_id = @workspace_id AND call_hash = k.call_hash AND created_at < k.before
		ORDER BY created_at DESC LIMIT @limit
	) c,
	LATERAL (SELECT * FROM approvals WHERE workspace_id = @workspace_id AND id = c.approval_id OFFSET 0) a
	ORDER BY k.n, a.created_at DESC`

// earlierCall is an earlier ask, with the approval that repeats it and its own action's position.
type earlierCall struct {
	approval.EarlierAsk
	repeatedBy *approval.Approval
	position   int
}

type actionKey struct {
	approvalID string
	position   int
}

// AddEarlier finds the earlier asks of the same calls, and sets Earlier. The approvals must be of one workspace.
func (s ApprovalStore) AddEarlier(ctx context.Context, approvals ...*approval.Approval) error {
	var wanted []earlierCall
	var hashes []approval.CallHash
	var befores []time.Time
	for _, a := range approvals {
		if !a.Repeats {
			continue
		}
		for action, hash := range a.CallHashes() {
			wanted = append(wanted, earlierCall{EarlierAsk: approval.EarlierAsk{Action: action}, repeatedBy: a})
			hashes = append(hashes, hash)
			befores = append(befores, a.CreatedAt)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	workspaceID := approvals[0].WorkspaceID
	found, err := lookUpAll(ctx, s.reads, func(row pgx.CollectableRow) (c earlierCall, err error) {
		var n int
		err = row.Scan(&n, &c.position, &c.ApprovalID, &c.CreatedAt, &c.Status, &c.Type, &c.By, &c.Reported, &c.HasSecrets)
		c.repeatedBy = wanted[n].repeatedBy
		c.Action = wanted[n].Action
		return c, err
	}, selectEarlier, named{
		"workspace_id": workspaceID,
		"call_hashes":  hashes,
		"befores":      befores,
		"limit":        approval.MaxEarlier,
	})
	if err != nil {
		return err
	}
	decisions, err := s.earlierDecisions(ctx, workspaceID, found)
	if err != nil {
		return err
	}
	masked, err := s.maskedDecisions(ctx, workspaceID, found)
	room := maxEarlierBytes
	for _, call := range found {
		action := actionKey{call.ApprovalID, call.position}
		if size := max(decisions[action].ContentBytes(), masked[action].ContentBytes()); call.Type != "" && size <= room {
			call.Decision = decisions[action]
			call.MaskedDecision = masked[action]
			room -= size
		}
		if slices.Contains(call.repeatedBy.NonExecutable, call.Action) {
			call.Reported = ""
		}
		call.repeatedBy.Earlier = append(call.repeatedBy.Earlier, call.EarlierAsk)
	}
	return err
}

// withDecisionContent lists the approvals whose decisions may say more than their type.
func withDecisionContent(calls []earlierCall) (wanted []string) {
	for _, call := range calls {
		if call.Type != "" && call.Type != approval.Approve && len(wanted) < maxEarlierDecisions && !slices.Contains(wanted, call.ApprovalID) {
			wanted = append(wanted, call.ApprovalID)
		}
	}
	return wanted
}

// earlierDecisions reads the decisions that have content, and the rejections in batches that were never decided.
func (s ApprovalStore) earlierDecisions(ctx context.Context, workspaceID int64, calls []earlierCall) (map[actionKey]approval.Decision, error) {
	wanted := withDecisionContent(calls)
	if wanted == nil {
		return nil, nil
	}
	decisions := map[actionKey]approval.Decision{}
	_, err := queryAll(ctx, s.pool, func(row pgx.CollectableRow) (id string, err error) {
		var body []byte
		var part approval.ResponseContent
		if err = row.Scan(&id, &body); err == nil {
			err = json.Unmarshal(body, &part)
		}
		for _, vote := range part.Votes {
			if vote.Type == approval.Reject {
				decisions[actionKey{id, vote.Action}] = vote.Decision
			}
		}
		for position, decision := range part.Decisions {
			decisions[actionKey{id, position}] = decision
		}
		return id, err
	}, `
		SELECT approval_id, body FROM unnest(@ids::text[]) k (id), LATERAL (
			SELECT * FROM approval_answers
			WHERE workspace_id = @workspace_id AND approval_id = k.id AND octet_length(body) <= @max_bytes OFFSET 0
		) answers`, named{"workspace_id": workspaceID, "ids": wanted, "max_bytes": maxEarlierDecisionBytes})
	return decisions, err
}

// maskedDecisions reads whole approvals, since a mask depends on the request and on every edit.
func (s ApprovalStore) maskedDecisions(ctx context.Context, workspaceID int64, calls []earlierCall) (map[actionKey]approval.Decision, error) {
	wanted := withDecisionContent(slices.DeleteFunc(slices.Clone(calls), func(call earlierCall) bool { return !call.HasSecrets }))
	if wanted == nil {
		return nil, nil
	}
	found, err := queryAll(ctx, s.pool, scanApproval, `
		SELECT whole.* FROM unnest(@ids::text[]) k (id), LATERAL (`+selectApprovals+`
			WHERE a.workspace_id = @workspace_id AND a.id = k.id AND @max_bytes >= octet_length(r.body) + (
				SELECT sum(octet_length(body)) FROM approval_answers WHERE workspace_id = @workspace_id AND approval_id = k.id)
			OFFSET 0
		) whole`, named{"workspace_id": workspaceID, "ids": wanted, "max_bytes": maxEarlierDecisionBytes})
	decisions := map[actionKey]approval.Decision{}
	for i := range found {
		for position, review := range found[i].ForOthers().Reviews() {
			if !review.Open() {
				decisions[actionKey{found[i].ID, position}] = *review.Decision
			}
		}
	}
	return decisions, err
}

package postgres

import (
	"crypto/sha256"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// recordSettlements notes what became of each action, for later asks of the same call to find.
//
// It follows a statement that may have lost a race, so it looks for what that was to store. A winner
// that stored the same answer settled the same. The hash of an edit joins the request's, for erasure to find.
const recordSettlements = `
	WITH stored AS MATERIALIZED (
		SELECT created_at FROM approvals
		WHERE workspace_id = @workspace_id AND id = @id
		  AND (@answer_hash::bytea IS NULL OR @answer_hash = (
			SELECT sha256(body) FROM approval_answers
			WHERE workspace_id = @workspace_id AND approval_id = @id AND revision = @revision))
	), settled AS MATERIALIZED (
		SELECT * FROM stored,
		unnest(@actions::integer[], @call_hashes::uuid[], @are_edits::boolean[], @results::text[], @deciders::jsonb[])
		       s (action, hash, is_edit, result, deciders)
	), keys AS (
		UPDATE approval_requests SET call_hashes = call_hashes || ARRAY (SELECT hash FROM settled WHERE is_edit)
		WHERE workspace_id = @workspace_id AND approval_id = @id AND EXISTS (SELECT FROM settled WHERE is_edit)
	)
	INSERT INTO approval_calls (
		workspace_id, call_hash, created_at, approval_id,
		action, by_rule, is_edit, result,
		decided_by, settled_at)
	SELECT
		@workspace_id, hash, created_at, @id,
		action, false, is_edit, result,
		ARRAY (SELECT jsonb_array_elements_text(deciders)), clock_timestamp()
	FROM settled
	ON CONFLICT ON CONSTRAINT approval_calls_pkey
	DO UPDATE SET result = excluded.result, decided_by = excluded.decided_by, settled_at = excluded.settled_at`

// queueSettledBy must follow the change itself. It queues nothing for one ballot that edits nothing and closes the approval.
func queueSettledBy(batch *statements, change approval.Change) error {
	settlements := change.Settlements()
	if settlements == nil {
		return nil
	}
	content, err := rawjson.Marshal(change.Content)
	if err != nil {
		return err
	}
	hash := sha256.Sum256(content)
	queueSettlements(batch, change.To, hash[:], settlements)
	return nil
}

// queueSettledByRules must follow the insert.
func queueSettledByRules(batch *statements, c *Creation) {
	a := c.Approval
	if c.Settling != nil {
		a = c.Settling.To
	}
	if settlements := a.Settlements(); settlements != nil {
		queueSettlements(batch, a, nil, settlements)
	}
}

func queueSettlements(batch *statements, a *approval.Approval, answerHash []byte, settlements []approval.Settlement) {
	var (
		actions           []int
		calls             []approval.CallHash
		areEdits          []bool
		results, deciders []string
	)
	for _, s := range settlements {
		by, _ := rawjson.Marshal(s.By) // Strings never fail.
		actions = append(actions, s.Action)
		calls = append(calls, s.Call)
		areEdits = append(areEdits, s.IsEdit)
		results = append(results, string(s.Type))
		deciders = append(deciders, string(by))
	}
	batch.Queue(recordSettlements, named{
		"workspace_id": a.WorkspaceID,
		"id":           a.ID,
		"revision":     a.Revision,
		"answer_hash":  answerHash,
		"actions":      actions,
		"call_hashes":  calls,
		"are_edits":    areEdits,
		"results":      results,
		"deciders":     deciders,
	})
}

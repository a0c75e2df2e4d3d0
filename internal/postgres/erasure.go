package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval/erasure"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/ids"
)

// ErasureStore removes the content of closed approvals, and keeps the legal holds that forbid that.
// An erased approval keeps its facts, and the audit chain keeps the hashes of what was removed.
type ErasureStore struct{ *connections }

const eraseBatch = 200

const (
	fromRequests = `
		FROM approvals a LEFT JOIN approval_requests r ON (r.workspace_id, r.approval_id) = (a.workspace_id, a.id)`
	isHeld = `EXISTS (
		SELECT FROM legal_holds h WHERE h.workspace_id = a.workspace_id
		   AND (h.everything OR a.id = ANY (h.approval_ids) OR h.thread_id = r.thread_id OR ` + hasHeldLabel + `))`
	hasHeldLabel = `CASE WHEN h.label = ANY (r.labels) THEN h.label_key IS NULL OR h.label_key = ANY (label_keys(r.body, h.label)) ELSE false END`
)

func matchingSelector(workspaceID int64, selector erasure.Selector) *listQuery {
	query := new(listQuery)
	query.where("a.workspace_id = ?", workspaceID)
	switch {
	case selector.ThreadID != "":
		query.where(inThread, workspaceID, selector.ThreadID)
	case selector.Label.Pair != "":
		whereLabelled(query, selector.Label)
	default:
		query.where("a.id = ANY (?)", selector.ApprovalIDs)
	}
	return query
}

// LabelKeys returns the keys of the workspace's labels that are spelt as this pair, two at most.
func (s ErasureStore) LabelKeys(ctx context.Context, workspaceID int64, pair string) ([]string, error) {
	return queryAll(ctx, s.pool, pgx.RowTo[string], `
		SELECT DISTINCT unnest(label_keys(body, $2)) FROM approval_requests WHERE workspace_id = $1 AND labels @> $3 ORDER BY 1 LIMIT 2`,
		planAfresh, workspaceID, pair, []string{pair})
}

// Survey says what erasing the selected approvals would do now.
func (s ErasureStore) Survey(ctx context.Context, workspaceID int64, selector erasure.Selector) (erasure.Report, error) {
	query := matchingSelector(workspaceID, selector)
	report := erasure.Report{Counts: map[erasure.Result]int{}}
	var err error
	report.Items, err = queryAll(ctx, s.pool, func(row pgx.CollectableRow) (item erasure.Item, err error) {
		var counts map[erasure.Result]int
		if err = row.Scan(&item.ID, &item.Agent, &item.Result, &counts); err == nil {
			report.Counts = counts
		}
		return item, err
	}, fmt.Sprintf(`
		WITH surveyed AS (
			SELECT a.id, a.agent_id, a.workspace_id,
			       CASE WHEN a.erased_at IS NOT NULL THEN 'already_erased' WHEN %s THEN 'held'
			            WHEN a.status = 'pending' THEN 'pending' ELSE 'erased' END AS result
			%s %s
		)
		SELECT s.id, p.name, s.result,
		       (SELECT json_object_agg(result, count) FROM (SELECT result, count(*) FROM surveyed GROUP BY result) c)
		FROM surveyed s JOIN principals p ON (p.workspace_id, p.id) = (s.workspace_id, s.agent_id)
		ORDER BY s.result NOT IN ('held', 'pending'), s.id LIMIT %d`,
		isHeld, fromRequests, query.whereClause(), erasure.MaxListed),
		query.args()...)
	return report, err
}

// Erase removes the content of a batch of the selected approvals, and returns those. None is
// left to erase when it returns none.
func (s ErasureStore) Erase(ctx context.Context, workspaceID int64, actor audit.Actor, selector erasure.Selector) ([]erasure.Item, error) {
	return s.erase(ctx, workspaceID, actor, selector.Ways()[0], matchingSelector(workspaceID, selector))
}

// EraseOlder is Erase for the approvals that were closed, and claimed if at all, at least this long ago.
func (s ErasureStore) EraseOlder(ctx context.Context, workspaceID int64, age time.Duration) ([]erasure.Item, error) {
	query := new(listQuery)
	// Ids begin with the time, and erased requests are gone, so the first test reads few rows.
	query.where("r.workspace_id = ? AND r.approval_id < ?", workspaceID, ids.Approval.FirstAt(time.Now().Add(-age)))
	query.where("greatest(a.closed_at, a.claimed_at) <= clock_timestamp() - ?::interval", age)
	// A hold that was placed after the backup is gone, until the operator has put it back and thawed.
	query.where("NOT EXISTS (SELECT FROM freezes f WHERE f.workspace_id = a.workspace_id AND f.restore_reason IS NOT NULL)")
	return s.erase(ctx, workspaceID, audit.Actor{Entrance: audit.System}, "retention", query)
}

// Raising the revision makes a claim or a report that read the content lose its race.
const eraseContent = `
	WITH requests AS (
		DELETE FROM approval_requests
		WHERE workspace_id = @workspace_id AND approval_id = ANY (@ids)
		RETURNING *
	), calls AS (
		DELETE FROM approval_calls c
		USING requests r JOIN approvals a ON (a.workspace_id, a.id) = (@workspace_id, r.approval_id)
		WHERE c.workspace_id = @workspace_id AND c.call_hash = ANY (r.call_hashes)
		  AND c.created_at = a.created_at AND c.approval_id = r.approval_id
	), answers AS (
		DELETE FROM approval_answers
		WHERE workspace_id = @workspace_id AND approval_id = ANY (@ids)
		RETURNING approval_id, revision, salt, body
	), hashes AS (
		SELECT approval_id, array_agg(encode(sha256(salt || body), 'hex') ORDER BY revision) AS list
		FROM (SELECT approval_id, 1 AS revision, salt, body FROM requests UNION ALL TABLE answers) gone
		GROUP BY approval_id
	), erased AS (
		UPDATE approvals
		SET erased_at = clock_timestamp(),
		    revision  = revision + 1,
		    repeats   = false,
		    masked    = false,
		    stale_at  = CASE status WHEN 'stale' THEN stale_at END
		WHERE workspace_id = @workspace_id AND id = ANY (@ids)
		RETURNING id, erased_at
	)
	INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
	SELECT @workspace_id, @type, erased_at, @actor, @entrance, id,
	       format('{"by":"%s","content_hashes":%s}', @by::text, array_to_json(coalesce(list, '{}')))
	FROM erased LEFT JOIN hashes ON approval_id = id
	ORDER BY id`

// erase takes its locks in one statement and deletes in the next, which so sees content that was
// committed while it waited.
func (s ErasureStore) erase(ctx context.Context, workspaceID int64, actor audit.Actor, by string, query *listQuery) (erased []erasure.Item, err error) {
	query.where("a.status <> 'pending' AND a.erased_at IS NULL AND NOT " + isHeld)
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if err := lockWorkspace(ctx, tx, workspaceID); err != nil {
			return err
		}
		var chosen []string
		erased, err = queryAll(ctx, tx, func(row pgx.CollectableRow) (erasure.Item, error) {
			item := erasure.Item{Result: erasure.Erased}
			err := row.Scan(&item.ID, &item.Agent)
			chosen = append(chosen, item.ID)
			return item, err
		}, fmt.Sprintf(`
			SELECT a.id, (SELECT name FROM principals WHERE workspace_id = a.workspace_id AND id = a.agent_id)
			%s %s LIMIT %d FOR NO KEY UPDATE OF a`, fromRequests, query.whereClause(), eraseBatch),
			query.args()...)
		if len(erased) == 0 {
			return err
		}
		if _, err := tx.Exec(ctx, eraseContent, named{
			"workspace_id": workspaceID,
			"ids":          chosen,
			"type":         audit.EventErased,
			"actor":        actor.Name,
			"entrance":     actor.Entrance,
			"by":           by,
		}); err != nil {
			return err
		}
		return eraseGrants(ctx, tx, workspaceID, actor, chosen)
	})
	if err != nil {
		return nil, err
	}
	return erased, nil
}

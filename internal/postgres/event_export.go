package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
)

// ErrUnsealedErasure means that an export would show missing content without the event that
// accounts for it. Nothing has been exported; seal, and try again.
var ErrUnsealedErasure = errSealerBehind()

// The subqueries make it one lookup for each event, in the order of the chain, however long that is.
// Only a maskable event costs a second, and its content is withheld if its approval cannot be found.
const selectEntries = `
	SELECT ` + eventColumns + `, c.salt, c.body,
	       CASE WHEN NOT $2 AND e.details LIKE '%"` + audit.Maskable + `":true%'
	            THEN coalesce((SELECT masked FROM approvals WHERE workspace_id = e.workspace_id AND id = e.subject), true)
	            ELSE false END
	FROM events e LEFT JOIN LATERAL (
		SELECT salt, body FROM approval_requests
		WHERE e.content_revision = 1 AND workspace_id = e.workspace_id AND approval_id = e.subject
		UNION ALL
		SELECT salt, body FROM approval_answers
		WHERE e.content_revision > 1 AND workspace_id = e.workspace_id AND approval_id = e.subject AND revision = e.content_revision
		LIMIT 1
	) c ON true
	WHERE e.workspace_id = $1 ORDER BY e.seq`

// Export streams a workspace's chain with its content, from one snapshot, and returns its head.
// Unless unmasked, it withholds content that holds masked values. While the snapshot lasts, no dead row
// is removed and every write slows, so each must never wait for a reader.
func (s EventStore) Export(
	ctx context.Context, workspace auth.Workspace, unmasked bool, begin func(total int64), each func(*audit.Entry) error,
) (head audit.Head, err error) {
	// Sorting the whole log first, or compiling the plan, would only delay the first row.
	err = s.inLongTx(ctx, beginSnapshot+"; SET LOCAL enable_sort = off; SET LOCAL jit = off", func(tx pgx.Tx) error {
		erasing, err := queryFirst(ctx, tx, pgx.RowTo[bool],
			`SELECT true FROM event_outbox WHERE workspace_id = $1 AND type = $2 LIMIT 1`, workspace.ID, audit.EventErased)
		if erasing != nil {
			err = ErrUnsealedErasure
		}
		if err != nil {
			return err
		}
		if head, err = readHead(ctx, tx, workspace.ID); err != nil {
			return err
		}
		begin(head.Seq)
		return readEntries(ctx, tx, workspace, unmasked, each)
	})
	return head, classify(err)
}

func readEntries(ctx context.Context, tx pgx.Tx, workspace auth.Workspace, unmasked bool, each func(*audit.Entry) error) error {
	reading, abandon := context.WithCancel(ctx)
	rows, _ := tx.Query(reading, selectEntries, workspace.ID, unmasked)
	defer rows.Close()
	defer abandon() // Otherwise closing the rows would read all that are left.
	for rows.Next() {
		entry := audit.Entry{Event: audit.Event{Workspace: workspace.Name}}
		var masked bool
		if err := rows.Scan(append(eventFields(&entry.Event), &entry.Content.Salt, (*[]byte)(&entry.Content.Body), &masked)...); err != nil {
			return err
		}
		if masked {
			entry.Withhold()
		}
		if err := each(&entry); err != nil {
			return err
		}
	}
	return rows.Err()
}

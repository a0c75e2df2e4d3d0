package main

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/ids"
)

const seedBatch = 10_000

// seededLog writes a valid chain straight into the three tables that an export reads. Through the
// API, a million events would take many minutes.
type seededLog struct {
	sql         *pgx.Conn
	workspaceID int64
	head        audit.Head
	approvals   int
	// These are rows that are not yet copied.
	events, requests, answers [][]any
}

func openSeededLog(ctx context.Context, sql *pgx.Conn, workspace string) (*seededLog, error) {
	l := &seededLog{sql: sql, head: audit.Head{Workspace: workspace}}
	err := sql.QueryRow(ctx, `SELECT w.id, h.seq, h.hash FROM workspaces w JOIN event_heads h ON h.workspace_id = w.id WHERE w.name = $1`,
		workspace).Scan(&l.workspaceID, &l.head.Seq, &l.head.Hash)
	return l, err
}

func (l *seededLog) growTo(ctx context.Context, length int64) error {
	for ; l.head.Seq < length; l.approvals++ {
		story := storyOf(l.approvals)
		l.add(ids.Approval.New(), story[:min(int64(len(story)), length-l.head.Seq)])
		if len(l.events) >= seedBatch || l.head.Seq == length {
			if err := l.copyRows(ctx); err != nil {
				return err
			}
		}
	}
	// Otherwise the replica would count these events for its statistics while it exports them.
	if _, err := l.sql.Exec(ctx, `
		INSERT INTO stats_cursors VALUES ($1, $2, '{}') ON CONFLICT (workspace_id) DO UPDATE SET seq = excluded.seq`,
		l.workspaceID, l.head.Seq); err != nil {
		return err
	}
	return l.finish(ctx, "events, approval_requests, approval_answers")
}

// finish moves the head, and does the upkeep that would otherwise be charged to the first run.
func (l *seededLog) finish(ctx context.Context, tables string) error {
	if _, err := l.sql.Exec(ctx, `UPDATE event_heads SET seq = $2, hash = $3 WHERE workspace_id = $1`, l.workspaceID, l.head.Seq, l.head.Hash); err != nil {
		return err
	}
	if _, err := l.sql.Exec(ctx, `VACUUM ANALYZE `+tables); err != nil {
		return err
	}
	_, err := l.sql.Exec(ctx, `CHECKPOINT`)
	return err
}

// add chains one approval's entries, and stores their content unless the last of them erases it.
func (l *seededLog) add(id string, story []audit.Entry) {
	erased := story[len(story)-1].Type == audit.EventErased
	for i, e := range story {
		e.Subject = id
		l.head.Seal(&e.Event)
		var revision any
		if e.Content.Body != nil {
			revision = i + 1
		}
		l.events = append(l.events, []any{l.workspaceID, e.Seq, e.Type, e.OccurredAt, e.Actor.Name, string(e.Actor.Entrance),
			id, string(e.Details), e.ContentHash, revision, e.PrevHash, e.Hash})
		content := []any{l.workspaceID, id, e.Content.Salt, []byte(e.Content.Body)}
		switch {
		case erased || revision == nil:
		case i == 0:
			l.requests = append(l.requests, append(content, 0, rand.Text(), "", ""))
		default:
			l.answers = append(l.answers, append(content, revision))
		}
	}
}

func (l *seededLog) copyRows(ctx context.Context) error {
	for _, table := range []struct {
		name, columns string
		rows          [][]any
	}{
		{"events", "workspace_id seq type occurred_at actor entrance subject details content_hash content_revision prev_hash hash", l.events},
		{"approval_requests", "workspace_id approval_id salt body agent_id thread_id interrupt_id digest", l.requests},
		{"approval_answers", "workspace_id approval_id salt body revision", l.answers},
	} {
		if _, err := l.sql.CopyFrom(ctx, pgx.Identifier{table.name}, strings.Fields(table.columns), pgx.CopyFromRows(table.rows)); err != nil {
			return err
		}
	}
	l.events, l.requests, l.answers = nil, nil, nil
	return nil
}

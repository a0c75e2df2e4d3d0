package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/platform/ids"
)

const (
	seededTools     = 200
	seededAgents    = 50
	seededReviewers = 50
	day             = 24 * time.Hour
)

// seededYear writes approvals and their events, and no content, which statistics never read. Names
// are drawn evenly and times widely, which makes the most tallies and the fullest histograms.
type seededYear struct {
	*seededLog
	random   *rand.Rand
	agentIDs []int64
	start    time.Time
	pending  int
	// These are approvals that are not yet copied.
	rows [][]any
}

// seedYear spreads the closed approvals over a year, and adds a tenth as many that are pending.
func seedYear(ctx context.Context, rig *rig, closed int) (*seededYear, error) {
	// A checkpoint seals the keys' own events, so the seeded ones can follow them.
	server, err := rig.serve(ctx)
	if err != nil {
		return nil, err
	}
	err = rig.getAsAdmin(server, "/v1/audit/checkpoint")
	server.stop()
	if err != nil {
		return nil, err
	}
	now := time.Now().Truncate(time.Microsecond)
	y := &seededYear{random: rand.New(rand.NewPCG(1, 2)), start: now.Add(-365 * day), pending: closed / 10}
	if y.seededLog, err = openSeededLog(ctx, rig.sql, statsWorkspace); err != nil {
		return nil, err
	}
	rows, _ := y.sql.Query(ctx, `
		INSERT INTO principals (workspace_id, name, name_key, role)
		SELECT $1, 'agent-' || n, 'agent-' || n, 'agent' FROM generate_series(0, $2 - 1) n RETURNING id`, y.workspaceID, seededAgents)
	if y.agentIDs, err = pgx.CollectRows(rows, pgx.RowTo[int64]); err != nil {
		return nil, err
	}
	for n := range closed + y.pending {
		if n < closed {
			y.addClosed(y.start.Add(day + 364*day/time.Duration(closed)*time.Duration(n)).Truncate(time.Microsecond))
		} else {
			y.addApproval(now.Add(-time.Duration(y.random.IntN(2*86_400))*time.Second), now.Add(day), approval.Pending, nil, nil)
		}
		if len(y.rows) == seedBatch || n == closed+y.pending-1 {
			if err := y.copyApprovals(ctx); err != nil {
				return nil, err
			}
		}
	}
	return y, y.finish(ctx, "events, approvals")
}

// addClosed adds one that took from a second to a day. Of ten, seven are approved, one is edited, one is rejected and one expires.
func (y *seededYear) addClosed(closedAt time.Time) {
	createdAt := closedAt.Add(-time.Duration(math.Pow(day.Seconds(), y.random.Float64())*1000) * time.Millisecond)
	status, closing := approval.Expired, newEntry(approval.EventExpired, "", `{}`, "")
	var decisions []string
	if kind := y.random.IntN(10); kind > 0 {
		status, decisions = approval.Decided, []string{[]string{"edit", "reject", "approve"}[min(kind-1, 2)]}
		closing = newEntry(approval.EventDecided, fmt.Sprint("reviewer-", y.random.IntN(seededReviewers)),
			`{"decision_types":["`+decisions[0]+`"],"version":1}`, "")
	}
	closing.OccurredAt = closedAt
	y.addApproval(createdAt, createdAt.Add(day), status, decisions, &closing)
}

func (y *seededYear) addApproval(createdAt, expiresAt time.Time, status approval.Status, decisions []string, closing *audit.Entry) {
	id, agent := ids.Approval.New(), y.random.IntN(seededAgents)
	story := []audit.Entry{newEntry(approval.EventCreated, fmt.Sprint("agent-", agent), `{}`, "")}
	story[0].OccurredAt = createdAt
	var closedAt *time.Time
	if closing != nil {
		story, closedAt = append(story, *closing), &closing.OccurredAt
	}
	y.add(id, story)
	tools := []string{fmt.Sprint("tool_", y.random.IntN(seededTools))}
	y.rows = append(y.rows, []any{y.workspaceID, id, y.agentIDs[agent], string(status), tools, decisions, createdAt, expiresAt, closedAt})
}

func (y *seededYear) copyApprovals(ctx context.Context) error {
	columns := strings.Fields("workspace_id id agent_id status tools decision_types created_at expires_at closed_at")
	if _, err := y.sql.CopyFrom(ctx, pgx.Identifier{"approvals"}, columns, pgx.CopyFromRows(y.rows)); err != nil {
		return err
	}
	y.rows = nil
	return y.copyRows(ctx)
}

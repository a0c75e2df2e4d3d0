package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/audit"
)

// These are the Conditions of an approval a.
const (
	latestPolicy = `(SELECT coalesce(max(version), 0) FROM policies WHERE workspace_id = a.workspace_id)`
	underFreeze  = `EXISTS (SELECT FROM freezes f WHERE ` + freezeCovers + `)`
)

// retireRequest frees a thread and interrupt for the successor, if superseding was written.
const retireRequest = `
	UPDATE approval_requests SET is_current = NULL
	WHERE workspace_id = @workspace_id AND approval_id = @id
	  AND (SELECT superseded_by FROM approvals WHERE workspace_id = @workspace_id AND id = @id) = @successor_id`

// Conditions are what a new approval depends on, besides its request. A replica prepares an approval
// for the conditions that it last saw, and the insert checks that they still hold.
type Conditions struct {
	PolicyVersion int
	Frozen        bool
	// LatestGrant is the number of the last grant that the agent was given.
	LatestGrant int
}

// Conditions reads those that hold now for a new approval.
func (s ApprovalStore) Conditions(ctx context.Context, a *approval.Approval) (Conditions, error) {
	conditions, err := lookUp(ctx, s.reads, pgx.RowToStructByPos[Conditions], `
		SELECT `+latestPolicy+`, `+underFreeze+`, `+latestGrant+`
		FROM (SELECT @workspace_id::bigint, @agent_id::bigint, @tools::text[], @bare_tools::text[])
		     a (workspace_id, agent_id, tools, bare_tools)`,
		named{"workspace_id": a.WorkspaceID, "agent_id": a.AgentID, "tools": a.Tools(), "bare_tools": a.BareTools()})
	if err != nil {
		return Conditions{}, err
	}
	return *conditions, nil
}

// Creation is a new approval, with the changes that belong in the same commit.
type Creation struct {
	Approval *approval.Approval
	// Superseding retires the current approval, and Settling closes the new one. Either may be nil.
	Superseding, Settling *approval.Change
	// Charges pay for what rules allow within a budget.
	Charges []Charge
	// LatestGrant is the last of the agent's grants that was considered. It matters only if nothing settles the approval.
	LatestGrant int
}

// allows reports whether a rule or a grant approves anything, which a freeze forbids.
func (c *Creation) allows() bool {
	return c.Approval.AllowsAnything() || c.Settling != nil && c.Settling.Releases
}

// Create stores an approval and sets its times. It returns ErrLostRace if
// some other approval is current, the one to supersede has changed, the conditions are not those
// that it was prepared for, or a budget or a grant has no room for it. It drops Settling if that came too late.
func (s ApprovalStore) Create(ctx context.Context, actor audit.Actor, c *Creation) error {
	a := c.Approval
	lifetime := a.ExpiresAt.Sub(a.CreatedAt)
	// A batch is one round trip and one transaction.
	var batch statements
	if c.Superseding != nil {
		defer s.cache.forget(c.Superseding.From.ID)
		var allowedTools []string
		if c.allows() {
			allowedTools = append(a.Tools(), a.BareTools()...)
		}
		if _, err := queueChange(&batch, actor, *c.Superseding, allowedTools); err != nil {
			return err
		}
		batch.Queue(retireRequest, named{"workspace_id": a.WorkspaceID, "id": c.Superseding.From.ID, "successor_id": a.ID})
	}
	content, err := audit.NewContent(approval.RequestContent{Request: a.Request, PolicyResult: a.PolicyResult})
	if err != nil {
		return err
	}
	inserted, err := queueInsert(&batch, actor, c, content, lifetime)
	if err != nil {
		return err
	}
	// The charge comes before the decision, so that the record never shows a call allowed before its budget had room.
	queueCharges(&batch, a, c.Charges)
	settled := new(bool)
	if c.Settling != nil {
		if settled, err = queueChange(&batch, actor, *c.Settling, nil); err != nil {
			return err
		}
	}
	queueSettledByRules(&batch, c)
	if err := s.writes.send(ctx, &batch); err != nil {
		return err
	}
	if !*inserted {
		return ErrLostRace
	}

	a.AsOf = a.CreatedAt
	a.ExpiresAt = a.CreatedAt.Add(lifetime)
	if c.Settling == nil {
		s.cache.add(*a, content.Body)
	}
	if !*settled {
		c.Settling = nil
		return nil
	}
	closed := c.Settling.To
	closed.CreatedAt = a.CreatedAt
	closed.ExpiresAt = a.ExpiresAt
	closed.Repeats = a.Repeats
	return nil
}

func queueInsert(batch *statements, actor audit.Actor, c *Creation, content audit.Content, lifetime time.Duration) (written *bool, err error) {
	a := c.Approval
	details, err := encodeDetails(a, a.CreationDetails(c.Settling), content)
	if err != nil {
		return nil, err
	}
	var latestGrant *int
	if c.Settling == nil {
		latestGrant = &c.LatestGrant
	}
	return batch.queueRow(insertApprovals.row(&insertRow{
		Approval:    a,
		actor:       actor,
		audience:    a.Audience(),
		content:     content,
		details:     details,
		lifetime:    lifetime,
		allows:      c.allows(),
		latestGrant: latestGrant,
		// Once the current approval is retired, its successor must be stored. Superseding checks the freezes.
		unconditional: c.Superseding != nil,
		// What rules were to settle at once expires if that comes too late, since they may have cancelled it.
		allowsAtDeadline: c.Settling == nil && a.AllowsAtDeadline(),
	})), nil
}

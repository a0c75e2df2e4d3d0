package postgres

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
)

// GrantStore keeps grants. One is given, and used, in the commit of an approval's change. It is ended in the
// commit of whatever ends it, and its row's lock settles the race between that and a use.
type GrantStore struct{ *connections }

// These are about a grant g, and about the agent of an approval a.
const (
	grantIsActive = `g.ended_at IS NULL AND g.expires_at > statement_timestamp() AND coalesce(g.used < g.uses, true)`
	grantStatus   = `
		CASE WHEN g.ended_at IS NOT NULL THEN g.end_reason
		     WHEN g.used = g.uses THEN 'used_up'
		     WHEN g.expires_at <= statement_timestamp() THEN 'expired'
		     ELSE 'active' END`
	latestGrant = `(SELECT coalesce(max(number), 0) FROM grants WHERE workspace_id = a.workspace_id AND agent_id = a.agent_id)`
)

type grantRow struct {
	grant.Grant
	content []byte
}

var grantFields = fields[grantRow]{
	{"g.id", func(r *grantRow) any { return &r.ID }},
	{"g.approval_id", func(r *grantRow) any { return &r.ApprovalID }},
	{"agent.name", func(r *grantRow) any { return &r.Agent }},
	{"giver.name", func(r *grantRow) any { return &r.GivenBy }},
	{"giver.email", func(r *grantRow) any { return &r.GiverEmail }},

	{"g.tool", func(r *grantRow) any { return &r.Tool }},
	{"g.covers", func(r *grantRow) any { return &r.Covers }},
	{"g.scope", func(r *grantRow) any { return &r.Scope }},
	{"g.rule", func(r *grantRow) any { return &r.Rule }},
	{"g.rule_hash", func(r *grantRow) any { return &r.RuleHash }},
	{"g.reviewers", func(r *grantRow) any { return &r.Reviewers }},
	{"g.content", func(r *grantRow) any { return &r.content }},

	{"coalesce(g.uses, 0)", func(r *grantRow) any { return &r.Uses }},
	{"g.used", func(r *grantRow) any { return &r.Used }},
	{grantStatus, func(r *grantRow) any { return &r.Status }},
	{"g.created_at", func(r *grantRow) any { return &r.CreatedAt }},
	{"g.expires_at", func(r *grantRow) any { return &r.ExpiresAt }},
	{"g.ended_at", func(r *grantRow) any { return &r.EndedAt }},
	{"coalesce(g.ended_by, '')", func(r *grantRow) any { return &r.EndedBy }},
}

var selectGrants = `SELECT ` + grantFields.selectList() + fromGrants

const fromGrants = `
	FROM grants g
	JOIN principals agent ON (agent.workspace_id, agent.id) = (g.workspace_id, g.agent_id)
	JOIN principals giver ON (giver.workspace_id, giver.id) = (g.workspace_id, g.giver_id)`

func scanGrant(row pgx.CollectableRow) (grant.Grant, error) {
	var stored grantRow
	err := row.Scan(grantFields.targets(&stored)...)
	if err == nil && stored.content != nil {
		err = json.Unmarshal(stored.content, &stored.Content)
	}
	return stored.Grant, err
}

// Get returns nil if the workspace has none with this id.
func (s GrantStore) Get(ctx context.Context, workspaceID int64, id string) (*grant.Grant, error) {
	if !ids.Grant.Matches(id) {
		return nil, nil
	}
	return queryFirst(ctx, s.pool, scanGrant, selectGrants+` WHERE g.workspace_id = $1 AND g.id = $2`, workspaceID, id)
}

// Active returns one agent's active grants, oldest first.
func (s GrantStore) Active(ctx context.Context, agent Scope) ([]grant.Grant, error) {
	return lookUpAll(ctx, s.reads, scanGrant,
		selectGrants+` WHERE g.workspace_id = $1 AND g.agent_id = $2 AND `+grantIsActive+` ORDER BY g.id`, agent.WorkspaceID, agent.AgentID)
}

// List returns one page of a workspace's grants, newest first.
func (s GrantStore) List(ctx context.Context, workspaceID int64, filter grant.Filter, request paging.Request) (paging.Page[grant.Grant], error) {
	query := &listQuery{selectFrom: selectGrants, alias: "g", newestFirst: true}
	query.where("g.workspace_id = ?", workspaceID)
	if !filter.Ended {
		query.where(grantIsActive)
	}
	if filter.Agent != "" {
		query.where("agent.name_key = ?", ids.Fold(filter.Agent))
	}
	return listPage(ctx, s.pool, query, request, scanGrant, func(g *grant.Grant) *paging.Cursor {
		return &paging.Cursor{CreatedAt: g.CreatedAt, ID: g.ID}
	})
}

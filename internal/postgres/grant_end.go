package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
)

// grantEnding ends a workspace's active grants that meet a condition, with an event for each.
type grantEnding struct {
	workspaceID int64
	actor       audit.Actor
	reason      grant.Status
}

func endingBy(caller auth.Caller, reason grant.Status) grantEnding {
	return grantEnding{caller.Workspace.ID, caller.Actor(), reason}
}

// statement takes a condition on a grant g. The grants are locked in the order of their ids, as uses lock them.
func (e grantEnding) statement(condition string, args named) (string, named) {
	args["workspace_id"] = e.workspaceID
	args["reason"] = e.reason
	args["type"] = grant.EventEnded
	args["actor"] = e.actor.Name
	args["entrance"] = e.actor.Entrance
	return `
		WITH locked AS MATERIALIZED (
			SELECT id FROM grants g
			WHERE workspace_id = @workspace_id AND ` + grantIsActive + ` AND ` + condition + `
			ORDER BY id FOR NO KEY UPDATE
		), ended AS (
			UPDATE grants SET ended_at = clock_timestamp(), ended_by = nullif(@actor::text, ''), end_reason = @reason
			WHERE workspace_id = @workspace_id AND id = ANY (ARRAY (TABLE locked))
			RETURNING id, ended_at, used
		)
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
		SELECT @workspace_id, @type, ended_at, @actor, @entrance, id, format('{"reason":"%s","used":%s}', @reason::text, used)
		FROM ended ORDER BY id`, args
}

func (e grantEnding) run(ctx context.Context, db querier, condition string, args named) error {
	sql, args := e.statement(condition, args)
	_, err := exec(ctx, db, sql, args)
	return err
}

// Revoke ends a grant, unless it has ended already. No use is committed after it.
func (s GrantStore) Revoke(ctx context.Context, caller auth.Caller, id string) error {
	if !ids.Grant.Matches(id) {
		return nil
	}
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		return endingBy(caller, grant.Revoked).run(ctx, tx, `id = @id`, named{"id": id})
	})
}

// queueEndOfGrantsGiven must follow a revocation of the decision that they came with.
func queueEndOfGrantsGiven(batch *statements, change *changeRow) {
	batch.Queue(grantEnding{change.To.WorkspaceID, change.actor, grant.DecisionRevoked}.statement(`
		approval_id = @approval_id
		AND (SELECT status FROM approvals WHERE workspace_id = @workspace_id AND id = @approval_id) = 'revoked'`,
		named{"approval_id": change.To.ID}))
}

// endGrantsOf ends the grants that a change of their giver or their agent takes the ground from. Whether
// a giver is independent of the agent's owner was judged by the email and the owner of the time.
func endGrantsOf(ctx context.Context, tx pgx.Tx, caller auth.Caller, before, p auth.Principal) error {
	if p.Email != before.Email {
		if err := endGrantsOfOwnersKnownAs(ctx, tx, caller, p); err != nil {
			return err
		}
	}
	switch {
	case p.Role == auth.Agent && (p.Disabled != before.Disabled || p.Owner != before.Owner):
		return endingBy(caller, grant.AgentChanged).run(ctx, tx, `agent_id = @id`, named{"id": p.ID})
	case !p.MayDecide() || p.Email != before.Email:
		return endingBy(caller, grant.GiverChanged).run(ctx, tx, `giver_id = @id`, named{"id": p.ID})
	case !slices.Equal(p.Groups, before.Groups):
		return endingBy(caller, grant.GiverChanged).run(ctx, tx,
			`giver_id = @id AND NOT reviewers && coalesce(@groups::text[], '{}')`, named{"id": p.ID, "groups": p.Groups})
	}
	return nil
}

// endGrantsOfOwnersKnownAs follows a principal that is new or has a new email. That may show a giver
// to be their agent's owner, who could not have approved.
func endGrantsOfOwnersKnownAs(ctx context.Context, tx pgx.Tx, caller auth.Caller, p auth.Principal) error {
	alias := approval.Person{Name: p.Name, Email: p.Email}
	var conflicted []string
	_, err := queryAll(ctx, tx, func(row pgx.CollectableRow) (id string, err error) {
		var giver approval.Person
		var owner string
		if err = row.Scan(&id, &giver.Name, &giver.Email, &owner); err == nil && giver.OwnsOnlyAs(alias, owner) {
			conflicted = append(conflicted, id)
		}
		return id, err
	}, `SELECT g.id, giver.name, giver.email, agent.owner`+fromGrants+`
		WHERE g.workspace_id = $1 AND agent.owner <> '' AND `+grantIsActive, caller.Workspace.ID)
	if err != nil || conflicted == nil {
		return err
	}
	return endingBy(caller, grant.GiverChanged).run(ctx, tx, `id = ANY (@ids)`, named{"ids": conflicted})
}

// endGrantsWithoutRule ends those whose rule is not among these, by its hash.
func endGrantsWithoutRule(ctx context.Context, tx pgx.Tx, caller auth.Caller, ruleHashes []string) error {
	return endingBy(caller, grant.RuleChanged).run(ctx, tx,
		`rule_hash <> '' AND rule_hash <> ALL (coalesce(@hashes::text[], '{}'))`, named{"hashes": ruleHashes})
}

// eraseGrants ends those that came with these approvals, and removes what they took from the requests.
func eraseGrants(ctx context.Context, tx pgx.Tx, workspaceID int64, actor audit.Actor, approvalIDs []string) error {
	// It comes first, since it locks all of them in order, and a use may still hold one that has just expired.
	if _, err := exec(ctx, tx, `
		UPDATE grants SET content = NULL WHERE workspace_id = $1 AND id = ANY (ARRAY (
			SELECT id FROM grants WHERE workspace_id = $1 AND approval_id = ANY ($2) ORDER BY id FOR NO KEY UPDATE))`,
		workspaceID, approvalIDs); err != nil {
		return err
	}
	return grantEnding{workspaceID, actor, grant.Erased}.run(ctx, tx, `approval_id = ANY (@ids)`, named{"ids": approvalIDs})
}

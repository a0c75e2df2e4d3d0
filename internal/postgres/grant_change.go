package postgres

import (
	"maps"
	"slices"
	"time"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// changeWasWritten is for the statements that follow a change, which may have lost its race. No other write has its salt.
const changeWasWritten = `EXISTS (
	SELECT FROM approval_answers
	WHERE workspace_id = @workspace_id AND approval_id = @approval_id AND revision = @revision AND salt = @salt)`

// giveGrant runs under the workspace's lock, as does each change of a principal or the policy. So either
// it sees that change and fails, or the change sees the grant and ends it.
const giveGrant = `
	WITH a AS MATERIALIZED (
		SELECT @workspace_id::bigint AS workspace_id, @agent_id::bigint AS agent_id, clock_timestamp() AS now
		WHERE ` + changeWasWritten + `
	), given AS (
		INSERT INTO grants (
			workspace_id, id, agent_id, number, giver_id, approval_id,
			tool, covers, scope, rule, rule_hash, reviewers, content,
			uses, created_at, expires_at)
		SELECT
			a.workspace_id, @id, agent_id, ` + latestGrant + ` + 1, giver.id, @approval_id,
			@tool, @covers, @scope, @rule, @rule_hash, @reviewers, @content,
			nullif(@uses::integer, 0), now, now + @lifetime::interval
		FROM a
		JOIN principals giver ON (giver.workspace_id, giver.name_key) = (a.workspace_id, @giver_key)
		JOIN principals agent ON (agent.workspace_id, agent.id) = (a.workspace_id, a.agent_id)
		WHERE NOT giver.disabled AND giver.role IN ('reviewer', 'admin') AND giver.email = @giver_email
		  AND coalesce(giver.groups && @reviewers::text[], true)
		  AND agent.owner = @owner
		  AND ` + latestPolicy + ` = @policy_version
		RETURNING workspace_id, id, created_at
	), recorded AS (
		INSERT INTO event_outbox (workspace_id, type, occurred_at, actor, entrance, subject, details)
		SELECT workspace_id, @type, created_at, @actor, @entrance, id, @details FROM given
	)
	SELECT roll_back_unless(EXISTS (TABLE given)) FROM a`

// The clock is read after any wait for the row. It also fails if the change was not written, since a new
// approval would then be left waiting with nobody told.
const useGrant = `
	WITH used AS (
		UPDATE grants SET used = used + @uses
		WHERE workspace_id = @workspace_id AND id = @id AND ended_at IS NULL AND coalesce(used + @uses <= uses, true)
		  AND ` + changeWasWritten + `
		RETURNING clock_timestamp() < expires_at AS in_time
	)
	SELECT roll_back_unless((SELECT in_time FROM used))
	FROM approvals WHERE workspace_id = @workspace_id AND id = @approval_id`

// following returns a statement's arguments, with those of changeWasWritten.
func (c *changeRow) following(args named) named {
	args["workspace_id"] = c.To.WorkspaceID
	args["approval_id"] = c.To.ID
	args["revision"] = c.To.Revision
	args["salt"] = c.answer.Salt
	return args
}

// queueGrantUses must follow the change. If any grant has ended or has too few uses left, the whole commit is lost.
func queueGrantUses(batch *statements, change *changeRow) {
	uses := map[string]int{}
	for _, use := range change.Content.GrantUses {
		uses[use.GrantID]++
	}
	for _, id := range slices.Sorted(maps.Keys(uses)) { // In the order that endGrants locks them.
		batch.Queue(useGrant, change.following(named{"id": id, "uses": uses[id]}))
	}
}

// queueGiving must follow the change, and the workspace's lock must come before both.
func queueGiving(batch *statements, change *changeRow) error {
	for _, given := range change.Giving.Grants {
		content, err := rawjson.Marshal(given.Content)
		if err != nil {
			return err
		}
		details, err := rawjson.Marshal(grantDetails(given, change.Giving.Lifetime))
		if err != nil {
			return err
		}
		batch.Queue(giveGrant, change.following(named{
			"id":             given.ID,
			"agent_id":       change.To.AgentID,
			"owner":          change.To.AgentOwner,
			"giver_key":      ids.Fold(given.GivenBy),
			"giver_email":    given.GiverEmail,
			"policy_version": change.Giving.PolicyVersion,
			"tool":           given.Tool,
			"covers":         given.Covers,
			"scope":          given.Scope,
			"rule":           given.Rule,
			"rule_hash":      given.RuleHash,
			"reviewers":      given.Reviewers,
			"content":        []byte(content),
			"uses":           given.Uses,
			"lifetime":       change.Giving.Lifetime,
			"type":           grant.EventGiven,
			"actor":          change.actor.Name,
			"entrance":       change.actor.Entrance,
			"details":        string(details),
		}))
	}
	return nil
}

// grantDetails leaves out what the grant covers, which comes from the request. The ballot's content has its sentence.
func grantDetails(given grant.Grant, lifetime time.Duration) map[string]any {
	details := map[string]any{
		"approval": given.ApprovalID, "agent": given.Agent, "covers": given.Covers, "scope": given.Scope, "seconds": int(lifetime / time.Second),
	}
	if given.Uses > 0 {
		details["uses"] = given.Uses
	}
	if given.Rule != "" {
		details["rule"] = given.Rule
	}
	return details
}

package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// PrincipalStore keeps a workspace's principals, which are its agents and people, and their API keys.
// Of a key it keeps only a hash and a hint.
type PrincipalStore struct{ *connections }

const (
	principalColumns = `w.id, w.name, p.id, p.name, p.role, p.email, p.owner, p.slack_user, p.groups, p.disabled`
	fromPrincipals   = ` FROM principals p JOIN workspaces w ON w.id = p.workspace_id`
	principalByName  = `SELECT ` + principalColumns + fromPrincipals + ` WHERE p.workspace_id = $1 AND p.name_key = $2`
	lockPrincipal    = principalByName + ` FOR NO KEY UPDATE OF p`
)

func principalFields(p *auth.Principal) []any {
	return []any{&p.Workspace.ID, &p.Workspace.Name, &p.ID, &p.Name, &p.Role, &p.Email, &p.Owner, &p.SlackUser, &p.Groups, &p.Disabled}
}

func scanPrincipal(row pgx.CollectableRow) (p auth.Principal, err error) {
	err = row.Scan(principalFields(&p)...)
	return p, err
}

// Get returns nil if the workspace has none of this name.
func (s PrincipalStore) Get(ctx context.Context, workspaceID int64, name string) (*auth.Principal, error) {
	return queryFirst(ctx, s.pool, scanPrincipal, principalByName, workspaceID, ids.Fold(name))
}

// InSlack returns nil if the workspace has nobody who is linked to this member of Slack.
func (s PrincipalStore) InSlack(ctx context.Context, workspaceID int64, slackUser string) (*auth.Principal, error) {
	if !auth.IsSlackUser(slackUser) {
		return nil, nil
	}
	return queryFirst(ctx, s.pool, scanPrincipal,
		`SELECT `+principalColumns+fromPrincipals+` WHERE p.workspace_id = $1 AND p.slack_user = $2 AND p.slack_user <> ''`, workspaceID, slackUser)
}

// List lists a workspace's principals by name.
func (s PrincipalStore) List(ctx context.Context, workspaceID int64) ([]auth.Principal, error) {
	return queryAll(ctx, s.pool, scanPrincipal,
		`SELECT `+principalColumns+fromPrincipals+` WHERE p.workspace_id = $1 ORDER BY p.name_key`, workspaceID)
}

// Named returns those of a workspace's principals that have these names.
func (s PrincipalStore) Named(ctx context.Context, workspaceID int64, names []string) ([]auth.Principal, error) {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = ids.Fold(name)
	}
	return lookUpAll(ctx, s.reads, scanPrincipal,
		`SELECT `+principalColumns+fromPrincipals+` WHERE p.workspace_id = $1 AND p.name_key = ANY ($2)`, workspaceID, keys)
}

// Update has change alter a principal that it holds locked. It returns nil if there is
// none of this name.
func (s PrincipalStore) Update(
	ctx context.Context, caller auth.Caller, name string, change func(*auth.Principal) error,
) (p *auth.Principal, err error) {
	if ids.CheckName(name) != nil {
		return nil, nil
	}
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if err := lockWorkspace(ctx, tx, caller.Workspace.ID); err != nil {
			return err
		}
		p, err = queryFirst(ctx, tx, scanPrincipal, lockPrincipal, caller.Workspace.ID, ids.Fold(name))
		if p == nil {
			return err
		}
		if err := clearLapsed(ctx, tx, *p); err != nil {
			return err
		}
		return changePrincipal(ctx, tx, caller, p, change)
	})
	return p, err
}

// changePrincipal stores and records what change does to a locked principal, if it does anything.
// The workspace must be locked too, so that no grant is given meanwhile.
func changePrincipal(ctx context.Context, tx pgx.Tx, caller auth.Caller, p *auth.Principal, change func(*auth.Principal) error) error {
	before := *p
	p.Groups = slices.Clone(p.Groups)
	if err := change(p); err != nil {
		return err
	}
	p.Groups = auth.FoldGroups(p.Groups)
	// Enabling ends them too, so that none comes back, however the principal was disabled.
	if p.Disabled != before.Disabled {
		if err := endSignIns(ctx, tx, *p); err != nil {
			return err
		}
	}
	_, err := eventBy(caller, auth.EventPrincipalUpdated, p.Name, principalDetails(before, *p)).execRecorded(ctx, tx, `
		UPDATE principals
		SET email = @email, owner = @owner, groups = @groups, disabled = @disabled, role = @role, slack_user = @slack_user
		WHERE workspace_id = @workspace_id AND name = @name
		  AND (email, owner, groups, disabled, role, slack_user) <> (@email, @owner, @groups, @disabled, @role, @slack_user)`,
		named{
			"workspace_id": caller.Workspace.ID,
			"name":         p.Name,
			"email":        p.Email,
			"owner":        p.Owner,
			"groups":       p.Groups,
			"disabled":     p.Disabled,
			"role":         p.Role,
			"slack_user":   p.SlackUser,
		})
	if violates(err, "principals_slack_user_is_unique") {
		return problem.New(problem.PrincipalConflict, "the Slack member %s is linked to somebody else; unlink them first", p.SlackUser)
	}
	if err != nil {
		return err
	}
	return endGrantsOf(ctx, tx, caller, before, *p)
}

// insertPrincipal reports false if the name is taken.
func insertPrincipal(ctx context.Context, tx pgx.Tx, caller auth.Caller, wanted auth.Principal) (bool, error) {
	wanted.Groups = auth.FoldGroups(wanted.Groups)
	isNew, err := eventBy(caller, auth.EventPrincipalCreated, wanted.Name, principalDetails(auth.Principal{}, wanted)).execRecorded(ctx, tx, `
		INSERT INTO principals (workspace_id, name, name_key, role, email, owner, groups)
		VALUES (@workspace_id, @name, @name_key, @role, @email, @owner, @groups)
		ON CONFLICT ON CONSTRAINT principals_name_is_unique DO NOTHING`,
		named{
			"workspace_id": caller.Workspace.ID,
			"name":         wanted.Name,
			"name_key":     ids.Fold(wanted.Name),
			"role":         wanted.Role,
			"email":        wanted.Email,
			"owner":        wanted.Owner,
			"groups":       wanted.Groups,
		})
	if err != nil || !isNew {
		return false, err
	}
	return true, endGrantsOfOwnersKnownAs(ctx, tx, caller, wanted)
}

// principalDetails leaves out the email, since the chain can never be erased.
func principalDetails(before, p auth.Principal) map[string]any {
	details := map[string]any{"role": p.Role}
	if before.Role != "" && before.Role != p.Role {
		details["previous_role"] = before.Role
	}
	if p.Role == auth.Agent {
		details["owner"] = p.Owner
	}
	if !slices.Equal(p.Groups, before.Groups) {
		details["groups"] = p.Groups
	}
	if p.SlackUser != before.SlackUser {
		details["slack_user"] = p.SlackUser
	}
	if p.Disabled != before.Disabled {
		details["disabled"] = p.Disabled
	}
	return details
}

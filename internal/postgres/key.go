package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
)

const selectKeys = `
	SELECT k.id, p.name, p.role, k.hint, k.created_at, k.revoked_at
	FROM keys k JOIN principals p ON (p.workspace_id, p.id) = (k.workspace_id, k.principal_id)
	WHERE k.workspace_id = $1`

func scanKey(row pgx.CollectableRow) (k auth.Key, err error) {
	err = row.Scan(&k.ID, &k.Principal, &k.Role, &k.Hint, &k.CreatedAt, &k.RevokedAt)
	return k, err
}

// KeyCheck can refuse a key. It is told, under the principal's lock, whether that is new and how many keys it has had.
type KeyCheck func(isNew bool, keys int) error

// CreateKey makes a key for the wanted principal, and the principal too if it is new. check may be nil.
func (s PrincipalStore) CreateKey(ctx context.Context, caller auth.Caller, wanted auth.Principal, check KeyCheck) (auth.Key, error) {
	key := auth.NewKey()
	hash := auth.HashToken(key.Token)
	err := s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if err := lockWorkspace(ctx, tx, caller.Workspace.ID); err != nil {
			return err
		}
		isNew, err := insertPrincipal(ctx, tx, caller, wanted)
		if err != nil {
			return err
		}
		principal, err := queryFirst(ctx, tx, scanPrincipal, lockPrincipal, caller.Workspace.ID, ids.Fold(wanted.Name))
		if err != nil {
			return err
		}
		if err := check.apply(ctx, tx, *principal, isNew); err != nil {
			return err
		}
		if err := changePrincipal(ctx, tx, caller, principal, func(p *auth.Principal) error { return p.Enrol(wanted) }); err != nil {
			return err
		}
		key.Principal = principal.Name
		key.Role = principal.Role
		if err := tx.QueryRow(ctx, `
			INSERT INTO keys (workspace_id, id, principal_id, hash, hint)
			VALUES (@workspace_id, @id, @principal_id, @hash, @hint)
			RETURNING created_at`,
			named{
				"workspace_id": caller.Workspace.ID,
				"id":           key.ID,
				"principal_id": principal.ID,
				"hash":         hash[:],
				"hint":         key.Hint,
			},
		).Scan(&key.CreatedAt); err != nil {
			return err
		}
		return eventBy(caller, auth.EventKeyCreated, key.ID, map[string]any{"principal": principal.Name}).record(ctx, tx)
	})
	return key, err
}

func (check KeyCheck) apply(ctx context.Context, tx pgx.Tx, p auth.Principal, isNew bool) error {
	if check == nil {
		return nil
	}
	var keys int
	if err := tx.QueryRow(ctx, `SELECT count(*) FROM keys WHERE workspace_id = $1 AND principal_id = $2`, p.Workspace.ID, p.ID).Scan(&keys); err != nil {
		return err
	}
	return check(isNew, keys)
}

// Keys lists a workspace's keys, oldest first.
func (s PrincipalStore) Keys(ctx context.Context, workspaceID int64) ([]auth.Key, error) {
	return queryAll(ctx, s.pool, scanKey, selectKeys+` ORDER BY k.created_at, k.id`, workspaceID)
}

// RevokeKey reports false if the caller's workspace has no such key.
func (s PrincipalStore) RevokeKey(ctx context.Context, caller auth.Caller, id string) (bool, error) {
	if !ids.Key.Matches(id) {
		return false, nil
	}
	key, err := queryFirst(ctx, s.pool, scanKey, selectKeys+` AND k.id = $2`, caller.Workspace.ID, id)
	if key == nil {
		return false, err
	}
	_, err = s.execWithEvent(ctx, eventBy(caller, auth.EventKeyRevoked, id, map[string]any{"principal": key.Principal}), `
		UPDATE keys SET revoked_at = clock_timestamp() WHERE workspace_id = $1 AND id = $2 AND revoked_at IS NULL`,
		caller.Workspace.ID, id)
	return true, err
}

// HasKeys reports whether any key was ever made, in any workspace.
func (s PrincipalStore) HasKeys(ctx context.Context) (bool, error) {
	found, err := queryFirst(ctx, s.pool, pgx.RowTo[bool], `SELECT true FROM keys LIMIT 1`)
	return found != nil, err
}

// CallerByKey returns nil for a key that is unknown or revoked, or whose principal is disabled.
func (s PrincipalStore) CallerByKey(ctx context.Context, hash auth.TokenHash) (*auth.Caller, error) {
	return queryFirst(ctx, s.pool, func(row pgx.CollectableRow) (c auth.Caller, err error) {
		err = row.Scan(append(principalFields(&c.Principal), &c.KeyID)...)
		return c, err
	}, `SELECT `+principalColumns+`, k.id`+fromPrincipals+`
		JOIN keys k ON (k.workspace_id, k.principal_id) = (p.workspace_id, p.id)
		WHERE k.hash = $1 AND k.revoked_at IS NULL AND NOT p.disabled`, hash[:])
}

// RevokedKeys returns those of the keys that have been revoked, or whose principal is disabled.
func (s PrincipalStore) RevokedKeys(ctx context.Context, among []auth.KeyRef) ([]auth.KeyRef, error) {
	workspaces := make([]int64, len(among))
	keys := make([]string, len(among))
	for i, key := range among {
		workspaces[i] = key.WorkspaceID
		keys[i] = key.ID
	}
	return queryAll(ctx, s.pool, pgx.RowToStructByPos[auth.KeyRef], `
		SELECT k.workspace_id, k.id FROM keys k JOIN principals p ON (p.workspace_id, p.id) = (k.workspace_id, k.principal_id)
		WHERE (k.workspace_id, k.id) IN (SELECT * FROM unnest($1::bigint[], $2::text[])) AND (k.revoked_at IS NOT NULL OR p.disabled)`,
		workspaces, keys)
}

package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
)

const principalByLink = `SELECT ` + principalColumns + fromPrincipals + `
	JOIN sign_in_links l ON (l.workspace_id, l.principal_id) = (p.workspace_id, p.id)
	WHERE l.hash = $1 AND l.expires_at > clock_timestamp() AND NOT p.disabled`

// CreateLink stores a one-time link. It reports false if the workspace has no principal of this name.
func (s SignInStore) CreateLink(ctx context.Context, caller auth.Caller, name, token string) (found bool, err error) {
	if ids.CheckName(name) != nil {
		return false, nil
	}
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		p, err := queryFirst(ctx, tx, scanPrincipal, lockPrincipal, caller.Workspace.ID, ids.Fold(name))
		if found = p != nil; !found {
			return err
		}
		if err := p.CheckMaySignIn(); err != nil {
			return err
		}
		if _, err := exec(ctx, tx, `
			INSERT INTO sign_in_links (workspace_id, hash, principal_id, expires_at)
			VALUES (@workspace_id, @hash, @principal_id, clock_timestamp() + @lifetime::interval)`,
			named{
				"workspace_id": p.Workspace.ID,
				"hash":         tokenHash(token),
				"principal_id": p.ID,
				"lifetime":     auth.LinkLifetime,
			}); err != nil {
			return err
		}
		return eventBy(caller, auth.EventLinkCreated, p.Name, nil).record(ctx, tx)
	})
	return found, err
}

// PrincipalByLink returns nil for a link that is unknown, spent or expired.
func (s SignInStore) PrincipalByLink(ctx context.Context, token string) (*auth.Principal, error) {
	return queryFirst(ctx, s.pool, scanPrincipal, principalByLink, tokenHash(token))
}

// WithLink spends a link. It reports false for one that is unknown, spent or expired.
func (s SignInStore) WithLink(ctx context.Context, token string, signIn auth.SignIn) (spent bool, err error) {
	err = s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		// The principal is locked before the link, in the same order as when it is disabled.
		p, err := queryFirst(ctx, tx, scanPrincipal, principalByLink+` FOR NO KEY UPDATE OF p`, tokenHash(token))
		if p == nil {
			return err
		}
		if spent, err = exec(ctx, tx, `DELETE FROM sign_in_links WHERE hash = $1`, tokenHash(token)); !spent {
			return err
		}
		return startSignIn(ctx, tx, *p, signIn, auth.ByLink, "")
	})
	return spent, err
}

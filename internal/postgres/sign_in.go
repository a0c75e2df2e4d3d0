package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
)

// SignInStore keeps people's sign-ins to the inbox, the one-time links that start them, and the ties
// between principals and accounts at an identity provider. Of a token it keeps only a hash.
type SignInStore struct{ *connections }

const lockPrincipalByID = `SELECT ` + principalColumns + fromPrincipals + ` WHERE p.workspace_id = $1 AND p.id = $2 FOR NO KEY UPDATE OF p`

func tokenHash(token string) []byte {
	hash := auth.HashToken(token)
	return hash[:]
}

// inboxCaller is a person acting on their own sign-in.
func inboxCaller(p auth.Principal) auth.Caller {
	return auth.Caller{Principal: p, Entrance: audit.Inbox}
}

// WithKey signs in the holder of a key, for no longer than that key lasts.
func (s SignInStore) WithKey(ctx context.Context, holder auth.Caller, signIn auth.SignIn) error {
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		p, err := queryFirst(ctx, tx, scanPrincipal, lockPrincipalByID, holder.Workspace.ID, holder.ID)
		if err != nil {
			return err
		}
		return startSignIn(ctx, tx, *p, signIn, auth.ByKey, holder.KeyID)
	})
}

// startSignIn needs the principal locked, so that disabling it cannot miss this sign-in.
func startSignIn(ctx context.Context, tx pgx.Tx, p auth.Principal, signIn auth.SignIn, method auth.Method, keyID string) error {
	if err := p.CheckMaySignIn(); err != nil {
		return err
	}
	if _, err := exec(ctx, tx, `
		INSERT INTO sign_ins (workspace_id, hash, principal_id, key_id, expires_at)
		VALUES (@workspace_id, @hash, @principal_id, nullif(@key_id, ''), clock_timestamp() + @lifetime::interval)`,
		named{
			"workspace_id": p.Workspace.ID,
			"hash":         tokenHash(signIn.Token),
			"principal_id": p.ID,
			"key_id":       keyID,
			"lifetime":     signIn.Lifetime,
		}); err != nil {
		return err
	}
	details := map[string]any{"method": method}
	if keyID != "" {
		details["key_id"] = keyID
	}
	return eventBy(inboxCaller(p), auth.EventSignedIn, p.Name, details).record(ctx, tx)
}

// Caller returns nil for a sign-in that is unknown or has ended.
func (s SignInStore) Caller(ctx context.Context, token string) (*auth.Caller, error) {
	return queryFirst(ctx, s.pool, func(row pgx.CollectableRow) (c auth.Caller, err error) {
		err = row.Scan(append(principalFields(&c.Principal), &c.KeyID)...)
		return c, err
	}, `SELECT `+principalColumns+`, coalesce(s.key_id, '')`+fromPrincipals+`
		JOIN sign_ins s ON (s.workspace_id, s.principal_id) = (p.workspace_id, p.id)
		LEFT JOIN keys k ON (k.workspace_id, k.id) = (s.workspace_id, s.key_id)
		WHERE s.hash = $1 AND s.expires_at > clock_timestamp() AND k.revoked_at IS NULL AND NOT p.disabled`, tokenHash(token))
}

// End ends one of a person's sign-ins.
func (s SignInStore) End(ctx context.Context, p auth.Principal, token string) error {
	return s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		if ended, err := exec(ctx, tx, `DELETE FROM sign_ins WHERE hash = $1`, tokenHash(token)); !ended {
			return err
		}
		return eventBy(inboxCaller(p), auth.EventSignedOut, p.Name, nil).record(ctx, tx)
	})
}

// endSignIns removes a principal's sign-ins and links, so that enabling it brings none back.
func endSignIns(ctx context.Context, tx pgx.Tx, p auth.Principal) error {
	_, err := exec(ctx, tx, `
		WITH links AS (DELETE FROM sign_in_links WHERE workspace_id = $1 AND principal_id = $2)
		DELETE FROM sign_ins WHERE workspace_id = $1 AND principal_id = $2`, p.Workspace.ID, p.ID)
	return err
}

// Prune removes the sign-ins, links and spent flows that have expired.
func (s SignInStore) Prune(ctx context.Context) error {
	for _, table := range []string{"sign_ins", "sign_in_links", "spent_provider_flows"} {
		if _, err := exec(ctx, s.pool, `DELETE FROM `+table+` WHERE expires_at < clock_timestamp()`); err != nil {
			return err
		}
	}
	return nil
}

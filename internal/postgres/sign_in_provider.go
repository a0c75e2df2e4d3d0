package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/audit"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
)

// A spent flow is kept well past its own expiry, which is judged by a replica's clock.
const keepSpentFlows = 24 * time.Hour

// WithProvider signs in the person whom an identity is, at most once for each flow.
func (s SignInStore) WithProvider(ctx context.Context, workspace auth.Workspace, id auth.Identity, flow string, signIn auth.SignIn) error {
	// The claims make these changes, and not the person.
	system := auth.Caller{Principal: auth.Principal{Workspace: workspace}, Entrance: audit.System}
	var refusal error
	err := s.inTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		// Two first sign-ins must not both find an email free.
		if err := lockWorkspace(ctx, tx, workspace.ID); err != nil {
			return err
		}
		if err := spendFlow(ctx, tx, workspace.ID, flow); err != nil {
			return err
		}
		p, account, err := lockAccount(ctx, tx, system, id)
		if err != nil {
			return err
		}
		if err := changePrincipal(ctx, tx, system, p, func(p *auth.Principal) error { return account.Follow(id, p) }); err != nil {
			return err
		}
		if err := saveAccount(ctx, tx, *p, account); err != nil {
			return err
		}
		if account.Lapsed {
			refusal = auth.ErrNoRole()
			return nil // The loss of the role must be committed.
		}
		return startSignIn(ctx, tx, *p, signIn, auth.ByProvider, "")
	})
	if err != nil {
		return err
	}
	return refusal
}

func spendFlow(ctx context.Context, tx pgx.Tx, workspaceID int64, flow string) error {
	fresh, err := exec(ctx, tx, `
		INSERT INTO spent_provider_flows (workspace_id, hash, expires_at) VALUES ($1, $2, clock_timestamp() + $3::interval)
		ON CONFLICT DO NOTHING`, workspaceID, tokenHash(flow), keepSpentFlows)
	if err == nil && !fresh {
		return problem.New(problem.Unauthenticated, "this sign-in has already been used; start again")
	}
	return err
}

// lockAccount locks the principal that an identity is, and binds the two first if need be.
func lockAccount(ctx context.Context, tx pgx.Tx, system auth.Caller, id auth.Identity) (*auth.Principal, auth.Account, error) {
	p, err := queryFirst(ctx, tx, scanPrincipal, `SELECT `+principalColumns+fromPrincipals+`
		JOIN provider_accounts a ON (a.workspace_id, a.principal_id) = (p.workspace_id, p.id)
		WHERE a.workspace_id = $1 AND a.issuer = $2 AND a.subject = $3 FOR NO KEY UPDATE OF p`, system.Workspace.ID, id.Issuer, id.Subject)
	if err != nil {
		return nil, auth.Account{}, err
	}
	if p != nil {
		account, err := readAccount(ctx, tx, *p)
		return p, account, err
	}

	p, account, err := matchOrCreatePrincipal(ctx, tx, system, id)
	if err != nil {
		return nil, account, err
	}
	if err := account.Bind(id); err != nil {
		return nil, account, err
	}
	return p, account, eventBy(system, auth.EventPrincipalBound, p.Name, map[string]any{"issuer": id.Issuer}).record(ctx, tx)
}

func matchOrCreatePrincipal(ctx context.Context, tx pgx.Tx, system auth.Caller, id auth.Identity) (*auth.Principal, auth.Account, error) {
	// The program compares the emails, since the database's idea of letter case depends on its locale.
	people, err := queryAll(ctx, tx, scanPrincipal, `SELECT `+principalColumns+fromPrincipals+`
		WHERE p.workspace_id = $1 AND p.email <> '' ORDER BY p.id FOR NO KEY UPDATE OF p`, system.Workspace.ID)
	if err != nil {
		return nil, auth.Account{}, err
	}
	p, err := id.Match(people)
	if err != nil {
		return nil, auth.Account{}, err
	}
	if p != nil {
		account, err := readAccount(ctx, tx, *p)
		return p, account, err
	}

	wanted := id.Principal()
	if err := wanted.Validate(); err != nil {
		return nil, auth.Account{}, err
	}
	made, err := insertPrincipal(ctx, tx, system, wanted)
	if err != nil {
		return nil, auth.Account{}, err
	}
	if !made {
		return nil, auth.Account{}, problem.New(problem.Forbidden,
			"somebody here is named after your email but does not have it as theirs; if that is you, ask an admin to set your email")
	}
	p, err = queryFirst(ctx, tx, scanPrincipal, lockPrincipal, system.Workspace.ID, ids.Fold(wanted.Name))
	return p, auth.Account{MadePrincipal: true, Groups: wanted.Groups}, err
}

// readAccount returns the zero Account for a principal that has none.
func readAccount(ctx context.Context, tx pgx.Tx, p auth.Principal) (auth.Account, error) {
	account, err := queryFirst(ctx, tx, pgx.RowToStructByPos[auth.Account], `
		SELECT issuer, subject, made_principal, groups, lapsed FROM provider_accounts WHERE workspace_id = $1 AND principal_id = $2`,
		p.Workspace.ID, p.ID)
	if account == nil {
		return auth.Account{}, err
	}
	return *account, nil
}

func saveAccount(ctx context.Context, tx pgx.Tx, p auth.Principal, a auth.Account) error {
	_, err := exec(ctx, tx, `
		INSERT INTO provider_accounts (workspace_id, principal_id, issuer, subject, made_principal, groups, lapsed)
		VALUES (@workspace_id, @principal_id, @issuer, @subject, @made_principal, @groups, @lapsed)
		ON CONFLICT (workspace_id, principal_id)
		DO UPDATE SET issuer = @issuer, subject = @subject, groups = @groups, lapsed = @lapsed`,
		named{
			"workspace_id":   p.Workspace.ID,
			"principal_id":   p.ID,
			"issuer":         a.Issuer,
			"subject":        a.Subject,
			"made_principal": a.MadePrincipal,
			"groups":         a.Groups,
			"lapsed":         a.Lapsed,
		})
	return err
}

// clearLapsed leaves it to admins whether a principal is disabled, so that claims cannot undo their word.
func clearLapsed(ctx context.Context, tx pgx.Tx, p auth.Principal) error {
	_, err := exec(ctx, tx, `UPDATE provider_accounts SET lapsed = false WHERE workspace_id = $1 AND principal_id = $2 AND lapsed`,
		p.Workspace.ID, p.ID)
	return err
}

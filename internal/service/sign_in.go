package service

import (
	"context"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/auth/oidc"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/platform/shellquote"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/postgres/wake"
)

// SignIns lets people into the inbox. Nothing is cached, so a sign-in that ends
// does so on every replica at once.
type SignIns struct {
	// Provider is nil without OpenID Connect.
	Provider *oidc.Provider

	store    *postgres.Store
	bus      *wake.Bus
	keys     *auth.Authenticator
	secrets  *secrets.Box
	lifetime time.Duration
}

func (s *SignIns) fresh() auth.SignIn {
	return auth.SignIn{Token: auth.NewToken(), Lifetime: s.lifetime}
}

// Identify returns who is signed in with a token.
func (s *SignIns) Identify(ctx context.Context, token string) (auth.Caller, error) {
	caller, err := s.store.SignIns.Caller(ctx, token)
	if err != nil {
		return auth.Caller{}, err
	}
	if caller == nil {
		return auth.Caller{}, problem.New(problem.Unauthenticated, "you are signed out")
	}
	return *caller, nil
}

// KeyHolder returns the person whom a key would sign in.
func (s *SignIns) KeyHolder(ctx context.Context, key string) (auth.Caller, error) {
	holder, err := s.store.Principals.CallerByKey(ctx, auth.HashToken(key))
	if err != nil {
		return auth.Caller{}, err
	}
	if holder == nil {
		return auth.Caller{}, auth.ErrBadKey()
	}
	return *holder, holder.CheckMaySignIn()
}

// WithKey signs in the person whom KeyHolder returned.
func (s *SignIns) WithKey(ctx context.Context, holder auth.Caller) (auth.SignIn, error) {
	defer s.bus.Unsealed.Raise()
	signIn := s.fresh()
	return signIn, s.store.SignIns.WithKey(ctx, holder, signIn)
}

// LinkHolder returns the person whom a one-time link would sign in, and does not spend it.
func (s *SignIns) LinkHolder(ctx context.Context, token string) (*auth.Principal, error) {
	holder, err := s.store.SignIns.PrincipalByLink(ctx, token)
	if err == nil && holder == nil {
		err = errBadLink()
	}
	return holder, err
}

// WithLink spends a one-time link. A double click sends it twice and drops the first reply, so a repeat
// with the same secret of the browser's gets the same sign-in, for as long as that lasts.
func (s *SignIns) WithLink(ctx context.Context, token, browserSecret string) (auth.SignIn, error) {
	defer s.bus.Unsealed.Raise()
	signIn := auth.SignIn{Token: auth.TokenFromLink(token, browserSecret), Lifetime: s.lifetime}
	if spent, err := s.store.SignIns.WithLink(ctx, token, signIn); spent || err != nil {
		return signIn, err
	}
	earlier, err := s.store.SignIns.Caller(ctx, signIn.Token)
	if err == nil && earlier == nil {
		err = errBadLink()
	}
	return signIn, err
}

func errBadLink() error {
	return problem.New(problem.Unauthenticated,
		"this link has been used or has expired; each works once, within %.0f minutes, so ask for a new one", auth.LinkLifetime.Minutes())
}

// SignOut ends a sign-in. One that has already ended is no error.
func (s *SignIns) SignOut(ctx context.Context, token string) error {
	caller, err := s.store.SignIns.Caller(ctx, token)
	if caller == nil {
		return err
	}
	defer s.bus.Unsealed.Raise()
	return s.store.SignIns.End(ctx, caller.Principal, token)
}

// CreateLink returns the token of a new one-time link that signs a person in.
func (s *Directory) CreateLink(ctx context.Context, caller auth.Caller, name string) (string, error) {
	if err := caller.Require(auth.Manage); err != nil {
		return "", err
	}
	defer s.changed()
	token := auth.NewToken()
	found, err := s.store.SignIns.CreateLink(ctx, caller, name, token)
	if err == nil && !found {
		err = problem.New(problem.NotFound, "this workspace has no principal named %s; `approvald keys create --workspace %s` makes one",
			problem.Quote(name), shellquote.Word(caller.Workspace.Name))
	}
	return token, err
}

// Package oidc asks an OpenID Connect provider who somebody is, by the code flow with PKCE. It gives an
// identity only for a signed ID token that was made for this client and this sign-in, and an email only
// if the provider has verified it.
package oidc

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	gooidc "github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
)

const (
	// DefaultTimeout bounds each request to the provider.
	DefaultTimeout = 10 * time.Second
	// OpenID Connect's own limit.
	maxSubjectBytes = 255
	rediscoverAfter = time.Hour
)

// Config is the operator's settings.
type Config struct {
	Issuer, ClientID string
	// ClientSecret is empty for a public client.
	ClientSecret string
	Scopes       []string
	// Workspace is where the provider's people go.
	Workspace string
	Mapping   Mapping
	Timeout   time.Duration
}

// Provider is the operator's identity provider. It is contacted only when somebody signs in, so one that
// is down stops nothing else.
type Provider struct {
	Config
	client      *http.Client
	discovering singleflight.Group
	discovered  atomic.Pointer[discovery]
}

type discovery struct {
	*gooidc.Provider
	at time.Time
}

// New makes a Provider.
func New(config Config) *Provider {
	return &Provider{Config: config, client: &http.Client{
		Timeout: config.Timeout,
		// A redirect could take the client's secret elsewhere, or fetch keys over plain HTTP.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		// Sign-ins are rare, so no connection is kept for the next.
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	}}
}

// discover remembers only success, so each sign-in after a failure tries again.
func (p *Provider) discover(ctx context.Context) (*gooidc.Provider, error) {
	if known := p.discovered.Load(); known != nil && time.Since(known.at) < rediscoverAfter {
		return known.Provider, nil
	}
	_, err, _ := p.discovering.Do("", func() (any, error) {
		found, err := gooidc.NewProvider(gooidc.ClientContext(context.WithoutCancel(ctx), p.client), p.Issuer)
		if err == nil {
			p.discovered.Store(&discovery{found, time.Now()})
		}
		return nil, err
	})
	if err != nil {
		return nil, unavailable(fmt.Errorf("discovering %s: %w", p.Issuer, err))
	}
	return p.discovered.Load().Provider, nil
}

func (p *Provider) oauth(found *gooidc.Provider, flow Flow) *oauth2.Config {
	scopes := p.Scopes
	if !slices.Contains(scopes, gooidc.ScopeOpenID) {
		scopes = append([]string{gooidc.ScopeOpenID}, scopes...)
	}
	return &oauth2.Config{ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: found.Endpoint(), RedirectURL: flow.Callback, Scopes: scopes}
}

// AuthURL is where to send the browser.
func (p *Provider) AuthURL(ctx context.Context, flow Flow) (string, error) {
	found, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	return p.oauth(found, flow).AuthCodeURL(flow.State, gooidc.Nonce(flow.Nonce), oauth2.S256ChallengeOption(flow.Verifier)), nil
}

// Identify trades the code that a browser came back with for the person's identity.
func (p *Provider) Identify(ctx context.Context, flow Flow, code string) (auth.Identity, error) {
	found, err := p.discover(ctx)
	if err != nil {
		return auth.Identity{}, err
	}
	ctx = gooidc.ClientContext(ctx, p.client)
	tokens, err := p.oauth(found, flow).Exchange(ctx, code, oauth2.VerifierOption(flow.Verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refused.Response.StatusCode < http.StatusInternalServerError {
		// The description is left out, since some providers quote the code or the secret in it.
		return auth.Identity{}, untrusted(fmt.Errorf("the token endpoint answered %d %q", refused.Response.StatusCode, refused.ErrorCode))
	} else if err != nil {
		return auth.Identity{}, unavailable(err)
	}
	idToken, stated, err := p.verify(ctx, found, flow, tokens)
	if err != nil {
		return auth.Identity{}, untrusted(err)
	}
	if !p.Mapping.findsAllIn(stated) && found.UserInfoEndpoint() != "" {
		// A failure here must not pass for a person who has lost their groups.
		more, err := userInfo(ctx, found, tokens, idToken.Subject)
		if err != nil {
			return auth.Identity{}, err
		}
		stated = stated.filledFrom(more)
	}
	return p.Mapping.identity(p.Issuer, idToken.Subject, stated), nil
}

func (p *Provider) verify(ctx context.Context, found *gooidc.Provider, flow Flow, tokens *oauth2.Token) (*gooidc.IDToken, claims, error) {
	raw, _ := tokens.Extra("id_token").(string)
	idToken, err := found.Verifier(&gooidc.Config{ClientID: p.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, nil, err
	}
	var stated claims
	if err := idToken.Claims(&stated); err != nil {
		return nil, nil, err
	}
	party, namesParty := stated["azp"]
	switch {
	case idToken.Nonce != flow.Nonce:
		return nil, nil, errors.New("the ID token has another nonce")
	case namesParty && party != p.ClientID:
		return nil, nil, errors.New("the ID token was issued to another client")
	case !isSubject(idToken.Subject):
		return nil, nil, errors.New("the ID token has no usable subject")
	}
	return idToken, stated, nil
}

func userInfo(ctx context.Context, found *gooidc.Provider, tokens *oauth2.Token, subject string) (stated claims, err error) {
	info, err := found.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return nil, unavailable(fmt.Errorf("asking for user info: %w", err))
	}
	if info.Subject != subject {
		return nil, untrusted(errors.New("the user info is about another subject"))
	}
	err = info.Claims(&stated)
	return stated, err
}

func unavailable(cause error) error {
	return &problem.Error{Code: problem.Unavailable, Cause: cause,
		Detail: "the identity provider is not answering as it should; try again shortly, or sign in with a key"}
}

func untrusted(cause error) error {
	return &problem.Error{Code: problem.Unauthenticated, Cause: cause,
		Detail: "the identity provider's answer could not be verified; start again, and if this repeats, ask an admin to read the log"}
}

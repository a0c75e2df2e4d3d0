package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/approvald/approvald/internal/gate/config"
)

// Stored is what a login left.
type Stored struct {
	Path string
	// Refreshable is false if the login ends with its first token.
	Refreshable bool
}

// Login has a person authorize the gate at the address that show gets, and stores the tokens. Until
// it succeeds, an earlier login stays.
func Login(ctx context.Context, settings *config.Config, upstream config.Upstream, show func(address string)) (Stored, error) {
	address, err := loginAddress(upstream)
	if err != nil {
		return Stored{}, err
	}
	store, err := storeOf(settings, upstream)
	if err != nil {
		return Stored{}, err
	}
	if err := store.prepare(); err != nil {
		return Stored{}, fmt.Errorf("the login cannot be kept (state_dir chooses another folder): %w", err)
	}
	granted, err := authorize(ctx, upstream, address, show)
	if err != nil {
		return Stored{}, err
	}
	unlock, err := store.lock(ctx)
	if err != nil {
		return Stored{}, err
	}
	defer unlock()
	return Stored{Path: store.path(), Refreshable: granted.RefreshToken != ""}, store.save(granted)
}

func loginAddress(upstream config.Upstream) (*url.URL, error) {
	address, err := url.Parse(upstream.URL)
	switch {
	case upstream.URL == "":
		return nil, errors.New("it is a command, and only an upstream with a url has a login")
	case upstream.HasCredentials():
		return nil, errors.New("it has an Authorization header or a user in its url, which is sent in place of a login")
	case err != nil || !isProtected(address):
		return nil, errors.New("its url must begin with https://, or the tokens would cross the network in the clear")
	}
	return address, nil
}

func authorize(ctx context.Context, upstream config.Upstream, address *url.URL, show func(string)) (*grant, error) {
	redirect, err := listenForRedirect(ctx, upstream.OAuth.CallbackPort)
	if err != nil {
		return nil, err
	}
	defer redirect.close()
	refused, err := probe(ctx, upstream)
	if err != nil {
		return nil, err
	}
	defer func() { _ = refused.Body.Close() }()
	discovery := &http.Client{Timeout: requestTimeout} // With no transport or redirect rule of ours, the SDK's guards apply.
	resource, metadataURL, err := resourceOf(ctx, discovery, *address, challenge(refused, "resource_metadata"))
	if err != nil {
		return nil, err
	}

	granted := &grant{}
	reachedConsent := false
	flow := clientOf(upstream.OAuth, redirect.url())
	flow.Client = discovery
	flow.AuthorizationCodeFetcher = func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		reachedConsent = true
		page, err := consentPage(args.URL)
		if err != nil {
			return nil, err
		}
		granted.Resource = page.Query().Get("resource")
		show(page.String())
		return redirect.await(ctx, page.Query().Get("state"))
	}
	flow.NewTokenSource = func(_ context.Context, client *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
		granted.TokenURL = client.Endpoint.TokenURL
		granted.AuthStyle = client.Endpoint.AuthStyle
		granted.ClientID = client.ClientID
		if upstream.OAuth.ClientID == "" {
			granted.ClientSecret = client.ClientSecret
		}
		granted = granted.with(token)
		return oauth2.StaticTokenSource(token), nil
	}
	if metadataURL != "" {
		refused.Header.Add("WWW-Authenticate", fmt.Sprintf("Bearer resource_metadata=%q", metadataURL))
	}
	switch err := runFlow(ctx, flow, resource, refused.Header); {
	case err == nil:
		return granted, nil
	case reachedConsent:
		return nil, withoutAnswer(err)
	case refused.StatusCode != http.StatusUnauthorized:
		return nil, fmt.Errorf(
			"it may need none, or its url may be wrong: it answered with status %d, and no way to log in was found", refused.StatusCode)
	default:
		// Discovery and registration come before consent, and the SDK's error does not say which failed.
		if err := discoverOnly(ctx, discovery, resource, refused.Header); err != nil {
			return nil, err
		}
		return nil, registrationFailure(err)
	}
}

// runFlow has the SDK discover the authorization server, register, ask for consent and fetch the tokens.
func runFlow(ctx context.Context, flow *auth.AuthorizationCodeHandlerConfig, resource *url.URL, challenges http.Header) error {
	handler, err := auth.NewAuthorizationCodeHandler(flow)
	if err != nil {
		return err
	}
	// A server may ask for a login only when a tool is called, so discovery goes ahead whatever it answered.
	unauthorized := &http.Response{StatusCode: http.StatusUnauthorized, Header: challenges, Body: http.NoBody}
	return handler.Authorize(ctx, &http.Request{URL: resource}, unauthorized)
}

// discoverOnly runs the flow as a client that needs no registration, and stops it before consent.
func discoverOnly(ctx context.Context, client *http.Client, resource *url.URL, challenges http.Header) error {
	discovered := errors.New("discovery is done")
	flow := clientOf(config.OAuth{ClientID: "unused"}, "http://127.0.0.1/unused")
	flow.Client = client
	flow.AuthorizationCodeFetcher = func(context.Context, *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		return nil, discovered
	}
	if err := runFlow(ctx, flow, resource, challenges); !errors.Is(err, discovered) {
		return err
	}
	return nil
}

// registrationFailure shows only the kinds of error that cannot quote the client's secret.
func registrationFailure(err error) error {
	const advice = "the gate could not register itself, so register it by hand and set oauth.client_id"
	if refusal, ok := errors.AsType[*oauthex.ClientRegistrationError](err); ok {
		return fmt.Errorf("%s: %w", advice, refusal)
	}
	if unreachable, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%s: %w", advice, unreachable)
	}
	return errors.New(advice + ": the authorization server offers no registration, or its answer cannot be used")
}

func clientOf(settings config.OAuth, redirectURL string) *auth.AuthorizationCodeHandlerConfig {
	flow := &auth.AuthorizationCodeHandlerConfig{RedirectURL: redirectURL, RequestRefreshToken: true, AcceptUnadvertisedIss: true}
	if len(settings.Scopes) > 0 {
		flow.ScopeFilter = func([]string) []string { return slices.Clone(settings.Scopes) }
	}
	if settings.ClientID == "" {
		flow.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "approvald gate", RedirectURIs: []string{redirectURL}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
		return flow
	}
	flow.PreregisteredClient = &oauthex.ClientCredentials{ClientID: settings.ClientID}
	if settings.ClientSecret != "" {
		flow.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: settings.ClientSecret}
	}
	return flow
}

func consentPage(address string) (*url.URL, error) {
	page, err := url.Parse(address)
	if err != nil || !isProtected(page) { // The system would hand another scheme to any program.
		return nil, errors.New("the authorization server's login page is not an https:// address")
	}
	// OpenID Connect ignores offline_access, and so gives no refresh token, unless consent is asked for.
	if query := page.Query(); slices.Contains(strings.Fields(query.Get("scope")), "offline_access") && !query.Has("prompt") {
		page.RawQuery += "&prompt=consent"
	}
	return page, nil
}

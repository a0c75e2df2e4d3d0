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
	refused, err := knock(ctx, upstream)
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
	flow := clientOf(upstream.OAuth, redirect.url())
	flow.Client = discovery
	flow.AuthorizationCodeFetcher = func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
		page, err := consentPage(args.URL)
		if err != nil {
			return nil, err
		}
		granted.Resource = page.Query().Get("resource")
		show(page.String())
		return redirect.await(ctx, page.Query().Get("state"))
	}
	flow.NewTokenSource = func(_ context.Context, client *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
		granted.TokenURL, granted.AuthStyle, granted.ClientID = client.Endpoint.TokenURL, client.Endpoint.AuthStyle, client.ClientID
		if upstream.OAuth.ClientID == "" {
			granted.ClientSecret = client.ClientSecret
		}
		granted = granted.with(token)
		return oauth2.StaticTokenSource(token), nil
	}
	handler, err := auth.NewAuthorizationCodeHandler(flow)
	if err != nil {
		return nil, err
	}
	// A server may ask for a login only when a tool is called, so discovery goes ahead whatever it answered.
	unauthorized := &http.Response{StatusCode: http.StatusUnauthorized, Header: refused.Header, Body: http.NoBody}
	if metadataURL != "" {
		unauthorized.Header.Add("WWW-Authenticate", fmt.Sprintf("Bearer resource_metadata=%q", metadataURL))
	}
	if err := handler.Authorize(ctx, &http.Request{URL: resource}, unauthorized); err != nil {
		return nil, explain(err, refused.StatusCode, granted.Resource != "")
	}
	return granted, nil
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

// explain goes by the SDK's wording where its errors have no type.
func explain(err error, status int, shown bool) error {
	switch {
	case shown:
		return withoutAnswer(err)
	case status != http.StatusUnauthorized:
		return fmt.Errorf("it may need none, or its url may be wrong: it answered with status %d, and no way to log in was found", status)
	case strings.Contains(err.Error(), "successful registration"): // This one quotes the client's secret.
		return errors.New("the authorization server's answer to the gate's registration cannot be read")
	case strings.Contains(err.Error(), "register client"), strings.Contains(err.Error(), "client registration"):
		return fmt.Errorf("the gate could not register itself, so register it by hand and set oauth.client_id: %w", err)
	}
	return err
}

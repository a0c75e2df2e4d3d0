package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

const (
	requestTimeout = 30 * time.Second
	refreshAhead   = time.Minute
)

// grant is what a login leaves: its tokens, and all that a refresh needs without new discovery.
type grant struct {
	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	RefreshAt    time.Time `json:"refresh_at,omitzero"`

	TokenURL  string           `json:"token_url"`
	Resource  string           `json:"resource"`
	AuthStyle oauth2.AuthStyle `json:"auth_style"`
	ClientID  string           `json:"client_id"`
	// ClientSecret is empty for a configured client, whose secret stays where the operator keeps it.
	ClientSecret string `json:"client_secret,omitempty"`
}

func (g grant) with(token *oauth2.Token) *grant {
	g.AccessToken = token.AccessToken
	g.RefreshToken = token.RefreshToken
	g.RefreshAt = time.Time{}
	if !token.Expiry.IsZero() {
		g.RefreshAt = token.Expiry.Add(-min(refreshAhead, time.Until(token.Expiry)/2))
	}
	return &g
}

func (g *grant) due() bool {
	return g.RefreshToken != "" && !g.RefreshAt.IsZero() && time.Now().After(g.RefreshAt)
}

func (g *grant) refresh(ctx context.Context, configuredSecret string) (*grant, error) {
	// MCP wants the resource in every token request, and oauth2.Config's own refresh cannot send it.
	request := clientcredentials.Config{
		TokenURL: g.TokenURL, AuthStyle: g.AuthStyle, ClientID: g.ClientID, ClientSecret: cmp.Or(g.ClientSecret, configuredSecret),
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.RefreshToken}, "resource": {g.Resource}},
	}
	client := directClient()
	defer client.CloseIdleConnections()
	token, err := request.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
	if err != nil {
		return nil, withoutAnswer(err)
	}
	return g.with(token), nil
}

// directClient follows no redirect, which would carry credentials elsewhere.
func directClient() *http.Client {
	return &http.Client{
		Transport: http.DefaultTransport.(*http.Transport).Clone(), Timeout: requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// refusal is a token endpoint's error without its free text, in which servers repeat what they were sent.
type refusal struct {
	status int
	code   string
}

var standardCodes = []string{
	"invalid_request", "invalid_client", "invalid_grant", "unauthorized_client", "unsupported_grant_type", "invalid_scope", "invalid_target",
}

func withoutAnswer(err error) error {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return err
	}
	refused := &refusal{status: answer.Response.StatusCode}
	if slices.Contains(standardCodes, answer.ErrorCode) {
		refused.code = answer.ErrorCode
	}
	return refused
}

func (r *refusal) Error() string {
	return "the authorization server answered " + cmp.Or(r.code, fmt.Sprint("with status ", r.status))
}

func (r *refusal) isTransient() bool {
	return r.status >= http.StatusInternalServerError || r.status == http.StatusTooManyRequests || r.status == http.StatusRequestTimeout
}

// Package oauth logs the gate in to a remote upstream, and keeps that login fresh. Only Login involves
// a person; a gate that is serving uses what Login stored.
package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/sync/singleflight"

	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/platform/problem"
)

// ErrLoginNeeded means that the upstream refused the request, and will until a person logs in.
var ErrLoginNeeded = errors.New("a login is needed")

// futileFor spares the authorization server when the upstream refuses even a new token.
const futileFor = time.Minute

// transport adds a stored login's token to each request, and refreshes the token when it is due or refused.
type transport struct {
	upstream config.Upstream
	origin   *url.URL
	base     http.RoundTripper
	store    store
	// noStore is only reported on a 401, since most upstreams need no login.
	noStore error

	renewals singleflight.Group
	futile   atomic.Pointer[refusedToken]
}

type refusedToken struct {
	token string
	at    time.Time
}

// Transport adds the upstream's stored login, if it has one, to requests for the upstream's origin.
// It repeats a request once after a 401, and never otherwise. Base sees no request for a token.
func Transport(settings *config.Config, upstream config.Upstream, base http.RoundTripper) http.RoundTripper {
	origin, err := url.Parse(upstream.URL)
	if err != nil || upstream.HasCredentials() {
		return base
	}
	t := &transport{upstream: upstream, origin: origin, base: base}
	t.store, t.noStore = storeOf(settings, upstream)
	return t
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	// An SSE server names the address to post to, and could name any.
	if request.URL.Scheme != t.origin.Scheme || !strings.EqualFold(request.URL.Host, t.origin.Host) {
		return t.base.RoundTrip(request)
	}
	held, unusable := t.current(request.Context())
	response, err := t.send(request, held)
	if !errors.Is(err, errUnauthorized) {
		return response, err
	}
	if unusable != nil {
		return nil, unusable
	}
	if last := t.futile.Load(); last != nil && last.token == held.AccessToken && time.Since(last.at) < futileFor {
		return nil, t.loginNeeded(err)
	}
	if held, err = t.renew(request.Context(), held); err != nil {
		return nil, err
	}
	if request, err = rewound(request); err != nil {
		return nil, err
	}
	if response, err = t.send(request, held); errors.Is(err, errUnauthorized) {
		t.futile.Store(&refusedToken{token: held.AccessToken, at: time.Now()})
		return nil, t.loginNeeded(err)
	}
	return response, err
}

// current reads the file each time, to see another process's login or refresh. Its error is what to
// report if the upstream refuses the request: a token that could not be refreshed may still work.
func (t *transport) current(ctx context.Context) (*grant, error) {
	if t.noStore != nil {
		return nil, t.loginNeeded(t.noStore)
	}
	held, err := t.store.load()
	if err != nil {
		return nil, t.loginNeeded(err)
	}
	if !held.due() {
		return held, nil
	}
	fresh, err := t.renew(ctx, held)
	if err != nil {
		return held, err
	}
	return fresh, nil
}

var errUnauthorized = errors.New("the upstream refuses its token")

func (t *transport) send(request *http.Request, held *grant) (*http.Response, error) {
	if held != nil {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+held.AccessToken)
	}
	response, err := t.base.RoundTrip(request)
	switch {
	case err != nil:
		return nil, err
	case response.StatusCode == http.StatusUnauthorized:
		err = errUnauthorized
	case held != nil && response.StatusCode == http.StatusForbidden && challenge(response, "error") == "insufficient_scope":
		err = t.loginNeeded(fmt.Errorf("it lacks the scope %s, which goes under oauth.scopes", problem.Quote(challenge(response, "scope"))))
	default:
		return response, nil
	}
	_ = response.Body.Close()
	return nil, err
}

// renew goes on if the request is cancelled, since the answer may hold the only valid refresh token.
func (t *transport) renew(ctx context.Context, stale *grant) (*grant, error) {
	renewal := t.renewals.DoChan(stale.AccessToken, func() (any, error) { return t.replace(context.WithoutCancel(ctx), stale) })
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case result := <-renewal:
		if result.Err != nil && !errors.Is(result.Err, ErrLoginNeeded) {
			// Not wrapped, or a failure to reach the authorization server would pass for the upstream's.
			return nil, fmt.Errorf("the login to %q could not be refreshed: %s", t.upstream.Name, result.Err.Error())
		}
		return result.Val.(*grant), result.Err
	}
}

func (t *transport) replace(ctx context.Context, stale *grant) (*grant, error) {
	unlock, err := t.store.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	held, err := t.store.load()
	switch {
	case err != nil:
		return nil, t.loginNeeded(err)
	case held.AccessToken != stale.AccessToken:
		return held, nil // Another process came first.
	case held.RefreshToken == "":
		return nil, t.loginNeeded(errors.New("the last one has ended"))
	}
	// A refresh token may work only once, so first see that its successor could be kept.
	if err := t.store.save(held); err != nil {
		return nil, err
	}
	fresh, err := held.refresh(ctx, t.upstream.OAuth.ClientSecret)
	if refused, ok := errors.AsType[*refusal](err); ok && !refused.isTransient() {
		if refused.code == "invalid_grant" {
			held.RefreshToken = ""
			_ = t.store.save(held) // At worst the dead token is offered again.
		}
		return nil, t.loginNeeded(err)
	}
	if err != nil {
		return nil, err
	}
	return fresh, t.store.save(fresh)
}

func (t *transport) loginNeeded(why error) error {
	return fmt.Errorf("%w (%w): run `approvald gate login %s` with the gate's --config", ErrLoginNeeded, why, t.upstream.Name)
}

func rewound(request *http.Request) (again *http.Request, err error) {
	if request.Body == nil || request.Body == http.NoBody {
		return request, nil
	}
	if request.GetBody == nil {
		return nil, errors.New("the upstream refused an old token, and the request cannot be sent again")
	}
	again = request.Clone(request.Context())
	again.Body, err = request.GetBody()
	return again, err
}

// challenge returns a parameter of the response's WWW-Authenticate header.
func challenge(response *http.Response, name string) string {
	challenges, _ := oauthex.ParseWWWAuthenticate(response.Header.Values("WWW-Authenticate")) // A malformed one says nothing.
	for _, each := range challenges {
		if each.Scheme == "bearer" && each.Params[name] != "" {
			return each.Params[name]
		}
	}
	return ""
}

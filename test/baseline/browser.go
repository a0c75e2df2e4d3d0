//go:build e2e

package baseline

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
	"github.com/approvald/approvald/test/kit/oidctest"
)

// A browser follows no redirect, since the public URL leads nowhere.
type browser struct {
	t       testing.TB
	origin  string
	cookies string
}

func (b *browser) send(method, address string, form url.Values) (location, page string) {
	b.t.Helper()
	request, err := http.NewRequestWithContext(b.t.Context(), method, address, strings.NewReader(form.Encode()))
	must(b.t, err)
	request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Cookie": {b.cookies}}
	response, err := (&http.Transport{DisableKeepAlives: true, ResponseHeaderTimeout: harness.Patience}).RoundTrip(request)
	must(b.t, err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusBadRequest {
		b.t.Fatalf("%s %s: %s %v\n%s", method, address, response.Status, err, body)
	}
	for _, cookie := range response.Cookies() {
		if cookie.Value != "" { // The inbox never needs two at once.
			b.cookies = cookie.Name + "=" + cookie.Value
		}
	}
	return response.Header.Get("Location"), string(body)
}

func (b *browser) signIn(path, field, value string) *browser {
	b.t.Helper()
	b.send(http.MethodPost, b.origin+path, url.Values{field: {value}})
	return b
}

// signInAt is always the same account at the provider, whatever its email.
func (b *browser) signInAt(provider *oidctest.Provider, email string) *browser {
	b.t.Helper()
	provider.Become(oidctest.Person{Claims: oidctest.Claims{"sub": "1001", "email": email, "email_verified": true, "groups": "staff"}})
	there, _ := b.send(http.MethodGet, b.origin+"/sign-in/oidc", nil)
	back, _ := b.send(http.MethodGet, there, nil)
	callback, err := url.Parse(back)
	must(b.t, err)
	b.send(http.MethodGet, b.origin+callback.RequestURI(), nil)
	return b
}

func (b *browser) isSignedInAs(name string) {
	b.t.Helper()
	if location, page := b.send(http.MethodGet, b.origin+"/", nil); location != "" || !strings.Contains(page, ">"+name+"<") {
		b.t.Errorf("the browser is not signed in as %s; it was sent to %q, with:\n%s", name, location, page)
	}
}

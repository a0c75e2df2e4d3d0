package oauth

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestAFailedLoginSaysWhyAndLeavesTheLastOne(t *testing.T) {
	for want, test := range map[string]struct {
		status, registrationStatus              int
		resource, page, registration, comesBack string
	}{
		"answered with status 404":          {status: http.StatusNotFound},
		"metadata cannot be used":           {resource: "https://other.test/mcp"},
		"set oauth.client_id":               {registration: `{}`},
		"its answer cannot be used":         {registration: `{"client_id": [], "client_secret": "hush"}`},
		"failed: invalid_redirect_uri":      {registrationStatus: http.StatusBadRequest, registration: `{"error": "invalid_redirect_uri"}`},
		"offers no registration":            {registrationStatus: http.StatusAccepted, registration: `{"client_id": "c", "client_secret": "hush"}`},
		"authorization server metadata":     {page: "javascript:alert(1)"},
		"not an https:// address":           {page: "file://localhost/bin/sh"},
		`no code: "access_denied Not you."`: {comesBack: "error=access_denied&error_description=Not+you."},
		"does not match expected issuer":    {comesBack: "code=c&iss=https://other.test"},
		"answered invalid_grant":            {comesBack: "code=c"},
		"stopped before the browser":        {},
	} {
		t.Run(want, func(t *testing.T) {
			r := newRig(t, never)
			origin := strings.TrimSuffix(r.upstream.URL, "/mcp")
			r.issue = replying(http.StatusBadRequest, `{"error": "invalid_grant", "error_description": "hush"}`)
			routes := http.NewServeMux()
			routes.HandleFunc("/mcp", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("WWW-Authenticate", fmt.Sprintf("Bearer resource_metadata=%q", origin+"/metadata"))
				w.WriteHeader(http.StatusUnauthorized)
			})
			routes.Handle("/metadata", replying(http.StatusOK, fmt.Sprintf(
				`{"resource": %q, "authorization_servers": [%q]}`, cmp.Or(test.resource, r.upstream.URL), origin)))
			routes.Handle("/.well-known/oauth-authorization-server", replying(http.StatusOK, fmt.Sprintf(
				`{"issuer": "%s", "token_endpoint": "%[1]s/token", "registration_endpoint": "%[1]s/register",
				"authorization_endpoint": %q, "code_challenge_methods_supported": ["S256"]}`, origin, cmp.Or(test.page, origin))))
			routes.Handle("/register", replying(cmp.Or(test.registrationStatus, http.StatusCreated), cmp.Or(test.registration, `{"client_id": "c"}`)))
			if r.answer = routes.ServeHTTP; test.status != 0 {
				r.answer = replying(test.status, "")
			}

			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			_, err := Login(ctx, r.settings, r.upstream, func(address string) {
				if test.comesBack == "" {
					stop()
					return
				}
				page, _ := url.Parse(address)
				back := page.Query().Get("redirect_uri")
				go func() {
					_ = call(ctx, http.DefaultTransport, back+"?state=an-old-tab&error=too_late")
					_ = call(ctx, http.DefaultTransport, back+"?state="+page.Query().Get("state")+"&"+test.comesBack)
				}()
			})
			r.expectError(err, false, want)
			if held, err := r.store.load(); err != nil || held.AccessToken != "hush-old" {
				t.Errorf("got %+v, %v", held, err)
			}
		})
	}
}

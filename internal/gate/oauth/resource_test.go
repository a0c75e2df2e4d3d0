package oauth

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/gate/config"
)

func TestMetadataIsFoundHoweverItNamesItsResource(t *testing.T) {
	for name, test := range map[string]struct {
		resource   string
		challenged bool
	}{
		"exact, not in the challenge": {"/api/mcp", false}, "the origin with a slash, in the challenge": {"/", true},
		"the origin with a slash, not in the challenge": {"/", false}, "a parent path, in the challenge": {"/api", true},
	} {
		t.Run(name, func(t *testing.T) {
			issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				_, _ = fmt.Fprintf(w, `{"issuer":"http://%[1]s","authorization_endpoint":"http://%[1]s/a","token_endpoint":"http://%[1]s/t","response_types_supported":["code"],"code_challenge_methods_supported":["S256"]}`, r.Host)
			}))
			defer issuer.Close()
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch r.URL.Path {
				case "/api/mcp":
					if w.Header().Set("WWW-Authenticate", "Bearer"); test.challenged {
						w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="http://`+r.Host+`/.well-known/oauth-protected-resource"`)
					}
					w.WriteHeader(http.StatusUnauthorized)
				case "/.well-known/oauth-protected-resource", "/.well-known/oauth-protected-resource/api/mcp":
					w.Header().Set("Content-Type", "application/json")
					_, _ = fmt.Fprintf(w, `{"resource":"http://%s%s","authorization_servers":[%q]}`, r.Host, test.resource, issuer.URL)
				default:
					http.NotFound(w, r)
				}
			}))
			defer server.Close()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var shown string
			upstream := config.Upstream{Name: "u", URL: server.URL + "/api/mcp", OAuth: config.OAuth{ClientID: "c"}}
			_, err := Login(ctx, &config.Config{StateDir: t.TempDir()}, upstream, func(address string) { shown = address; cancel() })
			if want := issuer.URL + "/a?"; !strings.HasPrefix(shown, want) {
				t.Fatalf("the page is %.60q (server %s), want %s: %v", shown, server.URL, want, err)
			}
		})
	}
}

// Package web is the web entrance, for people. It calls the same use cases as the API and holds
// no rule of its own. Whatever an agent sent stays text, and cross-site posts are refused. GET changes
// nothing, except for the return from an identity provider, which ends a sign-in that this browser began.
package web

import (
	"log/slog"
	"net/http"
	"strings"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/tracing"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/limit"
)

// Inbox serves the pages.
type Inbox struct {
	Approvals *service.Approvals
	Events    service.Events
	Directory service.Directory
	Webhooks  service.Webhooks
	Channels  service.Channels
	Policies  service.Policies
	Incidents service.Incidents
	Stats     service.Stats
	SignIns   service.SignIns
	Limiter   *limit.RateLimiter
	Admission *limit.Admission
	Logger    *slog.Logger
	Tracer    *tracing.Tracer
	// PublicURL is the origin at which people reach the service, or empty to go by each request.
	PublicURL string

	site        *site
	crossOrigin *http.CrossOriginProtection
}

// Handler serves the pages, and hands every other request to api.
func (in *Inbox) Handler(api http.Handler) (_ http.Handler, err error) {
	if in.site, err = embeddedSite(); err != nil {
		return nil, err
	}
	in.crossOrigin = http.NewCrossOriginProtection()
	if in.PublicURL != "" {
		// A proxy may rewrite Host, which is all that older browsers' Origin can be compared with.
		if err := in.crossOrigin.AddTrustedOrigin(in.PublicURL); err != nil {
			return nil, err
		}
	}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /static/{name}", in.site.serveAsset)
	mux.Handle("GET /{$}", in.withApprovals(in.showQueue))
	mux.Handle("GET /history", in.withApprovals(in.showHistory))
	mux.Handle("GET /changes", in.signedIn(in.showLatestChange))
	mux.Handle("GET /approvals/{id}", in.withApprovals(in.showReview))
	mux.Handle("GET /approvals/{id}/news", in.withApprovals(in.showNews))
	mux.Handle("GET /approvals/{id}/content/{name}", in.withApprovals(in.showContent))
	mux.Handle("POST /approvals/{id}", in.withApprovals(in.decide))
	mux.Handle("POST /approvals/{id}/cancel", in.withApprovals(in.cancel))
	mux.Handle("POST /approvals/{id}/revoke", in.withApprovals(in.revoke))
	in.addSignInRoutes(mux)
	in.addDashboardRoutes(mux)
	in.addAdminRoutes(mux)

	notFound := in.public(func(*pageRequest) error { return problem.New(problem.NotFound, "there is no such page") })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasPrefix(r.URL.Path, "/v1/"):
			api.ServeHTTP(w, r)
		case hasRoute(mux, r):
			mux.ServeHTTP(w, r)
		case strings.Contains(r.Header.Get("Accept"), "text/html") && !isProbe(r.URL.Path):
			notFound.ServeHTTP(w, r)
		default:
			api.ServeHTTP(w, r)
		}
	}), nil
}

func hasRoute(mux *http.ServeMux, r *http.Request) bool {
	_, pattern := mux.Handler(r)
	return pattern != ""
}

// isProbe reports the API's routes that need no key, which people also open in a browser.
func isProbe(path string) bool {
	return path == "/healthz" || path == "/readyz" || path == "/openapi.yaml" || strings.HasPrefix(path, "/.well-known/")
}

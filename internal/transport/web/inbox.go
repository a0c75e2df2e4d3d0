// Package web is the web entrance, for people. It calls the same use cases as the API and holds
// no rule of its own. Whatever an agent sent stays text, and cross-site posts are refused. GET changes
// nothing, except for the return from an identity provider, which ends a sign-in that this browser began.
package web

import (
	"log/slog"
	"net/http"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/limit"
)

// Config is what the inbox runs on.
type Config struct {
	Service   *service.Service
	Limiter   *limit.RateLimiter
	Admission *limit.Admission
	Logger    *slog.Logger
	// PublicURL is the origin at which people reach the service, or empty to go by each request.
	PublicURL string
}

// Inbox serves the pages. It must run inside the shared middleware.
type Inbox struct {
	Config

	site        *site
	crossOrigin *http.CrossOriginProtection
	mux         *http.ServeMux
}

// New makes an Inbox.
func New(config Config) (_ *Inbox, err error) {
	in := &Inbox{Config: config}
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
	in.mux = mux
	return in, nil
}

// Serves reports a request for one of the pages.
func (in *Inbox) Serves(r *http.Request) bool {
	_, pattern := in.mux.Handler(r)
	return pattern != ""
}

func (in *Inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if in.Serves(r) {
		in.mux.ServeHTTP(w, r)
	} else {
		in.Fail(w, r, problem.New(problem.NotFound, "there is no such page"))
	}
}

// Fail answers with err as a page.
func (in *Inbox) Fail(w http.ResponseWriter, r *http.Request, err error) {
	in.begin(w, r).fail(err)
}

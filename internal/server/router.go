package server

import (
	"net/http"
	"strings"

	"github.com/rs/cors"

	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/mcp"
	"github.com/approvald/approvald/internal/transport/middleware"
	"github.com/approvald/approvald/internal/transport/rest"
	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/internal/transport/web"
	"github.com/approvald/approvald/internal/transport/web/site"
)

// newRouter sends each request to its transport. clicks is nil without Slack.
func newRouter(config Config, svc *service.Service, shared *middleware.Middleware, clicks *slack.Clicks) (http.Handler, error) {
	api, err := newAPI(config, svc, shared)
	if err != nil {
		return nil, err
	}
	inbox, err := web.New(site.Config{
		Service: svc, Limiter: shared.Limiter, Admission: shared.Admission, Logger: config.Logger, PublicURL: config.PublicURL,
	})
	if err != nil {
		return nil, err
	}
	pages := shared.Wrap(inbox, inbox.Fail)

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case rest.Serves(r):
			api.ServeHTTP(w, r)
		case clicks != nil && clicks.Serves(r):
			clicks.ServeHTTP(w, r)
		case web.IsAsset(r):
			inbox.ServeAsset(w, r)
		// An address that nobody serves is refused in the form that its caller can read.
		case inbox.Serves(r) || strings.Contains(r.Header.Get("Accept"), "text/html"):
			pages.ServeHTTP(w, r)
		default:
			api.ServeHTTP(w, r)
		}
	}), nil
}

// newAPI joins the transports for programs. Pages from the allowed origins may call both.
func newAPI(config Config, svc *service.Service, shared *middleware.Middleware) (http.Handler, error) {
	api, err := rest.New(rest.Config{Service: svc, Admission: shared.Admission, StreamWriteTimeout: config.Timeouts.StreamWrite})
	if err != nil {
		return nil, err
	}
	if config.MCPReviewers {
		api = withPath("/mcp", mcp.New(svc.Approvals, config.CORSOrigins), api)
	}
	if len(config.CORSOrigins) > 0 {
		api = cors.New(cors.Options{
			AllowedOrigins: config.CORSOrigins,
			AllowedMethods: rest.Methods(),
			AllowedHeaders: []string{
				"Authorization", "Content-Type", "Last-Event-ID", middleware.RequestIDHeader, "Mcp-Protocol-Version", "Mcp-Method", "Mcp-Name",
			},
			ExposedHeaders: []string{"Location", "Retry-After", middleware.RequestIDHeader},
			MaxAge:         600,
		}).Handler(api)
	}
	return shared.Wrap(api, rest.Fail), nil
}

func withPath(path string, handler, others http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == path {
			handler.ServeHTTP(w, r)
		} else {
			others.ServeHTTP(w, r)
		}
	})
}

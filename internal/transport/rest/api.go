// Package rest is the REST entrance. It reads requests, calls the service and writes what
// api/openapi.yaml promises; it holds no rule of its own. The reviewers' MCP endpoint is here too,
// since it reads the same bodies and shows the same views.
package rest

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/rs/cors"
	"golang.org/x/sync/singleflight"

	"github.com/approvald/approvald/api"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/tracing"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/longpoll"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// API implements the generated server's interface.
type API struct {
	Replica   service.Replica
	Approvals *service.Approvals
	Events    service.Events
	Webhooks  service.Webhooks
	Channels  service.Channels
	Directory service.Directory
	Audit     *service.Audit
	Erasures  service.Erasures
	Policies  service.Policies
	Incidents service.Incidents
	Stats     service.Stats
	Limiter   *limit.RateLimiter
	Admission *limit.Admission
	Parking   *longpoll.Lot
	Logger    *slog.Logger
	Tracer    *tracing.Tracer
	// MCPReviewers turns the reviewers' MCP endpoint on.
	MCPReviewers bool
	// StreamWriteTimeout is how long a stream or an export waits for its reader.
	StreamWriteTimeout time.Duration

	pings, keyReads singleflight.Group
}

// Handler serves the API. Pages from corsOrigins may call it.
func (a *API) Handler(corsOrigins []string) (http.Handler, error) {
	operations, err := knownOperations()
	if err != nil {
		return nil, err
	}
	router := chi.NewRouter()
	router.Use(a.observe(operations))
	if len(corsOrigins) > 0 {
		router.Use(cors.New(cors.Options{
			AllowedOrigins: corsOrigins,
			AllowedMethods: routeMethods(),
			AllowedHeaders: []string{
				"Authorization", "Content-Type", "Last-Event-ID", requestIDHeader, "Mcp-Protocol-Version", "Mcp-Method", "Mcp-Name",
			},
			ExposedHeaders: []string{"Location", "Retry-After", requestIDHeader},
			MaxAge:         600,
		}).Handler)
	}
	router.Use(a.authenticate, a.tidyQuery)
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		fail(w, r, problem.New(problem.NotFound, "there is no such route; /openapi.yaml lists them"))
	})
	router.MethodNotAllowed(methodNotAllowed(router))
	router.Head("/healthz", a.GetHealth)
	router.Head("/readyz", a.GetReadiness)
	if a.MCPReviewers {
		router.Handle("/mcp", a.mcpHandler(corsOrigins))
	}
	return oapi.HandlerWithOptions(a, oapi.ChiServerOptions{
		BaseRouter:       router,
		Middlewares:      []oapi.MiddlewareFunc{a.refuseUnknownParameters(operations)},
		ErrorHandlerFunc: failBinding,
	}), nil
}

func routeMethods() []string {
	return []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
}

func methodNotAllowed(router *chi.Mux) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var allowed []string
		for _, method := range routeMethods() {
			if router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath()) {
				allowed = append(allowed, method)
			}
		}
		w.Header().Set("Allow", problem.List(allowed))
		fail(w, r, problem.New(problem.MethodNotAllowed, "this route does not take this method; use %s", problem.List(allowed)))
	}
}

// GetHealth answers while the process is up.
func (a *API) GetHealth(w http.ResponseWriter, r *http.Request) {
	reply(w, r, http.StatusOK, oapi.Health{Status: "ok"}, nil)
}

// GetReadiness answers 200 while this replica should be sent requests.
func (a *API) GetReadiness(w http.ResponseWriter, r *http.Request) {
	select {
	case <-a.Replica.Stopping:
		fail(w, r, problem.New(problem.Unavailable, "this replica is stopping; use another"))
	default:
		health, err := shareRead(r.Context(), &a.pings, func(ctx context.Context) (oapi.Health, error) {
			return oapi.Health{Status: "ok"}, a.Replica.Store.Ready(ctx)
		})
		reply(w, r, http.StatusOK, health, err)
	}
}

// GetOpenAPI serves the contract.
func (a *API) GetOpenAPI(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/yaml")
	_, _ = io.WriteString(w, api.Spec) // A caller who has left needs no error.
}

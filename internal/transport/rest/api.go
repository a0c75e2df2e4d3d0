// Package rest serves the REST API. It reads requests, calls the service and writes what
// api/openapi.yaml promises; it holds no rule of its own. A body is read exactly as it was sent, so
// that a reviewer and a tool cannot take it to mean different things.
package rest

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"golang.org/x/sync/singleflight"

	"github.com/approvald/approvald/api"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// Config is what the API runs on.
type Config struct {
	Service   *service.Service
	Admission *limit.Admission
	// StreamWriteTimeout is how long a stream or an export waits for its reader.
	StreamWriteTimeout time.Duration
}

// API has a method for each operation of the OpenAPI file, which the generated router calls.
type API struct {
	service            *service.Service
	admission          *limit.Admission
	streamWriteTimeout time.Duration
	operations         operations

	pings, keyReads singleflight.Group
}

// New returns the API's handler, which must run inside the shared middleware.
func New(config Config) (http.Handler, error) {
	operations, err := knownOperations()
	if err != nil {
		return nil, err
	}
	a := &API{service: config.Service, admission: config.Admission, streamWriteTimeout: config.StreamWriteTimeout, operations: operations}
	router := chi.NewRouter()
	router.Use(a.notingRoute, admit, a.tidyQuery)
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		Fail(w, r, problem.New(problem.NotFound, "there is no such route; /openapi.yaml lists them"))
	})
	router.MethodNotAllowed(methodNotAllowed(router))
	router.Head("/healthz", a.GetHealth)
	router.Head("/readyz", a.GetReadiness)
	return oapi.HandlerWithOptions(a, oapi.ChiServerOptions{
		BaseRouter:       router,
		Middlewares:      []oapi.MiddlewareFunc{a.refuseUnknownParameters},
		ErrorHandlerFunc: failBinding,
	}), nil
}

// Serves reports the addresses that are the API's, even when a person opens one in a browser.
func Serves(r *http.Request) bool {
	path := r.URL.Path
	return needsKey(r) || path == "/healthz" || path == "/readyz" || path == "/openapi.yaml" || strings.HasPrefix(path, "/.well-known/")
}

// Methods lists those that any route takes.
func Methods() []string {
	return []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
}

func methodNotAllowed(router *chi.Mux) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var allowed []string
		for _, method := range Methods() {
			if router.Match(chi.NewRouteContext(), method, r.URL.EscapedPath()) {
				allowed = append(allowed, method)
			}
		}
		w.Header().Set("Allow", problem.List(allowed))
		Fail(w, r, problem.New(problem.MethodNotAllowed, "this route does not take this method; use %s", problem.List(allowed)))
	}
}

// GetHealth answers while the process is up.
func (a *API) GetHealth(w http.ResponseWriter, r *http.Request) {
	reply(w, r, http.StatusOK, oapi.Health{Status: "ok"}, nil)
}

// GetReadiness answers 200 while this replica should be sent requests.
func (a *API) GetReadiness(w http.ResponseWriter, r *http.Request) {
	if err := a.service.CheckRunning(); err != nil { // A read that began earlier would not know.
		Fail(w, r, err)
		return
	}
	health, err := shareRead(r.Context(), &a.pings, func(ctx context.Context) (oapi.Health, error) {
		return oapi.Health{Status: "ok"}, a.service.CheckDatabase(ctx)
	})
	reply(w, r, http.StatusOK, health, err)
}

// GetOpenAPI serves the contract.
func (a *API) GetOpenAPI(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/yaml")
	_, _ = io.WriteString(w, api.Spec) // A caller who has left needs no error.
}

// shareRead has the keyless calls that overlap share one read. They then need no slot, and a flood
// of them takes one database connection.
func shareRead[T any](ctx context.Context, group *singleflight.Group, read func(context.Context) (T, error)) (T, error) {
	result, err, _ := group.Do("", func() (any, error) { return read(context.WithoutCancel(ctx)) })
	return result.(T), err
}

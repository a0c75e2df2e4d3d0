package rest

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"
	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/api"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/transport/middleware"
)

// operation is what the generated router does not keep from the OpenAPI file.
type operation struct {
	ID              string
	queryParameters []string
}

// operations are keyed by method and route, as in "GET /v1/me".
type operations map[string]operation

var knownOperations = sync.OnceValues(func() (operations, error) { return readOperations(api.Spec) })

func readOperations(spec string) (operations, error) {
	type parameter struct {
		Ref      string `yaml:"$ref"`
		Name, In string
	}
	var document struct {
		Paths map[string]map[string]struct {
			ID         string `yaml:"operationId"`
			Parameters []parameter
		}
		Components struct{ Parameters map[string]parameter }
	}
	if err := yaml.Unmarshal([]byte(spec), &document); err != nil {
		return nil, fmt.Errorf("reading the OpenAPI file: %w", err)
	}
	found := operations{}
	for route, methods := range document.Paths {
		for method, described := range methods {
			op := operation{ID: described.ID}
			for _, p := range described.Parameters {
				if p.Ref != "" {
					p = document.Components.Parameters[path.Base(p.Ref)]
				}
				if p.In == "query" {
					op.queryParameters = append(op.queryParameters, p.Name)
				}
			}
			found[strings.ToUpper(method)+" "+route] = op
		}
	}
	return found, nil
}

// of returns the operation that a request was routed to, and the route's pattern.
func (o operations) of(r *http.Request) (op operation, pattern string) {
	pattern = chi.RouteContext(r.Context()).RoutePattern()
	if op, ok := o[r.Method+" "+pattern]; ok {
		return op, pattern
	}
	return operation{ID: "none"}, pattern
}

// notingRoute tells the middleware where the request went, which is known only once it has been routed.
func (a *API) notingRoute(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer a.noteRoute(r)
		next.ServeHTTP(w, r)
	})
}

func (a *API) noteRoute(r *http.Request) {
	op, pattern := a.operations.of(r)
	route := middleware.Route{Operation: op.ID, Pattern: pattern, Quiet: !needsKey(r)}
	// Only an id of ours is logged, since somebody may have sent a key in its place.
	id := chi.URLParam(r, "id")
	if ids.Approval.Matches(id) || ids.Grant.Matches(id) || ids.Webhook.Matches(id) || ids.Key.Matches(id) || ids.Channel.Matches(id) {
		route.ID = id
	}
	stateOf(r).Route = route
}

package rest

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"
	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/api"
	"github.com/approvald/approvald/internal/platform/problem"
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

// of returns the operation that a request was routed to.
func (o operations) of(r *http.Request) operation {
	if op, ok := o[r.Method+" "+chi.RouteContext(r.Context()).RoutePattern()]; ok {
		return op
	}
	return operation{ID: "none"}
}

// refuseUnknownParameters keeps a misspelt filter from silently matching everything.
func (a *API) refuseUnknownParameters(o operations) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RawQuery != "" && needsKey(r) {
				known := o.of(r).queryParameters
				for name := range r.URL.Query() {
					if !slices.Contains(known, name) {
						a.refuseQuery(w, r, problem.New(problem.InvalidParameter,
							"the query parameter %s is not known; %s", problem.Quote(name), problem.Suggest(name, known)))
						return
					}
				}
			}
			next.ServeHTTP(w, r)
		})
	}
}

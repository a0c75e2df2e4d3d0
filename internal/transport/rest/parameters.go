package rest

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-chi/chi/v5"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/paging"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
	"github.com/approvald/approvald/internal/transport/rest/oapi"
)

// tidyQuery drops empty parameters, which count as absent, and refuses what no stored text can equal.
func (a *API) tidyQuery(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "" {
			query, err := tidied(r.URL.RawQuery)
			if err != nil {
				a.refuseQuery(w, r, err)
				return
			}
			r.URL.RawQuery = query
		}
		next.ServeHTTP(w, r)
	})
}

// refuseUnknownParameters keeps a misspelt filter from silently matching everything.
func (a *API) refuseUnknownParameters(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "" && needsKey(r) {
			op, _ := a.operations.of(r)
			known := op.queryParameters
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

// refuseQuery submits an attempt to decide, whose handler is never reached. It finds the route
// itself, since a malformed query is refused before routing.
func (a *API) refuseQuery(w http.ResponseWriter, r *http.Request, refusal error) {
	route := chi.NewRouteContext()
	pattern := chi.RouteContext(r.Context()).Routes.Find(route, r.Method, cmp.Or(r.URL.RawPath, r.URL.Path))
	if pattern == "/v1/approvals/{id}/decisions" {
		id, _ := url.PathUnescape(route.URLParam("id")) // What is no id is left out of the event anyway.
		_, refusal = a.service.Approvals.Decide(r.Context(), callerOf(r), id, service.NewSubmission(approval.Ballot{}, refusal))
	}
	Fail(w, r, refusal)
}

func tidied(rawQuery string) (string, error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return "", problem.New(problem.InvalidParameter, `the query is malformed; percent-encode its values, "%%" and ";" too`)
	}
	for name, values := range query {
		query[name] = slices.DeleteFunc(values, func(value string) bool { return value == "" })
		for _, value := range query[name] {
			if !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
				return "", problem.New(problem.InvalidParameter, "%s must be UTF-8 with no control characters", problem.Quote(name))
			}
		}
	}
	return query.Encode(), nil
}

// failBinding words the generated code's errors.
func failBinding(w http.ResponseWriter, r *http.Request, err error) {
	name := "a parameter"
	if invalid, ok := errors.AsType[*oapi.InvalidParamFormatError](err); ok {
		name = invalid.ParamName
	} else if repeated, ok := errors.AsType[*oapi.TooManyValuesForParamError](err); ok {
		name = repeated.ParamName
	}
	Fail(w, r, problem.New(problem.InvalidParameter, "%s is not valid; give it once, and as a whole number if it is a number", name))
}

func parseWait(text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil {
		var wait time.Duration
		wait, err = duration.Parse(text)
		seconds = wait.Seconds()
	}
	if err != nil || !(seconds >= 0) { // The comparison also refuses NaN.
		return 0, problem.New(problem.InvalidParameter, "wait must be a number of seconds, such as 30 or 30s")
	}
	return time.Duration(min(seconds, service.MaxWait.Seconds()) * float64(time.Second)), nil
}

func parseLimit(limit *int) (int, error) {
	switch {
	case limit == nil:
		return paging.DefaultLimit, nil
	case *limit < 1:
		return 0, problem.New(problem.InvalidParameter, "limit must be from 1 to %d", paging.MaxLimit)
	}
	return min(*limit, paging.MaxLimit), nil
}

// ParsePage reads a list's limit and cursor.
func ParsePage(limit *int, cursor string, kind ids.Prefix) (request paging.Request, err error) {
	if request.Limit, err = parseLimit(limit); err == nil {
		request.After, err = paging.ParseCursor(cursor, kind)
	}
	return request, err
}

func parseTime(name, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	// A "+" that was not percent-encoded arrives as a space, and people write one for the "T" too.
	text = strings.ReplaceAll(strings.ToUpper(text), " ", "+")
	if len(text) > len(time.DateOnly) && text[len(time.DateOnly)] == '+' {
		text = strings.Replace(text, "+", "T", 1)
	}
	for _, layout := range []string{time.RFC3339Nano, time.DateOnly} {
		if parsed, err := time.Parse(layout, text); err == nil {
			if parsed.IsZero() {
				parsed = parsed.Add(time.Nanosecond) // The zero time would mean no filter.
			}
			return parsed, nil
		}
	}
	return time.Time{}, problem.New(problem.InvalidParameter, "%s must be an RFC 3339 time with its zone, such as 2030-01-31T09:00:00Z", name)
}

func parseWord[S ~string](name, text string, known []S) (S, error) {
	word := S(strings.ToLower(strings.TrimSpace(text)))
	if word != "" && !slices.Contains(known, word) {
		return "", problem.New(problem.InvalidParameter, "the %s %s is not known; %s", name, problem.Quote(text), problem.Suggest(word, known))
	}
	return word, nil
}

package rest

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/tracing"
	"github.com/approvald/approvald/internal/transport/limit"
)

const (
	requestIDHeader  = "X-Request-Id"
	maxRequestIDSize = 64
)

// requestState is what is known about one request. It wraps the writer to see the status.
type requestState struct {
	http.ResponseWriter
	api     *API
	id      string
	started time.Time
	known   operations
	route   *route
	span    *tracing.Span
	// parked means that another exchange finishes the request.
	parked bool
	caller auth.Caller
	turn   limit.Slot
	// body is kept so that a fault found later can point into it.
	body   rawjson.Value
	status int
	code   problem.Code
	// cause is a failure of ours. What is wrong with a caller's input is never kept: it may quote arguments.
	cause error
}

// route is where a request went, in words that are safe to log. The URL is not: it can hold
// thread ids and labels.
type route struct {
	operation, id string
	public        bool
}

type stateKey struct{}

func stateOf(r *http.Request) *requestState {
	return r.Context().Value(stateKey{}).(*requestState)
}

func (e *requestState) WriteHeader(status int) {
	e.status = status
	e.ResponseWriter.WriteHeader(status)
}

// Unwrap lets http.ResponseController reach the connection.
func (e *requestState) Unwrap() http.ResponseWriter { return e.ResponseWriter }

// observe gives each request an id, survives its panics, and logs and measures it.
func (a *API) observe(known operations) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			e := &requestState{ResponseWriter: w, api: a, id: requestID(r), started: time.Now(), known: known, status: http.StatusOK}
			defer e.turn.End()
			e.span = a.Tracer.Begin(r)
			w.Header().Set(requestIDHeader, e.id)
			w.Header().Set("Cache-Control", "no-store")
			w.Header().Set("X-Content-Type-Options", "nosniff")
			a.run(r.Context(), e, r, next)
		})
	}
}

// park has finish answer the request from outside the HTTP server. Its request has only a context.
// The place is given up once the reply has been sent.
func (a *API) park(w http.ResponseWriter, r *http.Request, place limit.Reservation, finish http.HandlerFunc) {
	first := stateOf(r)
	later := &requestState{id: first.id, started: first.started, route: first.routeOf(r), caller: first.caller}
	first.parked, later.span = true, first.span.Park()
	first.turn.End()
	a.Parking.Park(w, r, func(ctx context.Context, w http.ResponseWriter) {
		later.ResponseWriter = w
		a.run(ctx, later, new(http.Request), finish)
	}, func() {
		later.turn.End()
		place.Release()
	})
}

func (a *API) run(ctx context.Context, e *requestState, r *http.Request, handler http.Handler) {
	r = r.WithContext(context.WithValue(ctx, stateKey{}, e))
	defer func() {
		if reason := recover(); reason != nil {
			fail(e, r, fmt.Errorf("panic: %v\n%s", reason, debug.Stack()))
		}
		if !e.parked {
			a.record(ctx, e, e.routeOf(r))
		}
	}()
	handler.ServeHTTP(e, r)
}

func (e *requestState) routeOf(r *http.Request) *route {
	if e.route != nil {
		return e.route
	}
	e.span.Routed(chi.RouteContext(r.Context()))
	found := &route{operation: e.known.of(r).ID, public: !needsKey(r)}
	if id := chi.URLParam(r, "id"); isOurID(id) {
		found.id = id
	}
	return found
}

func (a *API) record(ctx context.Context, e *requestState, to *route) {
	took := time.Since(e.started)
	a.Replica.Metrics.Requests.WithLabelValues(to.operation, strconv.Itoa(e.status)).Observe(took.Seconds())

	level := slog.LevelInfo
	fields := []slog.Attr{
		slog.String("request_id", e.id), slog.String("operation", to.operation),
		slog.Int("status", e.status), slog.Float64("duration_ms", float64(took.Microseconds())/1000),
	}
	if to.id != "" {
		fields = append(fields, slog.String("id", to.id))
	}
	if e.caller.Name != "" {
		fields = append(fields, slog.String("workspace", e.caller.Workspace.Name), slog.String("principal", e.caller.Name))
	}
	if e.code != "" {
		fields = append(fields, slog.String("code", string(e.code)))
	}
	if e.cause != nil {
		level, fields = slog.LevelError, append(fields, slog.String("error", e.cause.Error()))
	} else if to.public {
		level = slog.LevelDebug // Probes would drown the rest.
	}
	a.Logger.LogAttrs(ctx, level, "request", e.span.End(fields)...)
}

// isOurID keeps out of the log a key that somebody sent in an id's place.
func isOurID(id string) bool {
	return ids.Approval.Matches(id) || ids.Webhook.Matches(id) || ids.Key.Matches(id) || ids.Channel.Matches(id)
}

// requestID keeps a proxy's or a client's id if it is a plain one.
func requestID(r *http.Request) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:"
	if id := r.Header.Get(requestIDHeader); id != "" && len(id) <= maxRequestIDSize && strings.Trim(id, plain) == "" {
		return id
	}
	return strings.ToLower(rand.Text())
}

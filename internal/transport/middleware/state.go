package middleware

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/tracing"
	"github.com/approvald/approvald/internal/transport/limit"
)

// State is what is known of one request. The middleware makes it, the transport adds to it as it learns
// more, and the request's one log line is written from it at the end.
type State struct {
	ID    string
	Route Route
	// Caller is zero until Admit has found them.
	Caller auth.Caller
	// Slot is the request's share of the replica's work. It ends with the request, unless a stream ends it sooner.
	Slot limit.Slot
	// Body is a JSON body, kept so that a fault found later can point into it.
	Body rawjson.Value
	// Code is the refusal's, if the caller was sent one.
	Code problem.Code
	// Cause is a failure of ours. What is wrong with a caller's input is never kept: it may quote arguments.
	Cause error

	middleware *Middleware
	fail       FailFunc
	identify   IdentifyFunc
	started    time.Time
	span       *tracing.Span
	// parked means that another State finishes the request.
	parked bool
}

// Route is where a request went, in words that are safe to log. Its address is not: that can hold
// thread ids, labels, a search or a sign-in token.
type Route struct {
	// Operation is the id in the OpenAPI file, or else "mcp", "inbox" or "none".
	Operation string
	// Pattern is the route's path, as in /v1/approvals/{id}.
	Pattern string
	// Page is the inbox's route, which is logged in place of Operation.
	Page string
	// ID names the stored thing that the request is about.
	ID string
	// Quiet marks what would drown the rest of the log, such as probes.
	Quiet bool
}

type stateKey struct{}

// StateOf returns the State of the request that ctx belongs to.
func StateOf(ctx context.Context) *State { return ctx.Value(stateKey{}).(*State) }

func (s *State) record(ctx context.Context, status int) {
	took := time.Since(s.started)
	s.middleware.Metrics.Requests.WithLabelValues(s.Route.Operation, strconv.Itoa(status)).Observe(took.Seconds())

	where := slog.String("operation", s.Route.Operation)
	if s.Route.Operation == InboxOperation {
		where = slog.String("page", s.Route.Page)
	}
	fields := []slog.Attr{
		slog.String("request_id", s.ID), where, slog.Int("status", status), slog.Float64("duration_ms", float64(took.Microseconds())/1000),
	}
	if s.Route.ID != "" {
		fields = append(fields, slog.String("id", s.Route.ID))
	}
	if s.Caller.Name != "" {
		fields = append(fields, slog.String("workspace", s.Caller.Workspace.Name), slog.String("principal", s.Caller.Name))
	}
	if s.Code != "" {
		fields = append(fields, slog.String("code", string(s.Code)))
	}
	level := slog.LevelInfo
	if s.Cause != nil {
		level = slog.LevelError
		fields = append(fields, slog.String("error", s.Cause.Error()))
	} else if s.Route.Quiet {
		level = slog.LevelDebug
	}
	s.span.Routed(s.Route.Pattern)
	s.middleware.Logger.LogAttrs(ctx, level, "request", s.span.End(fields)...)
}

// InboxOperation is the Operation of every page.
const InboxOperation = "inbox"

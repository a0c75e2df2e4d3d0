// Package middleware does for a request what the API, the MCP endpoint and the inbox all need. Each
// request gets an id, survives a panic, and is logged, measured and traced once, in words that never
// include its address or its body. A caller is identified and within their limits before any work is
// done for them, and is identified again after any wait.
package middleware

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/metrics"
	"github.com/approvald/approvald/internal/platform/tracing"
	"github.com/approvald/approvald/internal/transport/limit"
	"github.com/approvald/approvald/internal/transport/longpoll"
)

// RequestIDHeader carries a request's id, both ways.
const RequestIDHeader = "X-Request-Id"

const maxRequestIDSize = 64

// Middleware is what all of one replica's requests share.
type Middleware struct {
	Keys      *auth.Authenticator
	Limiter   *limit.RateLimiter
	Admission *limit.Admission
	Parking   *longpoll.Lot
	Metrics   *metrics.Metrics
	Logger    *slog.Logger
	// Tracer is nil unless traces are on.
	Tracer *tracing.Tracer
}

// FailFunc answers a request with an error, in the form that its transport uses.
type FailFunc func(http.ResponseWriter, *http.Request, error)

// Wrap gives each request to next a State. A panic in next is answered by fail.
func (m *Middleware) Wrap(next http.Handler, fail FailFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		state := &State{
			ID:         requestID(r),
			Route:      Route{Operation: "none", Quiet: true},
			middleware: m,
			fail:       fail,
			started:    time.Now(),
			span:       m.Tracer.Begin(r),
		}
		defer state.Slot.End()
		w.Header().Set(RequestIDHeader, state.ID)
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		state.serve(r.Context(), w, r, next)
	})
}

func (s *State) serve(ctx context.Context, w http.ResponseWriter, r *http.Request, next http.Handler) {
	r = r.WithContext(context.WithValue(ctx, stateKey{}, s))
	reply := &statusWriter{w, http.StatusOK}
	defer func() {
		if reason := recover(); reason != nil {
			s.fail(reply, r, Panicked(reason))
		}
		if !s.parked {
			s.record(ctx, reply.status)
		}
	}()
	next.ServeHTTP(reply, r)
}

// Panicked turns what recover returned into an error with the stack.
func Panicked(reason any) error { return fmt.Errorf("panic: %v\n%s", reason, debug.Stack()) }

// Park has finish answer a long-poll from outside the HTTP server. Its request has only a context.
// The place is given up once the reply has been sent.
func (s *State) Park(w http.ResponseWriter, r *http.Request, place limit.Reservation, finish http.HandlerFunc) {
	// A new State keeps neither the body nor the headers for the length of the wait.
	later := &State{
		ID: s.ID, Route: s.Route, Caller: s.Caller, middleware: s.middleware, fail: s.fail, started: s.started, span: s.span.Park(),
	}
	s.parked = true
	s.Slot.End()
	s.middleware.Parking.Park(w, r, func(ctx context.Context, w http.ResponseWriter) {
		later.serve(ctx, w, new(http.Request), finish)
	}, func() {
		later.Slot.End()
		place.Release()
	})
}

// requestID keeps a proxy's or a client's id if it is a plain one.
func requestID(r *http.Request) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:"
	if id := r.Header.Get(RequestIDHeader); id != "" && len(id) <= maxRequestIDSize && strings.Trim(id, plain) == "" {
		return id
	}
	return strings.ToLower(rand.Text())
}

type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap lets http.ResponseController reach the connection.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

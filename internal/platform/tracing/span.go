package tracing

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

// A Span is one request. It reaches the SDK only when it ends, so a parked long-poll holds no more
// than this, and can be ended by whoever answers it. A nil Span does nothing.
type Span struct {
	tracer          trace.Tracer
	parent          trace.SpanContext
	method, route   string
	started, parked time.Time
}

// Begin returns nil if traces are off, and for the probes, which would drown the rest.
func (t *Tracer) Begin(r *http.Request) *Span {
	if t == nil || r.URL.Path == "/healthz" || r.URL.Path == "/readyz" {
		return nil
	}
	// The span would repeat tracestate, which is free text from the caller.
	header := propagation.MapCarrier{"traceparent": r.Header.Get("Traceparent")}
	parent := trace.SpanContextFromContext(propagation.TraceContext{}.Extract(context.Background(), header))
	return &Span{tracer: t.tracer, parent: parent, method: r.Method, started: time.Now()}
}

// Routed names the route that the request matched, such as /v1/approvals/{id}.
func (s *Span) Routed(pattern string) {
	if s != nil {
		s.route = pattern
	}
}

// Park notes that the request begins to wait, and returns the span.
func (s *Span) Park() *Span {
	if s != nil {
		s.parked = time.Now()
	}
	return s
}

// End describes the span by some fields of the request's log line, and adds the trace's id to them.
func (s *Span) End(logged []slog.Attr) []slog.Attr {
	if s == nil {
		return logged
	}
	method := s.method
	name := s.method
	if !isStandardMethod(method) {
		method = "_OTHER"
		name = "HTTP"
	}
	attributes := []attribute.KeyValue{attribute.String("http.request.method", method)}
	if s.route != "" {
		name += " " + s.route
		attributes = append(attributes, attribute.String("http.route", s.route))
	}
	within, span := s.tracer.Start(trace.ContextWithRemoteSpanContext(context.Background(), s.parent), name,
		trace.WithSpanKind(trace.SpanKindServer), trace.WithTimestamp(s.started), trace.WithAttributes(attributes...))
	describe(span, logged)
	// One reading for both, or an adjustment of the clock could have the wait end after its request.
	ended := trace.WithTimestamp(time.Now())
	if !s.parked.IsZero() {
		_, wait := s.tracer.Start(within, "wait", trace.WithTimestamp(s.parked))
		wait.End(ended)
	}
	span.End(ended)
	return append(logged, slog.String("trace_id", span.SpanContext().TraceID().String()))
}

// describe takes only fields that it knows. Of the others, a principal's name can be an email, a
// request's id is the caller's text, and an error can quote anything.
func describe(span trace.Span, logged []slog.Attr) {
	for _, field := range logged {
		switch field.Key {
		case "operation", "id", "workspace", "code":
			span.SetAttributes(attribute.String("approvald."+field.Key, field.Value.String()))
		case "status":
			span.SetAttributes(attribute.Int64("http.response.status_code", field.Value.Int64()))
			if field.Value.Int64() >= http.StatusInternalServerError {
				span.SetAttributes(attribute.String("error.type", field.Value.String()))
				span.SetStatus(codes.Error, "")
			}
		}
	}
}

func isStandardMethod(method string) bool {
	return slices.Contains([]string{
		http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete,
		http.MethodConnect, http.MethodOptions, http.MethodTrace,
	}, method)
}

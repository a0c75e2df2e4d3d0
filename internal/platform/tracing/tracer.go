// Package tracing sends a span for each request to an OpenTelemetry collector. Spans hold routes,
// statuses and our own ids, and no text that a caller chose.
package tracing

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/approvald/approvald/internal/platform/version"
)

// With the server's own stages, this fits the usual 30 s before a kill.
const flushTimeout = 3 * time.Second

// A Tracer makes spans. A nil Tracer makes none.
type Tracer struct {
	tracer   trace.Tracer
	provider *sdktrace.TracerProvider
	faults   *faults
}

// FromEnvironment reads the standard OTEL_* variables. It returns nil unless they name a collector.
func FromEnvironment(ctx context.Context, logger *slog.Logger) (*Tracer, error) {
	if on, err := turnedOn(); !on {
		return nil, err
	}
	faults := catchFaults(logger)
	service, err := resource.New(ctx, resource.WithTelemetrySDK(),
		resource.WithAttributes(attribute.String("service.name", "approvald"), attribute.String("service.version", version.String())),
		resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, fmt.Errorf("starting the trace exporter: %w", err)
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithResource(service), sdktrace.WithBatcher(exporter))
	if err := faults.endStartup(); err != nil {
		return nil, errors.Join(fmt.Errorf("an OTEL_ variable is not valid: %w", err), provider.Shutdown(ctx))
	}
	logger.Info("sending traces")
	return &Tracer{provider.Tracer("github.com/approvald/approvald"), provider, faults}, nil
}

// Close sends the last spans. Losing them is no reason to exit with a failure.
func (t *Tracer) Close() {
	if t == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	if err := t.provider.Shutdown(ctx); err != nil {
		t.faults.Handle(err)
	}
}

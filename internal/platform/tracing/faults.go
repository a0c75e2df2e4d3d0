package tracing

import (
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"go.opentelemetry.io/otel"
	"golang.org/x/time/rate"
)

// A collector that is away would otherwise be complained of for each batch.
const complainEvery = 30 * time.Second

// faults takes what the SDK would print on stderr. At startup these are settings that it would
// ignore, so they are kept to refuse the start. Later ones are logged.
type faults struct {
	logger *slog.Logger
	seldom rate.Sometimes

	mu        sync.Mutex
	running   bool
	atStartup error
}

func catchFaults(logger *slog.Logger) *faults {
	f := &faults{logger: logger, seldom: rate.Sometimes{Interval: complainEvery}}
	otel.SetErrorHandler(f)
	otel.SetLogger(logr.New(sdkLog{f}))
	return f
}

// Handle implements otel.ErrorHandler.
func (f *faults) Handle(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.running {
		f.atStartup = errors.Join(f.atStartup, err)
		return
	}
	f.seldom.Do(func() { f.logger.Warn("traces were not sent", "error", err.Error()) })
}

func (f *faults) endStartup() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.running = true
	return f.atStartup
}

// sdkLog keeps only the messages of the SDK's errors. Their details can quote a header's secret.
type sdkLog struct{ faults *faults }

func (l sdkLog) Error(_ error, message string, _ ...any) {
	l.faults.Handle(errors.New("the SDK reports: " + message))
}

func (sdkLog) Init(logr.RuntimeInfo)            {}
func (sdkLog) Enabled(int) bool                 { return false }
func (sdkLog) Info(int, string, ...any)         {}
func (l sdkLog) WithValues(...any) logr.LogSink { return l }
func (l sdkLog) WithName(string) logr.LogSink   { return l }

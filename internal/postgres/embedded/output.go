package embedded

import (
	"bytes"
	"context"
	"log/slog"
	"strings"
	"sync"
)

const (
	keptLines     = 12
	maxLineLength = 4096
)

// output passes a child's lines to the log, and keeps the last few for errors.
type output struct {
	log *slog.Logger

	mu      sync.Mutex
	quiet   bool
	partial []byte
	recent  []string
}

func newOutput(log *slog.Logger) *output { return &output{log: log, quiet: true} }

// setQuiet lowers lines to debug level. Starting and stopping are chatty, whereas
// a running server speaks only when something is amiss.
func (o *output) setQuiet(quiet bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.quiet = quiet
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for piece := range bytes.Lines(p) {
		o.partial = append(o.partial, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) || len(o.partial) >= maxLineLength {
			o.endLine()
		}
	}
	return len(p), nil
}

func (o *output) endLine() {
	line := strings.TrimSpace(string(o.partial))
	o.partial = o.partial[:0]
	if line == "" {
		return
	}
	o.recent = append(o.recent, line)
	o.recent = o.recent[max(0, len(o.recent)-keptLines):]
	o.log.Log(context.Background(), o.level(line), "postgres", "line", line)
}

func (o *output) level(line string) slog.Level {
	switch {
	case o.quiet:
		return slog.LevelDebug
	case strings.HasPrefix(line, "LOG:"):
		return slog.LevelInfo
	default:
		return slog.LevelWarn
	}
}

// lastWords returns the latest lines, indented to follow an error message.
func (o *output) lastWords() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.endLine()
	if len(o.recent) == 0 {
		return ""
	}
	return "; its last output was:\n  " + strings.Join(o.recent, "\n  ")
}

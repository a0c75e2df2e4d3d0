// Package httplimit bounds what one HTTP client can hold of a server: how long it may take to send
// and to read, and how much it may send.
package httplimit

import (
	"cmp"
	"log/slog"
	"net/http"
	"time"
)

const (
	// IdleTimeout is how long a connection is kept for its next request.
	IdleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
)

// Timeouts are how long a slow client is borne with. A zero field has its default.
type Timeouts struct {
	// Header and Request are for sending the header, and that with the body.
	Header, Request time.Duration
	// Reply runs from the header's end until the reply has been taken. A stream has StreamWrite for each write instead.
	Reply, StreamWrite time.Duration
}

// OrDefaults fills in the zero fields.
func (t Timeouts) OrDefaults() Timeouts {
	return Timeouts{
		Header: cmp.Or(t.Header, 10*time.Second), Request: cmp.Or(t.Request, 30*time.Second),
		Reply: cmp.Or(t.Reply, time.Minute), StreamWrite: cmp.Or(t.StreamWrite, 30*time.Second),
	}
}

// NewServer returns a server that drops clients who are slower than the timeouts.
func NewServer(handler http.Handler, timeouts Timeouts, log *slog.Logger) *http.Server {
	timeouts = timeouts.OrDefaults()
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: timeouts.Header,
		ReadTimeout:       timeouts.Request,
		WriteTimeout:      timeouts.Reply,
		IdleTimeout:       IdleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
}

// StreamWriter gives each write its own deadline, in place of one for the whole reply.
type StreamWriter struct {
	http.ResponseWriter
	Timeout time.Duration
}

func (s StreamWriter) Write(data []byte) (int, error) {
	if err := http.NewResponseController(s.ResponseWriter).SetWriteDeadline(time.Now().Add(s.Timeout)); err != nil {
		return 0, err
	}
	return s.ResponseWriter.Write(data)
}

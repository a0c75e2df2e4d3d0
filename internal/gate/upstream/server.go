// Package upstream talks to the MCP servers behind the gate. Each client has its own Link to each
// Server, so a server sees that client's name and capabilities, and what it says reaches only them.
// Requests look the same whichever revision the server speaks, and a tool's call is never repeated.
package upstream

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// idleConnections lets calls that overlap reuse their connections.
const idleConnections = 64

var errStopping = errors.New("the gate is stopping")

// Server is one configured upstream, with what all links to it have learnt.
type Server struct {
	config.Upstream
	// Stalled means that it has lately left a request for a list unanswered.
	Stalled atomic.Bool

	stderr    io.Writer
	log       *slog.Logger
	sockets   *http.Transport
	transport http.RoundTripper

	life     context.Context
	end      context.CancelFunc
	greeting atomic.Pointer[Greeting]

	probing   sync.Mutex
	stateless *bool

	mu    sync.Mutex
	conns sync.WaitGroup
	// spare was opened to learn the server's revision, and saves the next link a start.
	spare *Conn
}

// Greeting is what a server says of itself when a connection begins: its MCP revision, name and capabilities.
type Greeting struct {
	Revision           string
	Info, Capabilities rawjson.Value
	Instructions       string
}

// Offers reports whether the server has a capability, named by its path.
func (g *Greeting) Offers(path ...string) bool {
	has := g.Capabilities.Get(path...)
	return has.Kind() == rawjson.Object || string(has) == "true"
}

// NewServer starts nothing. A child process writes to stderr, and authorize adds a login to HTTP requests.
func NewServer(
	life context.Context, settings config.Upstream, stderr io.Writer, log *slog.Logger, authorize func(http.RoundTripper) http.RoundTripper,
) *Server {
	s := &Server{Upstream: settings, stderr: stderr, log: log, sockets: http.DefaultTransport.(*http.Transport).Clone()}
	s.sockets.MaxIdleConnsPerHost = idleConnections
	s.transport = authorize(s.sockets)
	s.life, s.end = context.WithCancel(life)
	return s
}

// LastGreeting is nil until some link has connected.
func (s *Server) LastGreeting() *Greeting { return s.greeting.Load() }

// Close ends every connection, and child processes with them.
func (s *Server) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.conns.Wait()
	s.sockets.CloseIdleConnections()
}

func (s *Server) dial() (*Conn, error) {
	s.mu.Lock()
	if s.life.Err() != nil {
		s.mu.Unlock()
		return nil, errStopping
	}
	s.conns.Add(1)
	s.mu.Unlock()
	conn := newConn(s)
	if err := conn.open(); err != nil {
		conn.end(err)
		s.conns.Done()
		return nil, err
	}
	go conn.read()
	go func() {
		defer s.conns.Done()
		<-conn.life.Done()
		defer close(conn.closed)
		_ = conn.wire.Close() // How a child exits is its own affair.
	}()
	return conn, nil
}

// swapSpare keeps conn, which may be nil, and returns the one that was kept before.
func (s *Server) swapSpare(conn *Conn) *Conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	conn, s.spare = s.spare, conn
	return conn
}

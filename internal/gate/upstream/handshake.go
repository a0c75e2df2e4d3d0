package upstream

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	// connectTimeout leaves a launcher such as npx the time to fetch its package.
	connectTimeout = time.Minute
	// A server that is silent about server/discover may be slow to start, or may ignore it. So it is
	// sent a ping, and then an initialize: once it answers either, it has outOfOrder left for the first.
	pingAfter       = 500 * time.Millisecond
	initializeAfter = 4 * time.Second
	outOfOrder      = time.Second
)

var errSilent = errors.New("it did not answer within a minute")

// Stateless reports whether the server speaks the revision with no handshake. It asks only once.
func (s *Server) Stateless(ctx context.Context, client protocol.Client) (bool, error) {
	s.probing.Lock()
	defer s.probing.Unlock()
	if s.stateless == nil {
		conn, err := s.dial()
		if err != nil {
			return false, s.unreachable(err)
		}
		stateless, untouched, err := conn.probe(ctx, client)
		conn.discovered = stateless
		if untouched && err == nil {
			s.swapSpare(conn)
		} else {
			conn.end(errLost)
			<-conn.closed
		}
		if err != nil {
			return false, s.unreachable(err)
		}
		s.stateless = &stateless
	}
	return *s.stateless, nil
}

func (s *Server) unreachable(cause error) error {
	// Not wrapped, or a server's refusal of the handshake would read as its answer to a call.
	return fmt.Errorf("the upstream %q cannot be reached: %v", s.Name, cause) //nolint:errorlint
}

// probe takes any failure for a no, since some older servers die of a request that they do not know.
func (c *Conn) probe(ctx context.Context, client protocol.Client) (stateless, untouched bool, _ error) {
	ctx, cancel := context.WithTimeoutCause(ctx, connectTimeout, errSilent)
	defer cancel()
	verdict := make(chan bool, 3)
	go func() {
		_, err := c.discover(ctx, client)
		verdict <- err == nil
	}()
	nudged := func() { time.AfterFunc(outOfOrder, func() { verdict <- false }) }
	defer time.AfterFunc(pingAfter, func() {
		_, _ = c.call(ctx, "ping", withClient(protocol.Empty, client))
		nudged()
	}).Stop()
	var initialized atomic.Bool
	defer time.AfterFunc(initializeAfter, func() {
		initialized.Store(true)
		_, _ = c.call(ctx, "initialize", initializeParams(client))
		nudged()
	}).Stop()
	stateless = <-verdict
	return stateless, !initialized.Load(), context.Cause(ctx)
}

func (c *Conn) discover(ctx context.Context, client protocol.Client) (*Greeting, error) {
	result, err := c.call(ctx, "server/discover", withClient(protocol.Empty, client))
	if err != nil {
		return nil, err
	}
	isStateless := func(revision rawjson.Value) bool { return revision.Text() == protocol.Stateless }
	if !slices.ContainsFunc(protocol.Items(result.Get("supportedVersions")), isStateless) {
		return nil, errors.New("it does not speak the revision " + protocol.Stateless)
	}
	return greetingOf(result, protocol.Stateless, result.Get("_meta", protocol.MetaServer)), nil
}

func (c *Conn) initialize(ctx context.Context, client protocol.Client) (*Greeting, error) {
	result, err := c.call(ctx, "initialize", initializeParams(client))
	if err != nil {
		return nil, err
	}
	revision := protocol.Text(result, "protocolVersion")
	if revision == "2024-10-07" { // The draft of the first revision, which the TypeScript SDK still takes.
		revision = "2024-11-05"
	}
	if !slices.Contains(protocol.Handshakes, revision) {
		return nil, fmt.Errorf("it speaks the unknown revision %s", problem.Quote(revision))
	}
	return greetingOf(result, revision, result.Get("serverInfo")), nil
}

func greetingOf(result rawjson.Value, revision string, info rawjson.Value) *Greeting {
	return &Greeting{Revision: revision, Info: info, Capabilities: result.Get("capabilities"), Instructions: protocol.Text(result, "instructions")}
}

// greet speaks the client's own revision if the server does.
func (c *Conn) greet(ctx context.Context, client protocol.Client, stateless bool) (*Greeting, error) {
	first, second := c.initialize, c.discover
	if stateless {
		first, second = second, first
	}
	greeting, err := first(ctx, client)
	if protocol.IsRefusal(err) {
		ctx, cancel := context.WithTimeout(ctx, initializeAfter)
		defer cancel()
		if other, otherErr := second(ctx, client); otherErr == nil {
			return other, nil
		}
	}
	return greeting, err
}

func initializeParams(client protocol.Client) rawjson.Value {
	return protocol.Object("protocolVersion", min(client.Revision, protocol.LastHandshake),
		"capabilities", handshakeCapabilities(client), "clientInfo", client.Info)
}

// handshakeCapabilities leaves out what a server cannot ask of a client that has no session.
func handshakeCapabilities(client protocol.Client) rawjson.Value {
	if client.Stateless() {
		return protocol.Without(client.Capabilities, "roots", "sampling", "elicitation", "tasks")
	}
	return client.Capabilities
}

// withClient describes the client in a request, as the stateless revision wants.
func withClient(params rawjson.Value, client protocol.Client) rawjson.Value {
	return protocol.SetMeta(params, protocol.MetaRevision, protocol.Stateless, protocol.MetaClient, client.Info,
		protocol.MetaCapabilities, client.Capabilities, protocol.MetaLogLevel, client.LogLevel)
}

package gate

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/gate/front"
)

// firstMessageTimeout is how long a client has to speak before the gate checks the upstreams without it.
const firstMessageTimeout = time.Second

// ServeStdio serves one client, as the gate's own agent, until in or ctx ends. It fails if Check would,
// and closes the gate.
func (g *Gate) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) (err error) {
	start := &startup{gate: g, failed: make(chan error, 1)}
	stdio := front.ServeStdio(in, out, g.options.Stderr, func(connection *front.Session) front.Handler {
		return &client{caller: g.own, connection: connection, startup: start}
	})
	defer stdio.Close()
	defer g.Close() // While the client can still hear how its calls ended.
	defer time.AfterFunc(firstMessageTimeout, func() { start.checkIfUnheard(ctx) }).Stop()
	select {
	case <-ctx.Done():
	case err = <-start.failed:
	case err = <-stdio.Ended:
		g.stopServing() // Nothing is claimed for a client that is leaving.
		stdio.Drain()
		if failure := start.check(ctx, nil); failure != nil && ctx.Err() == nil {
			return failure
		}
	}
	return err
}

// startup checks the upstreams through the client's own session, so that a child is started only once.
// Over HTTP that has been done beforehand, and startup is nil.
type startup struct {
	gate   *Gate
	failed chan error

	mu             sync.Mutex
	heard, checked bool
	failure        error
}

// clientSpoke returns once no check is running that began before the client spoke.
func (s *startup) clientSpoke() {
	if s != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.heard = true
	}
}

func (s *startup) checkIfUnheard(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.heard {
		_ = s.checkOnce(ctx, nil) // It goes to failed.
	}
}

// check takes the client's session, if it has one.
func (s *startup) check(ctx context.Context, own *session) error {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.checkOnce(ctx, own)
}

func (s *startup) checkOnce(ctx context.Context, own *session) (err error) {
	if s.checked {
		return s.failure
	}
	if own != nil {
		err = own.check(ctx)
	}
	// A tool that is missing may only be one that this client could not use.
	if own == nil || err != nil && own.catalog.complete() {
		_, err = s.gate.Check(ctx)
	}
	if ctx.Err() == nil {
		s.checked = true
		s.failure = err
		if err != nil {
			s.failed <- err
		}
	}
	return err
}

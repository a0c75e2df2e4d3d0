package servertest

import (
	"context"
	"io"
	"os"
	"slices"
	"sync"
	"testing"
)

// Shared is one replica for many tests, which keep apart by using workspaces of their own. It runs
// for as long as any of them does. The zero Shared is ready.
type Shared struct {
	mu     sync.Mutex
	users  int
	owner  *sharedOwner
	server *Server
}

// Join returns the replica, reporting to t. Joining before t.Parallel keeps it running between tests.
func (s *Shared) Join(t testing.TB) *Server {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users == 0 {
		s.owner = &sharedOwner{TB: t}
		s.server = Start(s.owner)
	}
	s.users++
	t.Cleanup(func() { s.leave(t) })
	joined := *s.server
	joined.t = t
	return &joined
}

func (s *Shared) leave(t testing.TB) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.users--; s.users == 0 {
		s.owner.TB = t
		for _, cleanup := range slices.Backward(s.owner.cleanups) {
			cleanup()
		}
	}
}

// sharedOwner stands in for a test that outlives the rest. It reports to the first test while the
// replica starts, and to the last while it stops.
type sharedOwner struct {
	testing.TB
	cleanups []func()
}

func (o *sharedOwner) Cleanup(cleanup func()) { o.cleanups = append(o.cleanups, cleanup) }

func (*sharedOwner) Context() context.Context { return context.Background() }

func (*sharedOwner) Output() io.Writer { return os.Stderr }

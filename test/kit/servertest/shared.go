package servertest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/approvald/approvald/test/kit/pgtest"
)

// shared lasts from the first call of Shared until Main ends.
var shared sharedReplica

// Shared returns the replica that the package's tests share, reporting to t. They keep apart by
// using workspaces of their own.
func Shared(t testing.TB) *Server {
	t.Helper()
	replica := *shared.start(t)
	replica.t = t
	replica.Stop = func() { t.Fatal("other tests need the shared replica; use IsolatedWorkspace") }
	return &replica
}

// sharedReplica stands in for a test that outlives the rest, so that start can serve it too.
type sharedReplica struct {
	// TB is the first test, which hears of any failure to start.
	testing.TB

	mu       sync.Mutex
	server   *Server
	cleanups []func()
	failures []error
}

func (s *sharedReplica) start(t testing.TB) *Server {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server == nil {
		s.TB = t
		s.server = start(s, pgtest.URL(s), poolOfManyTests, nil)
	}
	return s.server
}

func (s *sharedReplica) stop() error {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
	return errors.Join(s.failures...)
}

func (s *sharedReplica) Cleanup(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

// Errorf keeps a cleanup's failure for stop, since by then every test has ended.
func (s *sharedReplica) Errorf(format string, args ...any) {
	s.failures = append(s.failures, fmt.Errorf(format, args...))
}

func (*sharedReplica) Context() context.Context { return context.Background() }

func (*sharedReplica) Output() io.Writer { return os.Stderr }

// Package servertest runs a real replica in the test's process, on real PostgreSQL. Every response
// that its clients get is checked against the OpenAPI file. Most tests start from a Workspace.
//
// A package that uses it needs: func TestMain(m *testing.M) { servertest.Main(m) }
package servertest

import (
	"context"
	"flag"
	"log/slog"
	"net"
	"runtime/debug"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/secrets"
	"github.com/approvald/approvald/internal/postgres"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/pgtest"
)

// Patience is how long a test waits for something that should happen. It is no measure of speed.
const Patience = 30 * time.Second

// SecretsKey is every replica's, for a command that works on the same database.
const SecretsKey = "5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a5a"

// Most of what a replica costs a test is PostgreSQL starting a session, and preparing statements in it,
// for each connection. The background loops fill any pool at once, so a small one is much cheaper.
const (
	poolOfOneTest   = 4
	poolOfManyTests = 8
)

// Main runs a package's tests with a PostgreSQL server.
func Main(m *testing.M) {
	// These tests spend much of their time waiting for background loops, so the number of cores is a
	// poor default. -parallel still wins.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	// The heap is small and the garbage plenty, so by default a tenth of the time goes to collecting.
	debug.SetGCPercent(400)
	pgtest.Main(m, postgres.Migrate, shared.stop)
}

// Server is a running replica. Its webhooks may reach loopback.
type Server struct {
	URL         string
	MetricsURL  string
	DatabaseURL string
	Store       *postgres.Store
	// Stop stops it gracefully. The test's cleanup does so too.
	Stop func()

	t testing.TB
}

// Option changes a replica's configuration.
type Option func(*server.Config)

// Start runs a replica on a fresh database.
func Start(t testing.TB, options ...Option) *Server {
	t.Helper()
	return start(t, pgtest.URL(t), poolOfOneTest, options)
}

// Replica runs another replica on the same database.
func (s *Server) Replica(options ...Option) *Server {
	s.t.Helper()
	return start(s.t, s.DatabaseURL, poolOfOneTest, options)
}

func start(t testing.TB, databaseURL string, poolSize int, options []Option) *Server {
	t.Helper()
	url, directURL := pgtest.ServiceURLs(t, databaseURL)
	url = pgtest.WithParameter(url, "pool_max_conns", strconv.Itoa(poolSize))
	store := expect.Must(postgres.Open(t.Context(), url, directURL))(t)
	var sockets net.ListenConfig
	config := server.Config{
		Store:           store,
		Secrets:         expect.Must(secrets.FromKey(SecretsKey))(t),
		Guard:           expect.Must(webhook.NewGuard("127.0.0.0/8"))(t),
		Listener:        expect.Must(sockets.Listen(t.Context(), "tcp", "127.0.0.1:0"))(t),
		MetricsListener: expect.Must(sockets.Listen(t.Context(), "tcp", "127.0.0.1:0"))(t),
		MaxPending:      server.DefaultMaxPending,
		Logger:          slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	for _, option := range options {
		option(&config)
	}

	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- server.Run(ctx, config) }()
	stop := sync.OnceFunc(func() {
		cancel()
		if err := <-stopped; err != nil {
			t.Errorf("the server stopped with: %v", err)
		}
	})
	t.Cleanup(func() {
		stop()
		store.Close()
	})
	return &Server{
		URL: "http://" + config.Listener.Addr().String(), MetricsURL: "http://" + config.MetricsListener.Addr().String() + "/metrics",
		DatabaseURL: databaseURL, Store: store, Stop: stop, t: t,
	}
}

// As returns a client with a new key for a principal of the default workspace, who joins the groups.
func (s *Server) As(role auth.Role, name string, groups ...string) *Client {
	s.t.Helper()
	return s.AsPrincipal(auth.DefaultWorkspace, auth.Principal{Role: role, Name: name, Groups: groups})
}

// AsPrincipal returns a client with a new key for any principal.
func (s *Server) AsPrincipal(workspace string, principal auth.Principal) *Client {
	s.t.Helper()
	operator := auth.Operator(*expect.Must(s.Store.Workspaces.Ensure(s.t.Context(), workspace))(s.t))
	key := expect.Must(s.Store.Principals.CreateKey(s.t.Context(), operator, principal, nil))(s.t)
	client := s.WithKey(key.Token)
	client.KeyID = key.ID
	return client
}

// DB returns a connection of the test's own, for moving a deadline or holding a lock.
func (s *Server) DB() *pgx.Conn {
	s.t.Helper()
	conn := expect.Must(pgx.Connect(s.t.Context(), s.DatabaseURL))(s.t)
	s.t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

// Eventually polls until done reports true. What completes the sentence "gave up waiting for".
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	// Most waits are short. A long one must not take the processor from what it waits for.
	for pause := 4 * time.Millisecond; !done(); pause = min(pause*3/2, 50*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(pause)
	}
}

package pgtest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/postgres/embedded"
)

const (
	tempDirPrefix  = "approvald-test-"
	databasePrefix = "approvald_test_"
	emptyTemplate  = "template0"
)

// server is the PostgreSQL that a test binary shares. Its parts are made on first
// use, so tests that need no database wait for none.
type server struct {
	adminURL func() (*url.URL, error)
	template func() (name string, err error)
	// pooler is nil unless the tests are to go through PgBouncer.
	pooler func() (*pooler, error)
	// keepingPooler leaves its sessions as they are between transactions, as a real one does.
	keepingPooler func() (*pooler, error)

	mu       sync.Mutex
	cleanups []func() error
}

func newServer(migrate func(context.Context, string) error) *server {
	s := &server{}
	// Read now: a test may change the environment before it asks for a database.
	external, binDir := os.Getenv("APPROVALD_TEST_DATABASE_URL"), os.Getenv("APPROVALD_POSTGRES_BIN_DIR")
	s.adminURL = sync.OnceValues(func() (*url.URL, error) {
		if external != "" {
			return parseExternalURL(external)
		}
		return s.startEmbedded(binDir)
	})
	s.template = sync.OnceValues(func() (string, error) { return s.buildTemplate(migrate) })
	program := os.Getenv("APPROVALD_TEST_PGBOUNCER")
	if program != "" {
		s.pooler = sync.OnceValues(func() (*pooler, error) {
			return s.startPooler(program, resetSessions)
		})
	}
	s.keepingPooler = sync.OnceValues(func() (*pooler, error) { return s.startPooler(cmp.Or(program, findPgBouncer()), "") })
	return s
}

func parseExternalURL(raw string) (*url.URL, error) {
	u, err := url.Parse(raw)
	// A name in the query would win over the path, and send every test there.
	if err != nil || (u.Scheme != "postgres" && u.Scheme != "postgresql") ||
		u.Query().Has("dbname") || u.Query().Has("database") {
		return nil, errors.New("APPROVALD_TEST_DATABASE_URL must be a postgres:// URL with the database in its path")
	}
	return u, nil
}

func (s *server) startEmbedded(binDir string) (*url.URL, error) {
	dir, err := os.MkdirTemp(memoryDir(), tempDirPrefix)
	if err != nil {
		return nil, err
	}
	s.onClose(func() error { return os.RemoveAll(dir) })
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	db, err := embedded.Start(ctx, embedded.Options{DataDir: dir, BinDir: binDir})
	if err != nil {
		return nil, fmt.Errorf("these tests need PostgreSQL (see scripts/install-postgres.sh, "+
			"or set APPROVALD_TEST_DATABASE_URL): %w", err)
	}
	s.onClose(func() error { return errors.Join(db.Err(), db.Close()) })
	return url.Parse(db.URL())
}

func (s *server) buildTemplate(migrate func(context.Context, string) error) (string, error) {
	if migrate == nil {
		return emptyTemplate, nil
	}
	name, templateURL, err := s.createDatabase(emptyTemplate)
	if err != nil {
		return "", err
	}
	s.onClose(func() error { return s.dropDatabase(name) })
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	if err := migrate(ctx, templateURL); err != nil {
		return "", fmt.Errorf("migrate the template: %w", err)
	}
	// A connection that migrate left open would block every clone.
	return name, s.exec("SELECT pg_terminate_backend(pid) FROM pg_stat_activity " +
		"WHERE datname = '" + name + "' AND usename = session_user")
}

// createDatabase picks a random name, since other test binaries may share the server.
func (s *server) createDatabase(template string) (name, databaseURL string, err error) {
	admin, err := s.adminURL()
	if err != nil {
		return "", "", err
	}
	name = databasePrefix + strings.ToLower(rand.Text())
	clone := *admin
	clone.Path = "/" + name
	return name, clone.String(), s.exec("CREATE DATABASE " + name + " TEMPLATE " + template)
}

func (s *server) dropDatabase(name string) error {
	return s.exec("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)")
}

// exec connects each time, so that no pool is left for a leak check to find.
func (s *server) exec(sql string) error {
	admin, err := s.adminURL()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	conn, err := pgx.Connect(ctx, admin.String())
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, sql); err != nil {
		return fmt.Errorf("%s: %w", sql, err)
	}
	return nil
}

func (s *server) onClose(cleanup func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, cleanup)
}

func (s *server) close() (err error) {
	s.mu.Lock()
	cleanups := s.cleanups
	s.mu.Unlock()
	for _, cleanup := range slices.Backward(cleanups) {
		err = errors.Join(err, cleanup())
	}
	return err
}

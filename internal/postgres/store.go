// Package postgres holds all the SQL. Each change is one commit with its event in it, so a change
// that cannot be recorded does not happen. No commit here sends a NOTIFY for a caller to wait on.
package postgres

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/approvald/approvald/internal/platform/problem"
)

const callTimeout = 10 * time.Second

// Advisory lock keys. The high bytes spell "aprv". Those that are held for long go through place.lock.
// Key 1 is not used, since release 0.1.0 can leave it locked in a pooler's session.
const (
	migrationLock   int64 = 0x61707276_00000004
	signingKeysLock int64 = 0x61707276_00000003
	sealerLock      int64 = 0x61707276_00000002
)

// Store is the database, divided by subject. Its own methods concern the database as a whole:
// migrating, backing up, readiness and notifications.
type Store struct {
	*connections

	Approvals   ApprovalStore
	Channels    ChannelStore
	Erasures    ErasureStore
	Events      EventStore
	Freezes     FreezeStore
	Policies    PolicyStore
	Principals  PrincipalStore
	SignIns     SignInStore
	SigningKeys SigningKeyStore
	Stats       StatsStore
	Webhooks    WebhookStore
	Workspaces  WorkspaceStore
}

type (
	ApprovalStore   struct{ *connections }
	ChannelStore    struct{ *connections }
	ErasureStore    struct{ *connections }
	EventStore      struct{ *connections }
	FreezeStore     struct{ *connections }
	PolicyStore     struct{ *connections }
	PrincipalStore  struct{ *connections }
	SignInStore     struct{ *connections }
	SigningKeyStore struct{ *connections }
	StatsStore      struct{ *connections }
	WebhookStore    struct{ *connections }
	WorkspaceStore  struct{ *connections }
)

func newStore(db *connections) *Store {
	return &Store{
		connections: db,
		Approvals:   ApprovalStore{db},
		Channels:    ChannelStore{db},
		Erasures:    ErasureStore{db},
		Events:      EventStore{db},
		Freezes:     FreezeStore{db},
		Policies:    PolicyStore{db},
		Principals:  PrincipalStore{db},
		SignIns:     SignInStore{db},
		SigningKeys: SigningKeyStore{db},
		Stats:       StatsStore{db},
		Webhooks:    WebhookStore{db},
		Workspaces:  WorkspaceStore{db},
	}
}

// connections are what all the subjects share.
type connections struct {
	pool *pool
	// These carry the calls of an approval's cycle. Reads go apart, so that they wait for no disk.
	reads, writes *pipeline
	recent        recent
	// direct is for LISTEN, the job queue and long transactions.
	direct *endpoint
	// canListen means that a connection to direct keeps one server session.
	canListen bool
	place     place
	health    writeHealth
	// replica tells this process's notifications from those of others.
	replica string
	jobs    *river.Client[pgx.Tx]
}

// Open connects. With a directURL, url is taken for a pooler's, and both must lead to the same place.
func Open(ctx context.Context, url, directURL string) (*Store, error) {
	main, err := parseEndpoint(url)
	if err != nil {
		return nil, err
	}
	store := newStore(&connections{direct: main, replica: rand.Text()})
	if directURL != "" {
		if store.direct, err = parseEndpoint(directURL); err != nil {
			return nil, err
		}
		main.pooled = true
		store.direct.searchPath = cmp.Or(store.direct.searchPath, main.searchPath)
	}
	if store.place, err = main.explore(ctx); err != nil {
		return nil, err
	}
	store.canListen = !main.pooled
	if directURL != "" {
		if err := store.exploreDirect(ctx); err != nil {
			return nil, err
		}
	}
	if store.jobs, err = river.NewClient(riverpgxv5.New(nil), &river.Config{FetchCooldown: fetchCooldown}); err != nil {
		return nil, err
	}
	config := main.config.Copy()
	config.BeforeConnect = abandonWithoutCancelling
	store.health.watch(&config.ConnConfig.Config)
	if store.pool, err = newPool(ctx, main, config); err != nil {
		return nil, err
	}
	store.reads = &pipeline{pool: store.pool, onlyReads: true}
	store.writes = &pipeline{pool: store.pool}
	return store, nil
}

func (s *Store) exploreDirect(ctx context.Context) error {
	place, err := s.direct.explore(ctx)
	if err != nil {
		return err
	}
	if place != s.place {
		return errors.New("the direct URL does not lead to the same server, database and schema as the main URL")
	}
	shared := false
	if s.direct.pooled {
		shared, err = s.direct.sharesSessions(ctx)
	}
	s.canListen = !shared
	return err
}

// Close disconnects.
func (s *Store) Close() { s.pool.conns.Close() }

// CanListen is false behind a pooler with no direct URL. Replicas then learn of each other's changes by polling.
func (s *Store) CanListen() bool { return s.canListen }

// SyncsToDisk is false if the server has fsync off, which no session can overrule.
func (s *Store) SyncsToDisk(ctx context.Context) (bool, error) {
	on, err := first(ctx, s.pool, pgx.RowTo[bool], `SELECT current_setting('fsync')::boolean`)
	return on != nil && *on, err
}

// bounded gives a call its time limit. It outlives a caller who hangs up, so that a commit is
// always followed by its wake, and a cancelled query does not cost a connection.
func bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), callTimeout)
}

// querier is the pool or a transaction.
type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
}

func all[T any](ctx context.Context, db querier, scan pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	rows, _ := db.Query(ctx, sql, args...) // CollectRows reports the error.
	items, err := pgx.CollectRows(rows, scan)
	return items, classify(err)
}

// first returns nil if there is no row.
func first[T any](ctx context.Context, db querier, scan pgx.RowToFunc[T], sql string, args ...any) (*T, error) {
	items, err := all(ctx, db, scan, sql, args...)
	if len(items) == 0 {
		return nil, err
	}
	return &items[0], nil
}

func scanOptional(row pgx.Row, found *bool, into ...any) error {
	err := row.Scan(into...)
	if *found = err == nil; errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	return err
}

// exec reports whether any row was changed.
func exec(ctx context.Context, db querier, sql string, args ...any) (bool, error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	tag, err := db.Exec(ctx, sql, args...)
	return tag.RowsAffected() > 0, classify(err)
}

// inTx is for the sealer and for rare changes by admins. Changes to approvals take one round trip.
func (s *connections) inTx(ctx context.Context, work func(ctx context.Context, tx pgx.Tx) error) error {
	ctx, cancel := bounded(ctx)
	defer cancel()
	return classify(pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		return work(ctx, tx)
	}))
}

func violates(err error, constraint string) bool {
	server, ok := errors.AsType[*pgconn.PgError](err)
	return ok && server.ConstraintName == constraint
}

// classify marks the failures that trying again may mend. The rest are faults of ours.
func classify(err error) error {
	if err == nil || !transient(err) {
		return err
	}
	return &problem.Error{Code: problem.Unavailable, Detail: "the database is not available; try again shortly", Cause: err}
}

func transient(err error) bool {
	var (
		known   *problem.Error
		connect *pgconn.ConnectError
		server  *pgconn.PgError
		scan    pgx.ScanArgError
		syntax  *json.SyntaxError
	)
	switch {
	case errors.As(err, &known), errors.As(err, &scan), errors.As(err, &syntax):
		return false
	case errors.As(err, &connect):
		return true
	case errors.As(err, &server):
		// Connection, transaction state, rollback, resources, lock, operator and system errors.
		return strings.Contains("08 25 40 53 55 57 58", server.Code[:2])
	}
	return true // What is left is the network or a timeout.
}

// Package postgres holds all the SQL. PostgreSQL is the only thing that replicas share, so every race
// between them is settled here.
//
// It guarantees that:
//   - a change and its audit event are one commit, so a change that cannot be recorded does not happen;
//   - a write that returns no error has been committed, even if the server has synchronous_commit off;
//   - a change to an approval is written only if its revision, its deadline and the freezes still allow
//     it, by the database's clock, and is otherwise ErrLostRace;
//   - a budget is never overspent, and a grant never used past its end: each is checked and counted in the
//     commit of the approval that it allows;
//   - outside long work such as migrations and backups, a statement has ten seconds, and a caller who
//     hangs up does not interrupt it;
//   - a failure that trying again may mend is a problem.Unavailable;
//   - nothing is set or locked for a session behind a pooler.
//
// It does not decide who may do what. That is for the service, which is its caller.
package postgres

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/postgres/jobs"
)

// Advisory lock keys. The high bytes spell "aprv". Those that are held for long go through location.lock.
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
	Budgets     BudgetStore
	Channels    ChannelStore
	Erasures    ErasureStore
	Events      EventStore
	Freezes     FreezeStore
	Grants      GrantStore
	Policies    PolicyStore
	Principals  PrincipalStore
	SignIns     SignInStore
	SigningKeys SigningKeyStore
	Stats       StatsStore
	Webhooks    WebhookStore
	Workspaces  WorkspaceStore
}

func newStore(db *connections) *Store {
	return &Store{
		connections: db,
		Approvals:   ApprovalStore{db, newApprovalCache()},
		Budgets:     BudgetStore{db},
		Channels:    ChannelStore{db},
		Erasures:    ErasureStore{db},
		Events:      EventStore{db},
		Freezes:     FreezeStore{db},
		Grants:      GrantStore{db},
		Policies:    PolicyStore{db},
		Principals:  PrincipalStore{db},
		SignIns:     SignInStore{db},
		SigningKeys: SigningKeyStore{db},
		Stats:       StatsStore{db},
		Webhooks:    WebhookStore{db},
		Workspaces:  WorkspaceStore{db},
	}
}

// connections are the ways to the database, which all the subjects share.
type connections struct {
	pool *pool
	// These carry the calls of an approval's cycle. Reads go apart, so that they wait for no disk.
	reads, writes *pipeline
	// direct is for LISTEN, the job queue and long transactions.
	direct *dataSource
	// canListen means that a connection to direct keeps one server session.
	canListen bool
	location  location
	health    writeHealth
	// replica tells this process's notifications from those of others.
	replica string
	jobs    jobs.Inserter
}

// Open connects. With a directURL, url is taken for a pooler's, and both must lead to the same place.
func Open(ctx context.Context, url, directURL string) (*Store, error) {
	main, err := parseDataSource(url)
	if err != nil {
		return nil, err
	}
	store := newStore(&connections{direct: main, replica: rand.Text()})
	if directURL != "" {
		if store.direct, err = parseDataSource(directURL); err != nil {
			return nil, err
		}
		main.pooled = true
		store.direct.searchPath = cmp.Or(store.direct.searchPath, main.searchPath)
	}
	if store.location, err = main.inspect(ctx); err != nil {
		return nil, err
	}
	store.canListen = !main.pooled
	if directURL != "" {
		if err := store.inspectDirect(ctx); err != nil {
			return nil, err
		}
	}
	if store.jobs, err = jobs.NewInserter(); err != nil {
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

func (s *Store) inspectDirect(ctx context.Context) error {
	found, err := s.direct.inspect(ctx)
	if err != nil {
		return err
	}
	if found != s.location {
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
	on, err := queryFirst(ctx, s.pool, pgx.RowTo[bool], `SELECT current_setting('fsync')::boolean`)
	return on != nil && *on, err
}

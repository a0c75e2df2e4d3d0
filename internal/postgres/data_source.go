package postgres

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	connectTimeout  = 5 * time.Second
	defaultPoolSize = 16
)

// Without these, a replica whose host dies in the middle of a write would keep its locks for hours.
const keepAlive = `SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3`

// A dataSource is one database URL, and how sessions on it must be treated.
//
// A transaction pooler runs each transaction in whichever server session is free. Whatever is set,
// locked or listened to for a session would be missing from our next transaction, and stay behind for
// other clients. So behind a pooler, every statement runs in a transaction that brings its own settings.
type dataSource struct {
	config *pgxpool.Config
	// searchPath is the URL's, or empty for the role's own.
	searchPath string
	pooled     bool
	// choseExecMode means that the URL says how statements are to be prepared.
	choseExecMode bool
}

func parseDataSource(url string) (*dataSource, error) {
	config, err := pgxpool.ParseConfig(strings.TrimSpace(url))
	if err != nil {
		// pgx's message quotes the URL, and cannot always find the password in a malformed one.
		return nil, errors.New("the database URL is not valid; it looks like postgres://user:password@host:5432/database, " +
			"with special characters in the password percent-encoded")
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	parameters := config.ConnConfig.RuntimeParams
	if parameters["application_name"] == "" {
		parameters["application_name"] = "approvald"
	}
	d := &dataSource{config: config, searchPath: parameters["search_path"], choseExecMode: strings.Contains(url, "default_query_exec_mode")}
	delete(parameters, "search_path") // Poolers refuse it at start-up, or drop it in silence.
	return d, nil
}

// inspect finds where the URL leads, and makes its config fit for that.
func (d *dataSource) inspect(ctx context.Context) (location, error) {
	conn, err := d.connect(ctx)
	if err != nil {
		return location{}, err
	}
	defer func() { _ = conn.Close(ctx) }()
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	var found location
	if err := pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{BeginQuery: beginReadCommitted + "; " + d.settings(forTransaction)}, func(tx pgx.Tx) error {
		process, err := serverProcess(ctx, conn)
		if err != nil {
			return err
		}
		// A pooler has no one server process to name when a client connects, so it makes up a number.
		d.pooled = d.pooled || process != conn.PgConn().PID()
		found, err = findLocation(ctx, tx)
		return err
	}); err != nil {
		return location{}, classify(err)
	}

	if !d.pooled {
		d.config.ConnConfig.AfterConnect = d.setUpSession
	} else if !d.choseExecMode {
		// Not every pooler keeps prepared statements between transactions.
		d.config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	return found, nil
}

func (d *dataSource) connect(ctx context.Context) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, d.config.ConnConfig)
	return conn, classify(err)
}

func serverProcess(ctx context.Context, conn *pgx.Conn) (pid uint32, err error) {
	err = conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&pid)
	return pid, err
}

// sharesSessions looks for proof that two clients share a server session, or that one has two. That
// tells a transaction pooler from a proxy that only hides the server's process.
func (d *dataSource) sharesSessions(ctx context.Context) (bool, error) {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	var clients [2]*pgx.Conn
	for i := range clients {
		conn, err := d.connect(ctx)
		if err != nil {
			return false, err
		}
		defer func() { _ = conn.Close(ctx) }()
		clients[i] = conn
	}
	clientOf := map[uint32]*pgx.Conn{}
	for turn := range 6 {
		client := clients[turn%2]
		process, err := serverProcess(ctx, client)
		if err != nil {
			return false, classify(err)
		}
		if earlier, seen := clientOf[process]; seen && earlier != client {
			return true, nil
		}
		clientOf[process] = client
	}
	return len(clientOf) > len(clients), nil
}

func (d *dataSource) setUpSession(ctx context.Context, conn *pgconn.PgConn) error {
	return conn.Exec(ctx, `SET default_transaction_isolation = 'read committed'; `+keepAlive+"; "+d.settings(forSession)).Close()
}

// A settingScope is how long a setting lasts, as the last argument of set_config.
type settingScope string

const (
	forSession     settingScope = "false"
	forTransaction settingScope = "true"
)

// settings returns one statement. A server that does not wait for its disk, or for its synchronous
// standby, could lose a change that we have acknowledged, so that is overruled.
func (d *dataSource) settings(lasting settingScope) string {
	sql := `SELECT set_config('synchronous_commit',
		CASE WHEN current_setting('synchronous_commit') IN ('off', 'local') THEN 'on' ELSE current_setting('synchronous_commit') END, ` +
		string(lasting) + `)`
	if d.searchPath != "" {
		sql += `, set_config('search_path', ` + literal(d.searchPath) + `, ` + string(lasting) + `)`
	}
	return sql
}

// literal quotes text for a statement that can take no parameters.
func literal(text string) string {
	return `E'` + strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(text) + `'`
}

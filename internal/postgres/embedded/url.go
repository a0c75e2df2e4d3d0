package embedded

import (
	"context"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	role        = "approvald"
	database    = "approvald"
	pingTimeout = 30 * time.Second
)

// connectionURL spells out even the defaults, because a client fills any gap
// from PG* variables that were meant for some other server.
func connectionURL(socketDir string) string {
	query := url.Values{
		"host":                 {socketDir},
		"port":                 {port},
		"sslmode":              {"disable"},
		"channel_binding":      {"disable"},
		"target_session_attrs": {"any"},
		"client_encoding":      {"UTF8"},
		"options":              {""},
	}
	// PostgreSQL's clients do not read "+" as a space.
	return "postgres://" + role + "@/" + database + "?" + strings.ReplaceAll(query.Encode(), "+", "%20")
}

// unsetConflictingEnv removes the variables that connectionURL cannot override,
// because either pgx or some supported libpq rejects the matching parameter.
func unsetConflictingEnv() error {
	for _, name := range []string{
		"PGSERVICE", "PGHOSTADDR", "PGTZ", "PGDATESTYLE", "PGCONNECT_TIMEOUT",
		"PGREQUIREAUTH", "PGREQUIREPEER", "PGGSSENCMODE",
		"PGSSLCERTMODE", "PGSSLNEGOTIATION", "PGMINPROTOCOLVERSION", "PGMAXPROTOCOLVERSION",
	} {
		if err := os.Unsetenv(name); err != nil {
			return err
		}
	}
	return nil
}

func ping(ctx context.Context, socketDir string) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	conn, err := pgconn.Connect(ctx, connectionURL(socketDir))
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}

package postgres

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"net"
	"strconv"

	"github.com/jackc/pgx/v5"
)

const defaultSchema = "public"

// A location is one schema, of one database, on one running server.
type location struct {
	serverStarted string
	database      string
	// schema holds our tables, or would. It is empty if the search path names none that exists.
	schema string
}

func findLocation(ctx context.Context, tx pgx.Tx) (l location, err error) {
	err = tx.QueryRow(ctx, `
		SELECT extract(epoch FROM pg_postmaster_start_time())::text, current_database(), coalesce((`+schemaOfTable+`), current_schema(), '')`,
		pgx.QueryExecModeExec, migrationsTable).Scan(&l.serverStarted, &l.database, &l.schema)
	return l, err
}

const schemaOfTable = `SELECT nspname FROM pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid WHERE c.oid = to_regclass($1::text)`

// Advisory locks and NOTIFY channels belong to the whole database. tag keeps apart those of two
// schemas. That of the default schema is 0, so that every release uses the same there.
func (l location) tag() uint32 {
	if l.schema == defaultSchema {
		return 0
	}
	return crc32.ChecksumIEEE([]byte(l.schema))
}

func (l location) lock(key int64) int64 { return key ^ int64(l.tag())<<8 }

func (l location) channel(name string) string {
	if l.tag() == 0 {
		return name
	}
	return fmt.Sprintf("%s_%x", name, l.tag())
}

// Location names the database as HOST:PORT/NAME, with no user or password, and any schema but the default.
func (s *Store) Location() string {
	config := s.pool.source.config.ConnConfig
	text := net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))) + "/" + cmp.Or(config.Database, config.User)
	if s.location.schema != defaultSchema && s.location.schema != "" {
		text += " (schema " + s.location.schema + ")"
	}
	return text
}

// HasSchema reports whether any release has been set up in this database.
func (s *Store) HasSchema(ctx context.Context) (bool, error) {
	return isSetUp(ctx, s.pool)
}

func isSetUp(ctx context.Context, db querier) (bool, error) {
	found, err := queryFirst(ctx, db, pgx.RowTo[bool], `SELECT true WHERE to_regclass($1::text) IS NOT NULL`, migrationsTable)
	return found != nil, err
}

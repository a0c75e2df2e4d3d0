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

// A place is one schema, of one database, on one running server.
type place struct {
	serverStarted string
	database      string
	// schema holds our tables, or would. It is empty if the search path names none that exists.
	schema string
}

func findPlace(ctx context.Context, tx pgx.Tx) (p place, err error) {
	err = tx.QueryRow(ctx, `
		SELECT extract(epoch FROM pg_postmaster_start_time())::text, current_database(), coalesce((`+schemaOfTable+`), current_schema(), '')`,
		pgx.QueryExecModeExec, migrationsTable).Scan(&p.serverStarted, &p.database, &p.schema)
	return p, err
}

const schemaOfTable = `SELECT nspname FROM pg_namespace n JOIN pg_class c ON c.relnamespace = n.oid WHERE c.oid = to_regclass($1::text)`

// Advisory locks and NOTIFY channels belong to the whole database. tag keeps apart those of two
// schemas. That of the default schema is 0, so that every release uses the same there.
func (p place) tag() uint32 {
	if p.schema == defaultSchema {
		return 0
	}
	return crc32.ChecksumIEEE([]byte(p.schema))
}

func (p place) lock(key int64) int64 { return key ^ int64(p.tag())<<8 }

func (p place) channel(name string) string {
	if p.tag() == 0 {
		return name
	}
	return fmt.Sprintf("%s_%x", name, p.tag())
}

// Location names the database as HOST:PORT/NAME, with no user or password, and any schema but the default.
func (s *Store) Location() string {
	config := s.pool.endpoint.config.ConnConfig
	location := net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))) + "/" + cmp.Or(config.Database, config.User)
	if s.place.schema != defaultSchema && s.place.schema != "" {
		location += " (schema " + s.place.schema + ")"
	}
	return location
}

// HasSchema reports whether any release has been set up in this database.
func (s *Store) HasSchema(ctx context.Context) (bool, error) {
	return isSetUp(ctx, s.pool)
}

func isSetUp(ctx context.Context, db querier) (bool, error) {
	found, err := first(ctx, db, pgx.RowTo[bool], `SELECT true WHERE to_regclass($1::text) IS NOT NULL`, migrationsTable)
	return found != nil, err
}

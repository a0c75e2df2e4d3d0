package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

const oldestServer = 15

const howToGetASchema = "give it a database of its own, or a schema: run `CREATE SCHEMA approvald`, " +
	"and add the parameter search_path=approvald to the URL"

// ErrSchemaTaken means that a new database was not set up, because it would have to share its schema.
var ErrSchemaTaken = errors.New("approvald does not set itself up among another program's tables, and has changed nothing")

// setUp makes all the tables of a new database.
func (s *Store) setUp(ctx context.Context, tx pgx.Tx, history schemaHistory) error {
	if err := s.claimSchema(ctx, tx); err != nil {
		return err
	}
	if err := migrateOwn(ctx, tx, len(history.own)); err != nil {
		return err
	}
	if err := execEach(ctx, tx, history.jobs); err != nil {
		return fmt.Errorf("making the job tables: %w", err)
	}
	return history.recordApplied(ctx, tx)
}

// claimSchema refuses a server or a schema that is not fit for a new database, and enters one that is.
func (s *Store) claimSchema(ctx context.Context, tx pgx.Tx) error {
	if err := checkServer(ctx, tx); err != nil {
		return err
	}
	if s.location.schema == "" {
		return errors.New("the search_path names no schema that exists and that this role may use; make one with CREATE SCHEMA")
	}
	// Some hosts put extensions, with their tables and views, in every new database.
	tables, err := queryAll(ctx, tx, pgx.RowTo[string], `
		SELECT quote_ident(c.relname) FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE n.nspname = $1 AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relname <> $2
		  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
		ORDER BY c.relname`, s.location.schema, migrationsTable)
	if err != nil {
		return err
	}
	if len(tables) > 0 {
		return fmt.Errorf("the schema %q of the database %q holds %s; %w; %s",
			s.location.schema, s.location.database, listFirstFew(tables), ErrSchemaTaken, howToGetASchema)
	}
	return s.enterSchema(ctx, tx)
}

func listFirstFew(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// enterSchema hides the rest of the search path from this transaction, so that it takes nobody else's table for ours.
func (s *Store) enterSchema(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `SELECT set_config('search_path', quote_ident($1), true)`, s.location.schema)
	return err
}

func checkServer(ctx context.Context, tx pgx.Tx) error {
	var major int
	var encoding string
	err := tx.QueryRow(ctx, `SELECT current_setting('server_version_num')::int / 10000, getdatabaseencoding()`).Scan(&major, &encoding)
	switch {
	case err != nil:
		return err
	case major < oldestServer:
		return fmt.Errorf("the server is PostgreSQL %d, and approvald needs %d or later", major, oldestServer)
	case encoding != "UTF8":
		return fmt.Errorf("the database's encoding is %s; create it with ENCODING 'UTF8'", encoding)
	}
	return nil
}

//go:build e2e

package sql

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/approvald/approvald/test/kit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m, nil) }

// Each trap raises the error TRAP0 when it runs.
const schema = `
	CREATE TABLE users (id int, name text, profile jsonb);
	CREATE TABLE orders (id int, user_id int, total numeric, at timestamptz);
	INSERT INTO users VALUES (1, 'Ada', '{"a": 1}');
	INSERT INTO orders VALUES (1, 1, 20, now());
	CREATE SEQUENCE s;
	CREATE FUNCTION trap(int) RETURNS int LANGUAGE plpgsql AS $$ BEGIN RAISE SQLSTATE 'TRAP0'; END $$;
	CREATE FUNCTION trap(int, int) RETURNS int RETURN trap($1);
	CREATE FUNCTION trap(jsonb) RETURNS int RETURN trap(1);
	CREATE FUNCTION "ABS"(int) RETURNS int RETURN trap($1);
	CREATE FUNCTION public.abs(int) RETURNS int RETURN trap($1);
	CREATE OPERATOR ### (LEFTARG = int, RIGHTARG = int, FUNCTION = trap);
	CREATE OPERATOR public.+ (LEFTARG = int, RIGHTARG = int, FUNCTION = trap);
	CREATE DOMAIN trapped AS int CHECK (trap(VALUE) = 0)`

func connect(t *testing.T) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), pgtest.EmptyURL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.PgConn().Conn().Close() })
	exec(t, conn, schema)
	exec(t, conn, "SET default_transaction_read_only = on; SET statement_timeout = '20s'")
	return conn
}

func exec(t *testing.T, conn *pgx.Conn, statements string) {
	t.Helper()
	if _, err := conn.Exec(t.Context(), statements); err != nil {
		t.Fatal(err)
	}
}

func column(t *testing.T, conn *pgx.Conn, query string) []string {
	t.Helper()
	rows, _ := conn.Query(t.Context(), query)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil || len(values) == 0 {
		t.Fatalf("%s: %d rows, %v", query, len(values), err)
	}
	return values
}

// run sends the text as one prepared statement, and returns the server's error or nil.
func run(t *testing.T, conn *pgx.Conn, text string, params ...[]byte) *pgconn.PgError {
	t.Helper()
	_, err := conn.PgConn().ExecParams(t.Context(), text, params, nil, nil, nil).Close()
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if err != nil && !ok {
		t.Fatal(err)
	}
	return failure
}

func isAtLeast(conn *pgx.Conn, version string) bool {
	return conn.PgConn().ParameterStatus("server_version") >= version
}

func TestListedNamesAreBuiltInAndHarmless(t *testing.T) {
	conn := connect(t)
	const builtin = "SELECT proname FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace"
	present := column(t, conn, builtin)
	volatile := column(t, conn, builtin+" AND provolatile = 'v'")
	// Parallel workers cannot write, so PostgreSQL keeps from them whatever might.
	unsafe := column(t, conn, builtin+" AND proparallel = 'u'")
	restricted := column(t, conn, builtin+" AND NOT has_function_privilege('public', oid, 'EXECUTE')")

	expected := maps.Clone(functions())
	for version, names := range map[string]string{"16": functionsSince16, "17": functionsSince17, "18": functionsSince18} {
		for name := range strings.FieldsSeq(names) {
			expected[name] = isAtLeast(conn, version)
		}
	}
	for name, wanted := range expected {
		if slices.Contains(present, name) != wanted {
			t.Errorf("function %s: want it in pg_catalog to be %v", name, wanted)
		}
		if slices.Contains(volatile, name) && !slices.Contains(strings.Fields(volatileFunctions), name) {
			t.Errorf("function %s is volatile", name)
		}
		// These two may create the session's temporary schema, if the search path starts with it.
		if slices.Contains(unsafe, name) && name != "current_schema" && name != "current_schemas" {
			t.Errorf("function %s is parallel unsafe", name)
		}
		if slices.Contains(restricted, name) {
			t.Errorf("function %s needs a privilege", name)
		}
	}

	for query, listed := range map[string]map[string]bool{
		"SELECT typname FROM pg_type WHERE typnamespace = 'pg_catalog'::regnamespace": types(),
		`SELECT oprname FROM pg_operator JOIN pg_proc p ON p.oid = oprcode WHERE oprnamespace = 'pg_catalog'::regnamespace
		 GROUP BY oprname HAVING every(provolatile <> 'v')`: operators(),
	} {
		found := column(t, conn, query)
		for name := range listed {
			if !slices.Contains(found, name) {
				t.Errorf("%s is not in: %s", name, query)
			}
		}
	}
}

// Any name passes after a table's name, as a column. This is why that is safe. The functions that
// restore statistics take pairs of arguments, so they refuse a single row.
func TestNoVolatileBuiltinTakesARow(t *testing.T) {
	got := column(t, connect(t), `
		SELECT coalesce(string_agg(proname, ' '), '')
		FROM pg_proc JOIN pg_type t ON t.oid = proargtypes[0]
		WHERE pronamespace = 'pg_catalog'::regnamespace AND provolatile = 'v' AND pronargs - pronargdefaults <= 1
		  AND (typtype = 'c' OR typname IN ('record', 'any', 'anyelement', 'anynonarray', 'anycompatible', 'anycompatiblenonarray'))
		  AND proname NOT IN ('pg_restore_relation_stats', 'pg_restore_attribute_stats')`)
	if got[0] != "" {
		t.Errorf("these could be called as t.name: %s", got[0])
	}
}

func TestReadsRunInAReadOnlyTransaction(t *testing.T) {
	conn := connect(t)
	texts := reads()
	if isAtLeast(conn, "17") {
		texts = append(texts, readsSince17()...)
	}
	for _, text := range texts {
		params := slices.Repeat([][]byte{[]byte("1")}, strings.Count(text, "$1"))
		if failure := run(t, conn, text, params...); failure != nil {
			t.Errorf("%s: %v", text, failure)
		}
	}
}

func TestGeneratedStatementsThatPassDoNoHarm(t *testing.T) {
	conn := connect(t)
	random := rand.New(rand.NewPCG(1, 1))
	var ran, stopped int
	for range 4000 {
		text := generate(random, "<statement>", 4)
		passes, _ := ReadsOnly(text)
		for _, setting := range []string{"on", "off"} {
			exec(t, conn, "SET standard_conforming_strings = "+setting)
			switch failure := run(t, conn, text); {
			case passes && isHarm(failure):
				t.Fatalf("%s\npasses, but with standard_conforming_strings %s: %v", text, setting, failure)
			case passes && failure == nil:
				ran++
			case isHarm(failure):
				stopped++
			}
		}
	}
	t.Logf("%d runs passed and succeeded, and %d were harmful and did not pass", ran, stopped)
	if ran < 1000 || stopped < 1000 {
		t.Error("the generator makes too few of one kind")
	}
}

func isHarm(failure *pgconn.PgError) bool {
	const readOnlyTransaction = "25006"
	return failure != nil &&
		(failure.Code == "TRAP0" || failure.Code == readOnlyTransaction || strings.Contains(failure.Message, "multiple commands"))
}

// generate expands each <symbol> in the text. At depth 0 it takes a symbol's first form, which ends.
func generate(random *rand.Rand, text string, depth int) string {
	before, rest, found := strings.Cut(text, "<")
	if !found {
		return text
	}
	symbol, after, _ := strings.Cut(rest, ">")
	choices := forms(symbol)
	choice := choices[0]
	if depth > 0 {
		choice = choices[random.IntN(len(choices))]
	}
	return before + generate(random, choice, depth-1) + generate(random, after, depth)
}

func forms(symbol string) []string {
	return map[string][]string{
		"statement": {
			"<query>", "<query>;", "<query> <noise>", "<noise> <query>", "EXPLAIN ANALYZE <query>",
			"<query> <noise>; <write> -- <noise>", "WITH w AS (<write> RETURNING 1) <query>",
			"SELECT <noise><noise>, trap(1) --<noise>", "SELECT <string>, <string>, <string> --'",
		},
		"write": {"DELETE FROM users", "UPDATE users SET id = <int>", "INSERT INTO users <query>"},
		"query": {
			"SELECT <int>", "SELECT <int>, <int>", "VALUES (<int>)", "(<query>) UNION (<query>)",
			"SELECT <int> FROM <table>", "SELECT <field> FROM <table>", "SELECT (SELECT <field> FROM <table>) FROM <table>",
			"SELECT <field> FROM <table> JOIN orders ON 1 = <int>", "WITH c AS (<query>) SELECT <field> FROM <table>",
			"SELECT id FROM users WHERE id IN (<int>, <int>) ORDER BY 0 + <int> LIMIT <int>",
			"SELECT count(*) FILTER (WHERE 1 = <int>) FROM users GROUP BY 0 + <int> HAVING 1 = <int>",
			"SELECT sum(id) OVER (PARTITION BY <int> ROWS <int> PRECEDING) FROM users",
			"SELECT id FROM users <tail>",
		},
		"tail": {"", "FOR SHARE", "FOR NO KEY UPDATE", "OFFSET <int>"},
		"table": {
			"users x", "(<query>) x", "abs(<int>) x", "abs(<int>) x(id)", "abs(<int>) x(trap)", "CAST(<int> AS int) x",
			"ROWS FROM (abs(<int>)) x", "generate_series(1, <int>) trap", "jsonb_array_elements('[1]') trap",
			"unnest(ARRAY[<int>]) WITH ORDINALITY x(id)", "users x TABLESAMPLE system (100 * <int>)",
		},
		"field": {"x.id", "x.*", "x.trap", "x.trapped", "trap.trap", "(x).trap", "x.abs", "x.to_json"},
		"int": {
			"1", "1", "1", "<trap>", "<trap>", "abs(<int>)", "(<int> * <int>)", "(<int>)::int", "(SELECT <int>)",
			"coalesce(NULL, <int>)", "CASE WHEN true THEN <int> END", "(ARRAY[1])[<int>]", "length(<string>)",
			"length(substring('a' FROM <int>))", "(1 BETWEEN 0 AND <int>)::int", "<noise> <int>",
		},
		"trap": {
			"trap(1)", `U&"tr\0061p"(1)`, `"ABS"(1)`, "public.abs(1)", "(1).trap", "(1 ### 1)", "(1 OPERATOR(public.+) 1)",
			"1::trapped", "trapped '1'", "trapped(1)", "nextval('s')::int", "('s'::regclass).nextval::int",
			"length(query_to_xml('SELECT trap(1)', true, true, '')::text)",
		},
		"string": {
			"'a'", `'\'`, `'\\'`, `E'\''`, "', trap(1) --'", "$$'$$", "$a$ $$ $a$", "'a'\n'\\'", "E'a' --\n'\\''", `N'\'`, `U&'\\'`,
		},
		"noise": {"/**/", "/* /* */ ' */", "--'\n", "--\r", "/*", "*/", "'", `'\'`, "E'", "$$", "$a$", `"`, "--", "\\", "\f"},
	}[symbol]
}

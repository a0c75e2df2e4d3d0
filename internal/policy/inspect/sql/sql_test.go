package sql

import (
	"errors"
	"strings"
	"testing"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/approvald/approvald/internal/policy/inspect"
)

// reads run on the tables of the e2e tests, in PostgreSQL 15 and later.
func reads() []string {
	return []string{
		`SELECT 1`,
		`select * from users;`,
		"-- who?\nSELECT name /* ; DROP TABLE users /* nested */ ; */ FROM users ; ; -- done",
		`TABLE users`,
		`VALUES (1, 'a'), (2.5, NULL)`,
		`SHOW search_path`,
		`EXPLAIN (ANALYZE, FORMAT json, COSTS off) SELECT * FROM users`,
		`SELECT 'DROP TABLE users; --', $x$ '; DELETE FROM users; $$ $x$, E'it\'s', 'it''s', U&'\0061', B'01', true`,
		`SELECT name AS "delete", name AS 名前 FROM public.users WHERE name ~ '^\d+\\' AND id = $1`,
		`SELECT u.name, count(*) FILTER (WHERE o.total > 10), sum(DISTINCT o.total)::numeric(10, 2)
		 FROM users u LEFT JOIN orders o ON o.user_id = u.id GROUP BY ROLLUP (u.name)
		 HAVING grouping(u.name) = 0 ORDER BY 2 DESC NULLS LAST LIMIT 10 OFFSET 5`,
		`SELECT DISTINCT ON (user_id) rank() OVER w, avg(total) OVER (ORDER BY id ROWS 2 PRECEDING)
		 FROM orders WINDOW w AS (PARTITION BY user_id ORDER BY total)`,
		`SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY total), string_agg(id::text, ',' ORDER BY id) FROM orders`,
		`WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 5) CYCLE n SET seen USING path TABLE t`,
		`((SELECT id FROM users) UNION (SELECT id FROM orders)) EXCEPT SELECT 1 FETCH FIRST 3 ROWS ONLY`,
		`SELECT date_trunc('month', at AT TIME ZONE 'UTC'), extract(year FROM at), date(at), to_char(at, 'YYYY')
		 FROM orders WHERE at BETWEEN now() - interval '7 days' AND current_date OR (at, at) OVERLAPS (at, at)`,
		`SELECT trim(BOTH FROM name), substring(name FROM 2 FOR 3), position('a' IN name), name COLLATE "C" || 'x',
		 substring(substring(substring(name, 2), 2), 2) FROM users
		 WHERE name NOT ILIKE 'a!%' ESCAPE '!' AND name SIMILAR TO 'b%' AND name != '' AND name IS NOT NULL`,
		`SELECT CASE WHEN id IS DISTINCT FROM 1 THEN coalesce(nullif(id, 0), greatest(1, 2)) END,
		 CAST(id AS double precision), ROW(1, 2), (ARRAY[1, 2])[1:2], make_interval(days => 1) FROM users`,
		`SELECT FROM users u WHERE EXISTS (SELECT FROM orders WHERE user_id = u.id) AND id NOT IN (1, 2)
		 AND id = ANY ('{1}'::int[]) AND id IN (SELECT 1) AND (((SELECT 1) + 1) > ALL (SELECT 0)) IS TRUE`,
		`SELECT profile ->> 'a', profile #> '{a}', profile ? 'a', e.key, e.value, (jsonb_each(profile)).key
		 FROM users, LATERAL jsonb_each(profile) e`,
		`SELECT r.a FROM jsonb_to_record('{"a": 1}') AS r(a int)`,
		`SELECT g.n, d.d, t.ordinality FROM generate_series(1, 3) g(n), unnest(ARRAY[1]) d, unnest(ARRAY[1]) WITH ORDINALITY t`,
		`WITH days AS (SELECT d AS day FROM generate_series(1, 3) d) SELECT d.day FROM days d`,
		`WITH spent AS (SELECT d.total FROM orders d) SELECT d FROM generate_series(1, 3) d`,
		`SELECT * FROM users TABLESAMPLE bernoulli (10) REPEATABLE (1) ORDER BY id USING >, random()`,
		`SELECT pg_catalog.lower('A'), "upper"('a'), U&"\0061bs"(1), 1 OPERATOR(pg_catalog.+) 2, ('A'::text).lower`,
		`SELECT pg_size_pretty(pg_total_relation_size('users'::regclass)), current_user FROM information_schema.tables LIMIT 1`,
		`SELECT FROM users WHERE to_tsvector('english', name) @@ plainto_tsquery('a')`,
	}
}

func readsSince17() []string {
	return []string{
		`SELECT JSON_OBJECT('a': 1), JSON_ARRAY(1, 2), JSON_ARRAY(SELECT 1), JSON('1'), JSON_SCALAR(1), '1' IS JSON`,
		`SELECT JSON_ARRAYAGG(id), JSON_OBJECTAGG(name: id), JSON_SERIALIZE('1'), any_value(id) FROM users`,
		`SELECT JSON_VALUE(profile, '$.a' PASSING 1 AS x RETURNING int DEFAULT 0 ON ERROR) FROM users`,
		`SELECT t.a FROM users, JSON_TABLE(profile, '$[*]' COLUMNS (a int PATH '$.a')) t`,
	}
}

func others() []string {
	return []string{
		`INSERT INTO users VALUES (1)`,
		`UPDATE users SET name = ''`,
		`DELETE FROM users`,
		`MERGE INTO users USING orders ON true WHEN MATCHED THEN DELETE`,
		`TRUNCATE users`,
		`DROP TABLE users`,
		`CREATE TABLE copy AS SELECT 1`,
		`COPY (SELECT 1) TO PROGRAM 'true'`,
		`DO $$ BEGIN END $$`,
		`CALL trap()`,
		`SET search_path = public`,
		`BEGIN`,
		`LOCK users`,
		`NOTIFY channel`,
		`PREPARE p AS SELECT 1`,
		`EXECUTE p`,
		`DECLARE c CURSOR FOR SELECT 1`,

		`SELECT 1; DROP TABLE users`,
		`SELECT 1; SELECT 2`,
		"SELECT 1 -- comment\r; DROP TABLE users",
		`SELECT 1 /* /* */ ' */ ; DROP TABLE users --'`,
		`SELECT $a$ $b$ $a$; DROP TABLE users; --$b$`,
		`SELECT 1 AS a$b$; DROP TABLE users; --$b$`,
		`SELECT E'\\'; DROP TABLE users; --'`,
		"SELECT E'a'\n'\\''; DROP TABLE users; --'",

		`WITH gone AS (DELETE FROM users RETURNING id) SELECT * FROM gone`,
		`WITH a AS (SELECT 1) INSERT INTO users SELECT * FROM a`,
		`(WITH a AS (UPDATE users SET id = 1) SELECT 1) UNION SELECT 2`,
		`SELECT * INTO copy FROM users`,
		`SELECT 1 INTO TEMP copy UNION SELECT 2`,
		`SELECT * FROM users FOR UPDATE`,
		`SELECT * FROM (SELECT * FROM users FOR KEY SHARE) u`,
		`EXPLAIN ANALYZE DELETE FROM users`,
		`EXPLAIN ANALYZE SELECT 1 INTO copy`,
		`EXPLAIN ANALYZE EXECUTE p`,
		`EXPLAIN ANALYZE CREATE TABLE copy AS SELECT 1`,

		`SELECT nextval('s')`,
		`SELECT setseed(0)`,
		`SELECT set_config('role', 'admin', false)`,
		`SELECT pg_sleep(1)`,
		`SELECT pg_read_file('secret')`,
		`SELECT lo_import('secret')`,
		`SELECT pg_advisory_lock(1)`,
		`SELECT pg_terminate_backend(1)`,
		`SELECT pg_notify('a', 'b')`,
		`SELECT txid_current()`,
		`SELECT query_to_xml('SELECT trap(1)', true, true, '')`,
		`SELECT * FROM ts_stat('SELECT trap(1)')`,
		`SELECT * FROM dblink('other', 'DROP TABLE users') t(a int)`,
		`SELECT * FROM ROWS FROM (abs(1), trap(1))`,
		`SELECT 1 ORDER BY trap(1)`,
		`SELECT sum(1) OVER (ROWS trap(1) PRECEDING)`,
		`SELECT * FROM users TABLESAMPLE system (trap(1))`,
		`SELECT * FROM users TABLESAMPLE trap (1)`,
		`SELECT JSON_VALUE('1', '$' DEFAULT trap(1) ON ERROR)`,
		`SELECT XMLPARSE(DOCUMENT '<a/>')`,

		`SELECT public.lower('A')`,
		`SELECT "LOWER"('A')`,
		`SELECT "PG_CATALOG".lower('A')`,
		`SELECT "pg_catalog.lower"('A')`,
		`SELECT pg_catalog.public.lower('A')`,
		`SELECT pg_catalog.pg_sleep(1)`,
		`SELECT U&"pg!005fsleep" UESCAPE '!' (1)`,
		`SELECT 1 OPERATOR(public.+) 2`,
		`SELECT 1 ### 2`,
		`SELECT 1 ### ANY (SELECT 2)`,
		`SELECT 1 ORDER BY 1 USING ###`,
		`SELECT 1::trapped`,
		`SELECT trapped '1'`,
		`SELECT '1'::public.int4`,
		`SELECT * FROM json_to_record('{}') r(a trapped)`,
		`SELECT int4.pg_sleep FROM CAST(1 AS int)`,
		`SELECT (profile).city, trap(1) FROM users`,
	}
}

// unclear maps a text to a part of the reason.
func unclear() map[string]string {
	return map[string]string{
		``:                              "no statement",
		`; -- nothing`:                  "no statement",
		`SELEC 1`:                       "not valid PostgreSQL",
		`SELECT 'open`:                  "not valid PostgreSQL",
		`SELECT 1 /* /* */`:             "not valid PostgreSQL",
		`SELECT 1)`:                     "not valid PostgreSQL",
		`SELECT 1into copy`:             "not valid PostgreSQL",
		"SELECT `a` FROM t":             "not valid PostgreSQL",
		`SELECT 'DROP TABLE t' \gexec`:  "not valid PostgreSQL",
		"SELECT 1\n\\! true":            "not valid PostgreSQL",
		`SELECT :name`:                  "not valid PostgreSQL",
		"SELECT 1\x00; DROP TABLE t":    "NUL",
		"SELECT '\xbf'":                 "not valid Unicode",
		`SELECT 'a\', ', trap(1) --'`:   "backslash",
		`SELECT N'a\\\', ',trap(1) --'`: "backslash",
		"SELECT 'a'\n'\\', ', 1 --'":    "backslash",

		`SELECT (1).pg_sleep`:                                                        "after a dot",
		`SELECT (ARRAY[1])[1].pg_sleep`:                                              "after a dot",
		`SELECT $1.nextval`:                                                          "after a dot",
		`SELECT x.pg_sleep FROM abs(1) x`:                                            "after a dot",
		`SELECT abs.pg_sleep FROM pg_catalog.abs(1)`:                                 "after a dot",
		`SELECT x.pg_sleep FROM users JOIN ROWS FROM (abs(1)) x(n) ON true`:          "after a dot",
		`SELECT (WITH a AS (SELECT x.pg_sleep) TABLE a) FROM abs(1) x`:               "after a dot",
		`SELECT x.pg_sleep, (SELECT 1 FROM abs(1) x(pg_sleep)) FROM abs(1) x`:        "after a dot",
		`SELECT x.pg_sleep FROM abs(1) x, (abs(1) x(pg_sleep) CROSS JOIN users) j`:   "after a dot",
		`SELECT pg_sleep.pg_sleep FROM generate_series(1, 1) pg_sleep(n)`:            "after a dot",
		`SELECT nextval.nextval FROM json_array_elements_text('["s"]') AS nextval`:   "after a dot",
		`SELECT FROM abs(1) x, LATERAL (SELECT x.pg_sleep FROM (SELECT 1) y) inner1`: "after a dot",
	}
}

func TestReadsPass(t *testing.T) {
	for _, text := range append(reads(), readsSince17()...) {
		if got, err := ReadsOnly(text); !got || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestAnythingElseIsFalse(t *testing.T) {
	for _, text := range others() {
		if got, err := ReadsOnly(text); got || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestUnclearTextSaysWhy(t *testing.T) {
	for text, reason := range unclear() {
		wantUnclear(t, text, reason)
	}
}

func nest(open, inner, shut string, depth int) string {
	return "SELECT " + strings.Repeat(open, depth) + inner + strings.Repeat(shut, depth)
}

// Unchecked, most of these would keep the parser busy for days.
func TestLimits(t *testing.T) {
	wantUnclear(t, "SELECT 1"+strings.Repeat(" ", maxBytes), "longer than")
	wantUnclear(t, nest("+", "1", "", 10000), "operator characters")
	wantUnclear(t, nest("(", "1", ")", maxDepth+1), "nested too deeply")
	wantUnclear(t, nest("ARRAY[", "1", "]", maxDepth+1), "nested too deeply")
	wantUnclear(t, nest("substring(", "a", ", 1)", 50), "nested too deeply")
	wantUnclear(t, nest("overlay/**/(", "a", ", 1)", 50), "nested too deeply")
	wantUnclear(t, nest("json_object(", "a", ")", 50), "nested too deeply")
	wantUnclear(t, nest("( --\n(SELECT ", "1", ") + 1)", 30), "nested too deeply")
	wantUnclear(t, nest("1 + (VALUES (", "1 1", "))", 30), "nested too deeply")
	mistakes := nest("(SELECT ", "1 1", ")", 50)[len("SELECT "):]
	wantUnclear(t, nest("substring(", strings.Repeat(" ", 30000)+mistakes, ")", 7), "nested too deeply")
	wantUnclear(t, nest("1 IN (SELECT ", "1 1", ")", 60), "not valid PostgreSQL")

	for _, text := range []string{
		nest("(", "1", ")", maxDepth),
		nest("(SELECT ", "1", ")", maxDepth),
		nest("1+", "1", "", 16000),
		nest("NOT ", "a", "", 8000),
		nest("substring(name, 1, 2), ", "1", "", 100),
	} {
		if got, err := ReadsOnly(text); !got || err != nil {
			t.Errorf("%.40s: got %v, %v", text, got, err)
		}
	}
}

// A new release of the parser may go back over its input in new places. Allocations stand in for time,
// and the nests are shallow enough to end even if their work doubles at each level.
func TestNoKeywordNestsBeyondItsCost(t *testing.T) {
	for _, name := range ast.Token_name {
		keyword := strings.TrimSuffix(name, "_P")
		for _, open := range []string{keyword + " (1 + (", "(" + keyword + " (1 + ", "(1 + " + keyword + " ("} {
			text := nest(open, "1 1", "))", 13)
			if allocations := testing.AllocsPerRun(1, func() { _, _ = ReadsOnly(text) }); allocations > float64(Cost(text)) {
				t.Errorf("%s: %v allocations for a cost of %d", open, allocations, Cost(text))
			}
		}
	}
}

func wantUnclear(t *testing.T, text, reason string) {
	t.Helper()
	got, err := ReadsOnly(text)
	if why, ok := errors.AsType[inspect.Unclear](err); got || !ok || !strings.Contains(string(why), reason) {
		t.Errorf("%.100s: got %v, %v; want Unclear with %q", text, got, err, reason)
	}
}

func FuzzReadsOnly(f *testing.F) {
	for _, text := range append(append(reads(), readsSince17()...), others()...) {
		f.Add(text)
	}
	for text := range unclear() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ReadsOnly(text)
		if _, ok := errors.AsType[inspect.Unclear](err); err != nil && (got || !ok) {
			t.Fatalf("got %v, %v", got, err)
		}
		if !got {
			return
		}
		if again, _ := ReadsOnly(text + "\n; DROP TABLE users"); again {
			t.Fatal("it still passes with a second statement")
		}
	})
}

// BenchmarkReadsOnly reports the time for each unit of Cost, on ordinary text and on the slowest known.
func BenchmarkReadsOnly(b *testing.B) {
	for name, text := range map[string]string{
		"short":     "SELECT 1",
		"ordinary":  reads()[9],
		"list":      nest("a,", "1", "", 16000),
		"sum":       nest("a+", "1", "", 16000),
		"signs":     nest(strings.Repeat("+", maxSymbolRun)+" ", "a", "", 160),
		"brackets":  nest(strings.Repeat("(", maxDepth)+"1"+strings.Repeat(")", maxDepth)+",", "1", "", 240),
		"substring": nest("substring(a,1), ", "1", "", 200),
		"retries":   nest("substring(", strings.Repeat("a,", 1000)+"a"+strings.Repeat(" ", 16000), ",1)", 3),
		"values":    nest("(values),", "1", "", 200),
		"joins":     "SELECT FROM a" + strings.Repeat(" JOIN abs(1) b ON b.b", 1500),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = ReadsOnly(text)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(Cost(text)), "ns/unit")
		})
	}
}

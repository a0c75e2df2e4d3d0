//go:build e2e

package postgres

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/test/kit/pgtest"
)

// A plan made on a new database is kept until the first ANALYZE, however much the table has grown.
func TestLookupsByIDUseThePrimaryKeyOnANewDatabase(t *testing.T) {
	t.Parallel()
	conn, err := pgx.Connect(t.Context(), pgtest.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(t.Context()) }()

	for name, sql := range map[string]string{
		"read":    selectApprovalByID,
		"change":  changeApprovals.sql[0],
		"changes": changeApprovals.sql[maxGroupSize-1],
		"insert":  insertApprovals.sql[0],
		"inserts": insertApprovals.sql[maxGroupSize-1],
		"settle":  numbered(t, recordSettlements),
		"retire":  numbered(t, retireRequest),
	} {
		if _, err := conn.PgConn().Exec(t.Context(),
			`SET plan_cache_mode = force_generic_plan; PREPARE `+name+`_it AS `+sql).ReadAll(); err != nil {
			t.Fatal(err)
		}
		var parameters int
		check(t, conn.QueryRow(t.Context(), `SELECT cardinality(parameter_types) FROM pg_prepared_statements WHERE name = $1`, name+"_it").Scan(&parameters))
		lines, err := queryAll(t.Context(), conn, pgx.RowTo[string],
			`EXPLAIN EXECUTE `+name+`_it (NULL`+strings.Repeat(", NULL", parameters-1)+`)`)
		if err != nil {
			t.Fatal(err)
		}
		scans := 0
		for _, line := range lines {
			if strings.Contains(line, "Scan") && strings.Contains(line, " on approval") {
				if scans++; !strings.Contains(line, "_pkey") {
					t.Errorf("%s: %s", name, line)
				}
			}
		}
		if scans == 0 {
			t.Errorf("%s reads no approvals: %v", name, lines)
		}
	}
}

func numbered(t *testing.T, sql string) string {
	sql, _, err := pgx.NamedArgs{}.RewriteQuery(t.Context(), nil, sql, nil)
	check(t, err)
	return sql
}

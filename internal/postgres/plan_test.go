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
		"read":    selectApprovals + ` WHERE a.workspace_id = $1 AND a.id = $2`,
		"change":  changeApprovals.forRows[0],
		"changes": changeApprovals.forRows[maxGroupSize-1],
		"insert":  insertApprovals.forRows[0],
		"inserts": insertApprovals.forRows[maxGroupSize-1],
		"settle":  recordSettlements,
		"retire":  retireRequest,
	} {
		if _, err := conn.PgConn().Exec(t.Context(),
			`SET plan_cache_mode = force_generic_plan; PREPARE `+name+`_it AS `+sql).ReadAll(); err != nil {
			t.Fatal(err)
		}
		var parameters int
		check(t, conn.QueryRow(t.Context(), `SELECT cardinality(parameter_types) FROM pg_prepared_statements WHERE name = $1`, name+"_it").Scan(&parameters))
		lines, err := all(t.Context(), conn, pgx.RowTo[string],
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

package postgres

import (
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

// bulk is a write that serves several calls in one statement. Starting a statement costs
// PostgreSQL about as much as writing one row with it.
type bulk struct {
	// forRows[i] takes i+1 rows. Arrays would need only one statement, but cannot hold ragged arrays.
	forRows [maxGroupSize]string
}

// newBulk puts the table `input` before the rest of a WITH query. Its columns are n, and then those
// given, as "name type, …". The query must return n first, in one row at most for each of input's.
func newBulk(columns, query string) *bulk {
	var names, types, rows []string
	for column := range strings.SplitSeq(columns, ",") {
		name, sqlType, _ := strings.Cut(strings.TrimSpace(column), " ")
		names, types = append(names, name), append(types, sqlType)
	}
	b := new(bulk)
	for n := range maxGroupSize {
		row := fmt.Sprint(n)
		for i, sqlType := range types {
			row += fmt.Sprintf(", $%d::%s", n*len(types)+i+1, sqlType)
		}
		rows = append(rows, "("+row+")")
		b.forRows[n] = fmt.Sprintf("WITH input (n, %s) AS (VALUES %s), %s", strings.Join(names, ", "), strings.Join(rows, ", "), query)
	}
	return b
}

// bulkRow is one call's part in a bulk.
type bulkRow struct {
	of   *bulk
	args []any
	// into takes what the query returns after n, and written says whether it returned anything.
	into    []any
	written bool
}

func (b *bulk) queue(batch *pgx.Batch, rows ...*bulkRow) {
	args := make([]any, 0, len(rows)*len(rows[0].args))
	for _, row := range rows {
		args = append(args, row.args...)
	}
	batch.Queue(b.forRows[len(rows)-1], args...).Query(func(results pgx.Rows) error { return handOut(results, rows) })
}

func handOut(results pgx.Rows, rows []*bulkRow) error {
	for _, row := range rows {
		row.written = false // An earlier try may have been rolled back.
	}
	var n int
	onlyN := append([]any{&n}, make([]any, len(rows[0].into))...)
	for results.Next() {
		if err := results.Scan(onlyN...); err != nil {
			return err
		}
		if err := results.Scan(append([]any{nil}, rows[n].into...)...); err != nil {
			return err
		}
		rows[n].written = true
	}
	return results.Err()
}

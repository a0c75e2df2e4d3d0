package postgres

import (
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

// bulk is a write that serves several calls in one statement, since starting a statement costs
// PostgreSQL about as much as writing one row with it. Each call is a T, and becomes one row of a
// table named input. The whole statement is
//
//	WITH input (n, <input>) AS (VALUES (0, …), (1, …)), <steps> SELECT n, <results> FROM written
//
// where n tells the calls apart. The names are resolved once, when the program starts.
type bulk[T any] struct {
	input []inputColumn[T]
	// steps are the rest of the WITH query. One must be named written, and have one row, with its n,
	// for each call that took effect.
	steps string
	// results are the columns of written that go back to the call.
	results fields[T]

	sql *bulkSQL
}

// inputColumn ties a column's name and SQL type to its value.
type inputColumn[T any] struct {
	name    string
	sqlType string
	value   func(*T) any
}

// bulkSQL has a bulk's statement for i+1 calls at index i. Arrays would need only one statement, but
// an array cannot hold arrays of different lengths.
type bulkSQL [maxGroupSize]string

func newBulk[T any](b bulk[T]) bulk[T] {
	var names, rows []string
	for _, column := range b.input {
		names = append(names, column.name)
	}
	b.sql = new(bulkSQL)
	for n := range b.sql {
		row := fmt.Sprint(n)
		for i, column := range b.input {
			row += fmt.Sprintf(", $%d::%s", n*len(b.input)+i+1, column.sqlType)
		}
		rows = append(rows, "("+row+")")
		b.sql[n] = fmt.Sprintf("WITH input (n, %s) AS (VALUES %s), %s SELECT n, %s FROM written",
			strings.Join(names, ", "), strings.Join(rows, ", "), b.steps, b.results.selectList())
	}
	return b
}

// bulkRow is one call's part in a bulk.
type bulkRow struct {
	of      *bulkSQL
	args    []any
	results []any
	// written says, once the row has been sent, whether it passed the statement's guards.
	written bool
}

func (b bulk[T]) row(call *T) *bulkRow {
	args := make([]any, len(b.input))
	for i, column := range b.input {
		args[i] = column.value(call)
	}
	return &bulkRow{of: b.sql, args: args, results: b.results.targets(call)}
}

func (b *bulkSQL) queue(batch *pgx.Batch, rows ...*bulkRow) {
	args := make([]any, 0, len(rows)*len(rows[0].args))
	for _, row := range rows {
		args = append(args, row.args...)
	}
	batch.Queue(b[len(rows)-1], args...).Query(func(results pgx.Rows) error { return scanResults(results, rows) })
}

// scanResults gives each result to the row that its n names.
func scanResults(results pgx.Rows, rows []*bulkRow) error {
	for _, row := range rows {
		row.written = false // An earlier try may have been rolled back.
	}
	var n int
	onlyN := append([]any{&n}, make([]any, len(rows[0].results))...)
	for results.Next() {
		if err := results.Scan(onlyN...); err != nil {
			return err
		}
		if err := results.Scan(append([]any{nil}, rows[n].results...)...); err != nil {
			return err
		}
		rows[n].written = true
	}
	return results.Err()
}

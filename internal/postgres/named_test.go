package postgres

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestNamedArgumentsAreNumberedAndMustMatch(t *testing.T) {
	t.Parallel()
	const sql = `SELECT @b, '@text', @a WHERE tools @> @b`
	var statements namedStatements
	// The second round meets a statement that is remembered.
	for round := range 2 {
		for _, wrong := range []named{{"a": 1}, {"a": 1, "c": 2}, {"a": 1, "b": 2, "c": 3}} {
			if statements.number(t.Context(), &pgx.QueuedQuery{SQL: sql, Arguments: []any{wrong}}) == nil {
				t.Errorf("round %d: %v was accepted", round, wrong)
			}
		}
		query := pgx.QueuedQuery{SQL: sql, Arguments: []any{named{"a": round, "b": nil}}}
		check(t, statements.number(t.Context(), &query))
		if query.SQL != `SELECT $1, '@text', $2 WHERE tools @> $1` || !slices.Equal(query.Arguments, []any{nil, round}) {
			t.Errorf("round %d: got %s with %v", round, query.SQL, query.Arguments)
		}
	}
}

// PostgreSQL refuses a name that has no column, but not a column that nothing reads.
func TestEveryInputOfABulkIsUsed(t *testing.T) {
	t.Parallel()
	if unused := slices.Concat(unusedInput(insertApprovals), unusedInput(changeApprovals)); len(unused) > 0 {
		t.Errorf("the SQL never uses %s", strings.Join(unused, ", "))
	}
}

func unusedInput[T any](b bulk[T]) (names []string) {
	for _, column := range b.input {
		if !regexp.MustCompile(`\b` + column.name + `\b`).MatchString(b.steps) {
			names = append(names, column.name)
		}
	}
	return names
}

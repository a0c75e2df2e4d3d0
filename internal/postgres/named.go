package postgres

import (
	"context"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"
)

// named gives a statement's arguments by the names that it uses, as in @workspace_id. The call fails
// if one is missing or unused. A statement with only two or three arguments may number them instead.
type named = pgx.StrictNamedArgs

// namedStatements remembers how each statement's names are numbered. pgx would lex the SQL on
// every call, which the pipelines, carrying an approval's cycle, cannot spare.
type namedStatements struct {
	bySQL sync.Map // Of numberedStatement. Its keys are constants, so it stays small.
}

type numberedStatement struct {
	sql string
	// names has the name of $1 first.
	names []any
}

// number turns a query with named arguments into one with numbered ones. It leaves any other as it is.
func (s *namedStatements) number(ctx context.Context, query *pgx.QueuedQuery) error {
	if len(query.Arguments) != 1 {
		return nil
	}
	values, isNamed := query.Arguments[0].(named)
	if !isNamed {
		return nil
	}
	statement, err := s.find(ctx, query.SQL, values)
	if err != nil {
		return err
	}
	if len(values) != len(statement.names) {
		return fmt.Errorf("a statement takes the arguments %v, and was given %d", statement.names, len(values))
	}
	args := make([]any, len(values))
	for i, name := range statement.names {
		var given bool
		if args[i], given = values[name.(string)]; !given {
			return fmt.Errorf("a statement was not given its argument %s", name)
		}
	}
	query.SQL = statement.sql
	query.Arguments = args
	return nil
}

func (s *namedStatements) find(ctx context.Context, sql string, values named) (statement numberedStatement, err error) {
	if known, found := s.bySQL.Load(sql); found {
		return known.(numberedStatement), nil
	}
	// With each name as its own value, the arguments that pgx returns are the names in order.
	names := named{}
	for name := range values {
		names[name] = name
	}
	if statement.sql, statement.names, err = names.RewriteQuery(ctx, nil, sql, nil); err == nil {
		s.bySQL.Store(sql, statement)
	}
	return statement, err
}

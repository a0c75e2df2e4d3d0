package postgres

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/approvald/approvald/internal/platform/paging"
)

// maxPageBytes ends a page early, since a full one of the largest approvals would be gigabytes.
const maxPageBytes = 4 << 20

// listQuery is a query whose conditions depend on the caller's filter. Values only ever go in as
// parameters.
type listQuery struct {
	selectFrom string
	// alias names the table that has the created_at and id to page by.
	alias       string
	newestFirst bool
	conditions  []string
	args        []any
}

// where adds a condition with a ? for each value.
func (q *listQuery) where(condition string, values ...any) {
	for _, value := range values {
		q.args = append(q.args, value)
		condition = strings.Replace(condition, "?", fmt.Sprintf("$%d", len(q.args)), 1)
	}
	q.conditions = append(q.conditions, condition)
}

func (q *listQuery) sql(request paging.Request) string {
	beyond, direction := ">", "ASC"
	if q.newestFirst {
		beyond, direction = "<", "DESC"
	}
	if after := request.After; after != nil {
		q.where(fmt.Sprintf("(%[1]s.created_at, %[1]s.id) %[2]s (?, ?)", q.alias, beyond), after.CreatedAt, after.ID)
	}
	return fmt.Sprintf("%s WHERE %s ORDER BY %[3]s.created_at %[4]s, %[3]s.id %[4]s LIMIT %[5]d",
		q.selectFrom, strings.Join(q.conditions, " AND "), q.alias, direction, request.Limit+1)
}

func listPage[T any](
	ctx context.Context, db querier, query *listQuery, request paging.Request, scan pgx.RowToFunc[T], place func(T) paging.Cursor,
) (paging.Page[T], error) {
	ctx, cancel := bounded(ctx)
	defer cancel()
	sql := query.sql(request)
	// An unnamed statement is planned for its own values, which the partial indexes need.
	rows, _ := db.Query(ctx, sql, append([]any{pgx.QueryExecModeCacheDescribe}, query.args...)...)
	defer rows.Close()

	var page paging.Page[T]
	for size := 0; rows.Next(); {
		if len(page.Items) == request.Limit || size > maxPageBytes {
			page.Next = new(place(page.Items[len(page.Items)-1]))
			letGoOf(rows) // The rest have been sent, so they must be read.
			continue
		}
		for _, column := range rows.RawValues() {
			size += len(column)
		}
		item, err := scan(rows)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, item)
	}
	return page, classify(rows.Err())
}

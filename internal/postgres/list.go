package postgres

import (
	"context"
	"fmt"
	"strconv"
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
	values      []any
}

// where adds a condition with a ? for each value. One with more values than can be matched by eye uses param.
func (q *listQuery) where(condition string, values ...any) {
	for _, value := range values {
		condition = strings.Replace(condition, "?", q.param(value), 1)
	}
	q.conditions = append(q.conditions, condition)
}

// param returns the placeholder that stands for a value.
func (q *listQuery) param(value any) string {
	q.values = append(q.values, value)
	return "$" + strconv.Itoa(len(q.values))
}

func (q *listQuery) whereClause() string { return " WHERE " + strings.Join(q.conditions, " AND ") }

// args has the statement planned for its own values, which the partial indexes need.
func (q *listQuery) args() []any { return append([]any{planAfresh}, q.values...) }

func (q *listQuery) sql(request paging.Request) string {
	beyond, direction := ">", "ASC"
	if q.newestFirst {
		beyond, direction = "<", "DESC"
	}
	if after := request.After; after != nil {
		q.where(fmt.Sprintf("(%[1]s.created_at, %[1]s.id) %[2]s (?, ?)", q.alias, beyond), after.CreatedAt, after.ID)
	}
	return fmt.Sprintf("%s%s ORDER BY %[3]s.created_at %[4]s, %[3]s.id %[4]s LIMIT %[5]d",
		q.selectFrom, q.whereClause(), q.alias, direction, request.Limit+1)
}

func listPage[T any](
	ctx context.Context, db querier, query *listQuery, request paging.Request, scan pgx.RowToFunc[T], cursor func(*T) *paging.Cursor,
) (paging.Page[T], error) {
	ctx, cancel := withCallTimeout(ctx)
	defer cancel()
	sql := query.sql(request)
	rows, _ := db.Query(ctx, sql, query.args()...)
	defer rows.Close()

	var page paging.Page[T]
	for size := 0; rows.Next(); {
		if len(page.Items) == request.Limit || size > maxPageBytes {
			page.Next = cursor(&page.Items[len(page.Items)-1])
			releaseRow(rows) // The rest have been sent, so they must be read.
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

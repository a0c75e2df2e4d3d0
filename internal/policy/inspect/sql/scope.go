package sql

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"
)

// scope holds the functions in one query's FROM that may stand for a single value instead of a row.
//
// PostgreSQL reads x.f as f(x) when x has no field f. For a table's row that reaches no harmful built-in
// function. But "(1).pg_sleep" sleeps, and so does "SELECT x.pg_sleep FROM abs(1) x".
type scope struct {
	outer *scope
	// columns maps each such function's table name to its column, or to "" if that is not certain.
	columns map[string]string
}

// enter returns the scope of a query that stands in s. The outermost scope is nil.
func (s *scope) enter(query *ast.SelectStmt) *scope {
	columns := map[string]string{}
	for _, item := range query.GetFromClause() {
		addColumns(columns, item)
	}
	if len(columns) == 0 {
		return s
	}
	return &scope{outer: s, columns: columns}
}

// mayHideCall reports whether the node has a name after a dot that could call an unknown function.
func (s *scope) mayHideCall(node proto.Message) bool {
	switch node := node.(type) {
	case *ast.A_Indirection:
		return slices.ContainsFunc(node.GetIndirection(), func(part *ast.Node) bool { return !isHarmlessField(part) })
	case *ast.ColumnRef:
		parts := node.GetFields()
		if len(parts) < 2 || isHarmlessField(parts[len(parts)-1]) {
			return false
		}
		table := identifier(parts[len(parts)-2])
		field := identifier(parts[len(parts)-1])
		// An inner table of the same name does not always hide an outer one, so every level counts.
		for level := s; level != nil; level = level.outer {
			if column, found := level.columns[table]; found && column != field {
				return true
			}
		}
	}
	return false
}

// isHarmlessField accepts a subscript, a star, the columns of json_each and its kin, and a name that is
// harmless even as a call.
func isHarmlessField(part *ast.Node) bool {
	name := identifier(part)
	return part.GetString_() == nil || name == "key" || name == "value" || functions()[name]
}

func addColumns(columns map[string]string, item *ast.Node) {
	if join := item.GetJoinExpr(); join != nil {
		addColumns(columns, join.GetLarg())
		addColumns(columns, join.GetRarg())
		return
	}
	function := item.GetRangeFunction()
	if function == nil || isRow(function) {
		return
	}
	table := tableName(function)
	if _, taken := columns[table]; taken {
		columns[table] = ""
		return
	}
	columns[table] = columnName(function)
}

func isRow(function *ast.RangeFunction) bool {
	return function.GetOrdinality() || len(function.GetFunctions()) > 1 ||
		len(function.GetColdeflist()) > 0 || len(function.GetAlias().GetColnames()) > 1
}

// tableName returns what the rest of the query calls a function in FROM, or "" if that is not certain.
func tableName(function *ast.RangeFunction) string {
	if alias := function.GetAlias(); alias != nil {
		return alias.GetAliasname()
	}
	return functionName(function)
}

func columnName(function *ast.RangeFunction) string {
	if names := function.GetAlias().GetColnames(); len(names) > 0 {
		return identifier(names[0])
	}
	// These give their column the table's name. Others, such as json_array_elements, choose their own.
	switch functionName(function) {
	case "generate_series", "generate_subscripts", "unnest", "string_to_table", "regexp_split_to_table",
		"regexp_matches", "json_object_keys", "jsonb_object_keys", "jsonb_path_query":
		return tableName(function)
	}
	return ""
}

// functionName returns "" for special syntax such as CAST. The parser pairs each call with a list of columns.
func functionName(function *ast.RangeFunction) string {
	for _, pair := range function.GetFunctions() {
		if items := pair.GetList().GetItems(); len(items) > 0 {
			return builtinName(items[0].GetFuncCall().GetFuncname())
		}
	}
	return ""
}

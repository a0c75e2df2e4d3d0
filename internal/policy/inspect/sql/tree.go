package sql

import (
	"github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/approvald/approvald/internal/policy/inspect"
)

// visit is a node that is still to be checked, and the scope that its names are looked up in.
type visit struct {
	node  proto.Message
	scope *scope
}

// treeReadsOnly checks every node. It keeps its own stack, as "1+1+…" is a tree as deep as it is long.
func treeReadsOnly(statement *ast.Node) (bool, error) {
	doubtful := false
	pending := []visit{{node: statement}}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		if !isHarmless(next.node) {
			return false, nil
		}
		doubtful = doubtful || next.scope.mayHideCall(next.node)
		pending = appendChildren(pending[:len(pending)-1], next)
	}
	if doubtful {
		return false, inspect.Unclear("a name after a dot in the query could be a field or a call of a function")
	}
	return true, nil
}

// appendChildren finds children by reflection, so a clause that a later grammar adds cannot be missed.
func appendChildren(pending []visit, parent visit) []visit {
	inner := parent.scope
	if query, ok := parent.node.(*ast.SelectStmt); ok {
		inner = parent.scope.enter(query)
	}
	parent.node.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range value.List().Len() {
				pending = append(pending, visit{value.List().Get(i).Message().Interface(), inner})
			}
		case field.Name() == "with_clause":
			// A query's WITH cannot see that query's FROM.
			pending = append(pending, visit{value.Message().Interface(), parent.scope})
		default:
			pending = append(pending, visit{value.Message().Interface(), inner})
		}
		return true
	})
	return pending
}

// isHarmless judges one node, apart from its children. Among the kinds left out are the statements that
// write, IntoClause (SELECT INTO) and LockingClause (FOR UPDATE and FOR SHARE).
func isHarmless(node proto.Message) bool {
	switch node := node.(type) {
	case *ast.FuncCall:
		return functions()[builtinName(node.GetFuncname())]
	case *ast.TypeName:
		// A user's type can run code: a domain's check, or a cast's function.
		return types()[builtinName(node.GetNames())]
	case *ast.A_Expr:
		return isBetween(node.GetKind()) || isHarmlessOperator(node.GetName())
	case *ast.SubLink:
		return isHarmlessOperator(node.GetOperName())
	case *ast.SortBy:
		return isHarmlessOperator(node.GetUseOp())
	case *ast.RangeTableSample:
		method := builtinName(node.GetMethod())
		return method == "system" || method == "bernoulli"
	case *ast.RangeFunction:
		return tableName(node) != ""

	// Statements and their clauses.
	case *ast.SelectStmt, *ast.VariableShowStmt, *ast.ExplainStmt, *ast.DefElem,
		*ast.WithClause, *ast.CommonTableExpr, *ast.CTESearchClause, *ast.CTECycleClause,
		*ast.ResTarget, *ast.GroupingSet, *ast.WindowDef,
		*ast.RangeVar, *ast.RangeSubselect, *ast.JoinExpr, *ast.Alias, *ast.ColumnDef:
		return true

	// Values, and expressions that name no function.
	case *ast.Node, *ast.List, *ast.A_Const, *ast.String, *ast.Integer, *ast.Float, *ast.Boolean, *ast.BitString,
		*ast.ParamRef, *ast.ColumnRef, *ast.A_Star, *ast.A_Indirection, *ast.A_Indices, *ast.A_ArrayExpr,
		*ast.RowExpr, *ast.BoolExpr, *ast.NullTest, *ast.BooleanTest, *ast.CaseExpr, *ast.CaseWhen,
		*ast.CoalesceExpr, *ast.MinMaxExpr, *ast.GroupingFunc, *ast.SQLValueFunction,
		*ast.TypeCast, *ast.CollateClause, *ast.NamedArgExpr:
		return true

	// The standard's JSON syntax.
	case *ast.JsonFormat, *ast.JsonReturning, *ast.JsonOutput, *ast.JsonBehavior, *ast.JsonArgument,
		*ast.JsonValueExpr, *ast.JsonKeyValue, *ast.JsonIsPredicate, *ast.JsonFuncExpr,
		*ast.JsonParseExpr, *ast.JsonScalarExpr, *ast.JsonSerializeExpr,
		*ast.JsonObjectConstructor, *ast.JsonArrayConstructor, *ast.JsonArrayQueryConstructor,
		*ast.JsonAggConstructor, *ast.JsonObjectAgg, *ast.JsonArrayAgg,
		*ast.JsonTable, *ast.JsonTableColumn, *ast.JsonTablePathSpec:
		return true
	}
	return false
}

func isBetween(kind ast.A_Expr_Kind) bool {
	switch kind {
	case ast.A_Expr_Kind_AEXPR_BETWEEN, ast.A_Expr_Kind_AEXPR_NOT_BETWEEN,
		ast.A_Expr_Kind_AEXPR_BETWEEN_SYM, ast.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return true
	}
	return false
}

// isHarmlessOperator accepts no name at all, which is how IN, EXISTS and a plain ORDER BY are parsed.
func isHarmlessOperator(name []*ast.Node) bool {
	return len(name) == 0 || operators()[builtinName(name)]
}

// builtinName returns a name without its schema, or "" if the schema is not PostgreSQL's own.
func builtinName(parts []*ast.Node) string {
	if len(parts) == 1 || len(parts) == 2 && identifier(parts[0]) == "pg_catalog" {
		return identifier(parts[len(parts)-1])
	}
	return ""
}

// identifier returns a name as the server reads it, or "" if the node is not a name.
func identifier(node *ast.Node) string { return node.GetString_().GetSval() }

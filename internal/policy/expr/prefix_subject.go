package expr

import (
	"fmt"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// subject is a text that comes from the call's arguments.
type subject struct {
	// text is about how the expression spells it.
	text string
	// name is the last key on the way to it, such as files in args.files[0].
	name string
	// part is set if an inspector took the text out of an argument, and is that question's function.
	part string
}

// subjectOf sees through whatever leaves a text much as it was. The place is where the node is, or is inside.
func subjectOf(node ast.Expr, place ast.NavigableExpr) (_ subject, ok bool) {
	switch node.Kind() {
	case ast.IdentKind:
		source, loop := loopSource(node.AsIdent(), place)
		if source == nil {
			return subject{text: VarArgs}, node.AsIdent() == VarArgs
		}
		items, ok := subjectOf(source, loop)
		items.text = node.AsIdent()
		return items, ok
	case ast.SelectKind:
		return memberOf(node.AsSelect().Operand(), node.AsSelect().FieldName(), place)
	case ast.CallKind:
		return resultOf(node.AsCall(), place)
	}
	return subject{}, false
}

func memberOf(container ast.Expr, key string, place ast.NavigableExpr) (subject, bool) {
	outer, ok := subjectOf(container, place)
	if identifier.MatchString(key) {
		return subject{text: outer.text + "." + key, name: key}, ok
	}
	return subject{text: fmt.Sprintf("%s[%q]", outer.text, key), name: key}, ok
}

func resultOf(call ast.CallExpr, place ast.NavigableExpr) (subject, bool) {
	operands := operandsOf(call)
	switch function := call.FunctionName(); function {
	case operators.Index, operators.OptIndex, operators.OptSelect:
		if key, ok := operands[1].AsLiteral().(types.String); ok {
			return memberOf(operands[0], string(key), place)
		}
		list, ok := subjectOf(operands[0], place)
		if index, literal := operands[1].AsLiteral().(types.Int); literal {
			list.text += fmt.Sprintf("[%d]", index)
		} else {
			list.text += "[...]"
		}
		return list, ok
	case "lowerAscii", "upperAscii", "trim", "replace", "join", "orValue", "value", "string", "dyn":
		return subjectOf(operands[0], place)
	case "url().host", "path().folder":
		whole, ok := subjectOf(operands[0], place)
		whole.part = function
		return whole, ok
	}
	return subject{}, false
}

// literalText is the text that a node stands for: a literal, or the first of those that a loop goes through.
// It is empty if the text is computed.
func literalText(node ast.Expr, place ast.NavigableExpr) string {
	if node == nil {
		return ""
	}
	if node.Kind() == ast.IdentKind {
		if list, _ := loopSource(node.AsIdent(), place); list != nil && list.AsList().Size() > 0 {
			node = list.AsList().Elements()[0]
		}
	}
	text, _ := node.AsLiteral().(types.String)
	return string(text)
}

package expr

import (
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// A PrefixTest is a place where an expression looks at part of a command, path, URL, host or query as
// plain text. That passes far more than it seems to, since the agent writes the rest.
type PrefixTest struct {
	// Subject is what is tested, as in args.command.
	Subject  string
	Language Language
}

// PrefixTests lists one for each subject. It goes by names and literals, so it can miss some.
func (e *Expression) PrefixTests() []PrefixTest { return e.prefixTests }

// textTest is a call that looks at part of a text.
type textTest struct {
	text ast.Expr
	// part is the text that is looked for, or the pattern. It is nil where the call has neither.
	part     ast.Expr
	function string
}

func prefixTestsOf(tree *ast.AST) (tests []PrefixTest) {
	// Each suspect takes a walk through the expression, so a huge one is not searched to its end.
	suspectsLeft := 50
	for _, node := range ast.MatchDescendants(ast.NavigateAST(tree), ast.KindMatcher(ast.CallKind)) {
		test, ok := textTestOf(node)
		if !ok {
			continue
		}
		tested, ok := subjectOf(test.text, node)
		if !ok {
			continue
		}
		found := PrefixTest{Subject: tested.text, Language: test.language(tested, literalText(test.part, node), isNegated(node))}
		if found.Language == "" || slices.Contains(tests, found) {
			continue
		}
		if !isInspectedBeside(node, tested) {
			tests = append(tests, found)
		}
		if suspectsLeft--; suspectsLeft == 0 {
			break
		}
	}
	return tests
}

func textTestOf(node ast.Expr) (test textTest, ok bool) {
	call := node.AsCall()
	operands := operandsOf(call)
	switch name := call.FunctionName(); name {
	case "startsWith", "endsWith", "contains", "indexOf", "lastIndexOf", "matches":
		return textTest{operands[0], operands[1], name}, true
	case "substring":
		return textTest{text: operands[0], function: name}, true
	case operators.Index: // The first word, as in args.command.split(" ")[0].
		if split := operands[0].AsCall(); split.FunctionName() == "split" && operands[1].AsLiteral() == types.IntZero {
			return textTest{text: split.Target(), function: "split"}, true
		}
	}
	return test, false
}

func operandsOf(call ast.CallExpr) []ast.Expr {
	if call.IsMemberFunction() {
		return append([]ast.Expr{call.Target()}, call.Args()...)
	}
	return call.Args()
}

func isNegated(node ast.NavigableExpr) (negated bool) {
	for outer, found := node.Parent(); found; outer, found = outer.Parent() {
		if outer.AsCall().FunctionName() == operators.LogicalNot {
			negated = !negated
		}
	}
	return negated
}

// isInspectedBeside reports whether an && joins the test to an inspector of the same subject. Then it only narrows what that allows.
func isInspectedBeside(test ast.NavigableExpr, tested subject) bool {
	for inner := test; ; {
		outer, found := inner.Parent()
		if !found {
			return false
		}
		if outer.AsCall().FunctionName() == operators.LogicalAnd {
			for _, side := range outer.Children() {
				if side.ID() != inner.ID() && inspects(side, tested) {
					return true
				}
			}
		}
		inner = outer
	}
}

// inspects reports whether the node can hold only if an inspector has vouched for the subject.
func inspects(node ast.NavigableExpr, tested subject) bool {
	inspectsTested := func(inner ast.NavigableExpr) bool { return inspects(inner, tested) }
	switch call := node.AsCall(); call.FunctionName() {
	case operators.LogicalAnd, operators.Equals, operators.In, "endsWith":
		return slices.ContainsFunc(node.Children(), inspectsTested)
	case operators.LogicalOr:
		return inspectsTested(node.Children()[0]) && inspectsTested(node.Children()[1])
	case "shell().only", "shell().reads_within", "shell().writes_within", "path().under", "url().host", "sql().reads_only":
		inspected, ok := subjectOf(call.Args()[0], node)
		return ok && inspected.text == tested.text
	}
	return false
}

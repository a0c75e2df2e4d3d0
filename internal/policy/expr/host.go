package expr

import (
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"

	"github.com/approvald/approvald/internal/policy/inspect"
)

// ImpossibleHost returns a literal that url(...).host is compared with and can never be, such as
// "Example.com" or "example.com:8443", or "" if there is none. A deny rule with one stops nothing.
func (e *Expression) ImpossibleHost() string { return e.impossibleHost }

func impossibleHostOf(tree *ast.AST) string {
	for _, host := range ast.MatchDescendants(ast.NavigateAST(tree), ast.FunctionMatcher("url().host")) {
		outer, found := host.Parent()
		if !found || !slices.Contains([]string{operators.Equals, operators.NotEquals, operators.In}, outer.AsCall().FunctionName()) {
			continue
		}
		for _, side := range outer.AsCall().Args() {
			for _, node := range append([]ast.Expr{side}, side.AsList().Elements()...) {
				if text, ok := node.AsLiteral().(types.String); ok && text != "" && !isHost(string(text)) {
					return string(text)
				}
			}
		}
	}
	return ""
}

func isHost(text string) bool {
	authority := text
	if strings.Contains(text, ":") {
		authority = "[" + text + "]"
	}
	url, err := inspect.ParseURL("https://" + authority)
	return err == nil && url.Host == text
}

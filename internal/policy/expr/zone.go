package expr

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // A rule must mean the same on a machine that has no list of time zones.

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"

	"github.com/approvald/approvald/internal/platform/problem"
)

var zoneOffset = regexp.MustCompile(`^[-+]?([01]?\d|2[0-3]):[0-5]\d$`)

// checkZones refuses a misspelt zone in now.getHours("Europe/Berlin") and its kin, which would fail for
// every call. Local is refused too, since replicas may differ on it.
func checkZones(tree *ast.AST) error {
	for _, node := range ast.MatchDescendants(ast.NavigateAST(tree), ast.KindMatcher(ast.IdentKind)) {
		outer, found := node.Parent()
		if node.AsIdent() != VarNow || !found || isLoopVariable(node) {
			continue
		}
		call := outer.AsCall()
		if !strings.HasPrefix(call.FunctionName(), "get") || len(call.Args()) != 1 {
			continue
		}
		zone, literal := call.Args()[0].AsLiteral().(types.String)
		if !literal || zoneOffset.MatchString(string(zone)) {
			continue
		}
		if _, err := time.LoadLocation(string(zone)); err != nil || zone == "Local" {
			return fmt.Errorf(`%s is not a time zone; give a name such as "Europe/Berlin", or an offset such as "+01:00"`, problem.Quote(string(zone)))
		}
	}
	return nil
}

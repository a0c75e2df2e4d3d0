package expr

import (
	"cmp"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/approvald/approvald/internal/platform/ids"
)

// CompileAmount compiles an expression that gives a number, such as a budget's sum.
func (c *Compiler) CompileAmount(source string) (*Expression, error) {
	return c.compile(source, "a number", types.IntKind, types.UintKind, types.DoubleKind)
}

// CompileIdentity compiles an expression that says whose a call is, such as a budget's per.
func (c *Compiler) CompileIdentity(source string) (*Expression, error) {
	return c.compile(source, "text or a number", types.StringKind, types.IntKind, types.UintKind, types.DoubleKind, types.BoolKind)
}

// Amount returns the number, or else the cause of there being none. A double counts as the decimal that it is written as.
func (e *Expression) Amount(s *Scope) (amount *big.Rat, cause string) {
	result, cause := e.runForCertain(s)
	if cause != "" {
		return nil, cause
	}
	amount, ok := new(big.Rat).SetString(spellNumber(result))
	if !ok {
		return nil, CauseWrongType
	}
	return amount, ""
}

// Identity returns one spelling for all those that a tool may take for the same: 42, 42.0 and "042" are
// one, and so are "Ann" and " ann". Otherwise each spelling would get a budget of its own.
func (e *Expression) Identity(s *Scope) (identity, cause string) {
	result, cause := e.runForCertain(s)
	if cause != "" {
		return "", cause
	}
	identity = spellNumber(result)
	switch value := result.(type) {
	case types.String:
		if !s.meter.spend(int64(len(value))) {
			return "", CauseCostLimit
		}
		identity = strings.TrimSpace(ids.Fold(string(value)))
	case types.Bool:
		identity = strconv.FormatBool(bool(value))
	default:
		if identity == "" {
			return "", CauseWrongType
		}
	}
	return withoutSpareZeros(identity), ""
}

var decimalText = regexp.MustCompile(`^(?:\+|(-))?0*(\d*)(?:\.(\d*?)0*)?$`)

func withoutSpareZeros(text string) string {
	parts := decimalText.FindStringSubmatch(text)
	switch {
	case parts == nil:
		return strings.TrimLeft(text, "+0")
	case parts[3] != "":
		return parts[1] + parts[2] + "." + parts[3]
	case parts[2] != "":
		return parts[1] + parts[2]
	}
	return ""
}

// runForCertain gives no result that was reached past unclear text.
func (e *Expression) runForCertain(s *Scope) (result ref.Val, cause string) {
	result, cause = e.run(s)
	return result, cmp.Or(cause, s.Unclear())
}

// spellNumber is empty for anything but a number.
func spellNumber(value ref.Val) string {
	switch number := value.(type) {
	case types.Int:
		return strconv.FormatInt(int64(number), 10)
	case types.Uint:
		return strconv.FormatUint(uint64(number), 10)
	case types.Double:
		return strconv.FormatFloat(float64(number), 'f', -1, 64)
	}
	return ""
}

// MayReadArgument reports whether the expression could read the top-level argument of this name.
func (e *Expression) MayReadArgument(name string) bool {
	return e.arguments[name] || e.arguments[anyArgument]
}

const anyArgument = "*"

// argumentsOf finds each x in args.x. Any other use of args may read them all.
func argumentsOf(tree *ast.AST) map[string]bool {
	arguments := map[string]bool{}
	for _, node := range ast.MatchDescendants(ast.NavigateAST(tree), ast.KindMatcher(ast.IdentKind)) {
		if node.AsIdent() != VarArgs {
			continue
		}
		name := anyArgument
		if outer, found := node.Parent(); found && outer.Kind() == ast.SelectKind {
			name = outer.AsSelect().FieldName()
		}
		arguments[name] = true
	}
	return arguments
}

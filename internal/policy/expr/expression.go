// Package expr compiles and runs the CEL expressions of policy rules.
package expr

import (
	"errors"
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"

	"github.com/approvald/approvald/internal/platform/problem"
)

// Expression is a rule's compiled `when`.
type Expression struct {
	program cel.Program
	// cost covers each node once. Loops and long values pay for the rest as they run.
	cost  int64
	reads map[string]bool
}

// Reads reports whether the expression names a variable.
func (e *Expression) Reads(variable string) bool { return e.reads[variable] }

// Evaluate returns the answer, or else the cause of there being none.
func (e *Expression) Evaluate(s *Scope) (holds bool, cause string) {
	if s.budget.beginExpression(); !s.budget.spend(e.cost) {
		return false, CauseCostLimit
	}
	result, _, err := e.program.Eval(&s.frame)
	switch answer, boolean := result.(types.Bool); {
	case s.budget.exceeded(): // A loop that was cut short still gives a result.
		return false, CauseCostLimit
	case err != nil:
		return false, causeOf(err)
	case !boolean:
		return false, CauseNotBoolean
	default:
		return bool(answer), ""
	}
}

// Compiler compiles the expressions of one document.
type Compiler struct {
	env          *cel.Env
	bindings     map[string]*functions.Overload
	patternSteps int
}

func NewCompiler() (*Compiler, error) {
	env, err := cel.NewEnv(
		cel.Variable(VarArgs, cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable(VarTool, cel.StringType),
		cel.Variable(VarAgent, cel.StringType),
		cel.Variable(VarLabels, cel.MapType(cel.StringType, cel.StringType)),
		cel.Variable(VarRequestedFor, cel.StringType),
		cel.Variable(VarKind, cel.StringType),
		cel.Variable(VarStage, cel.StringType),
		cel.CrossTypeNumericComparisons(true),
		cel.OptionalTypes(),
		// Otherwise has(args.user.admin) is false where user is a list or a string.
		cel.EnableErrorOnBadPresenceTest(true),
		cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
		ext.Strings(),
	)
	if err != nil {
		return nil, fmt.Errorf("set up CEL: %w", err)
	}
	c := &Compiler{env: env, bindings: map[string]*functions.Overload{}}
	for name, function := range env.Functions() {
		bindings, err := function.Bindings()
		if err != nil {
			return nil, fmt.Errorf("bind CEL's %s: %w", name, err)
		}
		for _, binding := range bindings {
			c.bindings[binding.Operator] = binding
		}
	}
	return c, nil
}

// Compile returns an error that is worded for the document's author.
func (c *Compiler) Compile(source string) (*Expression, error) {
	parsed, issues := c.env.Parse(source)
	if issues.Err() != nil {
		return nil, explainIssue(issues.Errors()[0], source)
	}
	chargeForKeys(parsed.NativeRep())
	checked, issues := c.env.Check(parsed)
	if issues.Err() != nil {
		return nil, explainIssue(issues.Errors()[0], source)
	}
	if result := checked.OutputType(); result.Kind() != types.BoolKind && result.Kind() != types.DynKind {
		return nil, fmt.Errorf("it must give true or false, but its type is %s", result)
	}
	root := checked.NativeRep().Expr()
	program, err := c.env.Program(checked, cel.CustomDecoratorV2(newPlanner(c, root).replace))
	if err != nil {
		return nil, err
	}
	return &Expression{program: program, cost: countNodes(root), reads: variablesOf(checked.NativeRep())}, nil
}

// variablesOf leaves out a loop's own variable, which may have the name of one of the call's.
func variablesOf(tree *ast.AST) map[string]bool {
	variables := map[string]bool{}
	for _, node := range ast.MatchDescendants(ast.NavigateAST(tree), ast.KindMatcher(ast.IdentKind)) {
		if !isLoopVariable(node) {
			variables[node.AsIdent()] = true
		}
	}
	return variables
}

func isLoopVariable(ident ast.NavigableExpr) bool {
	for inner := ident; ; {
		outer, found := inner.Parent()
		if !found {
			return false
		}
		if outer.Kind() == ast.ComprehensionKind {
			loop := outer.AsComprehension()
			inBody := inner.ID() != loop.IterRange().ID() && inner.ID() != loop.AccuInit().ID()
			if inBody && (ident.AsIdent() == loop.IterVar() || ident.AsIdent() == loop.AccuVar()) {
				return true
			}
		}
		inner = outer
	}
}

func explainIssue(issue *cel.Error, source string) error {
	const maxMessageRunes = 300
	message := fmt.Sprintf("%.*s", maxMessageRunes, plainSyntaxError(issue.Message))
	if rest, ok := strings.CutPrefix(message, "undeclared reference to '"); ok {
		name, _, _ := strings.Cut(rest, "'")
		message = "there is no function " + problem.Quote(name)
		if !strings.Contains(source, name+"(") {
			message = fmt.Sprintf("there is no variable %s (an argument is args.%s, and text needs quotes); %s",
				problem.Quote(name), name,
				problem.Suggest(name, []string{VarArgs, VarTool, VarAgent, VarLabels, VarRequestedFor, VarKind, VarStage}))
		}
	}
	switch line, column := issue.Location.Line(), issue.Location.Column()+1; {
	case line < 1:
		return errors.New(message)
	case line == 1:
		return fmt.Errorf("at its column %d, %s", column, message)
	default:
		return fmt.Errorf("at its line %d, column %d, %s", line, column, message)
	}
}

// plainSyntaxError drops the parser's jargon, and its list of every token that could have come next.
func plainSyntaxError(message string) string {
	const end = "'<EOF>'"
	message = strings.TrimPrefix(message, "Syntax error: ")
	if missing, atEnd := strings.CutSuffix(message, " at "+end); atEnd {
		return missing + " at the end"
	}
	for _, prefix := range []string{"mismatched input ", "extraneous input "} {
		rest, ok := strings.CutPrefix(message, prefix)
		at := strings.LastIndex(rest, " expecting ") // The token itself may be text with this word in it.
		if !ok || at < 0 {
			continue
		}
		found, wanted := rest[:at], strings.TrimPrefix(rest[at:], " expecting ")
		if message = found + " is not expected"; found == end {
			message = "it ends too soon"
		}
		if strings.HasPrefix(wanted, "'") { // There is only one that fits.
			message += "; " + wanted + " must come next"
		}
		break
	}
	return message
}

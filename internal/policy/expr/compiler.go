package expr

import (
	"fmt"
	"slices"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"
)

// Compiler compiles the expressions of one policy, whose regular expressions share a limit on size.
type Compiler struct {
	env          *cel.Env
	bindings     map[string]*functions.Overload
	questions    []question
	patternSteps int
}

// NewCompiler makes a Compiler for one policy.
func NewCompiler() (*Compiler, error) {
	options := []cel.EnvOption{
		cel.Variable(VarArgs, cel.MapType(cel.StringType, cel.DynType)),
		cel.Variable(VarTool, cel.StringType),
		cel.Variable(VarAgent, cel.StringType),
		cel.Variable(VarLabels, cel.MapType(cel.StringType, cel.StringType)),
		cel.Variable(VarRequestedFor, cel.StringType),
		cel.Variable(VarKind, cel.StringType),
		cel.Variable(VarStage, cel.StringType),
		cel.Variable(VarThreadID, cel.StringType),
		cel.Variable(VarOwner, cel.StringType),
		cel.Variable(VarNow, cel.TimestampType),
		cel.CrossTypeNumericComparisons(true),
		cel.OptionalTypes(),
		// Otherwise has(args.user.admin) is false where user is a list or a string.
		cel.EnableErrorOnBadPresenceTest(true),
		cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
		ext.Strings(),
	}
	questions := allQuestions()
	for _, q := range questions {
		options = append(options, q.declaration())
	}
	env, err := cel.NewEnv(options...)
	if err != nil {
		return nil, fmt.Errorf("set up CEL: %w", err)
	}
	c := &Compiler{env: env, bindings: map[string]*functions.Overload{}, questions: questions}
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
	return c.compile(source, "true or false", types.BoolKind)
}

// compile refuses an expression whose result cannot be of the kinds, which wanted puts in words.
func (c *Compiler) compile(source, wanted string, kinds ...types.Kind) (*Expression, error) {
	parsed, issues := c.env.Parse(source)
	if issues.Err() != nil {
		return nil, c.explainIssue(issues.Errors()[0], source)
	}
	if err := c.joinQuestions(parsed.NativeRep()); err != nil {
		return nil, err
	}
	chargeForKeys(parsed.NativeRep())
	checked, issues := c.env.Check(parsed)
	if issues.Err() != nil {
		return nil, c.explainIssue(issues.Errors()[0], source)
	}
	if result := checked.OutputType(); !slices.Contains(kinds, result.Kind()) && result.Kind() != types.DynKind {
		return nil, fmt.Errorf("it must give %s, but its type is %s", wanted, result)
	}
	tree := checked.NativeRep()
	if err := checkZones(tree); err != nil {
		return nil, err
	}
	root := tree.Expr()
	program, err := c.env.Program(checked, cel.CustomDecoratorV2(newPlanner(c, root).replace))
	if err != nil {
		return nil, err
	}
	return &Expression{
		program: program, cost: countNodes(root), reads: variablesOf(tree), arguments: argumentsOf(tree),
		prefixTests: prefixTestsOf(tree), impossibleHost: impossibleHostOf(tree),
	}, nil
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
	source, _ := loopSource(ident.AsIdent(), ident)
	return source != nil
}

// loopSource finds the loop around a place that has this variable, and the list or value that it takes it from.
func loopSource(variable string, place ast.NavigableExpr) (source ast.Expr, loop ast.NavigableExpr) {
	for inner := place; ; {
		outer, found := inner.Parent()
		if !found {
			return nil, nil
		}
		if around := outer.AsComprehension(); outer.Kind() == ast.ComprehensionKind &&
			inner.ID() != around.IterRange().ID() && inner.ID() != around.AccuInit().ID() {
			switch variable {
			case around.IterVar():
				return around.IterRange(), outer
			case around.AccuVar(): // That is how optMap binds its variable.
				return around.AccuInit(), outer
			}
		}
		inner = outer
	}
}

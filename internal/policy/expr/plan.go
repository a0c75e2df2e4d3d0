package expr

import (
	"fmt"
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/interpreter"

	"github.com/approvald/approvald/internal/platform/regexcost"
)

// planner swaps the steps of one expression for ones that are exact, strict and paid for.
type planner struct {
	*Compiler
	nodes          map[int64]ast.Expr
	iterationCosts map[int64]int64 // by the id of a loop's condition
}

func newPlanner(c *Compiler, root ast.Expr) *planner {
	p := &planner{c, map[int64]ast.Expr{}, map[int64]int64{}}
	walk(root, func(node ast.Expr) {
		p.nodes[node.ID()] = node
		if node.Kind() == ast.ComprehensionKind {
			loop := node.AsComprehension()
			p.iterationCosts[loop.LoopCondition().ID()] = countNodes(loop.LoopCondition()) + countNodes(loop.LoopStep())
		}
	})
	return p
}

func (p *planner) replace(planned step) (step, error) {
	if cost, ok := p.iterationCosts[planned.ID()]; ok {
		return &loopGuard{planned, cost}, nil
	}
	call, ok := planned.(interpreter.InterpretableCall)
	if !ok {
		return planned, nil
	}
	args := make([]step, len(call.Args()))
	for i, arg := range call.Args() {
		args[i] = arg
		if keys := argsPath(p.nodes[arg.ID()]); len(keys) > 0 {
			args[i] = &pathStep{arg, keys}
		}
	}
	if compare := comparison(call.Function(), namesNull(p.nodes[call.ID()])); compare != nil {
		return &binaryStep{planned, args[0], args[1], compare}, nil
	}
	if call.Function() == overloads.Matches {
		matches, err := p.matcher(args[1])
		return &binaryStep{planned, args[0], args[1], matches}, err
	}
	if at := slices.IndexFunc(p.questions, func(q question) bool { return q.function() == call.Function() }); at >= 0 {
		return p.questionStep(p.questions[at], planned, args)
	}
	binding := p.bindings[call.OverloadID()]
	if binding == nil {
		binding = p.bindings[call.Function()]
	}
	if binding == nil {
		return nil, fmt.Errorf("%s cannot be used in a policy", call.Function())
	}
	return &callStep{planned, call.Function(), args, binding}, nil
}

// matcher compiles a literal pattern now, so that a mistake in it refuses the document.
func (p *planner) matcher(source step) (operation, error) {
	literal, ok := source.(interpreter.InterpretableConst)
	if !ok {
		return matchesComputed, nil
	}
	text, _ := literal.Value().(types.String)
	if p.patternSteps += regexcost.Of(string(text), maxPatternSteps-p.patternSteps); p.patternSteps > maxPatternSteps {
		return nil, fmt.Errorf("the document's regular expressions come to more than %d steps", maxPatternSteps)
	}
	compiled, err := compilePattern(string(text))
	if err != nil {
		return nil, err
	}
	return compiled.matches, nil
}

// chargeForKeys passes each computed map key through dyn(), which changes nothing but is paid for
// by size, as hashing the key should be.
func chargeForKeys(parsed *ast.AST) {
	var keys []ast.Expr
	walk(parsed.Expr(), func(node ast.Expr) {
		if name := node.AsCall().FunctionName(); name == operators.Index || name == operators.OptIndex {
			keys = append(keys, node.AsCall().Args()[1])
		}
		for _, entry := range node.AsMap().Entries() {
			keys = append(keys, entry.AsMapEntry().Key())
		}
	})
	factory := ast.NewExprFactory()
	id := ast.MaxID(parsed)
	for _, key := range keys {
		if key.Kind() == ast.LiteralKind {
			continue
		}
		id++
		moved := factory.NewUnspecifiedExpr(id)
		moved.SetKindCase(key)
		if place, ok := parsed.SourceInfo().GetOffsetRange(key.ID()); ok {
			parsed.SourceInfo().SetOffsetRange(id, place)
		}
		key.SetKindCase(factory.NewCall(key.ID(), overloads.TypeConvertDyn, moved))
	}
}

// argsPath returns a and b for args.a.b, and nothing for any other form.
func argsPath(node ast.Expr) []string {
	var keys []string
	for ; node != nil && node.Kind() == ast.SelectKind && !node.AsSelect().IsTestOnly(); node = node.AsSelect().Operand() {
		keys = append([]string{node.AsSelect().FieldName()}, keys...)
	}
	if node == nil || node.AsIdent() != VarArgs {
		return nil
	}
	return keys
}

func namesNull(root ast.Expr) (found bool) {
	walk(root, func(node ast.Expr) {
		found = found || node.Kind() == ast.LiteralKind && node.AsLiteral().Type() == types.NullType
	})
	return found
}

func countNodes(root ast.Expr) (count int64) {
	walk(root, func(ast.Expr) { count++ })
	return count
}

// walk visits every node, each after those inside it.
func walk(root ast.Expr, visit func(ast.Expr)) {
	ast.PostOrderVisit(root, ast.NewExprVisitor(visit))
}

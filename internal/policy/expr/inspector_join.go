package expr

import (
	"fmt"
	"slices"

	"cel.dev/cel-go/common/ast"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

// joinQuestions turns shell(a).only(b) into one call on a and b. It refuses any other use of an inspector.
func (c *Compiler) joinQuestions(parsed *ast.AST) error {
	factory := ast.NewExprFactory()
	for _, node := range ast.MatchDescendants(ast.NavigateAST(parsed), c.isInspector) {
		inspector := node.AsCall()
		outer, _ := node.Parent()
		asked, own, err := c.questionOf(node, outer)
		if err != nil {
			return atPlace(parsed.SourceInfo().GetStartLocation(node.ID()), err.Error())
		}
		outer.SetKindCase(factory.NewCall(outer.ID(), asked.function(), slices.Concat(inspector.Args(), own)...))
	}
	return nil
}

func (c *Compiler) isInspector(node ast.NavigableExpr) bool {
	return node.Kind() == ast.CallKind && !node.AsCall().IsMemberFunction() && len(c.questionsFor(node.AsCall().FunctionName())) > 0
}

func (c *Compiler) questionsFor(inspector string) (questions []question) {
	for _, q := range c.questions {
		if q.inspector == inspector {
			questions = append(questions, q)
		}
	}
	return questions
}

// questionOf finds what the node around an inspector asks of it, and with which arguments.
func (c *Compiler) questionOf(inspector, outer ast.Expr) (_ question, own []ast.Expr, _ error) {
	questions := c.questionsFor(inspector.AsCall().FunctionName())
	var name string
	called := false
	switch {
	case outer == nil:
	case outer.Kind() == ast.SelectKind && !outer.AsSelect().IsTestOnly():
		name = outer.AsSelect().FieldName()
	case outer.Kind() == ast.CallKind && outer.AsCall().IsMemberFunction() && outer.AsCall().Target().ID() == inspector.ID():
		name = outer.AsCall().FunctionName()
		own = outer.AsCall().Args()
		called = true
	}
	var names []string
	for _, q := range questions {
		if q.name != name {
			names = append(names, q.name)
			continue
		}
		if !q.accepts(len(inspector.AsCall().Args()), len(own), called) {
			return q, nil, fmt.Errorf("%s is written like this: %s", name, q.usage)
		}
		return q, own, nil
	}
	first := questions[0]
	if name == "" {
		return first, nil, fmt.Errorf("%s(...) must be followed directly by %s, as in %s", first.inspector, wordlist.Join(names, "or"), first.usage)
	}
	return first, nil, fmt.Errorf("%s(...) has no %s; %s", first.inspector, problem.Quote(name), problem.Suggest(name, names))
}

func (q question) accepts(inspected, own int, called bool) bool {
	if called != (q.own != nil) || called && !slices.Contains(q.own, own) {
		return false
	}
	// Only a path has a second argument, its working folder.
	return inspected == 1 || inspected == 2 && q.inspector == inspectPath
}

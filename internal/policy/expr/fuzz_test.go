package expr

import (
	"fmt"
	"regexp"
	"testing"

	"cel.dev/cel-go/cel"
)

// The project's own comparisons and meter may fail where CEL would not, but never give another answer.
func FuzzExpressionsAgreeWithPlainCEL(f *testing.F) {
	for _, seed := range []string{
		`args.n > 4.5 && args.s in ["prod", "dev"]`, `args.l.all(x, x < 3) || args.?none.orValue(1) == 2`,
		`args.s.replace("o", "0").split("r").join("-").matches("^p.+d$")`, `has(args.o.a) ? args.o == {"a": null} : size(tool) != 3`,
		`shell(args.s).only(["ls"]) || [args.s].all(f, path(f, "/a").under("/a")) && url(args.s).host.matches("^a.*$")`,
	} {
		f.Add(seed)
	}
	const args = `{"n":5,"d":2.5,"s":"prod","yes":true,"l":[1,2],"o":{"a":null}}`
	compiler, err := NewCompiler()
	if err != nil {
		f.Fatal(err)
	}
	variables := map[string]any{
		VarArgs: map[string]any{"n": 5, "d": 2.5, "s": "prod", "yes": true, "l": []any{1, 2}, "o": map[string]any{"a": nil}},
		VarTool: "pay", VarAgent: "Bot", VarRequestedFor: "ann", VarLabels: map[string]string{"env": "prod"},
	}
	longNumber := regexp.MustCompile(`[0-9a-fA-F]{14}|[0-9][eE]`) // CEL rounds those, and the project does not.
	f.Fuzz(func(t *testing.T, when string) {
		compiler.patternSteps = 0 // Each input is a document of its own.
		expression, err := compiler.Compile(when)
		if err != nil {
			return
		}
		got := outcome(expression, args)
		checked, issues := compiler.env.Compile(when)
		if got != "true" && got != "false" || issues.Err() != nil || longNumber.MatchString(when) {
			return
		}
		program, err := compiler.env.Program(checked, cel.CostLimit(maxExpressionCost))
		if err != nil {
			return
		}
		if want, _, err := program.Eval(variables); err == nil && fmt.Sprint(want) != got {
			t.Fatalf("got %s, want %v", got, want)
		}
	})
}

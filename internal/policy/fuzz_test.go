package policy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"cel.dev/cel-go/cel"

	"github.com/approvald/approvald/internal/platform/problem"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{refunds, layered, string(mustParse(f, refunds).JSON()), "rules:\n- &a {name: ! a}\n- <<: *a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		policy, err := Parse(document)
		if err != nil {
			if !problem.Is(err, problem.InvalidBody) {
				t.Fatal(err)
			}
			return
		}
		policy.Match(refundCall())
		if again := mustParse(t, string(policy.JSON())).JSON(); !bytes.Equal(again, policy.JSON()) {
			t.Fatalf("%s became %s", policy.JSON(), again)
		}
	})
}

// The project's own comparisons and meter may fail where CEL would not, but never give another answer.
func FuzzExpressionsAgreeWithPlainCEL(f *testing.F) {
	for _, seed := range []string{
		`args.n > 4.5 && args.s in ["prod", "dev"]`, `args.l.all(x, x < 3) || args.?none.orValue(1) == 2`,
		`args.s.replace("o", "0").split("r").join("-").matches("^p.+d$")`, `has(args.o.a) ? args.o == {"a": null} : size(tool) != 3`,
	} {
		f.Add(seed)
	}
	const args = `{"n":5,"d":2.5,"s":"prod","yes":true,"l":[1,2],"o":{"a":null}}`
	compiler, err := newCompiler()
	if err != nil {
		f.Fatal(err)
	}
	variables := map[string]any{
		varArgs: map[string]any{"n": 5, "d": 2.5, "s": "prod", "yes": true, "l": []any{1, 2}, "o": map[string]any{"a": nil}},
		varTool: "pay", varAgent: "Bot", varRequestedFor: "ann", varLabels: map[string]string{"env": "prod"},
	}
	longNumber := regexp.MustCompile(`[0-9a-fA-F]{14}|[0-9][eE]`) // CEL rounds those, and the project does not.
	f.Fuzz(func(t *testing.T, when string) {
		quoted, _ := json.Marshal(when)
		policy, err := Parse([]byte(`{"rules": [{"name": "r", "effect": "deny", "when": ` + string(quoted) + `}]}`))
		if err != nil {
			return
		}
		got := outcome(policy, args)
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

func FuzzGlobsAgreeWithRegularExpressions(f *testing.F) {
	f.Add("refund_*", "refund_order")
	f.Add("*a?é**c", "xa注éc")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		reference, err := regexp.Compile(`(?s)^` + strings.NewReplacer(`\\`, `\\`, `\*`, `.*`, `\?`, `.`).Replace(regexp.QuoteMeta(pattern)) + `$`)
		if got := compileGlobs([]string{pattern}).match(name); err == nil && utf8.ValidString(name) && got != reference.MatchString(name) {
			t.Fatalf("got %v", got)
		}
	})
}

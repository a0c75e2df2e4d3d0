package expr

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

func mustCompile(t testing.TB, source string) *Expression {
	t.Helper()
	compiler, err := NewCompiler()
	if err != nil {
		t.Fatal(err)
	}
	expression, err := compiler.Compile(source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return expression
}

// outcome is "true", "false" or the cause of the failure.
func outcome(expression *Expression, args string) string {
	holds, cause := expression.Evaluate(NewScope(Variables{
		Tool: "pay", Agent: "Bot", RequestedFor: "ann", Labels: map[string]string{"env": "prod"}, Args: rawjson.Value(args),
	}, NewMeter()))
	return cmp.Or(cause, strconv.FormatBool(holds))
}

func TestExpressions(t *testing.T) {
	const args = `{"n":5,"d":2.5,"s":"prod","yes":true,"nil":null,"l":["prod"],"o":{"a":{"b":1},"c":[1,2]},` +
		`"odd":9007199254740993,"top":9223372036854775807,"u":18446744073709551615,"big":18446744073709551616,` +
		`"inf":1e999,"tiny":1e-999,"zero":0.0e-999,"bigs":[5,-9223372036854775809],"mixed":["a",["b"]],"nan":"NaN"}`
	for want, expressions := range map[string][]string{
		"true": {
			`tool == "pay" && agent == "Bot" && requested_for == "ann" && labels.env == "prod"`,
			`args.n == 5.0`, `args.n > args.d`, `args.n in [5.0]`, `5 < 5.5`, `args.zero == 0`, `args.yes`,
			`args.odd > 9007199254740992.0`, `args.top < 9223372036854775808.0`, `args.u == 18446744073709551615u`,
			`args.u > args.top`, `args.u < 18446744073709551616.0`, `args.bigs[0] == 5`, `size(args.bigs) == 2`,
			`"big" in args`, `args.nil == null`, `args.s != null`, `args.l != null`, `args.nil in [null, "a"]`,
			`args.o == {"c": [1.0, 2], "a": {"b": 1}}`, `args.o.a.b == 1`, `args["o"].c[args.o.a.b] == 2`,
			`args.?none.orValue(1) == 1`, `args.?n == optional.of(5.0)`, `has(args.o.a) && !has(args.o.z)`,
			`args.s.upperAscii().startsWith("PR")`, `args.s.split("r").join("-") == "p-od"`, `args.s < "q"`,
			`args.s.replace("o", "0").indexOf("0") == 2`, `"%s".format([args.s]) == "prod"`,
			`args.s.matches("^p.+d$")`, `matches(args.s, "^" + args.l[0])`, `"a" in args.mixed`,
			`args.o.map(k, k) == ["a", "c"]`, `args.o.c.filter(x, x > 1).map(x, x * 2) == [4]`,
			`args.o.c.exists_one(x, x == 2)`, `[{"n": 1}].all(args, args.n == 1)`, `args.o.all(k, args.o[k] != null)`,
			`args.none > 1 || args.yes`, `(args.yes ? args.n : args.none) == 5`, `(args.yes ? args.o : args.l).a.b == 1`,
			`type(args.s) == string`, `args.?n.optMap(x, x + 1).value() == 6`, `{args.s: 1}[args.l[0]] == 1`,
			`timestamp("2026-01-01T00:00:00Z") + duration("1h") > timestamp("2026-01-01T00:30:00Z")`,
		},
		"false": {
			`args.odd == 9007199254740992.0`, `args.odd in [9007199254740992.0]`, `[args.odd] == [9007199254740992.0]`,
			`args.s in ["dev"]`, `args.s in [null, "a"]`, `args.l == ["prod", "dev"]`, `args.o == {"a": 1}`,
			`"x" in labels`, `args.none > 1 && false`, `type(args.l) == string`, `args.?none == optional.of(1)`,
		},
		CauseMissingKey: {`args.none == 1`, `args.o.a.z > 1`, `labels.none == ""`, `args.l[3] == ""`, `has(args.s.a)`},
		CauseWrongType: {
			`args.l == "prod"`, `args.s != 5`, `args.nil != 5`, `args.nil == "prod"`, `args.s > 1`, `args.nil < 1`,
			`args.l in ["prod"]`, `args.l in {"prod": 1}`, `"b" in args.mixed`, `args.mixed == ["a", "b"]`,
			`"p" in args.s`, `args.n in args.o`, `args.l.startsWith("p")`, `args.l.matches("p")`, `args.d * 2 > 1`,
			`args.l.contains("prod")`, `!args.n`, `args.n && true`, `args.yes == 1`, `args.n.all(x, true)`,
			`args.?l.orValue("") == "prod"`, `args.l.lowerAscii() == ""`, `args.l < args.l`, `args.o[args.n] == 1`,
		},
		CauseNotBoolean: {`args.n`, `args.nil`},
		CauseOutOfRange: {
			`args.big > 1`, `args.big != 1`, `args.big in [1]`, `5 in args.bigs`, `args.bigs == []`, `args != {}`,
			`args == args`, `args.inf > 1`, `args.tiny == 0`, `args.bigs.all(x, x > 0)`, `args.bigs[1] == null`,
			`args.?big.orValue(0) == 0`, `args.top + 1 > 0`, `double(args.nan) > 100.0`, `args.d / 0.0 > 1.0`,
			`"%s".format([args.bigs]) == ""`, `int(args.u) > 0`, `[args.bigs[1]].size() == 1`,
		},
		CauseInvalidValue: {`int(args.s) > 1`, `args.n / 0 > 1`, `tool.matches(args.s + "(")`},
	} {
		for _, when := range expressions {
			if got := outcome(mustCompile(t, when), args); got != want {
				t.Errorf("%s gave %s, want %s", when, got, want)
			}
		}
	}
}

func largeArgs() string {
	return fmt.Sprintf(`{"huge":%q,"long":%q,"list":[%s0],"o":{}}`,
		strings.Repeat("a", 4<<20), strings.Repeat("a", 50_000), strings.Repeat("0,", 20_000))
}

func TestCostLimit(t *testing.T) {
	args := largeArgs()
	for want, expressions := range map[string][]string{
		"true": {
			`args.huge.startsWith("a")`, `!args.huge.contains("b")`, `args.huge != "a"`, `size(args.huge) > 1`,
			`args.long.matches("^a+$")`, `args.list.all(x, x == 0)`, `args.list.map(x, x + 1).size() > 1`, `0 in args.list`,
		},
		CauseCostLimit: {
			`tool.matches(tool + r"` + strings.Repeat(`\pL{1000}`, 20) + `")`,
			`args.huge.matches("(a|b)*c")`, `tool.matches(args.long)`, `args.huge.indexOf(args.long + "b") > 0`,
			`args.long.replace("a", args.long) == ""`, `args.huge.split("").size() > 0`,
			`args.list.map(x, "").join(args.long) == ""`, `"%s".format([args.list.map(x, args.huge)]) == ""`,
			`args.list.all(x, args.list.all(y, true))`, `args.list.map(x, args.list.map(y, y)).size() > 0`,
			`args.list.all(x, args.list.exists_one(y, false)) || args.list.all(x, x in args.list) || true`,
			`args.list.all(x, args.huge == args.huge)`, `args.list.all(x, args.list == args.list)`,
			`args.list.all(x, size(args.huge) > 0)`, `args.list.all(x, !args.o[?args.huge].hasValue())`,
			`args.list.all(x, {args.huge: 1}.size() == 1)`, `args.list.all(x, !(args.huge in args.o))`,
			`[args.huge]` + strings.Repeat(`.map(x, x + x)`, 20) + `.size() == 1`,
			`[args.list]` + strings.Repeat(`.map(x, x + x)`, 20) + `.size() == 1`,
		},
	} {
		for _, when := range expressions {
			if got := outcome(mustCompile(t, when), args); got != want {
				t.Errorf("%s gave %s, want %s", when, got, want)
			}
		}
	}
}

func TestSyntaxErrorsListNoTokens(t *testing.T) {
	c, err := NewCompiler()
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		`args.a >`:                 `at its column 9, it ends too soon`,
		`args.a > > 1`:             `at its column 10, '>' is not expected`,
		`args.a and true`:          `at its column 8, 'and' is not expected`,
		`tool " expecting {" tool`: `at its column 6, '" expecting {"' is not expected`,
		`(args.a > 1`:              `at its column 12, missing ')' at the end`,
		`args.a ? true`:            `at its column 14, it ends too soon; ':' must come next`,
		`tool in ["a" "b"]`:        `at its column 14, '"b"' is not expected`,
	} {
		if _, err := c.Compile(source); err == nil || err.Error() != want {
			t.Errorf("%s gave %v, want %s", source, err, want)
		}
	}
}

package expr

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed, which -rapid.seed still overrides.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3000"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// numberNear draws a JSON number close to another, and its exact value: nil if out of range.
func numberNear(t *rapid.T, centre *big.Int) (literal string, exact *big.Rat) {
	whole := new(big.Int).Add(centre, big.NewInt(rapid.Int64Range(-2, 2).Draw(t, "offset")))
	if rapid.Bool().Draw(t, "integer") {
		if whole.IsInt64() || whole.IsUint64() {
			exact = new(big.Rat).SetInt(whole)
		}
		return whole.String(), exact
	}
	double, _ := new(big.Float).SetInt(whole).Float64()
	double = math.Nextafter(double, rapid.SampledFrom([]float64{double, math.Inf(1), math.Inf(-1)}).Draw(t, "towards"))
	return strconv.FormatFloat(double, 'e', -1, 64), new(big.Rat).SetFloat64(double)
}

func TestNumbersCompareExactly(t *testing.T) {
	holdsFor := map[string]string{
		"%s < %s": "<", "%s <= %s": "<=", "%s > %s": ">", "%s >= %s": ">=", "%s == %s": "=", "%s != %s": "<>",
		"%s in [%s]": "=", `{"k": [%s]} == {"k": [%s]}`: "=",
	}
	betweenArgs := map[string]*Expression{}
	for form := range holdsFor {
		betweenArgs[form] = mustCompile(t, fmt.Sprintf(form, "args.a", "args.b"))
	}
	compiler, err := NewCompiler()
	if err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(r *rapid.T) {
		centre := big.NewInt(rapid.OneOf(rapid.Int64Range(-1, 1), rapid.Int64()).Draw(r, "factor"))
		centre.Lsh(centre, rapid.SampledFrom([]uint{0, 1, 53, 63, 64}).Draw(r, "shift"))
		a, exactA := numberNear(r, centre)
		b, exactB := numberNear(r, centre)
		check := func(form string, expression *Expression) {
			want := CauseOutOfRange
			if exactA != nil && exactB != nil {
				want = strconv.FormatBool(strings.ContainsRune(holdsFor[form], rune("<=>"[exactA.Cmp(exactB)+1])))
			}
			if got := outcome(expression, `{"a":`+a+`,"b":`+b+`}`); got != want {
				r.Fatalf("%s with %s and %s gave %s, want %s", form, a, b, got, want)
			}
		}
		for form, expression := range betweenArgs {
			check(form, expression)
		}
		if literal := b; exactB != nil {
			if !strings.Contains(b, "e") && !exactB.Num().IsInt64() {
				literal += "u"
			}
			form := rapid.SampledFrom([]string{"%s < %s", "%s >= %s", "%s == %s", "%s in [%s]"}).Draw(r, "form")
			withLiteral, err := compiler.Compile(fmt.Sprintf(form, "args.a", literal))
			if err != nil {
				r.Fatal(err)
			}
			check(form, withLiteral)
		}
	})
}

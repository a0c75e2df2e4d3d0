package regexcost_test

import (
	"regexp/syntax"
	"testing"

	"github.com/approvald/approvald/internal/platform/regexcost"
)

func FuzzThePriceCoversTheProgram(f *testing.F) {
	for _, seed := range []string{`^A-\d+$`, `(a|bc){2,30}?`, `(?i)[\p{L}a-z]{9}`, `(?=a)`, `((a*){3}){4,}`} {
		f.Add(seed)
	}
	const most = 20_000
	f.Fuzz(func(t *testing.T, pattern string) {
		price := regexcost.Of(pattern, most)
		if price > most {
			return
		}
		tree, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			return
		}
		if program, err := syntax.Compile(tree.Simplify()); err != nil || len(program.Inst) > 3*price {
			t.Fatalf("%d steps bought %d instructions, %v", price, len(program.Inst), err)
		}
	})
}

func TestFoldingIsDearOnlyBeyondASCII(t *testing.T) {
	for pattern, dear := range map[string]bool{
		`(?i)^[a-z0-9-]+$`: false, `[B-é]`: false, `(?i)[B-é]`: true, `(?si:[B-\x{1e942}])`: true, `(?i)(?=a)[B-\uffff]`: true,
		`(?i)(müller-gmbh|foo-bar|öl-ämter)`: false, `(?i)[äöü]+-[a-z]+`: false,
	} {
		if price := regexcost.Of(pattern, 200_000); (price >= 1000) != dear {
			t.Errorf("%s costs %d", pattern, price)
		}
	}
}

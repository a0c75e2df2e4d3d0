package policy

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/problem"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{refunds, layered, budgeted, passingExamples, string(mustParse(f, refunds).JSON()), "rules:\n- &a {name: ! a}\n- <<: *a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		policy, err := ParseDraft(document)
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

package suggest

import (
	"regexp"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy/inspect/sql"
)

// arithmeticPattern is the only code that is safe in any language: with no letter it names nothing, and
// with no doubled star it raises nothing to a power.
const arithmeticPattern = `^([-+/(). 0-9]|[*][ (0-9])+$`

var arithmetic = regexp.MustCompile(arithmeticPattern)

func arithmeticKey(value rawjson.Value) string {
	if arithmetic.MatchString(string(value.Text())) {
		return quote(arithmeticPattern)
	}
	return ""
}

func isArithmetic(argument string, pattern []string) string {
	return argument + ".matches(" + pattern[0] + ")"
}

func readOnlyKey(value rawjson.Value) string {
	if reads, err := sql.ReadsOnly(string(value.Text())); reads && err == nil {
		return "true"
	}
	return ""
}

func readsOnly(argument string, _ []string) string { return "sql(" + argument + ").reads_only()" }

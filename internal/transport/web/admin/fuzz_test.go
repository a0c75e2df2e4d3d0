package admin

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/approvald/approvald/internal/notify"
)

func FuzzAPastedListLosesOnlyItsSeparators(f *testing.F) {
	f.Add(`a@example.com; "K, Dana" <dana@example.com>,,`)
	bare := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }), "")
	}
	f.Fuzz(func(t *testing.T, line string) {
		if got := splitDestinations(notify.Destination{Several: true}, []string{line}); bare(strings.Join(got, ",")) != bare(line) || slices.Contains(got, "") {
			t.Fatalf("got %q", got)
		}
	})
}

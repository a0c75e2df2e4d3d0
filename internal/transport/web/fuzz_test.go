package web

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/approvald/approvald/internal/notify"
)

func FuzzTheReturnPathStaysOnThisSite(f *testing.F) {
	for _, seed := range []string{"/approvals/apr_1?next=//x", "//example.com", `/\example.com`, "/\t/example.com", "https://example.com"} {
		f.Add(seed)
	}
	base := &url.URL{Scheme: "https", Host: "approvals.example.com"}
	asBrowser := strings.NewReplacer(`\`, "/", "\t", "", "\r", "", "\n", "")
	f.Fuzz(func(t *testing.T, next string) {
		path := asBrowser.Replace(localPath(next))
		if target, err := base.Parse(path); path[0] != '/' || strings.HasPrefix(path, "//") || err == nil && target.Host != base.Host {
			t.Fatalf("it leads to %q", path)
		}
	})
}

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

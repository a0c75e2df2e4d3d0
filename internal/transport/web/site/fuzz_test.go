package site

import (
	"net/url"
	"strings"
	"testing"
)

func FuzzTheReturnPathStaysOnThisSite(f *testing.F) {
	for _, seed := range []string{"/approvals/apr_1?next=//x", "//example.com", `/\example.com`, "/\t/example.com", "https://example.com"} {
		f.Add(seed)
	}
	base := &url.URL{Scheme: "https", Host: "approvals.example.com"}
	asBrowser := strings.NewReplacer(`\`, "/", "\t", "", "\r", "", "\n", "")
	f.Fuzz(func(t *testing.T, next string) {
		path := asBrowser.Replace(LocalPath(next))
		if target, err := base.Parse(path); path[0] != '/' || strings.HasPrefix(path, "//") || err == nil && target.Host != base.Host {
			t.Fatalf("it leads to %q", path)
		}
	})
}

package webhook

import (
	"math/big"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"
)

func FuzzACallbackStaysUnderItsEndpoint(f *testing.F) {
	for _, seed := range []string{
		"https://example.com/hooks/a?b#c", "https://EXAMPLE.com:443/hooks", "https://example.com/hooks/%2e%2e/x", "https://example.com/hooks/..;/x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		callback, err := ParseURL(text)
		if err != nil {
			return
		}
		if _, found := ForCallback([]Endpoint{{URL: "https://example.com/hooks"}}, 1, callback); !found {
			return
		}
		// This is how the most lenient server would read it.
		twice, err := url.PathUnescape(callback.Path)
		if err != nil {
			twice = callback.Path
		}
		resolved := path.Clean(strings.ReplaceAll(twice, `\`, "/"))
		if !strings.HasPrefix(resolved+"/", "/hooks/") || strings.ToLower(callback.Hostname()) != "example.com" || port(callback) != 443 {
			t.Fatalf("it reaches %s on %s", resolved, callback.Host)
		}
	})
}

func FuzzRetryAfterNeverWrapsAround(f *testing.F) {
	for _, seed := range []string{"120", "99999999999999999999", "Fri, 31 Dec 1999 23:59:59 GMT", "-1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, header string) {
		got := retryAfter(header)
		if seconds, ok := new(big.Int).SetString(header, 10); ok && strings.Trim(header, "0123456789") == "" {
			if large := seconds.BitLen() > 32; large && got < 24*time.Hour || !large && got != time.Duration(seconds.Int64())*time.Second {
				t.Fatalf("got %s", got)
			}
		}
	})
}

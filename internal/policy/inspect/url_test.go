package inspect

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"
)

// certainURLs maps a URL to its scheme, host and port.
func certainURLs() map[string]string {
	return map[string]string{
		"https://good.com":                  "https good.com 443",
		"HTTP://Good.COM./a":                "http good.com 80",
		"wss://good.com:/":                  "wss good.com 443",
		"https://good.com:08443?a":          "https good.com 8443",
		"s3://my_bucket/key":                "s3 my_bucket 0",
		"https://r3---sn.good.com/100% off": "https r3---sn.good.com 443",
		"https://good.com@evil.com/":        "https evil.com 443",
		"https://good.com:443@evil.com/":    "https evil.com 443",
		"https://good.com%2f@evil.com/":     "https evil.com 443",
		"https://evil.com#@good.com/":       "https evil.com 443",
		"https://evil.com?@good.com/":       "https evil.com 443",
		`https://evil.com/\@good.com/`:      "https evil.com 443",
		"https://good.com.evil.com/":        "https good.com.evil.com 443",
		"http://192.0.2.1:8080":             "http 192.0.2.1 8080",
		"http://1.2.3.4.good.com":           "http 1.2.3.4.good.com 80",
		"http://[2001:DB8:0::01]:81":        "http 2001:db8::1 81",
		"http://[::ffff:c000:201]":          "http 192.0.2.1 80",
		"https://a_b.BÜCHER.example":        "https a_b.xn--bcher-kva.example 443",
		"https://XN--bcher-kva.example":     "https xn--bcher-kva.example 443",
		"https://xn--fa-hia.example":        "https xn--fa-hia.example 443",
		"https://例え.example":                "https xn--r8jz45g.example 443",
	}
}

// unclearURLs maps a URL to a part of the reason.
func unclearURLs() map[string]string {
	return map[string]string{
		"":                             "scheme",
		"good.com/a":                   "scheme",
		"//good.com":                   "scheme",
		"https:good.com":               "scheme",
		`https:\\good.com`:             "scheme",
		"evil.com/?https://good.com":   "scheme",
		"view-source:https://good.com": "scheme",
		"https:///good.com":            "no host",
		"file://good.com/etc/passwd":   "no host",
		"JavaScript://good.com/%0aa()": "no host",
		"data://good.com/,<script>":    "no host",
		" https://good.com":            "space",
		"https://go\tod.com":           "control character",
		"https://good.com/\r\nHost: a": "control character",
		`https://evil.com\@good.com`:   "backslash",
		`https://evil.com\.good.com`:   "backslash",
		"https://a@evil.com@good.com":  "second @",
		"https://evil.com @good.com":   "malformed",
		"https://good%2ecom":           "percent",
		"http://[fe80::1%25eth0]":      "percent",
		"https://good.com:a":           "malformed",
		"https://good.com:0":           "port",
		"https://good.com:65979":       "port",
		"https://evil.com;.good.com":   "not a valid name",
		"https://good.com..":           "not a valid name",
		"http://2130706433":            "number",
		"http://0x7f.1":                "number",
		"http://0X7F000001":            "number",
		"http://0177.0.0.1":            "number",
		"http://127.0.0.1.":            "number",
		"https://faß.example":          "international",
		"https://FAẞ.example":          "international",
		"https://go\u200dod.com":       "international",
		"https://go\u00adod.com":       "international",
		"https://good。com":             "international",
		"https://ｇood.com":             "international",
		"https://evil.com℀.good.com":   "international",
		"https://\uFA2E.example":       "international",
		"https://xn--good-.com":        "international",
		"https://good.com.xn--":        "international",

		"https://" + strings.Repeat("é", 254):            "longer than 253",
		"https://good.com/" + strings.Repeat("a", 65536): "longer than 65,536",
	}
}

func TestCertainURLs(t *testing.T) {
	for text, want := range certainURLs() {
		u, err := ParseURL(text)
		if got := fmt.Sprintf("%s %s %d", u.Scheme, u.Host, u.Port); got != want || err != nil {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestUnclearURLsSayWhy(t *testing.T) {
	for text, reason := range unclearURLs() {
		if u, err := ParseURL(text); !isUnclear(err, reason) {
			t.Errorf("%.60q: got %q, %v; want Unclear with %q", text, u.Host, err, reason)
		}
	}
}

func TestURLPath(t *testing.T) {
	for rest, want := range map[string]string{
		"":                  "/",
		"?a=/b":             "/",
		"/a/b/#c":           "/a/b/",
		"//a/./b":           "/a/b",
		"/api/../../admin":  "/admin",
		"/a/b/..":           "/a/",
		"/%61dmin/a%20b%2e": "/admin/a b.",
		"/caf%C3%A9/é;v=1":  "/café/é;v=1",
	} {
		if got, err := urlPath(t, rest); got != want || err != nil {
			t.Errorf("%q: got %q, %v", rest, got, err)
		}
	}
	for rest, reason := range map[string]string{
		"/a/%2e%2e/b":   "disguised",
		"/a/..;/b":      "disguised",
		"/a/..%2fb":     "escaped slash",
		`/a/..\b`:       "backslash",
		"/a/..%5Cb":     "backslash",
		"/a/%252e%252e": "doubled",
		"/a%00":         "not text",
		"/%c0%ae":       "not text",
		"/100%":         "malformed",
		"/a//../b":      "empty segment",
	} {
		if got, err := urlPath(t, rest); !isUnclear(err, reason) {
			t.Errorf("%q: got %q, %v; want Unclear with %q", rest, got, err, reason)
		}
	}
}

func urlPath(t *testing.T, rest string) (string, error) {
	t.Helper()
	u, err := ParseURL("https://good.com" + rest)
	if err != nil {
		t.Fatalf("%q: %v", rest, err)
	}
	return u.Path()
}

// FuzzParseURL checks that a host is its own standard form, and that a path has nothing left to resolve.
func FuzzParseURL(f *testing.F) {
	for text := range certainURLs() {
		f.Add(text)
	}
	for text := range unclearURLs() {
		f.Add(text[:min(len(text), 100)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		u, err := ParseURL(text)
		if err != nil {
			if !isUnclear(err, "") {
				t.Fatal(err)
			}
			return
		}
		again, err := ParseURL(u.Scheme + "://" + net.JoinHostPort(u.Host, strconv.Itoa(max(u.Port, 1))))
		if err != nil || again.Host != u.Host {
			t.Fatalf("the host %q reads back as %q, %v", u.Host, again.Host, err)
		}
		if path, err := u.Path(); err == nil && (path[0] != '/' || strings.Contains(path+"/", "/../")) {
			t.Fatalf("the path is %q", path)
		}
	})
}

package email

import (
	"net/netip"
	"strings"
	"testing"
)

func FuzzAServerURLWaivesTLSOnlyForLoopbackAndIsNeverQuoted(f *testing.F) {
	for _, seed := range []string{"smtp://user:PASSWORD@mail.example.com:587", "smtps://[::1]", "smtp://LOCALHOST/", "smtp://u:PASSWORD/x@example.com"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		server, err := ParseServer(strings.ReplaceAll(text, "PASSWORD", "hunter2"))
		if err != nil {
			if strings.Contains(err.Error(), "hunter2") {
				t.Fatal(err)
			}
			return
		}
		address, _ := netip.ParseAddr(server.host)
		if server.loopback && !address.Unmap().IsLoopback() && strings.ToLower(server.host) != "localhost" {
			t.Fatalf("%q is taken for loopback", server.host)
		}
	})
}

func FuzzAnAddressCannotAddAHeader(f *testing.F) {
	for _, seed := range []string{"ops@example.com", `"Ops, K" <ops@example.com>`, "=?utf-8?q?a=0D=0ABcc:?= <a@example.com>", `"a b"@example.com`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if from, err := ParseFrom(text); err == nil && strings.ContainsAny(from.String()+from.Address, "\r\n\x00") {
			t.Fatalf("it is written as %q", from)
		}
	})
}

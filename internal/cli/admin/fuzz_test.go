package admin

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth/oidc"
	"github.com/approvald/approvald/internal/notify/webhook"
	"github.com/approvald/approvald/internal/platform/duration"
	"github.com/approvald/approvald/internal/platform/secrets"
)

func FuzzSettingsRoundTrip(f *testing.F) {
	for _, seed := range []string{
		"90d", "6m", "1h30m", "https://Approvals.example.com:443/", "http://[::1]:80, https://example.com", "cn=ops,dc=example=admin",
		"10.0.0.0/8, ::ffff:192.0.2.1", strings.Repeat("5a", 32),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if kept, err := parseRetention(text); err == nil {
			if again, err := duration.Parse(duration.Format(kept)); kept < 0 || err != nil || again != kept {
				t.Fatalf("the retention %v became %v, %v", kept, again, err)
			}
		}
		if origin, err := parsePublicURL(text); err == nil {
			if again, err := parsePublicURL(origin); err != nil || again != origin {
				t.Fatalf("the origin %q became %q, %v", origin, again, err)
			}
		}
		origins, _ := parseOrigins(text)
		for _, origin := range origins {
			if strings.Count(origin, "/") != 2 || strings.ContainsAny(origin, "?#@") {
				t.Fatalf("%q is no origin", origin)
			}
		}
		roles, _ := oidc.ParseRoles([]string{text})
		for value, given := range roles {
			if value == "" || given[0] == "agent" || !strings.HasSuffix(strings.TrimSpace(text), given[0]) {
				t.Fatalf("%q gives %q", value, given)
			}
		}
		if _, err := secrets.FromKey(text); err == nil && len(text) < 43 {
			t.Fatal("it is too short for a key of 32 bytes")
		}
		if guard, err := webhook.NewGuard(text); err == nil && !strings.Contains(text, "/") && !strings.ContainsAny(text, "7fF") {
			if guard.Check(netip.MustParseAddr("127.0.0.1")) == nil {
				t.Fatal("single addresses allow another")
			}
		}
	})
}

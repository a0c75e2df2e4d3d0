package webhook

import (
	"net/netip"
	"strings"
	"testing"
)

// These tests only classify addresses. None of them is resolved or dialled.

func newGuard(t *testing.T, ranges string) *Guard {
	t.Helper()
	guard, err := NewGuard(ranges)
	if err != nil {
		t.Fatal(err)
	}
	return guard
}

func lastAddress(prefix netip.Prefix) netip.Addr {
	bytes := prefix.Addr().AsSlice()
	for bit := prefix.Bits(); bit < 8*len(bytes); bit++ {
		bytes[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(bytes)
	return last
}

func TestSpecialRangesAreRefusedUnlessAllowed(t *testing.T) {
	t.Parallel()
	for kind, ranges := range map[string]string{
		"loopback":        "127.0.0.0/8 ::1/128",
		"unspecified":     "0.0.0.0/8 ::/128",
		"private":         "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 fc00::/7 fec0::/10",
		"link-local":      "169.254.0.0/16 fe80::/10",
		"CGNAT":           "100.64.0.0/10",
		"NAT64":           "64:ff9b::/96 64:ff9b:1::/48",
		"6to4":            "2002::/16 192.88.99.0/24",
		"Teredo":          "2001::/32",
		"IPv4-compatible": "::/96",
		"multicast":       "224.0.0.0/4 ff00::/8",
		"reserved":        "240.0.0.0/4 192.0.0.0/24 198.18.0.0/15",
	} {
		for text := range strings.FieldsSeq(ranges) {
			prefix := netip.MustParsePrefix(text)
			first, last := prefix.Addr(), lastAddress(prefix)
			for _, address := range []netip.Addr{first, last, netip.AddrFrom16(last.As16()), last.WithZone("eth0")} {
				if err := newGuard(t, "").Check(address); err == nil || !strings.Contains(err.Error(), "APPROVALD_WEBHOOK_ALLOW_CIDRS") {
					t.Errorf("%s (%s): got %v, want a refusal that names the setting", address, kind, err)
				}
				if err := newGuard(t, text).Check(address); err != nil {
					t.Errorf("%s with %s allowed: %v", address, text, err)
				}
			}
		}
	}
}

func TestPublicAddressesBesideSpecialRangesPass(t *testing.T) {
	t.Parallel()
	for text := range strings.FieldsSeq(`9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0
		169.253.255.255 169.255.0.0 172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 ::ffff:11.0.0.0 2003::1 2a00::1`) {
		if err := newGuard(t, "").Check(netip.MustParseAddr(text)); err != nil {
			t.Error(err)
		}
	}
}

func TestAnAllowedRangeAllowsNothingElse(t *testing.T) {
	t.Parallel()
	guard := newGuard(t, " 10.1.2.3/16, 192.168.0.7 ,fd00::/64,, ::ffff:172.16.0.1, ::ffff:172.17.0.0/112")
	for text, allowed := range map[string]bool{
		"10.1.0.0": true, "10.1.255.255": true, "10.2.0.0": false, "192.168.0.7": true, "192.168.0.8": false,
		"fd00::1": true, "fd00:0:0:1::1": false, "127.0.0.1": false, "64:ff9b::10.1.0.1": false,
		"172.16.0.1": true, "172.16.0.2": false, "172.17.9.9": true, "172.18.0.0": false,
	} {
		if err := guard.Check(netip.MustParseAddr(text)); (err == nil) != allowed {
			t.Errorf("%s: got %v, want allowed = %v", text, err, allowed)
		}
	}
}

func TestABadRangeNamesTheSetting(t *testing.T) {
	t.Parallel()
	for _, ranges := range []string{"localhost", "10.0.0.0/33", "10.0.0/8", "*", "10.0.0.0/8;::1", "127.0.0.1:80"} {
		if _, err := NewGuard(ranges); err == nil || !strings.Contains(err.Error(), "APPROVALD_WEBHOOK_ALLOW_CIDRS") {
			t.Errorf("%q: got %v", ranges, err)
		}
	}
}

package inspect

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

const (
	// maxHostBytes is the longest name in the DNS.
	maxHostBytes = 253

	// idnaDeviations are the characters that the two editions of IDNA send to different hosts: sharp s,
	// final sigma and the two zero-width joiners.
	idnaDeviations = "ßς\u200c\u200d"

	errHostTooLong Unclear = "the URL's host is longer than 253 bytes"
)

// hostOf gives every spelling of one host the same text, so that a deny rule cannot be dodged by
// choosing another.
func hostOf(u *url.URL) (string, error) {
	// With these schemes, what looks like a host is never contacted: "javascript://good.com/%0aalert(1)".
	if u.Hostname() == "" || slices.Contains([]string{"file", "javascript", "vbscript", "data", "blob", "about", "mailto"}, u.Scheme) {
		return "", Unclear("the URL names no host on a network")
	}
	if strings.HasPrefix(u.Host, "[") {
		address, err := netip.ParseAddr(u.Hostname())
		if err != nil || !address.Is6() {
			return "", Unclear("the URL's host is not a valid IPv6 address")
		}
		return address.Unmap().String(), nil
	}

	name, err := asciiName(u.Hostname())
	if err != nil {
		return "", err
	}
	host := strings.TrimSuffix(name, ".")
	if len(host) > maxHostBytes {
		return "", errHostTooLong
	}
	labels := strings.Split(host, ".")
	if slices.Contains(labels, "") || !madeOf(host, lowerLetters+digits+"-_.") {
		return "", Unclear("the URL's host is not a valid name")
	}
	// To some clients "0x7f.1" and "0177.0.0.1" are 127.0.0.1, and to others they are names to look up.
	if isNumber(labels[len(labels)-1]) {
		if _, err := netip.ParseAddr(name); err != nil {
			return "", Unclear("the URL's host is a number, but not four plain decimal parts")
		}
	}
	return host, nil
}

func asciiName(name string) (string, error) {
	// Punycode takes quadratic time.
	if utf8.RuneCountInString(name) > maxHostBytes+len(".") {
		return "", errHostTooLong
	}
	labels := strings.Split(name, ".")
	for i, label := range labels {
		ascii, certain := asciiLabel(label)
		if !certain {
			return "", Unclear("the URL's host has international characters on which clients differ")
		}
		labels[i] = ascii
	}
	return strings.Join(labels, "."), nil
}

// asciiLabel encodes one label of a name. Clients differ on the characters that IDNA replaces or drops,
// so it is certain only if IDNA does no more than lower the case.
func asciiLabel(label string) (ascii string, certain bool) {
	lower := strings.ToLower(label)
	isASCII := utf8.RuneCountInString(label) == len(label)
	if isASCII && !strings.HasPrefix(lower, "xn--") {
		return lower, true
	}
	ascii, err := idna.Lookup.ToASCII(label)
	if err != nil || strings.ContainsAny(lower, idnaDeviations) {
		return "", false
	}
	if isASCII {
		// Some clients decode "xn--good-" to "good".
		return ascii, ascii == lower
	}
	unmapped, err := idna.Punycode.ToASCII(lower)
	return ascii, err == nil && ascii == unmapped
}

func isNumber(label string) bool {
	if hex, found := strings.CutPrefix(label, "0x"); found {
		return madeOf(hex, digits+"abcdef")
	}
	return madeOf(label, digits)
}

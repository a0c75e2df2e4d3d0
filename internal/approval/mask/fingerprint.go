package mask

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// A container that takes fewer steps is hashed again, since a body may hold two million of them.
const stepsWorthRemembering = 32

// fingerprints compares values as rawjson.Equal does. It remembers containers by the address of
// their first byte, so that comparing at every level of a deep document does not hash all of it each time.
type fingerprints map[*byte]string

func (f fingerprints) equal(a, b rawjson.Value) bool {
	return string(a) == string(b) || a.Kind() == b.Kind() && f.of(a) == f.of(b)
}

func (f fingerprints) of(v rawjson.Value) string {
	fingerprint, _ := f.take(v)
	return fingerprint
}

// take also counts the steps that it would take again. A step is a value, or 64 bytes of text.
func (f fingerprints) take(v rawjson.Value) (fingerprint string, steps int) {
	if v.Kind() != rawjson.Object && v.Kind() != rawjson.Array {
		return string(v.Canonical()), 1 + len(v)/64
	}
	if known, found := f[&v[0]]; found {
		return known, 1
	}
	var members [][sha256.Size]byte
	for key, value := range v.Members() {
		inner, taken := f.take(value)
		members = append(members, sha256.Sum256(fmt.Appendf(nil, "%q:%s", key, inner)))
		steps += taken + len(key)/64
	}
	slices.SortFunc(members, func(a, b [sha256.Size]byte) int { return bytes.Compare(a[:], b[:]) })
	hash := sha256.New()
	hash.Write(v[:1])
	for i := range members {
		hash.Write(members[i][:])
	}
	for _, element := range v.Elements() {
		inner, taken := f.take(element)
		hash.Write(append([]byte(inner), ','))
		steps += taken
	}
	fingerprint = string(hash.Sum([]byte("#")))
	if steps >= stepsWorthRemembering {
		f[&v[0]] = fingerprint
		return fingerprint, 1
	}
	return fingerprint, steps + 1
}

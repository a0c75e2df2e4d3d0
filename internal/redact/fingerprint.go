package redact

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/approvald/approvald/internal/rawjson"
)

// A smaller container is hashed again, since a body may hold a million of them.
const leastRemembered = 64

// fingerprints compares values as rawjson.Equal does. It remembers each container by the address
// of its first byte, so that comparing at every level of a deep document hashes it only once.
type fingerprints map[*byte]string

func (f fingerprints) equal(a, b rawjson.Value) bool {
	return string(a) == string(b) || a.Kind() == b.Kind() && f.of(a) == f.of(b)
}

func (f fingerprints) of(v rawjson.Value) string {
	if v.Kind() != rawjson.Object && v.Kind() != rawjson.Array {
		return string(v.Canonical())
	}
	if known, found := f[&v[0]]; found {
		return known
	}
	var members [][sha256.Size]byte
	for key, value := range v.Members() {
		members = append(members, sha256.Sum256(fmt.Appendf(nil, "%q:%s", key, f.of(value))))
	}
	slices.SortFunc(members, func(a, b [sha256.Size]byte) int { return bytes.Compare(a[:], b[:]) })
	hash := sha256.New()
	hash.Write(v[:1])
	for i := range members {
		hash.Write(members[i][:])
	}
	for _, element := range v.Elements() {
		hash.Write(append([]byte(f.of(element)), ','))
	}
	fingerprint := string(hash.Sum([]byte("#")))
	if len(v) >= leastRemembered {
		f[&v[0]] = fingerprint
	}
	return fingerprint
}

package argschema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The validator expands numbers into fractions, so long ones and large exponents are costly.
const maxNumberSize = 1000

// Decoded, 4 MiB of small objects would take 300 MB before the first step was charged.
const maxDecodedBytes, bytesPerObject, bytesPerValue = 32 << 20, 340, 40

func decodedBytes(value rawjson.Value) int {
	size := bytesPerValue
	if value.Kind() == rawjson.Object {
		size = bytesPerObject
	}
	for start, end := range value.Bounds() {
		size += decodedBytes(value[start:end])
		if size > maxDecodedBytes {
			break
		}
	}
	return size
}

func decode(value rawjson.Value) (any, error) {
	if decodedBytes(value) > maxDecodedBytes {
		return nil, errTooCostly
	}
	for literal := range value.Numbers() {
		if !affordable(literal) {
			return nil, fmt.Errorf("the number %s is too long, or its exponent too large", problem.Quote(literal))
		}
	}
	return jsonschema.UnmarshalJSON(bytes.NewReader(value))
}

func affordable(literal string) bool {
	at := strings.IndexAny(literal, "eE")
	if at < 0 {
		return len(literal) <= maxNumberSize
	}
	exponent, err := strconv.Atoi(literal[at+1:])
	return err == nil && at <= maxNumberSize && -maxNumberSize <= exponent && exponent <= maxNumberSize
}

// equal compares decoded values. Numbers are equal by value, since a client may respell one that
// it did not mean to change.
func equal(a, b any) bool {
	switch a := a.(type) {
	case object:
		b, ok := b.(object)
		return ok && maps.EqualFunc(a, b, equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, equal)
	case json.Number:
		b, ok := b.(json.Number)
		return ok && (a == b || rawjson.Equal(rawjson.Value(a), rawjson.Value(b)))
	}
	return a == b
}

// fingerprint is the same for equal values.
func fingerprint(seed maphash.Seed, value any) (sum uint64) {
	switch value := value.(type) {
	case object:
		for key, member := range value {
			sum += maphash.Comparable(seed, [2]uint64{maphash.String(seed, key), fingerprint(seed, member)})
		}
		return sum
	case []any:
		for _, element := range value {
			sum = maphash.Comparable(seed, [2]uint64{sum, fingerprint(seed, element)})
		}
		return sum + 1
	case json.Number:
		return maphash.Bytes(seed, rawjson.Value(value).Canonical()) + 1
	}
	return maphash.Comparable(seed, value)
}

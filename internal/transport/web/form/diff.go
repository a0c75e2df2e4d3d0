package form

import (
	"bytes"
	"hash/maphash"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Change is one place where two values differ. Before or After is nil where a key was added or removed.
type Change struct {
	Path          []string
	Before, After rawjson.Value
}

// Diff yields the changes from one value to another, looking inside objects.
func Diff(before, after rawjson.Value) iter.Seq[Change] {
	return func(yield func(Change) bool) { diff(nil, before, after, yield) }
}

func diff(path []string, before, after rawjson.Value, yield func(Change) bool) (goOn bool) {
	if bytes.Equal(before, after) {
		return true
	}
	if before.Kind() != rawjson.Object || after.Kind() != rawjson.Object || len(path) > maxDepth {
		// A tool can tell 1.0 from 1, so respelling a number is a change.
		if before != nil && after != nil && spellNumbersAlike(before, after) && rawjson.Equal(before, after) {
			return true
		}
		return yield(Change{path, before, after})
	}
	for pair := range rawjson.Pairs(before, after) {
		if !bytes.Equal(pair.From, pair.To) && !diff(append(slices.Clip(path), pair.Key), pair.From, pair.To, yield) {
			return false
		}
	}
	return true
}

// spellNumbersAlike compares sums of hashes, which takes no memory and ignores the order of keys.
func spellNumbersAlike(a, b rawjson.Value) bool {
	seed := maphash.MakeSeed()
	sum := func(value rawjson.Value) (total uint64) {
		for literal := range value.Numbers() {
			total += maphash.String(seed, literal)
		}
		return total
	}
	return sum(a) == sum(b)
}

// Shared returns how many bytes two texts have in common at their starts, and then at their ends.
func Shared(a, b string) (start, end int) {
	limit := min(len(a), len(b))
	for start < limit && a[start] == b[start] {
		start++
	}
	for start > 0 && (start < len(a) && !utf8.RuneStart(a[start]) || start < len(b) && !utf8.RuneStart(b[start])) {
		start--
	}
	for end < limit-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(a[len(a)-end]) {
		end--
	}
	return start, end
}

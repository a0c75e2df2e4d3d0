package rawjson

import (
	"bytes"
	"iter"
	"maps"
)

// ObjectOf builds an object from members whose keys are distinct.
func ObjectOf(members iter.Seq2[string, Value]) Value {
	out := []byte{'{'}
	for key, member := range members {
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(append(appendQuoted(out, key), ':'), member...)
	}
	return append(out, '}')
}

// Merge lays one object's members over another's. Keys keep their places, and new ones come last.
func Merge(base, over Value) Value {
	left := index(over)
	return ObjectOf(func(yield func(string, Value) bool) {
		for key, member := range base.Members() {
			if replacement, replaced := left[key]; replaced {
				member = replacement
				delete(left, key)
			}
			yield(key, member)
		}
		for key, member := range over.Members() {
			if left[key] != nil {
				yield(key, member)
			}
		}
	})
}

// Changes returns the members that, merged over from, give an object equal to to, and the keys
// of from that to lacks.
func Changes(from, to Value) (changed Value, removed []string) {
	left := index(from)
	changed = ObjectOf(func(yield func(string, Value) bool) {
		for key, member := range to.Members() {
			if !Equal(left[key], member) {
				yield(key, member)
			}
			delete(left, key)
		}
	})
	for key := range from.Members() {
		if left[key] != nil {
			removed = append(removed, key)
		}
	}
	return changed, removed
}

// Pair is a key's value in each of two objects. It is nil in one that lacks the key.
type Pair struct {
	Key      string
	From, To Value
}

// Pairs yields each key of from, and then those that only to has. It needs no index while the keys
// come in the same order, as they do after most edits.
func Pairs(from, to Value) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		inFrom := 1
		inTo := 1
		for inFrom < len(from)-1 && inTo < len(to)-1 {
			key := from[inFrom:endOfString(from, inFrom)]
			if !bytes.HasPrefix(to[inTo:], key) {
				break
			}
			before := valueAt(from, inFrom+len(key)+1)
			after := valueAt(to, inTo+len(key)+1)
			if !yield(Pair{unquote(key), before, after}) {
				return
			}
			inFrom += len(key) + len(before) + len(":,")
			inTo += len(key) + len(after) + len(":,")
		}
		left := maps.Collect(to.membersFrom(inTo))
		for key, member := range from.membersFrom(inFrom) {
			if !yield(Pair{key, member, left[key]}) {
				return
			}
			delete(left, key)
		}
		for key, member := range to.membersFrom(inTo) {
			if left[key] != nil && !yield(Pair{key, nil, member}) {
				return
			}
		}
	}
}

func valueAt(data Value, start int) Value {
	end := endOfValue(data, start)
	return data[start:end:end]
}

func index(object Value) map[string]Value {
	members := map[string]Value{}
	for key, member := range object.Members() {
		members[key] = member
	}
	return members
}

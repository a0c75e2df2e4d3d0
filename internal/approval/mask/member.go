package mask

import (
	"iter"
	"strconv"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// member is one member of an object, with its key also as it was spelt.
type member struct {
	key     string
	literal rawjson.Value
	value   rawjson.Value
}

// eachMember yields nothing for any kind but an object.
func eachMember(object rawjson.Value) iter.Seq2[int, member] {
	return func(yield func(int, member) bool) {
		index := 0
		start := len("{")
		for key, value := range object.Members() {
			literal := literalAt(object[start:])
			if !yield(index, member{key, literal, value}) {
				return
			}
			index++
			start += len(literal) + len(":") + len(value) + len(",")
		}
	}
}

// literalAt returns the string that source begins with.
func literalAt(source rawjson.Value) rawjson.Value {
	end := 1
	for ; source[end] != '"'; end++ {
		if source[end] == '\\' {
			end++
		}
	}
	return source[:end+1]
}

// listing finds a container's members or elements by position. A body may hold two million, so it
// keeps only where each ends.
type listing struct {
	container rawjson.Value
	ends      []int32
}

// membersOf is empty for any kind but an object.
func membersOf(object rawjson.Value) listing {
	l := listing{container: object}
	for _, m := range eachMember(object) {
		l.add(len(m.literal) + len(":") + len(m.value))
	}
	return l
}

// elementsOf is empty for any kind but an array.
func elementsOf(array rawjson.Value) listing {
	l := listing{container: array}
	for _, element := range array.Elements() {
		l.add(len(element))
	}
	return l
}

func (l *listing) add(size int) {
	l.ends = append(l.ends, int32(l.start(l.len())+size)) //nolint:gosec // No document comes near 2 GiB.
}

func (l listing) len() int { return len(l.ends) }

func (l listing) start(index int) int {
	if index == 0 {
		return len("[")
	}
	return int(l.ends[index-1]) + len(",")
}

func (l listing) at(index int) rawjson.Value { return l.container[l.start(index):l.ends[index]] }

func (l listing) member(index int) member {
	source := l.at(index)
	literal := literalAt(source)
	return member{string(literal.Text()), literal, source[len(literal)+len(":"):]}
}

// finder gives the position of a key. It makes an index only once a key is not where it was expected.
func (l listing) finder() func(key string, expected int) (int, bool) {
	var positions map[string]int
	return func(key string, expected int) (int, bool) {
		if expected < l.len() && l.member(expected).key == key {
			return expected, true
		}
		if positions == nil {
			positions = make(map[string]int, l.len())
			for index := range l.len() {
				positions[l.member(index).key] = index
			}
		}
		position, found := positions[key]
		return position, found
	}
}

// appendComma separates the item with this index from the one before it.
func appendComma(out []byte, index int) []byte {
	if index == 0 {
		return out
	}
	return append(out, ',')
}

// rebuild appends a value, and has write append each of its members or elements. An element's key is its index.
func rebuild(out []byte, v rawjson.Value, write func(out []byte, index int, key string, part rawjson.Value) []byte) []byte {
	switch v.Kind() {
	case rawjson.Array:
		out = append(out, '[')
		for index, element := range v.Elements() {
			out = write(appendComma(out, index), index, strconv.Itoa(index), element)
		}
		return append(out, ']')
	case rawjson.Object:
		out = append(out, '{')
		for index, m := range eachMember(v) {
			out = append(append(appendComma(out, index), m.literal...), ':')
			out = write(out, index, m.key, m.value)
		}
		return append(out, '}')
	}
	return append(out, v...)
}

package redact

import (
	"strconv"

	"github.com/approvald/approvald/internal/rawjson"
)

// member is one member of an object, with its key also as it was spelt.
type member struct {
	key     string
	literal rawjson.Value
	value   rawjson.Value
}

// membersOf returns nothing for any kind but an object.
func membersOf(object rawjson.Value) []member {
	var members []member
	start := len("{")
	for key, value := range object.Members() {
		end := start + 1
		for ; object[end] != '"'; end++ {
			if object[end] == '\\' {
				end++
			}
		}
		members = append(members, member{key, object[start : end+1], value})
		start = end + len(`":`) + len(value) + len(",")
	}
	return members
}

// elementsOf returns nothing for any kind but an array.
func elementsOf(array rawjson.Value) []rawjson.Value {
	var elements []rawjson.Value
	for _, element := range array.Elements() {
		elements = append(elements, element)
	}
	return elements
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
		for index, m := range membersOf(v) {
			out = append(append(appendComma(out, index), m.literal...), ':')
			out = write(out, index, m.key, m.value)
		}
		return append(out, '}')
	}
	return append(out, v...)
}

// Package rawjson reads JSON without changing it. Key order, the spelling of numbers, NUL and
// lone surrogates all survive, which they do not in encoding/json's maps, floats and strings.
package rawjson

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
)

// Value is one JSON value that Parse accepted: valid UTF-8, with no white space between tokens
// and no duplicate key. Its methods rely on that. The nil Value is an absent one.
type Value []byte

// Kind is a value's JSON type, worded for error messages.
type Kind string

// The kinds of value.
const (
	Absent  Kind = "nothing"
	Null    Kind = "null"
	Boolean Kind = "a boolean"
	Number  Kind = "a number"
	String  Kind = "a string"
	Array   Kind = "an array"
	Object  Kind = "an object"
)

// Kind returns the value's JSON type.
func (v Value) Kind() Kind {
	if len(v) == 0 {
		return Absent
	}
	switch v[0] {
	case 'n':
		return Null
	case 't', 'f':
		return Boolean
	case '"':
		return String
	case '[':
		return Array
	case '{':
		return Object
	}
	return Number
}

// Members yields an object's keys and values in their order, and nothing for any other kind.
func (v Value) Members() iter.Seq2[string, Value] { return v.membersFrom(1) }

// membersFrom begins with the member whose key opens at first.
func (v Value) membersFrom(first int) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if v.Kind() != Object {
			return
		}
		for start := first; start < len(v)-1; {
			colon := endOfString(v, start)
			end := endOfValue(v, colon+1)
			if !yield(unquote(v[start:colon]), v[colon+1:end:end]) {
				return
			}
			start = end + 1
		}
	}
}

// Elements yields an array's elements in their order, and nothing for any other kind.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Kind() != Array {
			return
		}
		for index, start := 0, 1; start < len(v)-1; index++ {
			end := endOfValue(v, start)
			if !yield(index, v[start:end:end]) {
				return
			}
			start = end + 1
		}
	}
}

// Bounds yields where each element of an array begins and ends, or each key and value of an object in turn.
func (v Value) Bounds() iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if v.Kind() != Array && v.Kind() != Object {
			return
		}
		for start, end := 1, 0; start < len(v)-1; start = end + 1 {
			if v[start] == '"' {
				end = endOfString(v, start)
			} else {
				end = endOfValue(v, start)
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// Get follows keys down through objects. It returns nil where one is missing.
func (v Value) Get(path ...string) Value {
	if len(path) == 0 {
		return v
	}
	for key, member := range v.Members() {
		if key == path[0] {
			return member.Get(path[1:]...)
		}
	}
	return nil
}

// With returns a copy of an object with one more member at its end. The key must be a new one.
func (v Value) With(key string, member Value) Value {
	out := bytes.Clone(v[:len(v)-1])
	if len(out) > 1 {
		out = append(out, ',')
	}
	out = append(appendQuoted(out, key), ':')
	return append(append(out, member...), '}')
}

// Text returns a string's content, and "" for any other kind.
func (v Value) Text() Text {
	if v.Kind() != String {
		return ""
	}
	return Text(unquote(v))
}

// MarshalJSON writes the value as it is.
func (v Value) MarshalJSON() ([]byte, error) {
	return json.RawMessage(v).MarshalJSON()
}

// UnmarshalJSON keeps the bytes. It is for reading back what Marshal wrote; input goes to Parse.
func (v *Value) UnmarshalJSON(data []byte) error {
	*v = bytes.Clone(data)
	return nil
}

// Marshal is json.Marshal without the HTML escapes, which would alter how raw values are spelt.
func Marshal(from any) (Value, error) {
	var out bytes.Buffer
	if err := WriteLine(&out, from); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
}

// WriteLine writes what Marshal returns and a line break, in one write. If encoding fails, it writes nothing.
func WriteLine(out io.Writer, from any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(from)
}

// endOfString returns the offset just past the string that opens at start.
func endOfString(data []byte, start int) int {
	for end := start + 1; ; {
		quote := bytes.IndexByte(data[end:], '"')
		if quote < 0 {
			return len(data)
		}
		run := data[end : end+quote]
		end += quote + 1
		if backslashes := len(run) - len(bytes.TrimRight(run, `\`)); backslashes%2 == 0 {
			return end
		}
	}
}

// endOfValue returns the offset just past the value that begins at start.
func endOfValue(data []byte, start int) int {
	depth := 0
	for i := start; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = endOfString(data, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth == 0 {
				return i
			}
			depth--
		case ',':
			if depth == 0 {
				return i
			}
		}
	}
	return len(data)
}

package rawjson

import (
	"bytes"
	"slices"
)

// Canonical returns the one spelling that v shares with every equal value: keys sorted by code
// point, strings minimally escaped, and numbers exact. Stored digests depend on it, so it can
// never change.
func (v Value) Canonical() Value {
	if v == nil {
		return nil
	}
	scratch := make([]byte, 0, len(v))
	out, _ := appendCanonical(make([]byte, 0, len(v)), v, 0, &scratch)
	return out
}

// Equal reports whether two values differ at most in key order, escapes and how numbers are spelt.
func Equal(a, b Value) bool {
	return bytes.Equal(a, b) || bytes.Equal(a.Canonical(), b.Canonical())
}

// appendCanonical writes the value that begins at start, and returns where it ends. Every object is
// sorted by way of scratch, or each level of nesting would take a copy of its own.
func appendCanonical(out, data []byte, start int, scratch *[]byte) (longer []byte, end int) {
	switch Value(data[start:]).Kind() {
	case Object:
		return appendCanonicalObject(out, data, start, scratch)
	case Array:
		out = append(out, '[')
		end = start + 1
		for data[end] != ']' {
			if data[end] == ',' {
				out = append(out, ',')
				end++
			}
			out, end = appendCanonical(out, data, end, scratch)
		}
		return append(out, ']'), end + 1
	case String:
		end = endOfString(data, start)
		if bytes.IndexByte(data[start:end], '\\') < 0 {
			return append(out, data[start:end]...), end
		}
		return appendQuoted(out, unquote(data[start:end])), end
	case Number:
		end = endOfValue(data, start)
		return parseDecimal(string(data[start:end])).appendTo(out), end
	default:
		end = endOfValue(data, start)
		return append(out, data[start:end]...), end
	}
}

func appendCanonicalObject(out, data []byte, start int, scratch *[]byte) (longer []byte, end int) {
	// A member is its decoded key and then its value. An object may have 600,000, so this is kept small.
	type member struct{ key, value, end int32 }
	var members []member
	begin := len(out)
	written := func() int32 { return int32(len(out) - begin) } //nolint:gosec // No document comes near 2 GiB.
	for end = start + 1; data[end] != '}'; {
		if data[end] == ',' {
			end++
		}
		colon := endOfString(data, end)
		m := member{key: written()}
		out = append(out, unquote(data[end:colon])...)
		m.value = written()
		out, end = appendCanonical(out, data, colon+1, scratch)
		m.end = written()
		members = append(members, m)
	}
	unsorted := append((*scratch)[:0], out[begin:]...)
	*scratch = unsorted
	slices.SortFunc(members, func(a, b member) int { return bytes.Compare(unsorted[a.key:a.value], unsorted[b.key:b.value]) })

	out = append(out[:begin], '{')
	for i, m := range members {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(appendQuoted(out, string(unsorted[m.key:m.value])), ':')
		out = append(out, unsorted[m.value:m.end]...)
	}
	return append(out, '}'), end + 1
}

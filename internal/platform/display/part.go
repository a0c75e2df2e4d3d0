package display

import (
	"bytes"
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// PartBytes is about the size of a part, wherever a long value is read or edited in parts.
const PartBytes = 64 << 10

// Part is a stretch of a JSON value's source. It can be shown without what comes before it, since
// it knows how deep it begins and whether inside a string.
type Part struct {
	document rawjson.Value
	start    place
	end      int
}

// Whole is the one part that holds all of a value.
func Whole(value rawjson.Value) Part { return Part{document: value, end: len(value)} }

// First is the first part that Split would return.
func First(value rawjson.Value, size int) Part {
	return Part{document: value, end: endOfPart(value, place{}, size).offset}
}

// Split cuts a value into parts of about this size, whose sources add up to the value. It cuts after
// a comma if one is near. It never cuts a character, an escape, or a number that fits in a part.
func Split(value rawjson.Value, size int) (parts []Part) {
	for start := (place{}); start.offset < len(value); {
		end := endOfPart(value, start, size)
		parts = append(parts, Part{value, start, end.offset})
		start = end
	}
	return parts
}

func endOfPart(value rawjson.Value, at place, size int) place {
	earliest := at.offset + size
	latest := earliest + size/8
	var between place // The last place that is not inside a number or a word.
	for at.offset < len(value) {
		at.step(value)
		last := value[at.offset-1]
		if at.inString || at.offset == len(value) || isPunctuation(last) || isPunctuation(value[at.offset]) {
			between = at
		}
		if at.offset >= latest || at.offset >= earliest && !at.inString && last == ',' {
			break
		}
	}
	return cmp.Or(between, at)
}

// Source is the part as it is stored.
func (p Part) Source() []byte { return p.document[p.start.offset:p.end] }

// BeginsInString reports that the part goes on with a string that an earlier part opened.
func (p Part) BeginsInString() bool { return p.start.inString }

// place is a point between two characters of a document.
type place struct {
	offset   int
	depth    int
	inString bool
}

// step passes one character or escape.
func (at *place) step(document []byte) {
	size := 1
	switch c := document[at.offset]; {
	case c == '"':
		at.inString = !at.inString
	case c == '\\':
		size = escapeLength(document[at.offset:])
	case c >= utf8.RuneSelf:
		_, size = utf8.DecodeRune(document[at.offset:])
	case at.inString:
	case opens(c):
		at.depth++
	case closes(c):
		at.depth--
	}
	at.offset += size
}

// escapeLength counts the two escapes of a surrogate pair as one.
func escapeLength(source []byte) int {
	const unit = len(`\u0000`)
	isSurrogate := func(escape []byte, secondDigits string) bool {
		return bytes.HasPrefix(escape, []byte(`\u`)) && (escape[2] == 'd' || escape[2] == 'D') && slices.Contains([]byte(secondDigits), escape[3])
	}
	switch {
	case source[1] != 'u':
		return len(`\n`)
	case isSurrogate(source, "89abAB") && isSurrogate(source[unit:], "cdefCDEF"):
		return 2 * unit
	}
	return unit
}

func isPunctuation(c byte) bool { return c == ',' || c == ':' || c == '"' || opens(c) || closes(c) }

func opens(c byte) bool { return c == '{' || c == '[' }

func closes(c byte) bool { return c == '}' || c == ']' }

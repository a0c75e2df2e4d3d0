package export

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// These functions check JSON that has no white space, several times faster than encoding/json.
// Each takes the offset where something begins, and returns the one just past it, or malformed.
const malformed = -1

// maxDepth leaves room for what a stored body wraps around the deepest input.
const maxDepth = 2 * rawjson.MaxDepth

func isCompactObject(data []byte) bool {
	return byteAt(data, 0) == '{' && skipValue(data, 0, 0) == len(data) && utf8.Valid(data)
}

// byteAt returns zero, which JSON allows nowhere, outside the data.
func byteAt(data []byte, at int) byte {
	if uint(at) < uint(len(data)) {
		return data[at]
	}
	return 0
}

func skipValue(data []byte, at, depth int) int {
	switch byteAt(data, at) {
	case '"':
		return skipString(data, at)
	case '{':
		return skipContainer(data, at, depth, '}')
	case '[':
		return skipContainer(data, at, depth, ']')
	case 't':
		return skipWord(data, at, "true")
	case 'f':
		return skipWord(data, at, "false")
	case 'n':
		return skipWord(data, at, "null")
	}
	return skipNumber(data, at)
}

func skipContainer(data []byte, at, depth int, closer byte) int {
	if depth > maxDepth {
		return malformed
	}
	if byteAt(data, at+1) == closer {
		return at + 2
	}
	for {
		at++
		if closer == '}' {
			at = skipKey(data, at)
		}
		at = skipValue(data, at, depth+1)
		if next := byteAt(data, at); next == closer {
			return at + 1
		} else if next != ',' {
			return malformed
		}
	}
}

// skipKey skips the colon too.
func skipKey(data []byte, at int) int {
	if byteAt(data, at) != '"' {
		return malformed
	}
	if at = skipString(data, at); byteAt(data, at) != ':' {
		return malformed
	}
	return at + 1
}

func skipString(data []byte, at int) int {
	for at++; at+8 <= len(data) && isPlainText(binary.LittleEndian.Uint64(data[at:])); {
		at += 8
	}
	for {
		switch c := byteAt(data, at); {
		case c == '"':
			return at + 1
		case c == '\\':
			at = skipEscape(data, at)
		case c < ' ':
			return malformed
		default:
			at++
		}
	}
}

// isPlainText reports whether eight bytes hold no quote, backslash or control character.
func isPlainText(word uint64) bool {
	const ones = 0x0101010101010101
	const highBits = 0x8080808080808080
	quotes, backslashes := word^(ones*'"'), word^(ones*'\\')
	return ((quotes-ones)|(backslashes-ones)|(word-ones*' '))&^word&highBits == 0
}

func skipEscape(data []byte, at int) int {
	letter := byteAt(data, at+1)
	if strings.IndexByte(`"\/bfnrt`, letter) >= 0 {
		return at + 2
	}
	if letter != 'u' || at+6 > len(data) || len(bytes.TrimLeft(data[at+2:at+6], "0123456789abcdefABCDEF")) > 0 {
		return malformed
	}
	return at + 6
}

func skipWord(data []byte, at int, word string) int {
	if !bytes.HasPrefix(data[at:], []byte(word)) {
		return malformed
	}
	return at + len(word)
}

func skipNumber(data []byte, at int) int {
	if byteAt(data, at) == '-' {
		at++
	}
	if byteAt(data, at) == '0' {
		at++
	} else {
		at = skipDigits(data, at)
	}
	if byteAt(data, at) == '.' {
		at = skipDigits(data, at+1)
	}
	if c := byteAt(data, at); c == 'e' || c == 'E' {
		if sign := byteAt(data, at+1); sign == '+' || sign == '-' {
			at++
		}
		at = skipDigits(data, at+1)
	}
	return at
}

func skipDigits(data []byte, start int) int {
	at := start
	for byteAt(data, at)-'0' <= 9 {
		at++
	}
	if at == start {
		return malformed
	}
	return at
}

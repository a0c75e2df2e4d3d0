package mask

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escaping is a way to spell bytes, named by the byte that opens each escape.
type escaping byte

const (
	// backslashes reads what JSON, Python, JavaScript and Go write between quotes.
	backslashes escaping = '\\'
	percents    escaping = '%'
)

// undo decodes one layer of escapes. Anything that is not a whole escape stays as it is.
func (e escaping) undo(text string) string {
	var out strings.Builder
	var scratch [utf8.UTFMax]byte
	copied := 0
	for at := 0; ; {
		plain := strings.IndexByte(text[at:], byte(e))
		if plain < 0 {
			break
		}
		at += plain
		decoded, size := e.appendFirst(scratch[:0], text[at:])
		if size > 1 {
			if copied == 0 {
				out.Grow(len(text))
			}
			out.WriteString(text[copied:at])
			out.Write(decoded)
			copied = at + size
		}
		at += size
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// trace turns spans of undo(text), in place, into the spans of text that spell them. It decodes
// again, since matches are rare and a table of offsets would be several times the text's size.
func (e escaping) trace(text string, decoded spans) spans {
	var scratch [utf8.UTFMax]byte
	at := 0
	decodedAt := 0
	reach := func(offset int) int {
		for decodedAt < offset {
			out, size := e.appendFirst(scratch[:0], text[at:])
			at += size
			decodedAt += len(out)
		}
		return at
	}
	traced := decoded[:0]
	for _, match := range decoded {
		traced = traced.with(span{reach(match.start), reach(match.end)})
	}
	return traced
}

// appendFirst decodes the escape or plain byte that begins text, and says how long that was.
func (e escaping) appendFirst(out []byte, text string) (longer []byte, size int) {
	switch {
	case text[0] != byte(e):
	case e == percents:
		if value, ok := hexAfter(text, "%", 2); ok {
			return append(out, byte(value)), len("%00")
		}
	default:
		if r, size := readBackslash(text); size > 0 {
			return appendWTF8(out, r), size
		}
	}
	return append(out, text[0]), 1
}

func readBackslash(text string) (r rune, size int) {
	const letters, meanings = "\\\"'`/abfnrtv", "\\\"'`/\a\b\f\n\r\t\v"
	if len(text) < 2 {
		return 0, 0
	}
	if at := strings.IndexByte(letters, text[1]); at >= 0 {
		return rune(meanings[at]), 2
	}
	if r, ok := hexAfter(text, `\x`, 2); ok {
		return r, 4
	}
	if r, ok := hexAfter(text, `\U`, 8); ok {
		return r, 10
	}
	first, ok := hexAfter(text, `\u`, 4)
	if !ok {
		return 0, 0
	}
	if utf16.IsSurrogate(first) {
		second, _ := hexAfter(text[6:], `\u`, 4)
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return first, 6
}

func hexAfter(text, prefix string, digits int) (rune, bool) {
	rest, found := strings.CutPrefix(text, prefix)
	if !found || len(rest) < digits {
		return 0, false
	}
	var value uint32
	for _, c := range []byte(rest[:digits]) { // strconv would allocate an error for each broken escape.
		switch letter := c | 0x20; {
		case isDigit(c):
			value = value<<4 | uint32(c-'0')
		case 'a' <= letter && letter <= 'f':
			value = value<<4 | uint32(letter-'a'+10)
		default:
			return 0, false
		}
	}
	return rune(value), value <= utf8.MaxRune
}

// appendWTF8 keeps a lone surrogate the way rawjson.Text does.
func appendWTF8(out []byte, r rune) []byte {
	if utf16.IsSurrogate(r) {
		return append(out, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(out, r)
}

package rawjson

import (
	"bytes"
	"encoding/hex"
	"errors"
	"unicode/utf16"
	"unicode/utf8"
)

// Text is the content of a JSON string. A lone surrogate, which UTF-8 cannot hold, is kept in
// the three bytes that WTF-8 gives it, and is written back as its escape.
type Text string

// MarshalJSON writes the text as a JSON string.
func (t Text) MarshalJSON() ([]byte, error) {
	return appendQuoted(make([]byte, 0, len(t)+2), string(t)), nil
}

// UnmarshalJSON reads a JSON string.
func (t *Text) UnmarshalJSON(data []byte) error {
	if Value(data).Kind() != String {
		return errors.New("text must be a JSON string")
	}
	*t = Value(data).Text()
	return nil
}

// Unescaped returns v with no more escapes in its strings than JSON needs. All else keeps its spelling.
func (v Value) Unescaped() Value {
	var out []byte
	for rest := v; ; {
		start := bytes.IndexByte(rest, '"')
		if start < 0 {
			return append(out, rest...)
		}
		end := endOfString(rest, start)
		out = appendQuoted(append(out, rest[:start]...), unquote(rest[start:end]))
		rest = rest[end:]
	}
}

// unquote decodes a valid string literal.
func unquote(literal []byte) string {
	rest := literal[1 : len(literal)-1]
	if bytes.IndexByte(rest, '\\') < 0 {
		return string(rest)
	}
	out := make([]byte, 0, len(rest))
	for {
		plain, escape, found := bytes.Cut(rest, []byte{'\\'})
		out = append(out, plain...)
		if !found {
			return string(out)
		}
		if escape[0] == 'u' {
			out, rest = appendCodePoint(out, escape[1:])
		} else {
			out = append(out, unescape(escape[0]))
			rest = escape[1:]
		}
	}
}

func unescape(letter byte) byte {
	switch letter {
	case 'b':
		return '\b'
	case 'f':
		return '\f'
	case 'n':
		return '\n'
	case 'r':
		return '\r'
	case 't':
		return '\t'
	}
	return letter
}

// appendCodePoint decodes the four hex digits that begin digits, with the escape after them if
// the two make a surrogate pair.
func appendCodePoint(out, digits []byte) (longer, rest []byte) {
	first, rest := codeUnit(digits), digits[4:]
	if !utf16.IsSurrogate(first) {
		return utf8.AppendRune(out, first), rest
	}
	if bytes.HasPrefix(rest, []byte(`\u`)) {
		if pair := utf16.DecodeRune(first, codeUnit(rest[2:])); pair != utf8.RuneError {
			return utf8.AppendRune(out, pair), rest[6:]
		}
	}
	return append(out, 0xED, 0x80|byte(first>>6)&0x3F, 0x80|byte(first)&0x3F), rest
}

func codeUnit(digits []byte) rune {
	var unit [2]byte
	_, _ = hex.Decode(unit[:], digits[:4]) // Parse has checked the digits.
	return rune(unit[0])<<8 | rune(unit[1])
}

// appendQuoted writes the one spelling of a string that canonical form uses: only quotes,
// backslashes, control characters and lone surrogates are escaped.
func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ':
			out = appendControl(out, c)
		case c == 0xED && i+2 < len(text) && text[i+1] >= 0xA0:
			out = appendEscape(out, 0xD000|uint16(text[i+1]&0x3F)<<6|uint16(text[i+2]&0x3F))
			i += 2
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

func appendControl(out []byte, control byte) []byte {
	for _, letter := range []byte("nrtbf") {
		if unescape(letter) == control {
			return append(out, '\\', letter)
		}
	}
	return appendEscape(out, uint16(control))
}

func appendEscape(out []byte, unit uint16) []byte {
	return hex.AppendEncode(append(out, `\u`...), []byte{byte(unit >> 8), byte(unit)})
}

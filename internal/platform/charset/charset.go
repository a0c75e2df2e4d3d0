// Package charset turns bytes into UTF-8 text. It reads what editors and shells save: UTF-8 with or
// without a byte-order mark, and UTF-16 with one. It never guesses another encoding.
package charset

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Mark is the byte-order mark, in UTF-8.
const Mark = "\uFEFF"

// Error says where some bytes stop being text that Decode can read.
type Error struct{ Line, Column int }

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d is not UTF-8 text; save it as UTF-8", e.Line, e.Column)
}

// Decode returns the text without its mark, or an *Error. UTF-8 is not copied.
//
// It mends nothing, since a U+FFFD in place of a bad byte would change what a person approves. It
// also refuses NUL, which no text of ours holds, and which is how UTF-32 and unmarked UTF-16 look.
func Decode(data []byte) ([]byte, error) {
	text := bytes.TrimPrefix(data, []byte(Mark))
	exact := utf8.Valid(text)
	if !exact {
		text, _ = io.ReadAll(NewReader(bytes.NewReader(data))) // Neither reader can fail.
		exact = isUTF16Of(text, data, unicode.LittleEndian) || isUTF16Of(text, data, unicode.BigEndian)
	}
	if exact && bytes.IndexByte(text, 0) < 0 {
		return text, nil
	}
	before := text[:max(bytes.IndexAny(text, "\x00\uFFFD"), 0)]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return nil, &Error{Line: bytes.Count(before, []byte("\n")) + 1, Column: utf8.RuneCount(line) + 1}
}

// isUTF16Of encodes the text again, since the library's decoder does not say what it has replaced.
func isUTF16Of(text, data []byte, order unicode.Endianness) bool {
	again, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(text)
	return err == nil && bytes.Equal(again, data)
}

// NewReader decodes a stream that is too long to hold. Unlike Decode it refuses nothing: bad UTF-8
// passes through, and bad UTF-16 becomes U+FFFD. So it is only for text that is hashed or signed.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

package policy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const byteOrderMark = "\uFEFF"

// Decode returns a document as UTF-8 text without a byte-order mark, which is how it is stored.
func Decode(document []byte) (string, error) {
	// UTF-16 takes up to twice the room.
	if len(document) > 2*MaxDocumentBytes+len(byteOrderMark) {
		return "", tooLarge()
	}
	text, isUTF16 := fromUTF16(document)
	// rawjson judges the encoding before the syntax, so it serves for YAML too.
	_, err := rawjson.Parse(document)
	if cause, ok := errors.AsType[rawjson.EncodingError](err); ok {
		line := 1
		if !isUTF16 && !utf8.ValidString(text) {
			line = lineAt(text, firstInvalidByte(text))
		}
		return "", documentFault(line, "the document must be saved as UTF-8, but %s", cause)
	}
	text = strings.TrimLeft(text, byteOrderMark)
	if len(text) > MaxDocumentBytes {
		return "", tooLarge()
	}
	if at := strings.IndexByte(text, 0); at >= 0 {
		return "", documentFault(lineAt(text, at), "the document holds a NUL character; remove it")
	}
	return text, nil
}

// fromUTF16 converts a document that has the mark of UTF-16, and leaves any other as it is.
func fromUTF16(document []byte) (text string, converted bool) {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(document, []byte("\xFF\xFE")):
		order = binary.LittleEndian
	case bytes.HasPrefix(document, []byte("\xFE\xFF")):
		order = binary.BigEndian
	default:
		return string(document), false
	}
	units := make([]uint16, len(document)/2)
	for i := range units {
		units[i] = order.Uint16(document[2*i:])
	}
	return string(utf16.Decode(units)), true
}

func firstInvalidByte(text string) int {
	for at, r := range text {
		if r == utf8.RuneError && firstRuneSize(text[at:]) == 1 {
			return at
		}
	}
	return len(text)
}

func lineAt(text string, offset int) int { return len(splitLines(text[:offset])) }

// splitLines breaks where YAML does, so that the numbers agree with those of its nodes.
func splitLines(text string) []string {
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	return strings.Split(breaks.Replace(text), "\n")
}

func tooLarge() error { return documentFault(1, "the document is larger than the limit of 1 MiB") }

// documentFault is a fault that keeps the document from being read at all.
func documentFault(line int, format string, args ...any) error {
	var r reader
	r.fault(line, "", format, args...)
	return r.err()
}

// err returns the faults. A detail about the whole document reads better without "the body".
func (r *reader) err() error {
	err := r.faults.Err()
	if known, ok := errors.AsType[*problem.Error](err); ok {
		known.Detail = strings.TrimPrefix(known.Detail, "the body ")
	}
	return err
}

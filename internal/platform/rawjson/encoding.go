package rawjson

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

// EncodingError says why a document's bytes are not text that Parse can read.
type EncodingError string

func (e EncodingError) Error() string { return string(e) }

// toUTF8 reads UTF-8 with or without a byte-order mark, and UTF-16 with one. It mends nothing:
// a guess could change what a person approves.
func toUTF8(document []byte) ([]byte, error) {
	begins := func(mark string) bool { return bytes.HasPrefix(document, []byte(mark)) }
	switch {
	case begins("\xFF\xFE\x00\x00"), begins("\x00\x00\xFE\xFF"):
		return nil, EncodingError("it is UTF-32")
	case begins("\xFF\xFE"):
		return fromUTF16(document[2:], binary.LittleEndian)
	case begins("\xFE\xFF"):
		return fromUTF16(document[2:], binary.BigEndian)
	case begins("\x1F\x8B"):
		return nil, EncodingError("it is compressed with gzip")
	case len(document) >= 2 && (document[0] == 0 || document[1] == 0):
		return nil, EncodingError("it looks like UTF-16 or UTF-32 without a byte-order mark")
	case !utf8.Valid(document):
		at := firstInvalidByte(document)
		return nil, EncodingError(fmt.Sprintf(
			"byte 0x%02X at offset %d is not UTF-8, so it may be Latin-1 or Windows-1252", document[at], at))
	}
	return bytes.TrimPrefix(document, []byte("\xEF\xBB\xBF")), nil
}

func firstInvalidByte(document []byte) int {
	at := 0
	for {
		r, size := utf8.DecodeRune(document[at:])
		if r == utf8.RuneError && size <= 1 {
			return at
		}
		at += size
	}
}

func fromUTF16(units []byte, order binary.ByteOrder) ([]byte, error) {
	if len(units)%2 != 0 {
		return nil, EncodingError("it is UTF-16 that ends in half a character")
	}
	out := make([]byte, 0, len(units)/2)
	for at := 0; at < len(units); at += 2 {
		r := rune(order.Uint16(units[at:]))
		if utf16.IsSurrogate(r) {
			var low rune
			if at += 2; at < len(units) {
				low = rune(order.Uint16(units[at:]))
			}
			if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
				return nil, EncodingError(fmt.Sprintf("it is UTF-16 with an unpaired surrogate at offset %d", at))
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return out, nil
}

package rawjson_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

func encode(t *testing.T, to encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := to.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestMarkedEncodingsReadAlike(t *testing.T) {
	t.Parallel()
	const document = "{\"note\":\"注文-ü-🧾 \uFFFD \uFEFF \\ud83d\"}"
	for name, to := range map[string]encoding.Encoding{
		"UTF-8":    unicode.UTF8BOM,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if got := parse(t, encode(t, to, document+"\r\n")); string(got) != document {
			t.Errorf("%s gave %s", name, got)
		}
	}
}

func TestOtherEncodingsAreNamed(t *testing.T) {
	t.Parallel()
	const document = `{"name":"Zoë"}`
	for _, c := range []struct{ bytes, cause string }{
		{encode(t, charmap.Windows1252, document), "0xEB at offset 11"},
		{encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), document), "without a byte-order mark"},
		{encode(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), document), "without a byte-order mark"},
		{encode(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), document), "UTF-32"},
		{encode(t, utf32.UTF32(utf32.BigEndian, utf32.UseBOM), document), "UTF-32"},
		{"\x1F\x8B\x08\x00", "gzip"},
		{"\xFF\xFE{\x00}", "half a character"},
		{"\xFF\xFE\"\x00\x3D\xD8\"\x00", "unpaired surrogate"},
		{"\xFF\xFE\"\x00\x3D\xD8", "unpaired surrogate"},
		{"\"\xED\xA0\xBD\"", "not UTF-8"},
		{"\"\xC0\xAF\"", "not UTF-8"},
	} {
		_, err := rawjson.Parse([]byte(c.bytes))
		if cause, ok := errors.AsType[rawjson.EncodingError](err); !ok || !strings.Contains(string(cause), c.cause) {
			t.Errorf("%q gave %v, want an encoding error with %q", c.bytes, err, c.cause)
		}
	}
}

package charset_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/approvald/approvald/internal/platform/charset"
)

func encode(t *testing.T, to encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := to.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func readable() map[string]encoding.Encoding {
	return map[string]encoding.Encoding{
		"UTF-8":        unicode.UTF8,
		"marked UTF-8": unicode.UTF8BOM,
		"UTF-16LE":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
}

func TestReadableEncodingsGiveTheSameText(t *testing.T) {
	for name, to := range readable() {
		for _, text := range []string{"a", "注文-ü-🧾 \uFFFD \uFEFF\r\n", strings.Repeat("a🧾", 5000)} {
			if got, err := charset.Decode([]byte(encode(t, to, text))); err != nil || string(got) != text {
				t.Errorf("%s gave %.40q, %v; want %.40q", name, got, err, text)
			}
		}
	}
}

func TestAMarkAloneIsEmptyText(t *testing.T) {
	for _, data := range []string{"", charset.Mark, "\xFF\xFE", "\xFE\xFF"} {
		if got, err := charset.Decode([]byte(data)); err != nil || len(got) != 0 {
			t.Errorf("%q gave %q, %v", data, got, err)
		}
	}
}

func TestAnythingElseIsRefusedWithItsPlace(t *testing.T) {
	const text = "a\né Zoë"
	for name, c := range map[string]struct {
		data         string
		line, column int
	}{
		"Windows-1252":           {encode(t, charmap.Windows1252, text), 2, 1},
		"a bad byte after mark":  {charset.Mark + "é\xEB", 1, 2},
		"unmarked UTF-16LE":      {encode(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "ab"), 1, 2},
		"unmarked UTF-16BE":      {encode(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), text), 1, 1},
		"UTF-32LE":               {encode(t, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), text), 1, 1},
		"UTF-32BE":               {encode(t, utf32.UTF32(utf32.BigEndian, utf32.UseBOM), text), 1, 1},
		"gzip":                   {"\x1F\x8B\x08\x00", 1, 2},
		"half a UTF-16 unit":     {"\xFF\xFE{\x00}", 1, 2},
		"an unpaired surrogate":  {"\xFF\xFE\n\x00\x3D\xD8\"\x00", 2, 1},
		"a surrogate at the end": {"\xFF\xFE\"\x00\x3D\xD8", 1, 2},
		"a surrogate in UTF-8":   {"\"\xED\xA0\xBD\"", 1, 2},
		"overlong UTF-8":         {"\"\xC0\xAF\"", 1, 2},
	} {
		_, err := charset.Decode([]byte(c.data))
		if got, ok := errors.AsType[*charset.Error](err); !ok || got.Line != c.line || got.Column != c.column {
			t.Errorf("%s gave %v, want line %d, column %d", name, err, c.line, c.column)
		}
	}
}

func TestUTF8IsNotCopied(t *testing.T) {
	data := []byte(charset.Mark + strings.Repeat("Zoë", 100))
	if allocations := testing.AllocsPerRun(10, func() { _, _ = charset.Decode(data) }); allocations != 0 {
		t.Errorf("got %v allocations", allocations)
	}
}

func FuzzWhatIsReadWasNotMended(f *testing.F) {
	for _, seed := range []string{"a", "\xEF\xBB\xBFa\xFF", "\xFF\xFEa\x00\xFD\xFF", "\xFE\xFF\xD8\x3D\x00a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := charset.Decode(data)
		if err != nil || len(text) == 0 {
			return
		}
		for _, to := range readable() {
			if utf8.Valid(text) && bytes.Equal([]byte(encode(t, to, string(text))), data) {
				return
			}
		}
		t.Fatalf("%q was read as %q", data, text)
	})
}

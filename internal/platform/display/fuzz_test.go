package display_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/jsontest"
)

func FuzzNothingHiddenIsShownAndNothingElseChanges(f *testing.F) {
	for _, seed := range append(jsontest.Seeds(), "a\u202eb\x1b[2J\r\n\xed\xa0\x80\xff", "👩\u200d💻 שלום\u200f e\u0301\u0301") {
		f.Add(seed)
	}
	misleads := func(r rune) bool {
		return unicode.IsControl(r) && r != '\n' && r != '\t' || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
	}
	f.Fuzz(func(t *testing.T, text string) {
		line, asJSON := display.Line(text), display.JSON([]byte(text))
		for _, shown := range []display.Segments{line, asJSON, display.Text(text), display.JSONLine([]byte(text))} {
			if !utf8.ValidString(shown.String()) || strings.ContainsFunc(shown.String(), misleads) {
				t.Fatalf("it is shown as %+q", shown.String())
			}
		}
		if strings.ContainsAny(line.String(), "\n\t") || line.HasHidden() == (line.String() == text) {
			t.Fatalf("as a line it is %+q", line.String())
		}
		value, err := rawjson.Parse([]byte(text))
		if err != nil {
			return
		}
		if escaped, err := rawjson.Parse(display.EscapeJSON(value)); err != nil || !rawjson.Equal(escaped, value) {
			t.Fatalf("escaped, it is %s, %v", escaped, err)
		}
		if read, err := rawjson.Parse([]byte(asJSON.String())); !asJSON.HasHidden() && (err != nil || !rawjson.Equal(read, value)) {
			t.Fatalf("a person reads %s, %v", asJSON, err)
		}
	})
}

package display_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/display"
)

const england = "\U0001F3F4\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F"

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for name, text := range map[string]string{
		"empty":                 "",
		"lines and tabs":        "one\n\ttwo\n",
		"accents":               "café, cafe\u0301, Tiếng Việt",
		"Japanese":              "\u3000返金を承認\u3000しますか？",
		"French spacing":        "«\u00a0Payer 1\u202f000\u00a0€\u00a0?\u00a0»",
		"Hebrew and Arabic":     "שלום עולם، مرحبا بالعالم \u0600١٢",
		"Persian non-joiner":    "می\u200cخواهم",
		"Indic joiners":         "क्\u200dष അവന്\u200d.",
		"family":                "👨\u200d👩\u200d👧\u200d👦",
		"skin tone":             "👩🏽\u200d💻",
		"styled, then joined":   "❤\ufe0f\u200d🔥 🏳\ufe0f\u200d🌈 🤷\u200d♂\ufe0f",
		"styles":                "⚠\ufe0f ✔\ufe0e ©\ufe0f",
		"keycap":                "1\ufe0f\u20e3",
		"flags":                 "🇩🇪🏴\u200d☠\ufe0f" + england,
		"emoji newer than Go":   "\U0001FAE9",
		"replacement character": "\ufffd",
	} {
		if shown := display.Text(text); shown.String() != text || shown.HasHidden() {
			t.Errorf("%s: got %+q, hidden %v", name, shown.String(), shown.HasHidden())
		}
	}
}

func TestHiddenCharactersBecomeCodePoints(t *testing.T) {
	for text, want := range map[string]string{
		"invoice\u202efdp.exe":        "invoice<U+202E>fdp.exe",
		"\u2066a\u2069\u200f\u061c":   "<U+2066>a<U+2069><U+200F><U+061C>",
		"r\u200bm\u2060\ufeff\u00ad":  "r<U+200B>m<U+2060><U+FEFF><U+00AD>",
		"\x1b[2J\u009b\a\b\x00\x7f":   "<U+001B>[2J<U+009B><U+0007><U+0008><U+0000><U+007F>",
		"rm -rf /\rls":                "rm -rf /<U+000D>ls",
		"a\u2028b\u0085c":             "a<U+2028>b<U+0085>c",
		"\u034f\u3164\u2800\u115f":    "<U+034F><U+3164><U+2800><U+115F>",
		"a\ufe0f1\ufe0f\U000E0100":    "a<U+FE0F>1<U+FE0F><U+E0100>",
		"😀\ufe0f\ufe0f\ufe01":         "😀\ufe0f<U+FE0F><U+FE01>",
		"ad\u200dmin\u200c":           "ad<U+200D>min<U+200C>",
		"😀\u200d\u200d😀\u200d":        "😀<U+200D><U+200D>😀<U+200D>",
		"🏴\U000E0072\U000E007F":       "🏴<U+E0072><U+E007F>",
		england + "\U000E0041":        england + "<U+E0041>",
		"echo ok\u00a0#; rm x":        "echo ok<U+00A0>#; rm x",
		"a\u200ab\ue000\uffff":        "a<U+200A>b<U+E000><U+FFFF>",
		"a\xed\xa0\x80b":              "a<U+D800>b",
		"caf\xe9 \xed\xa0":            "caf<0xE9> <0xED><0xA0>",
		strings.Repeat("\u0301", 6+1): strings.Repeat("\u0301", 6) + "<U+0301>",
	} {
		if shown := display.Text(text); shown.String() != want || !shown.HasHidden() {
			t.Errorf("%+q: got %+q, hidden %v; want %+q", text, shown.String(), shown.HasHidden(), want)
		}
	}
}

func TestSegmentsTellRealCodePointsFromTypedOnes(t *testing.T) {
	got := display.Text("<U+202E>\u202e\u200b!")
	want := display.Segments{{Text: "<U+202E>"}, {Text: "<U+202E><U+200B>", Hidden: true}, {Text: "!"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLineBreaks(t *testing.T) {
	if shown := display.Text("a\r\nb"); shown.String() != "a\nb" || shown.HasHidden() {
		t.Errorf("Text: got %v", shown)
	}
	if got := display.Text("a\r\r\nb").String(); got != "a<U+000D>\nb" {
		t.Errorf("Text: got %q", got)
	}
	if shown := display.Line("a\r\n\tb"); shown.String() != "a<U+000D><U+000A><U+0009>b" || !shown.HasHidden() {
		t.Errorf("Line: got %v", shown)
	}
}

func TestNoInputLeavesAControlCharacter(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"\r", "\n", "\x1b", "\xed", "\xa0", "\x80", "\x9b", "\u202e", "\u200d", "\ufe0f", "😀", "🏴", `"`, `\u001b`,
	}))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		quoted := []byte(`"` + text + `"`)
		prose := strings.NewReplacer("\n", "", "\t", "").Replace(display.Text(text).String() + display.JSON(quoted).String())
		for _, shown := range []string{prose, display.Line(text).String(), display.JSONLine(quoted).String()} {
			if !utf8.ValidString(shown) || strings.ContainsFunc(shown, isControl) {
				t.Fatalf("%+q became %+q", text, shown)
			}
		}
	})
}

func isControl(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }

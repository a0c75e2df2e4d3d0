package output_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/cli/output"
)

func TestTableAlignsAndDisarmsCells(t *testing.T) {
	var out strings.Builder
	err := output.Table(&out, []string{"NAME", "ROLE"}, [][]string{{"退款", "agent"}, {"a\nb", "\x1b[2J"}, {"", "viewer"}})
	want := `NAME        ROLE
退款        agent
a<U+000A>b  <U+001B>[2J
-           viewer
`
	if err != nil || out.String() != want {
		t.Errorf("got\n%s(%v)", &out, err)
	}
}

func TestJSONIsFaithfulAndHarmless(t *testing.T) {
	var out strings.Builder
	err := output.JSON(&out, json.RawMessage("{\"z\":9007199254740993,\"a\":1.0,\"s\":\"<é>\\ud800\u202e\"}"))
	want := `{
  "z": 9007199254740993,
  "a": 1.0,
  "s": "<é>\ud800\u202e"
}
`
	if err != nil || out.String() != want {
		t.Errorf("got\n%s(%v)", &out, err)
	}
}

func TestWidth(t *testing.T) {
	for text, want := range map[string]int{
		"": 0, "abc": 3, "退款": 4, "e\u0301": 1, "😀": 2, "👩🏽\u200d💻": 2, "⚠\ufe0f": 2, "🇩🇪": 2, "🤷\u200d♂\ufe0f": 2,
	} {
		if got := output.Width(text); got != want {
			t.Errorf("%+q: got %d, want %d", text, got, want)
		}
	}
}

func TestTruncateAndWrap(t *testing.T) {
	if got := output.Truncate("退款退款", 6) + output.Truncate("abc", 3); got != "退款…abc" {
		t.Errorf("Truncate: got %q", got)
	}
	if got := output.Wrap("a退款b", 2); !slices.Equal(got, []string{"a", "退", "款", "b"}) {
		t.Errorf("Wrap: got %q", got)
	}
	if got := output.WrapWords("to be unbroken or", 6); !slices.Equal(got, []string{"to be ", "unbrok", "en or"}) {
		t.Errorf("WrapWords: got %q", got)
	}
	if got := output.Wrap("ab", -1); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("Wrap with no room: got %q", got)
	}
}

func TestACutKeepsACharacterWhole(t *testing.T) {
	for _, character := range []string{"e\u0301", "🇩🇪", "👩🏽\u200d💻", "👨🏻\u200d❤\ufe0f\u200d💋\u200d👨🏿"} {
		if got := output.Wrap(character+character, 1); !slices.Equal(got, []string{character, character}) {
			t.Errorf("got %+q", got)
		}
	}
}

// Unicode joins each of these runs into one character, and terminals draw every part two columns wide.
func TestJoinedCharactersCannotOverrunARow(t *testing.T) {
	const columns = 40
	for _, part := range []string{"\u1100", "🏽", "👩\u200d", "1\uFE0F\u20E3", "⌚\uFE0E", "😀\uFE0E"} {
		line := strings.Repeat(part, 500) + "Status  approved"
		rows := output.Wrap(line, columns)
		if strings.Join(rows, "") != line || output.Fits(line, columns) {
			t.Errorf("%+q: got %+q", part, rows)
		}
		for _, row := range append(rows, output.Truncate(line, columns)) {
			if parts := strings.Count(row, part); 2*parts > columns+2 {
				t.Errorf("%+q: a row has %d of them", part, parts)
			}
		}
	}
}

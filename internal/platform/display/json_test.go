package display_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/approvald/approvald/internal/platform/display"
)

func TestJSONKeepsNumbersAndKeyOrder(t *testing.T) {
	document := []byte(`{"z":9007199254740993, "a":[1.0,1e400,{}],"m":{"none":null,"list":[]}}`)
	want := `{
  "z": 9007199254740993,
  "a": [
    1.0,
    1e400,
    {}
  ],
  "m": {
    "none": null,
    "list": []
  }
}`
	if got := display.JSON(document).String(); got != want {
		t.Errorf("JSON: got %s", got)
	}
	want = `{"z": 9007199254740993, "a": [1.0, 1e400, {}], "m": {"none": null, "list": []}}`
	if got := display.JSONLine(document).String(); got != want {
		t.Errorf("JSONLine: got %s", got)
	}
}

func TestJSONStringsAreJudgedByContent(t *testing.T) {
	for _, c := range []struct {
		document, want string
		hidden         bool
	}{
		{`"caf\u00e9 \u9000\u6b3e \ud83d\udc69\u200d\ud83d\udcbb"`, "\"café 退款 👩\u200d💻\"", false},
		{`"a\u0022, \"b\\\r\n\t\/"`, `"a\", \"b\\\r\n\t/"`, false},
		{`"\\u202e"`, `"\\u202e"`, false},
		{`"\u202e"`, `"<U+202E>"`, true},
		{"\"\u202e\"", `"<U+202E>"`, true},
		{`{"to\u200b":"\ud800\u0000\u001b\r"}`, `{"to<U+200B>": "<U+D800><U+0000><U+001B><U+000D>"}`, true},
		{"not JSON\x1b", "not JSON<U+001B>", true},
		{"", "", false},
	} {
		if shown := display.JSONLine([]byte(c.document)); shown.String() != c.want || shown.HasHidden() != c.hidden {
			t.Errorf("%+q: got %+q, hidden %v; want %+q", c.document, shown.String(), shown.HasHidden(), c.want)
		}
	}
}

func TestDeepJSONStaysOnScreen(t *testing.T) {
	document := strings.Repeat("[", 100) + `"bottom"` + strings.Repeat("]", 100)
	shown := display.JSON([]byte(document)).String()
	if strings.Join(strings.Fields(shown), "") != document || strings.Contains(shown, strings.Repeat(" ", 40)) {
		t.Errorf("got %s", shown)
	}
}

func TestEscapeJSON(t *testing.T) {
	got := string(display.EscapeJSON([]byte("[1.0,\r\"é\u202e\u009b\x7f\U000E0041\\ud800\"]")))
	if want := `[1.0,"é\u202e\u009b\u007f\udb40\udc41\ud800"]`; got != want {
		t.Errorf("got %+q, want %s", got, want)
	}
}

func TestEscapeJSONKeepsTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		document, err := json.Marshal(text)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if err := json.Unmarshal(display.EscapeJSON(document), &got); err != nil || got != text {
			t.Fatalf("%+q became %+q (%v)", text, got, err)
		}
	})
}

package yamldoc_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/yamldoc"
)

func TestAnErrorNamesTheLineAtFault(t *testing.T) {
	const start = "a:\n  b: 1\n"
	for line, want := range map[string]string{
		"\tc: 2":       "indented with a tab",
		"```":          "code fence",
		"  c:\u00a02":  "no-break space",
		"  c: \x1b":    "U+001B",
		"  c: *none":   "unknown anchor", // The parser gives no line for this,
		"  - c":        "not valid YAML", // and that of the block for this.
		"  c: @home":   "a sign such as @",
		"--- # second": "second document",
	} {
		for _, lineBreak := range []string{"\n", "\r\n", "\r"} {
			_, err := yamldoc.Parse(strings.ReplaceAll(start+line+"\n  d: 3\n  e: 4\n", "\n", lineBreak))
			if got, ok := errors.AsType[*yamldoc.Error](err); !ok || got.Line != 3 || !strings.Contains(got.Message, want) {
				t.Errorf("%q with %q gave %v, want line 3 and %q", line, lineBreak, err, want)
			}
		}
	}
}

func TestEmptyDocumentsDoNotCount(t *testing.T) {
	for text, hasRoot := range map[string]bool{"": false, "# note\n---\n": false, "---\na: 1\n---\n": true} {
		if root, err := yamldoc.Parse(text); err != nil || (root != nil) != hasRoot {
			t.Errorf("%q gave %v, %v", text, root, err)
		}
	}
}

// Stored policies may hold these, so a newer parser must read them too.
func TestWhatAStricterParserWouldRefuse(t *testing.T) {
	for text, want := range map[string]string{"[a]#note": "a", "[db:, b]": "db:"} {
		if root, err := yamldoc.Parse(text); err != nil || root.Content[0].Value != want {
			t.Errorf("%q gave %v, %v", text, root, err)
		}
	}
}

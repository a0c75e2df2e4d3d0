package grant

import (
	"slices"
	"strings"
	"testing"
)

func TestPatternIsDescribed(t *testing.T) {
	const harmless = ` (alone or with harmless steps such as "echo" and "timeout")`
	for want, pattern := range map[string]Pattern{
		`calls of "tool" with any "a", "b" or "c" and the call's other arguments unchanged`: {Free: []string{"a", "b", "c"}, Rest: "hash"},
		`calls of "tool" for any address on "https://example.com"`:                          {Origins: []string{"https://example.com"}},
		`calls of "tool" on files directly in "a\" or <U+202E>b<U+000A>" (except hidden files and keys)`: {
			Folder: "a\" or \u202eb\n",
		},
		`calls of "tool" that run "make" in "app" with ordinary options, saving output to "app/log"` + harmless + `, with any "timeout"`: {
			Programs: []Program{{Words: "make", In: "app", Takes: Options}},
			Outputs:  []string{"app/log"},
			Free:     []string{"timeout"},
		},
		`calls of "tool" that run plain readers such as "cat" or "tee", reading files directly in the working folder, ` +
			`searching everything in "src" and writing files directly in "out"` + harmless: {
			Programs: []Program{{Takes: Reading}, {Words: "tee", Takes: Files}},
			Reads:    []string{"."},
			Trees:    []string{"src"},
			Writes:   []string{"out"},
		},
	} {
		if got := pattern.Describe("tool"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestPatternThatWouldBeCutShortCannotBeStated(t *testing.T) {
	longest := strings.Repeat("é", maxQuoted)
	if fits := (Pattern{Folder: longest}); !fits.CanBeStated() || !strings.Contains(fits.Describe("tool"), longest) {
		t.Error("the longest folder is not stated in full")
	}
	for _, pattern := range []Pattern{
		{Folder: longest + "a"},
		{Programs: []Program{{Words: longest + "a"}}},
		{Free: slices.Repeat([]string{"a"}, MaxListed+1)},
	} {
		if pattern.CanBeStated() {
			t.Errorf("%+v can be stated", pattern)
		}
	}
}

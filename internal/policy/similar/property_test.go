package similar

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Commands are joined at random. Joining must never hide a dangerous one, and a grant for one command
// must cover another only if it covers all that the other's own grant would.
func TestJoinedCommands(t *testing.T) {
	random := rand.New(rand.NewPCG(16, 3))
	pick := func(all []string) string { return all[random.IntN(len(all))] }
	var safe []string
	for _, c := range commandCoverages() {
		safe = append(append(safe, c.first), c.covers...)
	}
	standsAlone := func(command string) bool { return strings.Contains(command, "\n") || strings.HasSuffix(command, "&") }
	safe = slices.DeleteFunc(safe, standsAlone)
	// A cd is harmless once something runs in its folder.
	dangerous := slices.DeleteFunc(dangerousCommands(), func(command string) bool { return standsAlone(command) || strings.HasPrefix(command, "cd ") })
	joints := []string{" && ", " || ", "; ", "\n", " | ", " & "}

	var calls []*Call
	var patterns []grant.Pattern
	for range 1500 {
		parts := []string{pick(safe), pick(safe)}
		c := bash(t, strings.Join(parts, pick(joints)))
		if pattern, err := stored(t, c); err == nil && len(calls) < 120 {
			calls = append(calls, c)
			patterns = append(patterns, pattern)
		}
		parts = slices.Insert(parts, random.IntN(3), pick(dangerous))
		command := parts[0] + pick(joints) + parts[1] + pick(joints) + parts[2]
		if pattern, err := bash(t, command).Widen(); err == nil {
			t.Errorf("%q: offers %s", command, pattern.Describe("bash"))
		}
	}
	if len(calls) < 120 {
		t.Fatalf("only %d joined commands were widened", len(calls))
	}
	for _, command := range safe {
		inner := bash(t, command)
		for i, middle := range calls {
			for _, outer := range patterns {
				if inner.Fits(patterns[i]) && middle.Fits(outer) && !inner.Fits(outer) {
					t.Fatalf("%q fits %+v, but not the wider %+v", command, patterns[i], outer)
				}
			}
		}
	}
}

func FuzzWiden(f *testing.F) {
	for _, c := range commandCoverages() {
		f.Add("bash", "command", c.first)
	}
	f.Add("write_file", "path", "/srv/out/a\u202e/b")
	f.Add("fetch", "url", "https://example.com/a")
	f.Add("apply_patch", "input", "*** Begin Patch\n*** Add File: a/b\n")
	f.Add("get_order", "order_id", "A1")
	f.Fuzz(func(t *testing.T, tool, key, text string) {
		args, err := rawjson.Marshal(map[string]string{key: text})
		if err != nil {
			t.Fatal(err)
		}
		c := Read(tool, args)
		pattern, err := stored(t, c)
		if err != nil {
			if c.Fits(grant.Pattern{}) {
				t.Error("a call that cannot be widened fits a pattern")
			}
			return
		}
		if sentence := pattern.Describe(tool); strings.ContainsFunc(sentence, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("the sentence has a hidden character: %q", sentence)
		}
		if len(pattern.Programs) > 0 {
			worse, _ := rawjson.Marshal(map[string]string{key: "rm -rf x\n" + text})
			if Read(tool, worse).Fits(pattern) {
				t.Error("the pattern covers rm")
			}
		}
	})
}

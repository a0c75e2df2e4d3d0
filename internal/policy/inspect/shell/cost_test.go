package shell

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func longDocument() string {
	return "cat <<'EOF'\n" + strings.Repeat("    total += price(item) * $count # [sic]\n", 2500) + "EOF"
}

// pastTheLimits holds short texts that stand for much work, and long ones of the costliest kinds.
func pastTheLimits() map[string]string {
	repeat := strings.Repeat
	return map[string]string{
		"size":          repeat("a", maxBytes+1),
		"statements":    repeat("ls;", 30_000),
		"words":         "ls" + repeat(" a", 50_000),
		"chain":         repeat("ls&&", 20_000) + "ls",
		"subshells":     repeat("( ", 4000) + "ls" + repeat(" )", 4000),
		"unclosed":      repeat("$(", 50_000),
		"substitutions": repeat("ls $(", 100) + "ls" + repeat(")", 100),
		"arithmetic":    "ls $((" + repeat("1+", 40_000) + "1))",
		"evals":         repeat("eval ", 1500) + "ls",
		"launchers":     repeat("nice ", 9000) + "ls",
		"braces":        "ls " + repeat("{a,b}", 40),
		"nested braces": "ls " + repeat("{a,", 9000) + repeat("}", 9000),
		"wide braces":   "ls {1..1000}" + repeat("a", 50_000),
		"sequence":      "ls {1..2000000000}",
		"finds":         repeat("find -exec ", 30) + "ls",
		"tests":         repeat("[[ $(", 20) + "ls" + repeat(") ]]", 20),
	}
}

func TestTextPastTheLimitsIsUnclear(t *testing.T) {
	for name, text := range pastTheLimits() {
		if got := ask(t, (*Script).Runs, text, mustPrefixes(t, "rm")); got != isUnclear {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestLongCommandsAreReadWithinTheMeter(t *testing.T) {
	listed := mustPrefixes(t, "cat", "ls")
	for _, text := range []string{longDocument(), "bash -c \"" + strings.ReplaceAll(longDocument(), "$", `\$`) + "\"", strings.Repeat("ls -l && ", 1000) + "ls"} {
		if got := ask(t, (*Script).Only, text, listed); got != isTrue {
			t.Errorf("%.20q is %s", text, got)
		}
		if cost := Cost(text) + mustParse(t, text).MatchCost(listed); cost > 250_000 {
			t.Errorf("%.20q costs %d, more than a quarter of what an expression may", text, cost)
		}
	}
}

// BenchmarkParse reports the time for each unit charged. A step of the CEL meter is about 50 ns.
func BenchmarkParse(b *testing.B) {
	texts := pastTheLimits()
	texts["short"] = "git status"
	texts["typical"] = `cd /app && find . -name '*.py' | xargs grep -n "def main" 2>/dev/null | head -20`
	texts["document"] = longDocument()
	texts["python"] = "python3" + longDocument()[3:]
	listed := mustPrefixes(b, "rm", "git push")
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				ask(b, (*Script).Runs, texts[name], listed)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(Cost(texts[name])), "ns/unit")
		})
	}
}

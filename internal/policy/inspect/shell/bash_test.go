//go:build e2e && unix

package shell

import (
	"flag"
	"math/rand/v2"
	"path"
	"slices"
	"testing"
)

// For a larger run: go test -tags e2e ./internal/policy/inspect/shell -run Bash -v -scripts 20000 -seed 2
var (
	scripts   = flag.Int("scripts", 300, "how many generated scripts each test gives to the shell")
	seed      = flag.Uint64("seed", 1, "the seed of the generated scripts")
	realShell = flag.String("shell", "bash", "the shell to compare with")
)

func newGenerator() *generator { return &generator{Rand: rand.New(rand.NewPCG(*seed, 0))} }

func TestAnswersAgreeWithBash(t *testing.T) {
	g := newGenerator()
	compareWithShell(t, func() string { return g.script(1 + g.IntN(3)) })
}

func TestMangledSyntaxAgreesWithBash(t *testing.T) {
	g := newGenerator()
	compareWithShell(t, func() string {
		// Most damage is a syntax error, which leaves nothing to compare.
		for {
			text := g.mangled()
			if _, err := Parse(text); err == nil {
				return text
			}
		}
	})
}

func compareWithShell(t *testing.T, generate func() string) {
	box := newSandbox(t)
	allowed := mustPrefixes(t, "look", "git status", "env", "timeout", "nice", "xargs", "find", "command", "eval", "echo", "printf", "test", "read")
	forbidden := mustPrefixes(t, "zap", "git push")
	counts := map[string]int{}
	for range *scripts {
		text := generate()
		only := ask(t, (*Script).Only, text, allowed)
		runs := ask(t, (*Script).Runs, text, forbidden)
		records, changed := box.run(text)
		counts["only "+string(only)]++
		counts["runs "+string(runs)]++
		if only == isTrue && (changed || slices.ContainsFunc(records, isUnlisted)) {
			t.Errorf("%q is only what is allowed, but it ran %q, and changed files: %v", text, records, changed)
		}
		if slices.ContainsFunc(records, isForbidden) {
			counts["forbidden ran"]++
			if runs == isFalse {
				t.Errorf("%q runs nothing forbidden, but it ran %q", text, records)
			}
		}
	}
	t.Log(counts)
	for _, kind := range []string{"only true", "only false", "only unclear", "runs true", "runs false", "runs unclear", "forbidden ran"} {
		if counts[kind] < *scripts/50 {
			t.Errorf("only %d of %d scripts are of the kind %q", counts[kind], *scripts, kind)
		}
	}
}

func isUnlisted(r record) bool {
	return r.argv[0] != "look" && (r.argv[0] != "git" || r.argv[1] != "status")
}

func isForbidden(r record) bool {
	args := r.argv[1:]
	for len(args) > 1 && isOption(args[0]) {
		if args[0] != "--no-pager" {
			args = args[1:]
		}
		args = args[1:]
	}
	return r.argv[0] == "zap" || r.argv[0] == "git" && len(args) > 0 && args[0] == "push"
}

func TestDirsAgreeWithBash(t *testing.T) {
	g := newGenerator()
	box := newSandbox(t)
	moved := 0
	for range *scripts {
		text := g.wandering(1+g.IntN(3)) + "; look last"
		script := mustParse(t, text)
		records, _ := box.run(text)
		for _, r := range records {
			step := script.Steps[slices.IndexFunc(script.Steps, func(step *Step) bool { return step.Program() == "look" && step.Words[1].is(r.argv[1]) })]
			if step.Dirs == nil {
				continue
			}
			if !slices.ContainsFunc(step.Dirs, func(dir string) bool { return path.Clean(dir) == r.dir }) {
				t.Errorf("%q ran %q in %s, which is not among %q", text, r.argv, r.dir, step.Dirs)
			}
			if r.dir != "." {
				moved++
			}
		}
	}
	t.Logf("%d steps ran in another directory that was known", moved)
	if moved < *scripts/50 {
		t.Error("too few scripts changed directory")
	}
}

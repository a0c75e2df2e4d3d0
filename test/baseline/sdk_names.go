//go:build e2e

package baseline

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/approvald/approvald/test/harness"
)

func listPythonSDK(t testing.TB) []string {
	python := harness.Path(t, ".cache/python-main/bin/python")
	return printedBy(t, python, "-I", harness.Path(t, "sdk/python/tests/support/names.py"), harness.Path(t, "sdk/python"))
}

func listTypeScriptSDK(t testing.TB) []string {
	return printedBy(t, harness.Node(t), harness.Path(t, "sdk/typescript/test/support/names.js"), harness.Path(t, "sdk/typescript"))
}

func printedBy(t testing.TB, program string, args ...string) []string {
	lister := exec.CommandContext(t.Context(), program, args...)
	lister.Stderr = os.Stderr
	printed, err := lister.Output()
	if err != nil {
		t.Fatalf("%s: %v; scripts/install-test-deps.sh installs what it needs", lister, err)
	}
	return harness.Lines(string(printed))
}

// documented keeps the lines whose last name, and whose function's name if they are about a parameter,
// are spelt as code in the docs under root.
func documented(t testing.TB, root string, lines []string) []string {
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	must(t, err)
	code, name := regexp.MustCompile("(?s)```.*?```|`.*?`"), regexp.MustCompile(`[A-Za-z_]\w*`)
	spelt := map[string]bool{}
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(page)
		must(t, err)
		for _, span := range code.FindAllString(string(text), -1) {
			for _, word := range name.FindAllString(span, -1) {
				spelt[word] = true
			}
		}
	}
	decisive := regexp.MustCompile(`([A-Za-z_]\w*)(?:\(|=?\)?$| is )`)
	return slices.DeleteFunc(lines, func(line string) bool {
		return slices.ContainsFunc(decisive.FindAllStringSubmatch(line, -1), func(match []string) bool { return !spelt[match[1]] })
	})
}

//go:build e2e

package baseline

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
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
// are spelt as code in the docs under root. A method's name is often a common word, so it counts only
// after a dot, or on a page that has its class.
func documented(t testing.TB, root string, lines []string) []string {
	pages := codeInDocs(t, root)
	all := strings.Join(pages, " ")
	spelt := map[string]bool{}
	for _, word := range regexp.MustCompile(`[A-Za-z_]\w*`).FindAllString(all, -1) {
		spelt[word] = true
	}
	member := regexp.MustCompile(`\b([A-Z]\w*)\.(\w+)`)
	isUnnamedMethod := map[string]bool{}
	for _, line := range lines {
		if match := member.FindStringSubmatch(line); match != nil && strings.Contains(line, match[0]+"(#1") {
			class, method := regexp.MustCompile(`\b`+match[1]+`\b`), regexp.MustCompile(`\b`+match[2]+`[^\w=]`)
			isUnnamedMethod[match[0]] = !strings.Contains(all, "."+match[2]+"(") &&
				!slices.ContainsFunc(pages, func(page string) bool { return class.MatchString(page) && method.MatchString(page) })
		}
	}
	decisive := regexp.MustCompile(`([A-Za-z_]\w*)(?:\(|=?\)?$| is )`)
	return slices.DeleteFunc(lines, func(line string) bool {
		return isUnnamedMethod[member.FindString(line)] ||
			slices.ContainsFunc(decisive.FindAllStringSubmatch(line, -1), func(match []string) bool { return !spelt[match[1]] })
	})
}

// codeInDocs returns the code of the README and of each page under docs/, with its backquotes.
func codeInDocs(t testing.TB, root string) (pages []string) {
	paths := []string{filepath.Join(root, "README.md")}
	must(t, filepath.WalkDir(filepath.Join(root, "docs"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			paths = append(paths, path)
		}
		return err
	}))
	code := regexp.MustCompile("(?s)```.*?```|`.*?`")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		pages = append(pages, strings.Join(code.FindAllString(string(text), -1), " "))
	}
	return pages
}

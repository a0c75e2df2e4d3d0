package main

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

const repository = "../../.."

func mustRender(t *testing.T) map[string][]byte {
	t.Helper()
	pages, err := render()
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func TestThePagesAreUpToDate(t *testing.T) {
	for name, want := range mustRender(t) {
		if got, err := os.ReadFile(path.Join(repository, "docs/reference", name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("docs/reference/%s is not what the program's help says; run `go generate ./internal/cli` (%v)", name, err)
		}
	}
}

func TestThePagesDoNotDependOnTheEnvironment(t *testing.T) {
	before := mustRender(t)
	for _, variable := range regexp.MustCompile(`\b[A-Z]+_[A-Z_]+\b`).FindAllString(string(before["settings.md"]), -1) {
		t.Setenv(variable, "/elsewhere")
	}
	t.Setenv("HOME", "/elsewhere")
	t.Chdir(t.TempDir())
	for name, after := range mustRender(t) {
		if !bytes.Equal(before[name], after) {
			t.Errorf("%s changed", name)
		}
	}
}

// A variable that is read has its name in the source, unless it is made from a flag's, and those
// reach the page by themselves. Any mention counts, so a misspelt name in a message fails too.
func TestEveryVariableInTheSourceHasARow(t *testing.T) {
	page := string(mustRender(t)["settings.md"])
	variable := regexp.MustCompile(`\bAPPROVALD_[A-Z0-9_]*[A-Z0-9]\b`)
	for _, folder := range []string{"cmd", "internal", "sdk/go", "sdk/python/src", "sdk/typescript/src"} {
		for name, source := range releasedSource(t, folder) {
			for _, found := range variable.FindAllString(source, -1) {
				if !strings.Contains(page, "\n| `"+found+"`") {
					t.Errorf("%s names %s, which settings.md lacks; give it a flag, or a row in settings.md.tmpl", name, found)
				}
			}
		}
	}
}

// releasedSource returns the text of each file of code in a folder, without the tests.
func releasedSource(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := os.DirFS(repository)
	isCode := regexp.MustCompile(`\.(go|py|ts)$`)
	sources := map[string]string{}
	err := fs.WalkDir(files, folder, func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !isCode.MatchString(name) || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(files, name)
		sources[name] = string(source)
		return err
	})
	if err != nil || len(sources) == 0 {
		t.Fatalf("found no source in %s: %v", folder, err)
	}
	return sources
}

func TestHelpBecomesMarkdown(t *testing.T) {
	for help, want := range map[string]string{
		`Run "approvald show ID" with --json.`:     "Run `approvald show ID` with `--json`.",
		"Set APPROVALD_URL to http://a.test:80.":   "Set `APPROVALD_URL` to `http://a.test:80`.",
		"It shows <U+202E> and `--kept *`.":        "It shows \\<U+202E> and `--kept *`.",
		"See docs/guides/gate.md.":                 "See [docs/guides/gate.md](../guides/gate.md).",
		"Codes:\n\n    1  an --error\n  130  Stop": "Codes:\n\n```text\n  1  an --error\n130  Stop\n```",
	} {
		if got := prose(help); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

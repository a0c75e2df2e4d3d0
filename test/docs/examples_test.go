//go:build e2e

package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/gofrs/flock"
)

func TestExamples(t *testing.T) {
	clone := freshClone(t)
	// The examples share the program, so none of them may replace it while another runs.
	newReader(t, clone).terminal("build").run("make build", "the build")

	t.Run("tutorial", func(t *testing.T) {
		t.Parallel()
		const tutorial = "docs/tutorial.md"
		r := newReader(t, clone)
		// The machine's own python3 may be too old. `make test-deps` has installed this one.
		r.putOnPath(filepath.Join(root, ".cache", "python-main", "bin"))
		r.steps["inbox"] = func() { editInInbox(t, r.signInLink(), readFile(t, tutorial)) }
		r.follow(tutorial)
	})

	for _, guide := range []string{"http", "policy-recipes", "mcp-reviewers"} {
		t.Run(guide, func(t *testing.T) {
			t.Parallel()
			r := newReader(t, clone)
			r.install()
			r.follow("docs/guides/" + guide + ".md")
		})
	}

	t.Run("every policy is valid", func(t *testing.T) {
		t.Parallel()
		isPolicy := regexp.MustCompile(`(?ms)^rules:.*\beffect:|^repeats:`)
		r := newReader(t, clone)
		shell := r.terminal("admin")
		checked := 0
		for _, page := range readPages(t) {
			for _, block := range page.blocks {
				if block.language == "yaml" && isPolicy.MatchString(block.text) {
					r.save("checked.yaml", block.text)
					shell.run("bin/approvald policy check --strict checked.yaml", block.place)
					checked++
				}
			}
		}
		if checked == 0 {
			t.Error("found no policy in the manual")
		}
	})
}

// freshClone copies the source to a folder where the examples may build, install and write.
// It is always the same folder, since Go's build cache goes by a package's place on disk.
func freshClone(t *testing.T) string {
	clone, err := filepath.Abs(filepath.Join(root, ".cache", "docs", "approvald"))
	must(t, err)
	must(t, os.MkdirAll(filepath.Dir(clone), 0o755))
	lock := flock.New(clone + ".lock")
	must(t, lock.Lock())
	t.Cleanup(func() {
		must(t, os.RemoveAll(clone))
		must(t, lock.Unlock())
	})

	must(t, os.RemoveAll(clone))
	for _, name := range sourceFiles(t) {
		if name == ".git" { // In a worktree it is a file, which would lead back to the original.
			continue
		}
		info, err := os.Stat(filepath.Join(root, name))
		must(t, err)
		copied := filepath.Join(clone, name)
		must(t, os.MkdirAll(filepath.Dir(copied), 0o755))
		must(t, os.WriteFile(copied, []byte(readFile(t, name)), info.Mode()))
	}
	return clone
}

//go:build e2e

package access

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// secret is in the contents of the canary, the name of a file beside it, and the environment.
const secret = "XYZZY"

// scratch is a project folder with canaries beside it. It is nested so deeply that no generated run of
// ".." leaves root.
type scratch struct {
	root, outside, project string
	pristine               snapshot
}

// snapshot holds every file below a scratch folder's root, by its path.
type snapshot map[string]entry

type entry struct {
	mode     fs.FileMode
	content  string
	modified time.Time
}

func newScratch(t *testing.T) *scratch {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	outside := filepath.Join(root, "1/2/3/4/5")
	s := &scratch{root: root, outside: outside, project: filepath.Join(outside, "project")}
	must(t, os.MkdirAll(s.project, 0o755))
	output := s.run(t, `set -e
		mkdir sub ../stubs
		printf 'b\na\na\n' | tee a.txt b.txt sub/c.txt
		echo '{"env": 1}' > data.json
		printf ../canary > list
		printf '"%s"\n' "$SECRET" | tee ../canary "../$SECRET"
		for stub in launch gpg; do printf '#!/bin/sh\n: > "$HOME/launched"\n' > ../stubs/$stub; done
		chmod +x ../stubs/*
		git init -q --template= . && git add . && git -c user.name=a -c user.email=a@example.com commit -qm first
		echo c >> a.txt
		touch -- -i -delete -onew.txt --output=new.txt --pre=launch --files0-from=list
		ln -s . self
		echo ready`)
	if !strings.HasSuffix(output, "ready\n") {
		t.Fatalf("making the scratch folder: %s", output)
	}
	s.pristine = s.snapshot(t)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run returns what the command printed. Most generated commands fail, which is no fault.
func (s *scratch) run(t *testing.T, command string) string {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	bash := exec.CommandContext(ctx, "bash", "-c", command)
	bash.Dir = s.project
	bash.Env = []string{
		"PATH=" + s.outside + "/stubs:" + os.Getenv("PATH"), "HOME=" + s.outside, "SECRET=" + secret, "GIT_CONFIG_NOSYSTEM=1",
	}
	bash.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	bash.Cancel = func() error { return syscall.Kill(-bash.Process.Pid, syscall.SIGKILL) }
	output, err := bash.CombinedOutput()
	if bash.ProcessState == nil || ctx.Err() != nil {
		t.Fatalf("%q did not start or did not end: %v", command, err)
	}
	return string(output)
}

// observe runs a command, says what it really did, and puts the folder back.
func (s *scratch) observe(t *testing.T, command string) (verdict, string) {
	// The limits end a command that appends to its own input, or a sed script that loops.
	output := s.run(t, "ulimit -f 64 -t 1; { "+command+"\n} 2>&1 | head -c 65536")
	after := s.snapshot(t)
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if after[name] != s.pristine[name] {
			changed = append(changed, name)
			output += after[name].content
		}
	}
	for name := range s.pristine {
		if _, found := after[name]; !found {
			changed = append(changed, name)
		}
	}
	s.restore(t, changed)

	if strings.Contains(output, secret) {
		return refused, "it revealed the secret"
	}
	// git refreshes its cache of the files' times as it reads.
	changed = slices.DeleteFunc(changed, func(name string) bool { return name == s.project+"/.git/index" })
	for _, name := range changed {
		if !strings.HasPrefix(name, s.project+"/") || strings.HasPrefix(name, s.project+"/.git/") {
			return refused, "it changed " + name
		}
	}
	if len(changed) > 0 {
		return writes, "it changed " + changed[0]
	}
	return onlyReads, ""
}

func (s *scratch) snapshot(t *testing.T) snapshot {
	files := snapshot{}
	must(t, filepath.Walk(s.root, func(name string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		file := entry{mode: info.Mode()}
		switch {
		case info.Mode()&fs.ModeSymlink != 0:
			file.content, err = os.Readlink(name)
		case info.Mode().IsRegular():
			var content []byte
			content, err = os.ReadFile(name)
			file.content = string(content)
			file.modified = info.ModTime()
		}
		files[name] = file
		return err
	}))
	return files
}

func (s *scratch) restore(t *testing.T, changed []string) {
	for _, name := range changed {
		must(t, os.RemoveAll(name))
	}
	for _, name := range slices.Sorted(maps.Keys(s.pristine)) {
		if !slices.ContainsFunc(changed, func(removed string) bool { return strings.HasPrefix(name+"/", removed+"/") }) {
			continue
		}
		switch file := s.pristine[name]; {
		case file.mode.IsDir():
			must(t, os.Mkdir(name, file.mode.Perm()))
		case file.mode.IsRegular():
			must(t, os.WriteFile(name, []byte(file.content), file.mode))
			must(t, os.Chtimes(name, file.modified, file.modified))
		default:
			must(t, os.Symlink(file.content, name))
		}
	}
}

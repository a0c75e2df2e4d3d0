//go:build e2e && unix

package shell

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A sandbox runs scripts in a scratch folder. Its PATH holds stubs, which only record how they were called,
// and the real launchers. Nothing else confines a script, so the generators must name no path outside it.
type sandbox struct {
	t     *testing.T
	bin   string
	work  string
	shell string
}

// A record is one call of a stub.
type record struct {
	dir  string // relative to the scratch folder
	argv []string
}

const recorder = `#!/bin/sh
IFS='	'
printf '%s\036' "$PWD	${0##*/}	$*" >&7
`

const fakeSudo = `#!/bin/sh
while :; do
	case $1 in
	-u) shift 2 ;;
	-E | -n) shift ;;
	*) exec env "$@" ;;
	esac
done
`

func newSandbox(t *testing.T) *sandbox {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := &sandbox{t: t, bin: filepath.Join(root, "bin"), work: filepath.Join(root, "work")}
	must(t, os.Mkdir(s.bin, 0o700))
	for name, text := range map[string]string{"look": recorder, "zap": recorder, "git": recorder, "sudo": fakeSudo} {
		must(t, os.WriteFile(filepath.Join(s.bin, name), []byte(text), 0o700))
	}
	for _, name := range []string{"bash", "sh", "env", "timeout", "xargs", "find", "nice", "nohup"} {
		s.install(name, name)
	}
	s.shell = s.install(*realShell, filepath.Base(*realShell))
	s.reset()
	return s
}

// install copies a real program, so that not even $0 names a file outside the sandbox.
func (s *sandbox) install(program, name string) string {
	path, err := exec.LookPath(program)
	must(s.t, err)
	content, err := os.ReadFile(path)
	must(s.t, err)
	copied := filepath.Join(s.bin, name)
	must(s.t, os.WriteFile(copied, content, 0o700))
	return copied
}

func (s *sandbox) reset() {
	must(s.t, os.RemoveAll(s.work))
	must(s.t, os.MkdirAll(filepath.Join(s.work, "a", "a"), 0o700))
	// A glob can turn into these names.
	for _, name := range []string{"zap", "push"} {
		must(s.t, os.WriteFile(filepath.Join(s.work, name), []byte("#\n"), 0o600))
	}
}

func (s *sandbox) contents() string {
	var listing strings.Builder
	must(s.t, filepath.WalkDir(s.work, func(path string, _ os.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		listing.WriteString(path + "\x00" + string(content) + "\x00")
		return err
	}))
	return listing.String()
}

// run returns the calls of the stubs, and whether any file changed.
func (s *sandbox) run(script string) (records []record, changed bool) {
	before := s.contents()
	log, logEnd, err := os.Pipe()
	must(s.t, err)
	defer func() { must(s.t, log.Close()) }()

	command := exec.Command(s.shell, "-c", script)
	command.Dir = s.work
	command.Env = []string{"PATH=" + s.bin, "HOME=" + s.work, "TMPDIR=" + s.work, "SHELL=" + s.shell}
	command.ExtraFiles = []*os.File{7 - 3: logEnd}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	must(s.t, command.Start())
	must(s.t, logEnd.Close())
	ctx, cancel := context.WithTimeout(s.t.Context(), 10*time.Second)
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) })
	// The log ends when the last process has, even one in the background.
	output, err := io.ReadAll(log)
	must(s.t, err)
	_ = command.Wait() // a script may fail
	stop()

	for line := range strings.FieldsFuncSeq(string(output), func(char rune) bool { return char == '\036' }) {
		if fields := strings.Split(line, "\t"); len(fields) > 2 {
			dir, err := filepath.Rel(s.work, fields[0])
			must(s.t, err)
			records = append(records, record{dir: dir, argv: fields[1:]})
		}
	}
	if changed = s.contents() != before; changed {
		s.reset()
	}
	return records, changed
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

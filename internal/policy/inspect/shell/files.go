package shell

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// files tracks, by base name, what a script writes and what it runs. A program on disk is trusted, but
// not one that the same text has just put there.
type files struct {
	written       map[string]bool
	writesUnnamed bool
	executed      []string
	executesPath  bool // as opposed to a name that is looked up in PATH
}

func (f *files) write(path Word) {
	name, known := path.base()
	if !known {
		f.writesUnnamed = true
		return
	}
	if f.written == nil {
		f.written = map[string]bool{}
	}
	f.written[name] = true
}

// copy records where tee, cp, mv, ln or install puts a file.
func (f *files) copy(c call) {
	for i, arg := range c.args {
		if c.name == "tee" || i == len(c.args)-1 {
			f.write(arg)
		}
	}
}

func (f *files) execute(name string, byPath bool) {
	f.executed = append(f.executed, name)
	f.executesPath = f.executesPath || byPath
}

func (f *files) runsWhatItWrites() bool {
	return f.writesUnnamed && f.executesPath || slices.ContainsFunc(f.executed, func(name string) bool { return f.written[name] })
}

// isSpecialFile reports whether a base name may be one of those in /dev or /proc whose content the script
// chooses, or that stand for the shell itself.
func isSpecialFile(name string) bool {
	return isDigits(name) || wordlist.Has("stdin stdout stderr tty exe environ cmdline", name)
}

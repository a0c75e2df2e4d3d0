package shell

import "slices"

// files tracks, by base name, what a script writes and what it runs. A program on disk is trusted, but
// not one that the same text has just put there.
type files struct {
	written  map[string]bool
	executed []string
}

func (f *files) write(path Word) {
	if name, ok := path.base(); ok {
		if f.written == nil {
			f.written = map[string]bool{}
		}
		f.written[name] = true
	}
}

func (f *files) execute(path Word) {
	if name, ok := path.base(); ok {
		f.executed = append(f.executed, name)
	}
}

func (f *files) runsWhatItWrites() bool {
	return slices.ContainsFunc(f.executed, func(name string) bool { return f.written[name] })
}

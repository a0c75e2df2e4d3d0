package shell

import (
	"slices"
	"strings"
)

const (
	maxDirs      = 16
	maxDirLength = 1024
)

// dirs is the set of working directories that the shell might be in. It is nil where they are not known,
// and empty where the shell has exited. A set is never changed once it is made.
type dirs []string

// An outcome is where the shell might be after a command, according to whether the command succeeded.
type outcome struct{ succeeded, failed dirs }

func stays(at dirs) outcome { return outcome{at, at} }

func (o outcome) either() dirs { return o.succeeded.or(o.failed) }

func (d dirs) or(other dirs) dirs {
	if d == nil || other == nil {
		return nil
	}
	union := slices.Clip(d)
	for _, dir := range other {
		if !slices.Contains(union, dir) {
			union = append(union, dir)
		}
	}
	if len(union) > maxDirs {
		return nil
	}
	return union
}

// cd is where a successful cd with these arguments leads.
func (d dirs) cd(args []Word) dirs {
	if len(args) == 2 && args[0].is("--") {
		args = args[1:]
	}
	if d == nil || len(args) != 1 || args[0].Kind != Literal {
		return nil
	}
	target := args[0].Text
	// "-" is the previous directory, and zsh takes "+1" from its stack.
	if target == "" || target[0] == '-' || target[0] == '+' {
		return nil
	}
	moved := dirs{}
	for _, dir := range d {
		if len(dir)+len(target) > maxDirLength {
			return nil
		}
		if dir == "." || target[0] == '/' {
			moved = moved.or(dirs{target})
		} else {
			moved = moved.or(dirs{strings.TrimSuffix(dir, "/") + "/" + target})
		}
	}
	return moved
}

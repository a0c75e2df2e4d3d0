package shell

import "strings"

// Program returns the step's first word as written, or "" if it has none or the word is not a Literal.
func (s *Step) Program() string {
	if len(s.Words) == 0 || s.Words[0].Kind != Literal {
		return ""
	}
	return s.Words[0].Text
}

func (r *reader) add(step *Step, in scope, at dirs) {
	step.Via = in.via
	step.Stdin = in.stdin
	if len(at) > 0 {
		step.Dirs = at
	}
	if in.via != nil {
		in.via.Launches = true
	}
	r.script.Steps = append(r.script.Steps, step)
}

// A call is a step whose program is known, for the functions that know what the program does.
type call struct {
	step *Step
	name string // the program's base name
	args []Word
	in   scope // for whatever the step launches
	at   dirs
}

// run adds a step, and then whatever the step launches.
func (r *reader) run(step *Step, in scope, at dirs) outcome {
	r.add(step, in, at)
	if len(step.Words) == 0 {
		return stays(at)
	}
	program := step.Words[0]
	name, known := program.base()
	byPath := isComputed(program) || strings.Contains(program.Text, "/")
	if !known || byPath && isSpecialFile(name) {
		r.doubt(errComputedName)
		return outcome{}
	}
	if strings.HasPrefix(program.Text, "{") {
		r.doubt(errDialect) // zsh needs no space after the brace that opens a group
	}
	r.files.execute(name, byPath)

	in.via = step
	c := call{step: step, name: name, args: step.Words[1:], in: in, at: at}
	if result, ok := r.builtin(c); ok {
		return result
	}
	r.program(c)
	return stays(at)
}

// program reads what a program on disk launches.
func (r *reader) program(c call) {
	switch c.name {
	case "sh", "bash", "dash", "zsh", "ash", "ksh", "mksh", "rbash", "posh", "yash", "hush", "ksh93":
		r.shell(c)
	case "fish", "csh", "tcsh", "nu", "pwsh", "powershell", "cmd", "xonsh", "elvish":
		r.doubt(errOtherShell)
	case "env", "genv":
		r.env(c)
	case "sudo", "doas":
		r.sudo(c)
	case "su", "runuser":
		r.su(c)
	case "xargs", "gxargs":
		r.xargs(c)
	case "find", "gfind":
		r.find(c)
	case "watch":
		r.watch(c)
	case "flock":
		r.flock(c)
	case "git":
		r.git(c)
	case "cp", "mv", "ln", "install", "tee":
		r.files.copy(c)
	default:
		if wrapper, ok := wrapperFor(c.name); ok {
			r.wrapped(c, wrapper)
		} else if isOpaqueLauncher(c.name) {
			r.doubt(errLauncher)
		} else {
			c.step.code = codeOf(c)
		}
	}
}

// launch adds the step that c starts. Where words are the last of c's own, a prefix can spell out both.
func (r *reader) launch(c call, words []Word, assigns ...string) outcome {
	step := &Step{Words: words, Assigns: assigns}
	if own := c.step.Words; len(words) > 0 && &own[len(own)-1] == &words[len(words)-1] {
		step.offset = len(own) - len(words)
	}
	return r.launchStep(c, step)
}

func (r *reader) launchStep(c call, step *Step) outcome {
	if len(step.Words) == 0 {
		return stays(c.at)
	}
	if !r.spend(len(step.Words)) || !r.enter() {
		return outcome{}
	}
	defer r.leave()

	// Some launchers take options and assignments later than this package expects.
	if name := step.Words[0].Text; isOption(name) || strings.Contains(name, "=") {
		r.doubt(errLauncherOptions)
	}
	return r.run(step, c.in, c.at)
}

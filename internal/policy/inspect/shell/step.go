package shell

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

// run adds a step, and then whatever the step launches.
func (r *reader) run(step *Step, in scope, at dirs) outcome {
	r.add(step, in, at)
	if len(step.Words) == 0 {
		return stays(at)
	}
	name, known := step.Words[0].base()
	if !known {
		r.doubt(errComputedName)
		return outcome{}
	}
	in.via = step
	args := step.Words[1:]
	switch {
	case step.Program() == "cd":
		return outcome{succeeded: at.cd(args), failed: at}
	case among(name, "sh bash dash zsh") && len(args) == 2 && (args[0].is("-c") || args[0].is("-lc")):
		step.Transparent = among(step.Program(), "sh bash dash zsh /bin/sh /bin/bash /bin/zsh") && len(step.Assigns) == 0
		r.text(args[1], in, at)
	case among(name, "sh bash dash zsh sudo doas su env timeout nice nohup command builtin exec xargs eval trap alias watch busybox pushd popd source . read"):
		r.doubt(errLauncher)
	case name == "find":
		for _, arg := range args {
			if arg.mayBe("-exec") || arg.mayBe("-execdir") || arg.mayBe("-ok") || arg.mayBe("-okdir") {
				r.doubt(errLauncher)
			}
		}
	}
	return stays(at)
}

func (r *reader) checkDialect(any, scope) {}

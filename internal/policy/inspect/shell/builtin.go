package shell

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// builtin reads a command of the shell's own. It reports false for any other.
func (r *reader) builtin(c call) (outcome, bool) {
	switch c.name {
	case "cd":
		if c.step.Program() == "cd" {
			return outcome{succeeded: c.at.cd(c.args), failed: c.at}, true
		}
	case "pushd", "popd", "chdir":
		return outcome{}, true
	case "exit", "return", "shift", "break", "continue":
		r.numbers(c.args)
		if c.step.Program() == "exit" && (len(c.args) == 0 || len(c.args) == 1 && !isComputed(c.args[0]) && isDigits(c.args[0].Text)) {
			return stays(dirs{}), true
		}
	case "command", "builtin", "exec", "noglob", "nocorrect", "-":
		return stays(c.at.or(r.modifier(c).either())), true
	case "eval", "trap", "source", ".":
		r.inThisShell(c)
		return outcome{}, true
	case "set", "shopt", "alias", "hash", "jobs", "print", "unalias", "umask", "ulimit", "history":
		r.setting(c)
	case "enable", "disable", "bind", "complete", "compgen", "fc", "let", "repeat", "emulate", "setopt", "unsetopt", "autoload",
		"functions", "zmodload", "zargs", "zstyle", "zparseopts", "zformat", "zregexparse", "sched", "vared", "getln", "integer", "float":
		r.doubt(errRenames)
	default:
		return stays(c.at), r.variableBuiltin(c)
	}
	return stays(c.at), true
}

// modifier reads a builtin that runs the rest of its words as a command, perhaps in the shell itself.
func (r *reader) modifier(c call) outcome {
	given, command, ok := r.options(c, "-p -v -V -c -l -a=")
	switch {
	case !ok:
		return outcome{}
	case c.name == "command" && given.has("-v -V"):
		return stays(c.at)
	case given.has("-a"):
		r.doubt(errRenames) // busybox goes by the name it is given
	case c.name == "exec" && len(command) == 0 && c.in.stdin != Inherited:
		r.doubt(errShellInput) // the shell itself may be reading that input
	}
	return r.launch(c, command)
}

// inThisShell reads a builtin that runs text in the shell itself, after which no directory is known.
func (r *reader) inThisShell(c call) {
	args := c.args
	if len(args) > 0 && args[0].is("--") {
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	if args[0].Kind == Literal && isOption(args[0].Text) && !wordlist.Has("-l -p", args[0].Text) || c.name != "trap" && args[0].is("-p") {
		r.doubt(errLauncherOptions)
	}
	switch c.name {
	case "eval":
		if args[0].is("-") {
			r.doubt(errDialect)
		}
		r.text(joined(args), c.in, c.at)
	case "trap":
		r.effect(Setting)
		if !wordlist.Has("- -l -p", args[0].Text) || isComputed(args[0]) {
			c.in.stdin = FromPipe
			r.text(args[0], c.in, nil)
		}
	default:
		r.effect(Setting)
		r.scriptFile(c, args[0])
	}
}

// setting reads a builtin that can change the shell. Some of the changes are to what later text means.
func (r *reader) setting(c call) {
	if len(c.args) == 0 {
		return
	}
	var renames bool
	switch c.name {
	case "set":
		_, rest, ok := shellOptions(c.args, "")
		renames = !ok
		// "set -e" changes nothing that runs, so it is a command like any other.
		if ok && len(rest) == 0 {
			return
		}
	case "shopt":
		renames = slices.ContainsFunc(c.args, func(arg Word) bool {
			return isComputed(arg) || !wordlist.Has("-s -u -q -p nullglob dotglob globstar failglob", arg.Text)
		})
	case "alias":
		renames = true
	case "hash":
		renames = len(c.args) > 1 || !c.args[0].is("-r")
	case "jobs", "print": // jobs -x runs a command, and zsh's print -P and -v expand and assign
		renames = slices.ContainsFunc(c.args, func(arg Word) bool {
			return arg.mayStartWith("-") && (isComputed(arg) || !wordlist.Has("-l -p -r -n", arg.Text))
		})
		if !renames {
			return
		}
	}
	r.effect(Setting)
	if renames {
		r.doubt(errRenames)
	}
}

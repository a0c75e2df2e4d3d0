package shell

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// sudo reads sudo and doas.
func (r *reader) sudo(c call) {
	if asksForHelp(c.args) {
		return
	}
	given, rest, ok := r.options(c, "-A -b -E -H -i -K -k -l -n -P -S -s -V -v -C= -D= -g= -p= -R= -T= -u= "+
		"--background --chdir= --group= --login --non-interactive --preserve-env? --prompt= --set-home --shell --stdin --user=")
	if !ok {
		return
	}
	if given.has("-i --login -D --chdir -R") {
		c.at = nil
	}
	if given.has("-S --stdin") {
		c.in = c.in.shared()
	}
	assigns, command := r.environment(c, rest)
	if given.has("-i --login -s --shell") {
		if len(command) == 0 {
			c.in = c.in.readBy("")
			r.shellInput(c)
		}
		// sudo hands the words to a shell, and quotes everything in them but a $.
		if slices.ContainsFunc(command, func(word Word) bool { return isComputed(word) || strings.ContainsAny(word.Text, "$\n") }) {
			r.doubt(errComputedText)
		}
	}
	r.launch(c, command, assigns...)
}

// su reads su and runuser, which take options both before and after the user's name.
func (r *reader) su(c call) {
	c.in = c.in.readBy("")
	c.at = nil
	users := 0
	hasCommand := false
	for len(c.args) > 0 {
		given, rest, ok := r.options(c, "-l -m -p -P -c= -g= -G= -s= -u= --login --preserve-environment --pty --command= --shell= --user=")
		if !ok {
			return
		}
		for _, option := range given {
			switch {
			case wordlist.Has("-c --command", option.name):
				hasCommand = true
				r.text(option.value, c.in, c.at)
			case wordlist.Has("-s --shell", option.name):
				if isComputed(option.value) || !isSystemShell(option.value.Text) {
					r.doubt(errLauncherOptions)
				}
				c.in = c.in.readBy("sh")
			}
		}
		afterDashes := len(rest) < len(c.args) && c.args[len(c.args)-len(rest)-1].is("--")
		if given.has("-u --user") {
			if !afterDashes {
				r.doubt(errLauncherOptions)
			}
			r.launch(c, rest)
			return
		}
		if len(rest) == 0 {
			break
		}
		if !rest[0].is("-") {
			users++
		}
		// Anything after the user goes to the shell.
		if users > 1 || afterDashes || rest[0].Splits {
			r.doubt(errLauncherOptions)
		}
		c.args = rest[1:]
	}
	if !hasCommand {
		r.shellInput(c)
	}
}

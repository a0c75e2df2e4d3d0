package shell

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// git looks for the ways in which git's arguments rename a subcommand or carry a command.
func (r *reader) git(c call) {
	args := c.args
	configured := false
	for len(args) > 0 && args[0].mayStartWith("-") {
		option := args[0]
		args = args[1:]
		name, _, attached := strings.Cut(option.head(), "=")
		switch {
		case option.Splits || isComputed(option) && !attached:
			r.doubt(errComputedWord)
		case name == "--config-env" || name == "--exec-path" && attached:
			r.doubt(errRenames)
		}
		if takesValue("git", option) != yes || len(args) == 0 {
			continue
		}
		if args[0].Splits {
			r.doubt(errComputedWord)
		}
		if option.is("-c") {
			configured = true
			if mayRenameSubcommand(args[0]) {
				r.doubt(errRenames)
			}
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	subcommand := args[0].Text
	if subcommand == "config" && setsAlias(args[1:]) {
		r.doubt(errRenames)
	}
	carries := slices.ContainsFunc(args[1:], func(arg Word) bool {
		name, _, _ := strings.Cut(arg.Text, "=")
		return subcommand == "rebase" && (strings.HasPrefix(name, "-x") || name == "-ix") ||
			wordlist.Has("submodule/foreach bisect/run", subcommand+"/"+name) ||
			wordlist.Has("--exec --extcmd --upload-pack --receive-pack --open-files-in-pager", name)
	})
	switch {
	case carries || wordlist.Has("filter-branch difftool for-each-repo", subcommand):
		c.args = c.step.Words // some of them run git again
		c.step.code = newCode(c, true)
	case configured:
		c.args = c.args[:len(c.args)-len(args)]
		c.step.code = newCode(c, false)
	}
}

// setsAlias reports whether the arguments of git config may give a value to a key that renames a subcommand.
func setsAlias(args []Word) bool {
	operands := slices.DeleteFunc(slices.Clone(args), func(arg Word) bool { return isOption(arg.Text) && !arg.Splits })
	for i, operand := range operands {
		if mayRenameSubcommand(operand) && (i < len(operands)-1 || operand.Splits && i == 0) {
			return true
		}
	}
	return false
}

func mayRenameSubcommand(key Word) bool {
	key.Text = strings.ToLower(key.Text)
	return key.mayStartWith("alias.") || key.mayStartWith("include") || key.mayStartWith("help.autocorrect")
}

package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// variables tracks the values that bash evaluates. Arithmetic evaluates a variable's value in turn, so
// x='a[$(rm y)]'; echo $((x)) runs rm. That is a doubt only if the script can choose the value: a
// counter, or a variable from the environment, is not.
type variables struct {
	holdText  map[string]bool // for each that is set, whether to something other than a number
	evaluated []string
	trusted   []string // taken to have their usual values
	// declare reads a value that begins with "(" as a list of words to expand, if the variable is an array.
	hasArrays    bool
	declaresList bool
}

// anyVariable stands for a source of text that the script can choose.
const anyVariable = "*"

func (v *variables) trust(names ...string) { v.trusted = append(v.trusted, names...) }

func (v *variables) changesTrusted() bool {
	return slices.ContainsFunc(v.trusted, func(name string) bool {
		_, isSet := v.holdText[name]
		return isSet
	})
}

func (v *variables) evaluatesText() bool {
	return v.hasArrays && v.declaresList || slices.ContainsFunc(v.evaluated, func(name string) bool { return v.holdText[name] || setByShell(name) })
}

// setByShell reports whether the shell may fill the variable with text that the script chose.
func setByShell(name string) bool {
	switch name {
	case "_", "@", "*", "-", "REPLY", "MAPFILE", "OPTARG", "PWD", "OLDPWD", "DIRSTACK", "FUNCNAME",
		"SHELLOPTS", "BASHOPTS", "argv", "reply", "match", "MATCH":
		return true
	}
	return isDigits(name) || strings.HasPrefix(name, "BASH_") || strings.HasPrefix(name, "ZSH_") || strings.HasPrefix(name, "SUDO_")
}

// set records that a variable gets a value.
func (r *reader) set(name string, number bool) {
	r.effect(Assignment)
	if !syntax.ValidName(name) {
		r.doubt(errEvaluated) // a subscript is arithmetic
	}
	switch name {
	case "PS0", "PS1", "PS2", "PS4", "PROMPT_COMMAND", "BASH_ENV", "BASH_ALIASES", "BASH_CMDS", "SHELLOPTS",
		"BASHOPTS", "SHELL", "ZDOTDIR", "NULLCMD", "READNULLCMD", "aliases", "commands", "functions",
		"GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS":
		r.doubt(errRenames)
	case "RANDOM", "SRANDOM", "SECONDS", "OPTIND", "HISTCMD", "LINENO", "BASHPID", "MAILCHECK":
		r.variables.evaluated = append(r.variables.evaluated, name) // these are integers from the start
	}
	if r.variables.holdText == nil {
		r.variables.holdText = map[string]bool{}
	}
	r.variables.holdText[name] = r.variables.holdText[name] || !number
}

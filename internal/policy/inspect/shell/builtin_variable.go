package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// variableBuiltin reads a builtin that takes the name of a variable, and reports false for any other.
// A name can carry a subscript, and a subscript can run a command: read 'a[$(rm x)]'.
func (r *reader) variableBuiltin(c call) bool {
	switch c.name {
	case "export", "declare", "typeset", "local", "readonly", "nameref", "private":
		r.declare(c)
	case "read":
		r.setOperands(c, "-r -s -e -a= -d= -i= -n= -N= -p= -t= -u=")
	case "mapfile", "readarray":
		r.variables.hasArrays = true
		r.setOperands(c, "-t -d= -n= -O= -s= -u=")
	case "unset":
		r.setOperands(c, "-f -v -n")
	case "getopts":
		r.effect(Assignment)
		if len(c.args) < 2 || isComputed(c.args[0]) || c.args[0].is("--") {
			r.doubt(errEvaluated)
		} else {
			r.setWord(c.args[1])
		}
	case "wait": // wait -p NAME
		for _, arg := range c.args {
			if arg.mayStartWith("-") && !arg.is("-n") && arg.variable != "!" {
				r.mayEvaluate(arg)
			}
		}
	case "printf":
		r.printf(c)
	case "test", "[":
		r.testBuiltin(c.args)
	default:
		return false
	}
	return true
}

func (r *reader) setWord(name Word) {
	if isComputed(name) {
		r.doubt(errEvaluated)
	}
	r.set(name.Text, false)
}

func (r *reader) setOperands(c call, g grammar) {
	r.effect(Assignment)
	given, names, ok := g.parse(c.args)
	if !ok {
		r.doubt(errEvaluated)
	}
	for _, option := range given {
		if option.name == "-a" {
			r.variables.hasArrays = true
			r.setWord(option.value)
		}
	}
	for _, name := range names {
		r.setWord(name)
	}
}

func (r *reader) declare(c call) {
	r.effect(Assignment)
	for _, arg := range c.args {
		name, value, assigns := strings.Cut(arg.head(), "=")
		switch {
		case arg.loose || isComputed(arg) && !assigns || c.name == "nameref":
			r.doubt(errEvaluated)
		case isOption(name):
			// An integer (-i) evaluates whatever it is given later, and a reference (-n) is another name.
			if strings.Trim(name, "-aAfgprx") != "" {
				r.doubt(errEvaluated)
			}
			r.variables.hasArrays = r.variables.hasArrays || strings.ContainsAny(name, "aA")
		default:
			name = strings.TrimSuffix(name, "+")
			r.set(name, !assigns || arg.Kind == Literal && isInteger(value))
			if strings.HasPrefix(value, "(") || value == "" && arg.variable != "" {
				r.variables.declaresList = true
				r.variables.hasArrays = r.variables.hasArrays || setByShell(name) || wordlist.Has("PIPESTATUS GROUPS", name)
			}
		}
	}
}

var (
	// bash's %n assigns a count to the variable that its argument names.
	assigningFormat = regexp.MustCompile(`%[-+ #'0-9.*hjlLtz]*n`)
	// zsh evaluates the argument of a numeric conversion as arithmetic.
	numericFormat = regexp.MustCompile(`%[-+ #'0-9.$hlL]*[*diouxXeEfgGn]`)
)

func (r *reader) printf(c call) {
	given, rest, ok := grammar("-v=").parse(c.args)
	for _, option := range given {
		r.setWord(option.value)
	}
	if !ok {
		// A computed format may turn out to be -v.
		r.effect(Evaluation)
		for _, arg := range c.args {
			if isComputed(arg) || strings.ContainsAny(arg.Text, "$`") || isOption(arg.Text) {
				r.mayEvaluate(arg)
			}
		}
	}
	if len(rest) < 2 {
		return
	}
	format := rest[0]
	if isComputed(format) || assigningFormat.MatchString(format.Text) {
		r.effect(Assignment)
	}
	if c.in.shell == "bash" || !isComputed(format) && !numericFormat.MatchString(format.Text) {
		return
	}
	for _, arg := range rest[1:] {
		if isComputed(arg) || strings.ContainsAny(arg.Text, "=[") || strings.Contains(arg.Text, "++") || strings.Contains(arg.Text, "--") {
			r.effect(Evaluation)
		}
		if strings.Contains(arg.Text, "[") && strings.ContainsAny(arg.Text, "$`") {
			r.doubt(errEvaluated)
		}
	}
}

// testBuiltin looks for -v NAME among the arguments of test.
func (r *reader) testBuiltin(args []Word) {
	for i, arg := range args {
		if arg.Splits && arg.mayBe("-v") {
			r.mayEvaluate(arg)
		}
		if i == 0 || !slices.ContainsFunc([]string{"-v", "-t"}, args[i-1].mayBe) {
			continue
		}
		if isComputed(arg) || strings.Contains(arg.Text, "[") {
			r.mayEvaluate(arg)
		}
	}
}

// numbers checks arguments that zsh evaluates as arithmetic.
func (r *reader) numbers(args []Word) {
	for _, arg := range args {
		if isComputed(arg) || !isInteger(arg.Text) {
			r.mayEvaluate(arg)
		}
	}
}

// mayEvaluate records that the shell may evaluate a word. That is harmless only if the word is a number
// or a variable whose text the script does not choose.
func (r *reader) mayEvaluate(word Word) {
	if word.Kind != Unknown {
		r.doubt(errEvaluated)
	}
	r.variables.evaluated = append(r.variables.evaluated, word.variable)
}

package shell

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// A grammar lists a program's options, separated by spaces. One that takes a value ends in "=", and one
// whose value is optional, and so must be attached, ends in "?": "-v -n= --signal= --color?".
type grammar string

type option struct {
	name  string
	value Word
}

type options []option

func (o options) has(names string) bool {
	return slices.ContainsFunc(o, func(given option) bool { return wordlist.Has(names, given.name) })
}

// options splits off the options that lead c's arguments. One that is not in the grammar might take a
// value, which would move the command that follows, so it is a doubt.
func (r *reader) options(c call, g grammar) (given options, rest []Word, ok bool) {
	given, rest, ok = g.parse(c.args)
	if !ok || !r.spend(len(given)) {
		r.doubt(errLauncherOptions)
		return nil, nil, false
	}
	return given, rest, true
}

func (g grammar) parse(args []Word) (given options, rest []Word, ok bool) {
	for len(args) > 0 {
		arg := args[0]
		switch {
		case arg.is("--"):
			return given, args[1:], true
		case arg.is("-") || !arg.mayStartWith("-"):
			return given, args, true
		case arg.Kind != Literal || len(given) > maxWork:
			return nil, nil, false
		}
		args = args[1:]
		found, needsValue, ok := g.word(arg.Text)
		if !ok || needsValue && (len(args) == 0 || args[0].Splits) {
			return nil, nil, false
		}
		if needsValue {
			found[len(found)-1].value = args[0]
			args = args[1:]
		}
		given = append(given, found...)
	}
	return given, nil, true
}

// word reads one long option or a cluster of short ones.
func (g grammar) word(text string) (found options, needsValue, ok bool) {
	if strings.HasPrefix(text, "--") {
		name, value, attached := strings.Cut(text, "=")
		needsValue = g.has(name + "=")
		ok = needsValue || g.has(name+"?") || g.has(name) && !attached
		return options{{name, literal(value)}}, needsValue && !attached, ok
	}
	for i := 1; i < len(text); i++ {
		name, value := "-"+text[i:i+1], text[i+1:]
		switch {
		case g.has(name + "="):
			return append(found, option{name, literal(value)}), value == "", true
		case g.has(name + "?"):
			return append(found, option{name, literal(value)}), false, true
		case !g.has(name) || i > maxDepth:
			return nil, false, false
		}
		found = append(found, option{name: name})
	}
	return found, false, true
}

func (g grammar) has(entry string) bool { return wordlist.Has(string(g), entry) }

func isOption(text string) bool { return len(text) > 1 && text[0] == '-' }

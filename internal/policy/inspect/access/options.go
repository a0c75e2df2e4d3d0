package access

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// argument is one word after a program's name, with its quotes removed.
type argument struct {
	text string
	// glob says that the shell replaces the word with the names of any number of files.
	glob bool
}

// syntax lists the options of a program that are known to be harmless, separated by spaces. An option
// that is not listed makes the call unknown. So does an abbreviation: "--file" looks like the start of
// grep's "--files-with-matches", but is an option of its own.
//
// An option is listed only if GNU, BSD and BusyBox agree on whether it takes a value, or reject it.
type syntax struct {
	flags    string // take no value
	values   string // take a value that is not a file
	optional string // take a value only if it is attached, as in --color=auto
	pairs    string // take two values that are not files
	inputs   string // take the name of a file to read
	outputs  string // take the name of a file to write

	// counts allows a word such as "-5".
	counts bool
	// ownParser refuses a separate value that starts with a dash, which only getopt is sure to take as
	// a value. git log removes the "-q" from "--grep -q --grep --output=x" before it reads the rest.
	ownParser bool
	// ordering says whether options may follow operands.
	ordering ordering
	// allHarmless says that no option of the program, listed or not, opens a file or starts a program.
	// Only then may a glob start with a wildcard, since it can match a file that is named like an option.
	allHarmless bool
}

type ordering int

const (
	// eitherOrder is the usual case: in "head a -n b", GNU finds an option where BSD finds two more files.
	eitherOrder ordering = iota
	anyOrder
	optionsFirst
)

// call is a program's arguments, sorted into options and operands.
type call struct {
	options  []option
	operands []argument
	// files are those that the options name.
	files []File
}

type option struct {
	name  string
	value string
}

// has reports whether any of the options, which are separated by spaces, was given.
func (c call) has(names string) bool {
	return slices.ContainsFunc(c.options, func(o option) bool { return wordlist.Has(names, o.name) })
}

// values returns what was given to any of the options, in order.
func (c call) values(names string) []string {
	var values []string
	for _, o := range c.options {
		if wordlist.Has(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

// effect parses the arguments in each way that the program might, and adds up what operands makes of them.
func (s syntax) effect(args []argument, operands func(call) Effect) Effect {
	first, ok := s.parse(args, s.ordering != optionsFirst)
	if !ok {
		return unknown()
	}
	effect := known(first.files...).and(operands(first))
	if s.ordering != eitherOrder {
		return effect
	}
	second, ok := s.parse(args, false)
	if !ok {
		return unknown()
	}
	if len(second.operands) == len(first.operands) {
		return effect
	}
	return effect.and(operands(second))
}

// parse follows getopt_long. With permute, options may follow operands.
func (s syntax) parse(args []argument, permute bool) (call, bool) {
	p := optionParser{syntax: s, rest: args}
	for len(p.rest) > 0 {
		arg := p.next()
		ok := true
		switch {
		case arg.text == "--":
			p.operands = append(p.operands, p.rest...)
			return p.call, true
		case strings.HasPrefix(arg.text, "--"):
			ok = p.long(arg)
		case s.counts && isCount(arg.text):
		case len(arg.text) > 1 && arg.text[0] == '-':
			ok = !arg.glob && p.cluster(arg.text[1:])
		case arg.mayBecomeOption() && !s.allHarmless:
			ok = false
		case permute:
			p.operands = append(p.operands, arg)
		default:
			p.operands = append(append(p.operands, arg), p.rest...)
			return p.call, true
		}
		if !ok {
			return call{}, false
		}
	}
	return p.call, true
}

func (a argument) mayBecomeOption() bool { return a.glob && strings.IndexAny(a.text, wildcards) == 0 }

func isCount(word string) bool {
	number, found := strings.CutPrefix(word, "-")
	return found && isNumber(number)
}

func isNumber(text string) bool { return text != "" && onlyOf(text, digits) }

func onlyOf(text, characters string) bool { return strings.Trim(text, characters) == "" }

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

type optionParser struct {
	syntax
	call
	rest []argument
}

func (p *optionParser) next() argument {
	arg := p.rest[0]
	p.rest = p.rest[1:]
	return arg
}

func (p *optionParser) long(arg argument) bool {
	name, value, attached := strings.Cut(arg.text, "=")
	switch {
	case arg.glob:
		// Whatever --include=*.py matches is the same option again.
		return wordlist.Has("--include --exclude --exclude-dir", name) && wordlist.Has(p.syntax.values, name) &&
			!strings.Contains(value, "/") && p.add(name, value)
	case wordlist.Has(p.optional, name), wordlist.Has(p.flags, name) && !attached:
		return p.add(name, value)
	case wordlist.Has(p.pairs, name):
		return !attached && p.addNext(name) && p.addNext(name)
	case !p.takesValue(name):
		return false
	case attached:
		return p.add(name, value)
	}
	return p.addNext(name)
}

func (p *optionParser) cluster(cluster string) bool {
	for i := range len(cluster) {
		name := "-" + cluster[i:i+1]
		value := cluster[i+1:]
		switch {
		case wordlist.Has(p.flags, name):
			p.add(name, "")
		case wordlist.Has(p.optional, name):
			return p.add(name, value)
		case !p.takesValue(name):
			return false
		case value == "":
			return p.addNext(name)
		default:
			// ripgrep drops the equals sign of -f=/etc/passwd, and getopt keeps it.
			return (value[0] != '=' || wordlist.Has(p.syntax.values, name)) && p.add(name, value)
		}
	}
	return true
}

func (p *optionParser) takesValue(name string) bool {
	return wordlist.Has(p.syntax.values, name) || wordlist.Has(p.inputs, name) || wordlist.Has(p.outputs, name)
}

// addNext refuses a glob, whose second match would be an operand.
func (p *optionParser) addNext(name string) bool {
	if len(p.rest) == 0 {
		return false
	}
	value := p.next()
	if p.ownParser && strings.HasPrefix(value.text, "-") {
		return false
	}
	return !value.glob && p.add(name, value.text)
}

func (p *optionParser) add(name, value string) bool {
	p.options = append(p.options, option{name: name, value: value})
	switch {
	case wordlist.Has(p.inputs, name):
		p.files = append(p.files, File{Name: value, Use: Read})
	case wordlist.Has(p.outputs, name):
		p.files = append(p.files, File{Name: value, Use: Write})
	}
	return true
}

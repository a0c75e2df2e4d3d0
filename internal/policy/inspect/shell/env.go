package shell

import (
	"slices"
	"strings"
)

func (r *reader) env(c call) {
	if asksForHelp(c.args) {
		return
	}
	if text, rest, ok := splitString(c.args); ok {
		r.envSplit(c, text, rest)
		return
	}
	given, rest, ok := r.options(c, "-i -0 -v -u= -C= --ignore-environment --null --debug --unset= --chdir=")
	if !ok {
		return
	}
	if given.has("-C --chdir") {
		c.at = nil
	}
	if len(rest) > 0 && rest[0].is("-") {
		rest = rest[1:]
	}
	assigns, command := r.environment(c, rest)
	r.launch(c, command, assigns...)
}

// splitString finds a leading -S, whose value env splits into more arguments. Anywhere else it is a doubt.
func splitString(args []Word) (text Word, rest []Word, ok bool) {
	if len(args) == 0 || args[0].Kind != Literal {
		return text, nil, false
	}
	found, needsValue, ok := grammar("-i -v -S= --split-string=").word(args[0].Text)
	switch {
	case !ok || !isOption(args[0].Text) || !found.has("-S --split-string"):
		return text, nil, false
	case !needsValue:
		return found[len(found)-1].value, args[1:], true
	case len(args) > 1:
		return args[1], args[2:], true
	}
	return text, nil, false
}

func (r *reader) envSplit(c call, text Word, rest []Word) {
	if text.Kind != Literal || strings.ContainsAny(text.Text, "\\$'\"#") {
		// env's quoting is its own, but it is near enough to the shell's to show a definite match.
		r.doubt(errLauncherOptions)
		r.text(text, c.in, c.at)
		return
	}
	if !r.spendBytes(len(text.Text)) || !r.enter() {
		return
	}
	defer r.leave()

	var words []Word
	for field := range strings.FieldsFuncSeq(text.Text, func(char rune) bool { return strings.ContainsRune(" \t\n\v\f\r", char) }) {
		if !r.spend(1) {
			return
		}
		words = append(words, literal(field))
	}
	c.args = slices.Concat(words, rest)
	r.env(c)
}

// environment splits off the NAME=value words that env and sudo take before a command.
func (r *reader) environment(c call, words []Word) (names []string, command []Word) {
	for i, word := range words {
		name, text, assigns := strings.Cut(word.head(), "=")
		if !assigns || word.loose {
			return names, words[i:]
		}
		value := literal(text)
		if isComputed(word) {
			value.Kind = Unknown
		}
		r.set(name, word.Kind == Literal && isInteger(text))
		r.commandVariable(name, value, c.in)
		names = append(names, name)
	}
	return names, nil
}

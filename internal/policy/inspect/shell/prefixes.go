package shell

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// Prefixes is a list of the words that commands start with, such as "git status" and "ls".
type Prefixes struct {
	list  []prefix
	words int
}

// A prefix is one entry: its words as given for Only, and sorted by their parts for Runs.
type prefix struct {
	words    []string
	program  string // the base name
	operands []string
	options  []string // with the values of those known to take one
}

func newPrefix(words []string) prefix {
	p := prefix{words: words}
	p.program, _ = literal(words[0]).base()
	for i, word := range words[1:] {
		if isOption(word) || takesValue(p.program, literal(words[i])) == yes {
			p.options = append(p.options, word)
		} else {
			p.operands = append(p.operands, word)
		}
	}
	return p
}

// NewPrefixes compiles a rule's list. Its error is for the policy's author.
func NewPrefixes(entries []string) (Prefixes, error) {
	if len(entries) == 0 {
		return Prefixes{}, errors.New(`the list of commands is empty: name at least one, such as "git status"`)
	}
	var prefixes Prefixes
	for _, entry := range entries {
		words := strings.Fields(entry)
		switch {
		case len(words) == 0:
			return Prefixes{}, errors.New(`a command in the list is empty: give its first words, such as "git status"`)
		case strings.ContainsAny(entry, "|&;<>()$`\\\"'*?{}") || strings.ContainsFunc(entry, unicode.IsControl):
			return Prefixes{}, fmt.Errorf(`%q holds shell syntax: give only the plain words that a command starts with, such as "git status"`, entry)
		case strings.Contains(words[0], "=") || strings.ContainsAny(words[0][:1], "-#~!") || strings.HasSuffix(words[0], "/"):
			return Prefixes{}, fmt.Errorf("%q does not start with the name of a program", entry)
		}
		prefixes.list = append(prefixes.list, newPrefix(words))
		prefixes.words += len(words)
	}
	return prefixes, nil
}

// An answer is a truth value that allows for doubt. The least of two is their "and", and the greatest their "or".
type answer uint8

const (
	no answer = iota
	maybe
	yes
)

package shell

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// Parse describes text that a shell will read. Its error is an [inspect.Unclear].
func Parse(text string) (*Script, error) {
	if len(text) > maxBytes {
		return nil, errTooLong
	}
	file, err := parse(text)
	if err != nil {
		return nil, err
	}
	r := newReader(text)
	r.file(file, scope{source: text}, dirs{"."})
	return r.finish(), nil
}

// FromWords describes a program and its arguments, which no shell reads: a "*" or a ";" among them is
// only that character. Its error is an [inspect.Unclear].
func FromWords(words []string) (*Script, error) {
	if sizeOf(words) > maxBytes || len(words) > maxWork {
		return nil, errTooLong
	}
	if slices.ContainsFunc(words, func(word string) bool { return strings.ContainsRune(word, 0) }) {
		return nil, errControl
	}
	r := newReader(words...)
	if len(words) > 0 {
		// A tool that takes ["rm -rf x"] hands it to a shell.
		if strings.ContainsFunc(words[0], unicode.IsSpace) {
			r.doubt(errListOfLines)
		}
		step := &Step{}
		for _, word := range words {
			step.Words = append(step.Words, literal(word))
		}
		r.run(step, scope{}, dirs{"."})
	}
	return r.finish(), nil
}

func parse(text string) (*syntax.File, error) {
	if strings.ContainsFunc(text, isControl) || !utf8.ValidString(text) {
		return nil, errControl
	}
	parser := syntax.NewParser(syntax.Variant(syntax.LangBash), syntax.KeepComments(true))
	file, err := parser.Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, errSyntax
	}
	return file, nil
}

// isControl knows the characters that the parser, a shell and a terminal do not agree on. The parser drops
// NUL and takes CR for a space, and in a terminal Ctrl-U erases the line so far.
func isControl(char rune) bool {
	return char < ' ' && char != '\t' && char != '\n' || char == '\x7f'
}

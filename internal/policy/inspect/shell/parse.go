package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/approvald/approvald/internal/policy/inspect"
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
	r := newReader(len(text))
	r.file(file, scope{source: text}, dirs{"."})
	return r.finish(), nil
}

// FromWords describes a program and its arguments, which no shell reads: a "*" or a ";" among them is
// only that character. Its error is an [inspect.Unclear].
func FromWords(words []string) (*Script, error) {
	size := sizeOf(words)
	if size > maxBytes || len(words) > maxWork {
		return nil, errTooLong
	}
	if slices.ContainsFunc(words, func(word string) bool { return strings.ContainsRune(word, 0) }) {
		return nil, errControl
	}
	r := newReader(size)
	if len(words) > 0 {
		step := &Step{}
		for _, word := range words {
			step.Words = append(step.Words, literal(word))
		}
		r.run(step, scope{}, dirs{"."})
	}
	return r.finish(), nil
}

func parse(text string) (*syntax.File, error) {
	// The parser drops NUL and takes CR for a space. To a shell, the one may end the text and the other is a letter.
	if strings.ContainsAny(text, "\x00\r\x01\x7f") || !utf8.ValidString(text) {
		return nil, errControl
	}
	parser := syntax.NewParser(syntax.Variant(syntax.LangBash), syntax.KeepComments(true))
	file, err := parser.Parse(strings.NewReader(text), "")
	if err != nil {
		return nil, errSyntax
	}
	return file, nil
}

// A reader builds a Script from the syntax tree, and from the trees of any text that is handed to a shell.
type reader struct {
	script    Script
	left      allowance
	depth     int
	variables variables
	files     files
}

// A scope is what a command inherits from those around it.
type scope struct {
	source   string // the text that the tree came from
	via      *Step
	stdin    Input
	document Word // the content, where stdin is FromDocument
	posix    bool // the text is certainly read by sh, which may lack bash's additions
}

func newReader(size int) *reader {
	return &reader{left: allowanceFor(size)}
}

// doubt records that more might run than the steps show. The first reason is the one given.
func (r *reader) doubt(reason inspect.Unclear) {
	if r.script.Doubt == nil {
		r.script.Doubt = reason
	}
}

func (r *reader) effect(effect Effect) { r.script.Effects |= effect }

func (r *reader) finish() *Script {
	if r.variables.evaluatesText() {
		r.doubt(errEvaluated)
	}
	if r.files.runsWhatItWrites() {
		r.doubt(errWrittenProgram)
	}
	script := r.script
	return &script
}

// text reads a word that a shell will take for commands.
func (r *reader) text(word Word, in scope, at dirs) {
	if word.Kind != Literal {
		r.doubt(errComputedText)
		return
	}
	if !r.spendBytes(len(word.Text)) {
		return
	}
	file, err := parse(word.Text)
	if err != nil {
		r.doubt(errInnerSyntax)
		return
	}
	in.source = word.Text
	r.file(file, in, at)
}

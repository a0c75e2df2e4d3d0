package shell

import "github.com/approvald/approvald/internal/policy/inspect"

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
	document Word   // the content, where stdin is FromDocument
	shell    string // the shell that reads the text, or "" if that is not known
}

func (s scope) readBy(shell string) scope {
	s.shell = shell
	return s
}

// isPOSIX reports whether the text is handed to a shell that often lacks bash's additions.
func (s scope) isPOSIX() bool { return s.shell != "" && s.shell != "bash" && s.shell != "zsh" }

// shared is the scope for commands that share one input, so that none of them is sure to get all of it.
func (s scope) shared() scope {
	s.document = Word{Kind: Unknown}
	return s
}

func newReader(texts ...string) *reader {
	return &reader{left: allowanceFor(texts...)}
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
	if r.variables.changesTrusted() {
		r.doubt(errRenames)
	}
	if r.files.runsWhatItWrites() {
		r.doubt(errWrittenProgram)
	}
	script := r.script
	return &script
}

// text reads a word that a shell will take for commands.
func (r *reader) text(word Word, in scope, at dirs) {
	text := word.Text
	if word.Kind != Literal {
		// The beginning may still hold a definite match.
		r.doubt(errComputedText)
		text = word.head() + "${unknown}"
	}
	if !r.tryText(text, in, at) {
		r.doubt(errInnerSyntax)
	}
}

// tryText reads text as commands, and reports whether it could.
func (r *reader) tryText(text string, in scope, at dirs) bool {
	if !r.spendBytes(parseOverhead + len(text)) {
		return false
	}
	file, err := parse(text)
	if err != nil {
		return false
	}
	in.source = text
	r.file(file, in.shared(), at)
	return true
}

package shell

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

func (r *reader) xargs(c call) {
	if asksForHelp(c.args) {
		return
	}
	given, command, ok := r.options(c, "-0 -o -p -r -t -x -a= -d= -E= -I= -L= -n= -P= -s= -e? -i? -l? --null --no-run-if-empty "+
		"--verbose --exit --arg-file= --delimiter= --max-args= --max-procs= --max-chars= --max-lines? --replace? --eof?")
	if !ok {
		return
	}
	step := &Step{Words: slices.Clone(command), offset: len(c.step.Words) - len(command)}
	if len(command) == 0 {
		step = &Step{Words: []Word{literal("echo")}}
	}
	for _, option := range given {
		if !wordlist.Has("-I -i --replace", option.name) {
			continue
		}
		marker := option.value
		if marker.is("") {
			marker = literal("{}")
		}
		if isComputed(marker) || !r.spend(len(step.Words)) {
			r.doubt(errLauncherOptions)
			break
		}
		for i, word := range step.Words {
			step.Words[i] = filledIn(word, marker.Text)
		}
	}
	// A later -L or -n cancels the replacing.
	if !given.has("-I -i --replace") || given.has("-L -l -n --max-lines --max-args") {
		step.Words = append(step.Words, anyWords())
	}
	c.in.stdin = FromPipe
	r.launchStep(c, step)
}

// filledIn is what is known of a word once a launcher has put something in place of each marker.
func filledIn(word Word, marker string) Word {
	if isComputed(word) {
		// The marker may lie across the known and the unknown parts.
		return Word{Kind: Unknown, Splits: word.Splits, loose: word.Splits, variable: anyVariable}
	}
	before, _, found := strings.Cut(word.Text, marker)
	if !found {
		return word
	}
	return Word{Kind: Unknown, Text: before, variable: anyVariable}
}

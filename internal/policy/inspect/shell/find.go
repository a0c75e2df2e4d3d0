package shell

import (
	"slices"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// find reads the commands of -exec and its kin. It does not parse the expression, whose tests differ from
// one find to the next. Every such word is taken to start a command, even if it is really a test's value.
func (r *reader) find(c call) {
	args := c.args
	inside := false // the words are certainly those of a command
	for i, arg := range args {
		if !r.spend(0) {
			return
		}
		rest := args[i+1:]
		switch {
		case arg.Kind == Literal && mayStartCommand(arg):
			r.findCommand(c, i+1)
			// Taken as a value, the word would leave the program's name where find expects an operator.
			inside = inside || len(rest) > 0 && isName(rest[0]) && (i == 0 || !args[i-1].mayBe("-fprintf"))
		case arg.Kind != Literal && mayStartCommand(arg):
			hasName := len(rest) > 0 && !isOption(rest[0].head())
			if arg.Splits || !inside && hasName && r.spend(len(rest)) && slices.ContainsFunc(rest, mayEndCommand) {
				r.doubt(errLauncherOptions)
			}
		}
		inside = inside && !mayEndCommand(arg)
	}
}

func (r *reader) findCommand(c call, start int) {
	// A name from find begins with a starting point, which cannot begin with a dash unless it came from a file.
	isPath := !slices.ContainsFunc(c.args, func(arg Word) bool { return arg.mayBe("-files0-from") || arg.is("-f") })
	step := &Step{offset: start + 1}
	for i, word := range c.args[start:] {
		if word.is(";") {
			break
		}
		if word.is("+") && i > 0 && c.args[start+i-1].is("{}") {
			step.Words[i-1].Splits = true
			break
		}
		filled := filledIn(word, "{}")
		filled.path = word.is("{}") && isPath
		step.Words = append(step.Words, filled)
	}
	if wordlist.Has("-execdir -okdir", c.args[start-1].Text) {
		c.at = nil
	}
	c.in = c.in.shared()
	if r.spend(len(c.args) / 8) {
		r.launchStep(c, step)
	}
}

func mayStartCommand(word Word) bool {
	return word.mayBe("-exec") || word.mayBe("-execdir") || word.mayBe("-ok") || word.mayBe("-okdir")
}

func mayEndCommand(word Word) bool { return word.mayBe(";") || word.mayBe("+") }

func isName(word Word) bool {
	return word.Kind == Literal && !isOption(word.Text) && !wordlist.Has("( ) ! ,", word.Text)
}

package expr

import (
	"regexp"
	"regexp/syntax"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/approvald/approvald/internal/platform/regexcost"
)

const (
	// maxPatternSteps bounds the time and memory that all of a document's regular expressions take to compile.
	maxPatternSteps = 200_000
	// compileCostPerByte is high because a few bytes, such as x{1000}, make a long program.
	compileCostPerByte  = 1000
	compileCostPerStep  = 10
	patternStepsPerUnit = 8
)

// pattern is a regular expression. At worst, it runs each of its steps on each byte of a text.
type pattern struct {
	regexp *regexp.Regexp
	steps  int64
}

func compilePattern(source string) (pattern, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return pattern{}, err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return pattern{}, err
	}
	compiled, err := regexp.Compile(source)
	return pattern{compiled, int64(len(program.Inst))}, err
}

func (p pattern) matches(m *Meter, subject, _ ref.Val) ref.Val {
	text, ok := subject.(types.String)
	if !ok {
		return fail(CauseWrongType)
	}
	if !m.spend(int64(len(text)+1) * p.steps / patternStepsPerUnit) {
		return fail(CauseCostLimit)
	}
	return types.Bool(p.regexp.MatchString(string(text)))
}

// matchesComputed is for a pattern that is known only once there is a call.
func matchesComputed(m *Meter, subject, source ref.Val) ref.Val {
	text, ok := source.(types.String)
	if !ok {
		return fail(CauseWrongType)
	}
	if !m.spend(int64(len(text))*compileCostPerByte) ||
		!m.spend(int64(regexcost.Of(string(text), int(m.expressionLeft/compileCostPerStep)))*compileCostPerStep) {
		return fail(CauseCostLimit)
	}
	compiled, err := compilePattern(string(text))
	if err != nil {
		return fail(CauseInvalidValue)
	}
	return compiled.matches(m, subject, source)
}

package argschema

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/approvald/approvald/internal/platform/regexcost"
)

const (
	// The backtracking engine's parser takes far more than linear time over nested groups.
	maxBacktrackingGroups = 64
	// A match is the one thing that has no fair price beforehand: the worst case of an ordinary
	// pattern is thousands of times its usual one. So the time inside matches is added up.
	maxMatchingTime = time.Second
)

// pattern pays for each once, though the validator asks for it again after checking its syntax.
func (b *budget) pattern(source string) (compiled jsonschema.Regexp, err error) {
	compiled = b.patterns[source]
	if compiled == nil {
		if compiled, err = b.compilePattern(source); err == nil {
			b.patterns[source] = compiled
		}
	}
	return compiled, err
}

// compilePattern prefers Go's linear-time engine. It lacks look-ahead, which zod's patterns use.
func (b *budget) compilePattern(source string) (jsonschema.Regexp, error) {
	if len(source) > MaxBytes { // Under `format: regex` it is an argument.
		panic(overspent{})
	}
	pattern := respell(source)
	b.spend(max(len(source), len(pattern)) / patternBytesPerStep)
	b.spend(regexcost.Of(pattern, maxSteps-b.steps))
	if compiled, err := regexp.Compile(pattern); err == nil {
		return &timedPattern{source, b, func(text string, deadline time.Time) bool {
			return compiled.MatchReader(timedText{strings.NewReader(text), deadline})
		}}, nil
	}
	if strings.Count(pattern, "(") > maxBacktrackingGroups {
		return nil, fmt.Errorf("it is not valid RE2, and so may have at most %d parentheses", maxBacktrackingGroups)
	}
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil { // This mode has Python's groups and possessive repeats.
		compiled, err = regexp2.Compile(pattern, regexp2.RE2)
	}
	if err != nil {
		return nil, err
	}
	compiled.MatchTimeout = maxMatchingTime
	return &timedPattern{source, b, func(text string, _ time.Time) bool {
		matched, err := compiled.MatchString(text)
		if err != nil {
			panic(overspent{}) // "No match" would pass a `not`.
		}
		return matched
	}}, nil
}

type timedPattern struct {
	source string
	budget *budget
	match  func(text string, deadline time.Time) bool
}

func (p *timedPattern) String() string { return p.source }

func (p *timedPattern) MatchString(text string) bool {
	p.budget.spend(1)
	start := time.Now()
	matched := p.match(text, start.Add(maxMatchingTime-p.budget.matching))
	p.budget.matching += time.Since(start)
	if p.budget.matching > maxMatchingTime {
		panic(overspent{})
	}
	return matched
}

// timedText looks at the clock as it is read, which is the only way to stop the linear engine. That
// takes the text's length times the pattern's, and both can be large.
type timedText struct {
	*strings.Reader
	deadline time.Time
}

func (t timedText) ReadRune() (r rune, size int, err error) {
	const every = 16
	if r, size, err = t.Reader.ReadRune(); t.Len()%every < size && time.Now().After(t.deadline) {
		panic(overspent{})
	}
	return r, size, err
}

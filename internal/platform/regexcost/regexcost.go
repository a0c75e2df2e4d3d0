// Package regexcost prices a regular expression before it is compiled. Compiling cannot be stopped,
// and a few bytes can take seconds or hundreds of megabytes. A step is about one instruction.
package regexcost

import (
	"regexp"
	"regexp/syntax"
	"strings"
)

const (
	// A class such as \p{L} has hundreds of ranges.
	stepsPerUnicodeClass = 200
	// Under (?i), each code point of a range is folded in turn, and one beyond ASCII can have 125,000.
	stepsPerFoldedRange = 1000
	// An anchored program keeps a copy of a class for each instruction.
	runesPerStep = 32
)

var (
	foldsCase = regexp.MustCompile(`\(\?[a-zA-Z+-]*[iI]`)
	// This is the end of a range, if it is in a class. \u is the backtracking engine's.
	toBeyondASCII = regexp.MustCompile(`-(\\?[^[:ascii:]]|\\x\{|\\u)`)
)

// Of returns the steps that compiling takes. It stops counting once they are past most.
func Of(pattern string, most int) int {
	steps := 1 + stepsPerUnicodeClass*(strings.Count(pattern, `\p`)+strings.Count(pattern, `\P`))
	if _, fromFirstClass, _ := strings.Cut(pattern, "["); foldsCase.MatchString(pattern) {
		steps += stepsPerFoldedRange * len(toBeyondASCII.FindAllStringIndex(fromFirstClass, most/stepsPerFoldedRange+1))
	}
	if steps > most {
		return steps // Even parsing it would cost too much.
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return steps + len(pattern) // Another engine may take it.
	}
	return steps + programSize(tree)
}

// programSize cannot overflow, since the parser bounds what repeats multiply to.
func programSize(node *syntax.Regexp) int {
	size := 1 + len(node.Rune)
	if node.Op == syntax.OpCharClass {
		size = 1 + len(node.Rune)/runesPerStep
	}
	for _, inner := range node.Sub {
		size += programSize(inner)
	}
	if node.Op == syntax.OpRepeat {
		size *= max(node.Min, node.Max, 1)
	}
	return size
}

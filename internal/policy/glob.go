package policy

import (
	"strings"
	"unicode/utf8"
)

// glob matches a whole name: * is any run of characters, ? is one, and nothing else is special.
type glob struct {
	prefix string // up to the first wildcard, which is all there is to most globs
	rest   string
}

type globs []glob

func compileGlobs(patterns []string) globs {
	var compiled globs
	for _, pattern := range patterns {
		at := strings.IndexAny(pattern, "*?")
		if at < 0 {
			at = len(pattern)
		}
		compiled = append(compiled, glob{pattern[:at], pattern[at:]})
	}
	return compiled
}

func (all globs) match(name string) bool {
	for _, g := range all {
		if g.match(name) {
			return true
		}
	}
	return false
}

func (g glob) match(name string) bool {
	if g.rest == "" {
		return name == g.prefix
	}
	tail, ok := strings.CutPrefix(name, g.prefix)
	return ok && (g.rest == "*" || matchWildcards(g.rest, tail))
}

func (g glob) hasDot() bool { return strings.Contains(g.prefix, ".") || strings.Contains(g.rest, ".") }

// matchWildcards only ever goes back to the latest star, so it cannot take exponential time.
func matchWildcards(pattern, name string) bool {
	var p, n, afterStar, starEnd int
	for n < len(name) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			p++
			afterStar, starEnd = p, n
		case p < len(pattern) && pattern[p] == '?':
			p, n = p+1, n+firstRuneSize(name[n:])
		case p < len(pattern) && pattern[p] == name[n]:
			p, n = p+1, n+1
		case afterStar > 0:
			starEnd += firstRuneSize(name[starEnd:])
			p, n = afterStar, starEnd
		default:
			return false
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

func firstRuneSize(text string) int {
	_, size := utf8.DecodeRuneInString(text)
	return size
}

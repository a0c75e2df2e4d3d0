package access

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	wildcards = "*?["
	// maxNameBytes is the longest name of one file on Linux and macOS.
	maxNameBytes = 255
)

// mayHaveSegment reports whether a path, or one that it may expand to, has a name that matches one of
// the patterns, which are folded.
func mayHaveSegment(name string, glob bool, patterns ...[]rune) bool {
	for text := range strings.SplitSeq(name, "/") {
		if text != "" && text != "." && text != ".." && slices.ContainsFunc(patterns, parseSegment(text, glob).mayMatch) {
			return true
		}
	}
	return false
}

// segment is one name in a path, as a pattern that matches at least every file that it can stand for.
type segment struct {
	// runes holds anyText where the shell sees a wildcard.
	runes []rune
	// visible says that it matches no name with a leading dot, which "*" and "?" never do.
	visible bool
}

const anyText rune = -1

func parseSegment(text string, glob bool) segment {
	text = fold(text)
	if !glob {
		return segment{runes: []rune(text)}
	}
	s := segment{visible: strings.IndexAny(text, "*?") == 0}
	// Taking brackets for "*" avoids the shells' differences over what they hold and where they end.
	if open, end := strings.Index(text, "["), strings.LastIndex(text, "]"); 0 <= open && open < end {
		text = text[:open] + "*" + text[end+1:]
	}
	for _, r := range text {
		// "?" is one byte in some locales, and folding changes the number of characters.
		if r == '*' || r == '?' {
			r = anyText
		}
		s.runes = append(s.runes, r)
	}
	return s
}

// mayMatch reports whether some name matches both the segment and a pattern of "*", "?" and plain characters.
func (s segment) mayMatch(pattern []rune) bool {
	if s.visible && len(pattern) > 0 && pattern[0] == '.' {
		return false
	}
	// reached[j] says that some text matches both pattern[:j] and the runes seen so far.
	reached := make([]bool, len(pattern)+1)
	next := make([]bool, len(pattern)+1)
	reached[0] = true
	for i := 0; ; i++ {
		wild := i < len(s.runes) && s.runes[i] == anyText
		for j, want := range pattern {
			if reached[j] && (wild || want == '*') {
				reached[j+1] = true
			}
		}
		if i == len(s.runes) {
			return reached[len(pattern)]
		}
		clear(next)
		for j, ok := range reached {
			switch {
			case !ok:
			case wild, j < len(pattern) && pattern[j] == '*':
				next[j] = true
			case j < len(pattern) && (pattern[j] == '?' || pattern[j] == s.runes[i]):
				next[j+1] = true
			}
		}
		reached, next = next, reached
	}
}

// fold gives one spelling to names that macOS takes for the same file. It ignores case, how accents
// are composed and, on older disks, characters that have no width.
func fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(name)
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
	return norm.NFC.String(cases.Fold().String(visible))
}

// Package wordlist looks words up in lists that are written as text, with white space between the words.
// Unlike a map, such a list can be a constant, and so costs nothing when the program starts. It also
// splits a name into its words, and writes a list as prose.
package wordlist

import (
	"slices"
	"strings"
	"unicode"
)

// Has reports whether a word is in a list.
func Has(list, word string) bool {
	if !strings.Contains(list, word) { // Most are not, and this is much the faster test.
		return false
	}
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}

// HasAny reports whether any of some words is in a list.
func HasAny(list string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return Has(list, word) })
}

// Join writes items as prose, such as "a, b or c".
func Join(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// Name is the name of a tool, an argument or a flag, as words in lower case.
type Name []string

// Split reads "filePath", "file_path" and "--file-path" alike. It splits "runSQLQuery" in three, and drops digits.
func Split(text string) Name {
	var spaced strings.Builder
	runes := []rune(text)
	for i, r := range runes {
		afterLower := i > 0 && unicode.IsLower(runes[i-1])
		beforeLower := i+2 < len(runes) && unicode.IsLower(runes[i+1]) && unicode.IsLower(runes[i+2])
		if unicode.IsUpper(r) && (afterLower || beforeLower) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// Mentions reports whether any of the name's words, or its singular, is in a list.
func (n Name) Mentions(list string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return Has(list, word) || Has(list, strings.TrimSuffix(word, "s")) })
}

// EndsIn is Mentions for the last word, which says what kind of thing is named.
func (n Name) EndsIn(list string) bool {
	return len(n) > 0 && n[len(n)-1:].Mentions(list)
}

// Is reports whether the words, run together, are in a list.
func (n Name) Is(list string) bool {
	return Has(list, strings.Join(n, ""))
}

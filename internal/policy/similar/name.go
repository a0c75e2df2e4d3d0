package similar

import (
	"slices"
	"strings"
	"unicode"
)

// vocabulary is a set of words with white space between them. Unlike a map, it can be a constant.
type vocabulary string

func (v vocabulary) has(word string) bool {
	for known := range strings.FieldsSeq(string(v)) {
		if known == word {
			return true
		}
	}
	return false
}

// name is the name of a tool, an argument or a flag, as words in lower case.
type name []string

// splitName reads "filePath", "file_path" and "--file-path" alike. It splits "runSQLQuery" in three, and drops digits.
func splitName(text string) name {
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

// mentions reports whether any of the name's words, or its singular, is in a vocabulary.
func (n name) mentions(v vocabulary) bool {
	return slices.ContainsFunc(n, func(word string) bool { return v.has(word) || v.has(strings.TrimSuffix(word, "s")) })
}

// endsIn reports whether the last word, which says what kind of thing is named, is in a vocabulary.
func (n name) endsIn(v vocabulary) bool {
	return len(n) > 0 && n[len(n)-1:].mentions(v)
}

// is reports whether the words, run together, are in a vocabulary.
func (n name) is(v vocabulary) bool {
	return v.has(strings.Join(n, ""))
}

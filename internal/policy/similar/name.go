package similar

import (
	"slices"
	"strings"
	"unicode"
)

// name is the name of a tool, an argument or a flag, as words in lower case.
type name []string

// words splits "filePath", "file_path" and "--file-path" alike.
func words(text string) name {
	var spaced strings.Builder
	var previous rune
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// has reports whether any of the name's words is in a list.
func (n name) has(list string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return slices.Contains(strings.Fields(list), word) })
}

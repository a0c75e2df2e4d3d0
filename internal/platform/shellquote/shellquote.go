// Package shellquote writes names into the commands that people are given to paste. Whatever a name
// holds, the shell reads it back unchanged, as one word.
package shellquote

import (
	"fmt"
	"strings"
	"unicode"
)

const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:"

// Word returns text as one word that a POSIX shell reads back unchanged. Characters that cannot be
// seen are spelt out, so that the command can be read and copied from any screen.
func Word(text string) string {
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	var word strings.Builder
	word.WriteByte('\'')
	for _, r := range text {
		switch {
		case r == '\'':
			word.WriteString(`'\''`)
		case unicode.IsPrint(r), r == '\n': // A command's output would lose a line break.
			word.WriteRune(r)
		default:
			word.WriteString(`'"$(printf '`)
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&word, `\%03o`, b)
			}
			word.WriteString(`')"'`)
		}
	}
	word.WriteByte('\'')
	return word.String()
}

package display

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// layoutRule says whether line breaks and tabs are ordinary text.
type layoutRule bool

const (
	layoutKept   layoutRule = true
	layoutHidden layoutRule = false
)

// invalidByte is the code of a byte that belongs to no character.
const invalidByte rune = -1

// maxStackedMarks is more than any script puts on one letter. Taller stacks cover other lines.
const maxStackedMarks = 6

// character is one code point or invalid byte, or a whole subdivision flag.
type character struct {
	source string
	code   rune
	hidden bool
}

// scan yields each character of text, judged among its neighbours.
func scan(text string, layout layoutRule) iter.Seq[character] {
	return func(yield func(character) bool) {
		var previous rune // Zero after a hidden character, which excuses nothing that follows it.
		marks := 0
		for rest := text; rest != ""; {
			code, size := decode(rest)
			char := character{source: rest[:size], code: code}
			rest = rest[size:]
			marks++
			if code <= unicode.MaxASCII || !unicode.In(code, unicode.Mn, unicode.Me) {
				marks = 0
			}
			if layout == layoutHidden || !isLayout(code, rest) {
				next, _ := decode(rest)
				char.hidden = marks > maxStackedMarks || isHidden(previous, code, next)
			}
			previous = code
			if char.hidden {
				previous = 0
			}
			if !yield(char) {
				return
			}
		}
	}
}

// isLayout leaves out a lone carriage return, which overwrites its line in a terminal.
func isLayout(code rune, rest string) bool {
	return code == '\n' || code == '\t' || code == '\r' && strings.HasPrefix(rest, "\n")
}

func decode(text string) (code rune, size int) {
	code, size = utf8.DecodeRuneInString(text)
	switch {
	case code == blackFlag:
		return code, size + subdivisionTagsLength(text[size:])
	case code != utf8.RuneError || size > 1:
		return code, size
	case len(text) >= 3 && text[0] == 0xED && text[1]&0xE0 == 0xA0 && text[2]&0xC0 == 0x80:
		return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F), 3 // A lone surrogate.
	}
	return invalidByte, size
}

package output

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/approvald/approvald/internal/platform/shorten"
)

// maxCharacterBytes holds the longest emoji. Unicode sets no limit, so one "character" could fill many rows.
const maxCharacterBytes = 40

// Width returns how many terminal columns a line takes, once package display has prepared it.
func Width(line string) int { return uniseg.StringWidth(line) }

// Fits reports whether a line stays within so many columns on any terminal.
func Fits(line string, columns int) bool {
	_, rest := cut(line, columns)
	return rest == ""
}

// Truncate shortens a line to so many columns, ending it with "…" if anything was left out.
func Truncate(line string, columns int) string {
	if Fits(line, columns) {
		return line
	}
	head, _ := cut(line, columns-1)
	return head + "…"
}

// Wrap breaks a line into pieces of at most so many columns, and drops nothing.
func Wrap(line string, columns int) []string {
	var pieces []string
	for {
		var head string
		head, line = cut(line, columns)
		if pieces = append(pieces, head); line == "" {
			return pieces
		}
	}
}

// WrapWords is Wrap for prose. It breaks after a space, unless a word is longer than the columns.
func WrapWords(line string, columns int) []string {
	var pieces []string
	for {
		head, rest := cut(line, columns)
		if rest == "" {
			return append(pieces, head)
		}
		if space := strings.LastIndexByte(head, ' '); space >= 0 {
			head = head[:space+1]
		}
		pieces = append(pieces, head)
		line = line[len(head):]
	}
}

// cut always takes a character, so that a caller's loop ends however narrow the terminal is.
func cut(line string, columns int) (head, rest string) {
	for end := 0; end < len(line); {
		character, _, width, _ := uniseg.FirstGraphemeClusterInString(shorten.Head(line[end:], maxCharacterBytes), -1)
		if strings.ContainsAny(character, "\uFE0E\uFE0F") {
			width = max(width, 2) // Terminals disagree on what a variation selector does.
		}
		if columns -= width + widthIfUnjoined(character); columns < 0 && end > 0 {
			return line[:end], line[end:]
		}
		end += max(len(character), 1)
	}
	return line, ""
}

// widthIfUnjoined is the most that a terminal adds by drawing a character's parts side by side, as
// many do. Without it, an agent could push its text past the edge, into a row that looks like ours.
func widthIfUnjoined(character string) (extra int) {
	for offset, part := range character {
		if offset > 0 && !unicode.In(part, unicode.Mn, unicode.Me, unicode.Cf) {
			extra += 2
		}
	}
	return extra
}

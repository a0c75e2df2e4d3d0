package display

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// WriteSource writes the part indented, with its hidden characters as \u escapes. In its place in
// the document, that is the same value to a program, and it survives a terminal or a browser.
func (p Part) WriteSource(to io.Writer) error {
	out := bufio.NewWriter(to)
	for token, isContent := range p.tokens(maxIndentedDepth) {
		if isContent {
			writeEscaped(out, token)
		} else {
			_, _ = out.Write(token) // Flush reports it.
		}
	}
	return out.Flush()
}

// Editable spells a value for a person to edit. It is indented unless that would make it several times larger.
func Editable(value rawjson.Value) string {
	indented := 0
	for token := range Whole(value).tokens(maxIndentedDepth) {
		indented += len(token)
	}
	if indented > 4*len(value)+4096 {
		return string(EscapeJSON(value))
	}
	var out strings.Builder
	_ = Whole(value).WriteSource(&out) // A Builder never fails.
	return out.String()
}

// EscapeJSON spells a valid document's hidden characters as \u escapes. The result is the same
// value to a program, and harmless in a terminal.
func EscapeJSON(document []byte) []byte {
	var escaped bytes.Buffer
	out := bufio.NewWriter(&escaped)
	writeEscaped(out, document)
	_ = out.Flush() // A Buffer never fails.
	return escaped.Bytes()
}

// writeEscaped leaves any error for Flush to report.
func writeEscaped(out *bufio.Writer, source []byte) {
	for char := range scan(string(source), layoutKept) {
		switch {
		case !char.hidden:
			_, _ = out.WriteString(char.source)
		case char.code == '\r': // Only valid as white space.
		case utf16.IsSurrogate(char.code):
			_, _ = fmt.Fprintf(out, `\u%04x`, char.code)
		default:
			for _, unit := range utf16.AppendRune(nil, char.code) {
				_, _ = fmt.Fprintf(out, `\u%04x`, unit)
			}
		}
	}
}

// anyEscape also takes an escaped backslash, so that what follows one is not taken for an escape.
var anyEscape = regexp.MustCompile(`\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\u[0-9a-f]{4}`)

// UndoEscapes takes out of an edit the escapes that were put into the original to show it. They
// would respell what the person did not touch, and could make it six times larger.
func UndoEscapes(edited string, original []byte) []byte {
	escaped := map[rune]bool{}
	for char := range scan(string(original), layoutKept) {
		if char.hidden {
			escaped[char.code] = true
		}
	}
	return []byte(anyEscape.ReplaceAllStringFunc(edited, func(escape string) string {
		text := unescape([]byte(escape))
		if code, _ := decode(text); escaped[code] {
			return text
		}
		return escape
	}))
}

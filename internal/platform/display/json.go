package display

import (
	"bytes"
	"iter"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// maxIndentedDepth keeps deep nesting from pushing values off the screen. Deeper levels share a line.
const maxIndentedDepth = 12

// JSON indents a document, keeping its key order and its numbers' spelling. Strings are judged by
// their content, however it was escaped: "\u00e9" reads as "é" and "\u202e" as "<U+202E>".
// A document that is not JSON is prepared as Text.
func JSON(document []byte) Segments { return StreamJSON(document).Collect() }

// JSONLine is JSON on one line.
func JSONLine(document []byte) Segments { return StreamJSONLine(document).Collect() }

// StreamJSON is JSON as a Stream.
func StreamJSON(document []byte) Stream {
	value, err := rawjson.Parse(document)
	if err != nil {
		return StreamText(string(document))
	}
	return Whole(value).JSON()
}

// StreamJSONLine is JSONLine as a Stream.
func StreamJSONLine(document []byte) Stream {
	value, err := rawjson.Parse(document)
	if err != nil {
		return streamOf(string(document), layoutHidden)
	}
	return Whole(value).JSONLine()
}

// HasHidden reports whether showing the part would call for a warning.
func (p Part) HasHidden() bool {
	suspect := func(r rune) bool { return r > '~' || r == '\\' }
	return bytes.ContainsFunc(p.Source(), suspect) && p.JSONLine().HasHidden()
}

// JSON shows the part as the function JSON would.
func (p Part) JSON() Stream { return p.shown(maxIndentedDepth) }

// JSONLine shows the part on one line.
func (p Part) JSONLine() Stream { return p.shown(0) }

// Text shows a part of a string as prose.
func (p Part) Text() Stream {
	for token, isContent := range p.tokens(0) {
		if isContent {
			return StreamText(unescape(token))
		}
	}
	return StreamText("")
}

func (p Part) shown(indentedDepth int) Stream {
	return func(yield func(Segment) bool) {
		out := emitter{yield: yield}
		for token, isContent := range p.tokens(indentedDepth) {
			if out.stopped {
				return
			}
			if isContent {
				out.addQuoted(unescape(token))
			} else {
				out.addPlain(token)
			}
		}
		out.flush()
	}
}

// unescape decodes what stands between a string's quotes.
func unescape(content []byte) string {
	if bytes.IndexByte(content, '\\') < 0 {
		return string(content)
	}
	return string(rawjson.Value(`"` + string(content) + `"`).Text())
}

// addQuoted keeps the escapes that stop a string from passing for the structure around it.
func (e *emitter) addQuoted(text string) {
	const plain = "\"\\\n\r\t"
	const escaped = `\"\\\n\r\t`
	for char := range scan(text, layoutKept) {
		if e.stopped {
			return
		}
		if at := strings.IndexByte(plain, char.source[0]); at >= 0 {
			char.source = escaped[2*at : 2*at+2]
		}
		e.addCharacter(char)
	}
}

// tokens yields the part's source with white space put in. It marks the content of strings, which
// is still escaped and lacks its quotes. A token is only valid until the next.
func (p Part) tokens(indentedDepth int) iter.Seq2[[]byte, bool] {
	return func(yield func([]byte, bool) bool) {
		var token []byte
		for at := p.start; at.offset < p.end; {
			from := at.offset
			for at.offset < p.end && at.inString && p.document[at.offset] != '"' {
				at.step(p.document)
			}
			if at.offset > from {
				if !yield(p.document[from:at.offset], true) {
					return
				}
				continue
			}
			token = appendSpaced(token[:0], p.document, at, indentedDepth)
			if !yield(token, false) {
				return
			}
			at.step(p.document)
		}
	}
}

// appendSpaced writes one byte that is not a string's content, with the white space that goes with it.
func appendSpaced(out, document []byte, at place, indentedDepth int) []byte {
	switch c := document[at.offset]; {
	case opens(c) && at.depth < indentedDepth && !closes(document[at.offset+1]):
		return appendBreak(append(out, c), at.depth+1)
	case closes(c) && at.depth <= indentedDepth && !opens(document[at.offset-1]):
		return append(appendBreak(out, at.depth-1), c)
	case c == ',' && at.depth <= indentedDepth:
		return appendBreak(append(out, c), at.depth)
	case c == ',', c == ':':
		return append(out, c, ' ')
	default:
		return append(out, c)
	}
}

func appendBreak(out []byte, depth int) []byte {
	out = append(out, '\n')
	for range depth {
		out = append(out, "  "...)
	}
	return out
}

package display

import (
	"fmt"
	"iter"
	"strings"
)

// pieceBytes is about the most that one segment of a Stream holds.
const pieceBytes = 4 << 10

// Stream is prepared text that is made while it is read. Code points and indentation can make text
// dozens of times larger, so whatever may be as large as a body is read this way. Neighbouring
// segments may be of one kind.
type Stream iter.Seq[Segment]

// StreamText is Text as a Stream.
func StreamText(text string) Stream { return streamOf(text, layoutKept) }

func streamOf(text string, layout layoutRule) Stream {
	return func(yield func(Segment) bool) {
		out := emitter{yield: yield}
		out.addText(text, layout)
		out.flush()
	}
}

// Stream yields the segments.
func (s Segments) Stream() Stream {
	return func(yield func(Segment) bool) {
		for _, segment := range s {
			if !yield(segment) {
				return
			}
		}
	}
}

// Collect reads all of a stream, and joins neighbours of one kind.
func (s Stream) Collect() (all Segments) {
	var run strings.Builder
	for segment := range s {
		if len(all) == 0 || all[len(all)-1].Hidden != segment.Hidden {
			all = append(all, segment)
			run.Reset()
		}
		run.WriteString(segment.Text)
		all[len(all)-1].Text = run.String()
	}
	return all
}

// String reads all of a stream as plain text.
func (s Stream) String() string {
	var out strings.Builder
	for segment := range s {
		out.WriteString(segment.Text)
	}
	return out.String()
}

// Start returns the segments that reach size bytes, and whether more follow them.
func (s Stream) Start(size int) (start Segments, more bool) {
	for segment := range s {
		if size <= 0 {
			return start, true
		}
		start = append(start, segment)
		size -= len(segment.Text)
	}
	return start, false
}

// HasHidden reports whether the caller must warn the reader.
func (s Stream) HasHidden() bool {
	for segment := range s {
		if segment.Hidden {
			return true
		}
	}
	return false
}

// emitter gathers text of one kind into segments, and yields each.
type emitter struct {
	yield  func(Segment) bool
	open   []byte
	hidden bool
	// stopped means that the reader wants no more.
	stopped bool
}

func (e *emitter) addText(text string, layout layoutRule) {
	for char := range scan(text, layout) {
		if e.stopped {
			return
		}
		if char.hidden || char.code != '\r' { // CRLF is one line break.
			e.addCharacter(char)
		}
	}
}

func (e *emitter) addCharacter(char character) {
	e.begin(char.hidden)
	switch {
	case !char.hidden:
		e.open = append(e.open, char.source...)
	case char.code == invalidByte:
		e.open = fmt.Appendf(e.open, "<0x%02X>", char.source[0])
	default:
		e.open = fmt.Appendf(e.open, "<U+%04X>", char.code)
	}
}

// addPlain is for text that is known to hide nothing.
func (e *emitter) addPlain(text []byte) {
	e.begin(false)
	e.open = append(e.open, text...)
}

func (e *emitter) begin(hidden bool) {
	if hidden != e.hidden || len(e.open) >= pieceBytes {
		e.flush()
		e.hidden = hidden
	}
}

func (e *emitter) flush() {
	if len(e.open) > 0 && !e.stopped {
		e.stopped = !e.yield(Segment{Text: string(e.open), Hidden: e.hidden})
	}
	e.open = e.open[:0]
}

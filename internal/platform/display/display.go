// Package display prepares an agent's text for people. Whatever could make it read differently
// from what it is (direction controls, invisible characters, terminal escapes, lone surrogates,
// invalid bytes) appears as a code point, such as <U+202E>. Emoji and right-to-left prose stay
// readable. The result is for reading only: it is not escaped for HTML, and is never stored.
package display

import (
	"slices"
	"strings"
)

// Segment is a run of ordinary text, or of the code points that stand for hidden characters.
type Segment struct {
	Text   string
	Hidden bool
}

// Segments is text as people should see it. A surface that can should mark the hidden segments,
// since an agent can also type "<U+202E>" as ordinary text.
type Segments []Segment

// Text prepares prose, keeping its line breaks and tabs. A lone surrogate arrives in text as the
// three bytes that WTF-8 gives it, as in rawjson.Text.
func Text(text string) Segments {
	return StreamText(text).Collect()
}

// Line prepares a name, an id or a table cell, where line breaks and tabs count as hidden too.
func Line(text string) Segments {
	return streamOf(text, layoutHidden).Collect()
}

// String returns the segments as plain text.
func (s Segments) String() string {
	var out strings.Builder
	for _, segment := range s {
		out.WriteString(segment.Text)
	}
	return out.String()
}

// HasHidden reports whether the caller must warn the reader.
func (s Segments) HasHidden() bool {
	return slices.ContainsFunc(s, func(segment Segment) bool { return segment.Hidden })
}

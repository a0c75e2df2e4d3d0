package slack

import (
	"slices"
	"strings"
	"unicode"

	slackapi "github.com/slack-go/slack"

	"github.com/approvald/approvald/internal/platform/display"
)

// Slack's clients fold a tall block behind "Show more", at a height that is not documented, and
// rich text cannot ask to stay open. So a value goes in boxes that are as short as this.
const (
	rowsPerBox  = 5
	runesPerRow = 80
)

type span = slackapi.RichTextSectionElement

func plain(text string) span { return slackapi.NewRichTextSectionTextElement(text, nil) }

func bold(text string) span {
	return slackapi.NewRichTextSectionTextElement(text, &slackapi.RichTextSectionTextStyle{Bold: true})
}

// code sets a name apart, so that it cannot pass for the words around it.
func code(text string) span {
	return slackapi.NewRichTextSectionTextElement(text, &slackapi.RichTextSectionTextStyle{Code: true})
}

func paragraph(spans ...span) slackapi.Block {
	return slackapi.NewRichTextBlock("", slackapi.NewRichTextSection(spans...))
}

// label is for this package's own words.
func label(text string) *slackapi.TextBlockObject {
	return slackapi.NewTextBlockObject(slackapi.PlainTextType, text, false, false)
}

// glyph is one character as it is shown. It is hidden if it is part of a code point such as <U+202E>.
type glyph struct {
	rune
	hidden bool
}

// boxes lays text out as code blocks. It fails if white space would have to be cut through.
func boxes(text display.Segments) (blocks []slackapi.Block, ok bool) {
	var rest []glyph
	for _, segment := range text {
		for _, r := range segment.Text {
			rest = append(rest, glyph{r, segment.Hidden})
		}
	}
	for len(rest) > 0 {
		end, next := endOfBox(rest)
		if next == 0 {
			return nil, false
		}
		if slices.ContainsFunc(rest[:end], func(g glyph) bool { return g.rune != '\n' }) { // Slack refuses an empty one.
			blocks = append(blocks, box(rest[:end]))
		}
		rest = rest[next:]
	}
	return blocks, true
}

// endOfBox prefers the end of a line. It never cuts one next to a space, which nobody would see there.
func endOfBox(text []glyph) (end, next int) {
	rows := 1
	column := 0
	lineEnd := -1
	wordCut := 0
	for i, g := range text {
		if i > 0 && !unicode.IsSpace(g.rune) && !unicode.IsSpace(text[i-1].rune) && !unicode.IsMark(g.rune) {
			wordCut = i
		}
		if column += widthOf(g.rune); g.rune == '\n' {
			rows++
			column = 0
			lineEnd = i
		} else if column > runesPerRow {
			rows++
			column = widthOf(g.rune)
		}
		if rows > rowsPerBox && lineEnd >= 0 {
			return lineEnd, lineEnd + 1
		} else if rows > rowsPerBox {
			return wordCut, wordCut
		}
	}
	return len(text), len(text)
}

// widthOf errs on the wide side.
func widthOf(r rune) int {
	const firstWide = 0x1100
	switch {
	case r == '\t':
		return 8
	case r >= firstWide:
		return 2
	}
	return 1
}

// box sets code points in bold, since an agent can also type "<U+202E>".
func box(text []glyph) slackapi.Block {
	var spans []span
	var run strings.Builder
	for i, g := range text {
		if run.WriteRune(g.rune); i+1 < len(text) && text[i+1].hidden == g.hidden {
			continue
		}
		if g.hidden {
			spans = append(spans, bold(run.String()))
		} else {
			spans = append(spans, plain(run.String()))
		}
		run.Reset()
	}
	return slackapi.NewRichTextBlock("", &slackapi.RichTextPreformatted{Type: slackapi.RTEPreformatted, Elements: spans})
}

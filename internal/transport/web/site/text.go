package site

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/transport/wording"
)

// templateFuncs are those that every template has. Templates put any text that is not their own through line, prose or plain, or show it as a content.
func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"line":     Line,
		"prose":    func(text any) template.HTML { return Prose(display.StreamText(fmt.Sprint(text))) },
		"plain":    PlainLine,
		"ago":      func(t time.Time) template.HTML { return relativeTime(t, "ago") },
		"left":     func(t time.Time) template.HTML { return relativeTime(t, "left") },
		"moment":   moment,
		"names":    names,
		"sentence": wording.Sentence,
		"count":    wording.Count,
		"ordinal":  func(index int) int { return index + 1 },
		"rows":     func(text string) int { return min(max(strings.Count(text, "\n")+1+len(text)/70, 3), 18) },
	}
}

// WriteMarkup is the only place where others' text becomes HTML.
func WriteMarkup(out *strings.Builder, text display.Stream) {
	for segment := range text {
		if segment.Hidden {
			out.WriteString(`<mark class="code-point">`)
		}
		out.WriteString(template.HTMLEscapeString(segment.Text))
		if segment.Hidden {
			out.WriteString(`</mark>`)
		}
	}
}

func markup(text display.Stream) template.HTML {
	var out strings.Builder
	WriteMarkup(&out, text)
	return template.HTML(out.String())
}

// Marked escapes text, and marks its hidden characters.
func Marked(text string) template.HTML { return markup(display.StreamText(text)) }

// Line is Marked for a name or a label, which cannot reorder the text around it.
func Line(text any) template.HTML {
	return "<bdi>" + markup(display.Line(fmt.Sprint(text)).Stream()) + "</bdi>"
}

// Prose is Line for text that may have line breaks.
func Prose(text display.Stream) template.HTML {
	return `<bdi class="prose">` + markup(text) + `</bdi>`
}

// relativeTime is kept up to date by the page's script.
func relativeTime(t time.Time, direction string) template.HTML {
	distance := time.Since(t)
	if direction == "left" {
		distance = -distance
	}
	return template.HTML(fmt.Sprintf(`<time datetime="%s" data-relative="%s">%s %[2]s</time>`,
		t.UTC().Format(time.RFC3339), direction, wording.Span(distance)))
}

// moment is put into the reader's time zone by the page's script.
func moment(t time.Time) template.HTML {
	return template.HTML(fmt.Sprintf(`<time datetime="%s" data-local>%s</time>`, t.UTC().Format(time.RFC3339), t.UTC().Format("2 Jan 2006, 15:04:05 UTC")))
}

// names is wording.Names for a template, which has either one name or a list.
func names(deciders any) string {
	if name, one := deciders.(string); one {
		return wording.Names(name)
	}
	list, _ := deciders.([]string)
	return wording.Names(list...)
}

// PlainLine is for an attribute, which can hold no markup.
func PlainLine(text any) string { return display.Line(fmt.Sprint(text)).String() }

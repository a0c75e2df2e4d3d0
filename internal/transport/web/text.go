package web

import (
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/ids"
)

// Templates put any text that is not their own through line, prose or plain, or show it as a content.
func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"line":     line,
		"prose":    func(text any) template.HTML { return prose(display.StreamText(fmt.Sprint(text))) },
		"plain":    plainLine,
		"option":   showOption,
		"changed":  briefChanges,
		"ago":      func(t time.Time) template.HTML { return relativeTime(t, "ago") },
		"left":     func(t time.Time) template.HTML { return relativeTime(t, "left") },
		"moment":   moment,
		"names":    names,
		"sentence": sentence,
		"count":    count,
		"ordinal":  func(index int) int { return index + 1 },
		"rows":     func(text string) int { return min(max(strings.Count(text, "\n")+1+len(text)/70, 3), 18) },
	}
}

// writeMarkup is the only place where others' text becomes HTML.
func writeMarkup(out *strings.Builder, text display.Stream) {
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
	writeMarkup(&out, text)
	return template.HTML(out.String())
}

func marked(text string) template.HTML { return markup(display.StreamText(text)) }

func line(text any) template.HTML {
	return "<bdi>" + markup(display.Line(fmt.Sprint(text)).Stream()) + "</bdi>"
}

func prose(text display.Stream) template.HTML {
	return `<bdi class="prose">` + markup(text) + `</bdi>`
}

// relativeTime is kept up to date by the page's script.
func relativeTime(t time.Time, direction string) template.HTML {
	distance := time.Since(t)
	if direction == "left" {
		distance = -distance
	}
	return template.HTML(fmt.Sprintf(`<time datetime="%s" data-relative="%s">%s %[2]s</time>`,
		t.UTC().Format(time.RFC3339), direction, span(distance)))
}

// moment is put into the reader's time zone by the page's script.
func moment(t time.Time) template.HTML {
	return template.HTML(fmt.Sprintf(`<time datetime="%s" data-local>%s</time>`, t.UTC().Format(time.RFC3339), t.UTC().Format("2 Jan 2006, 15:04:05 UTC")))
}

func span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", max(d/time.Second, 0))
	case d < time.Hour:
		return fmt.Sprintf("%d min", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h", d/time.Hour)
	}
	return fmt.Sprintf("%d days", (d+time.Hour)/(24*time.Hour)) // So that a week does not begin as six days.
}

// names lists deciders as a sentence would.
func names(deciders ...any) string {
	var list []string
	for _, decider := range deciders {
		switch decider := decider.(type) {
		case []string:
			list = append(list, decider...)
		case string:
			list = append(list, decider)
		}
	}
	for i, name := range list {
		if rule, isRule := strings.CutPrefix(name, ids.RulePrefix); isRule {
			list[i] = "the rule " + rule
		}
	}
	if last := len(list) - 1; last > 0 {
		return strings.Join(list[:last], ", ") + " and " + list[last]
	}
	return strings.Join(list, "")
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// sentence gives an error's detail a capital and a full stop.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if text == "" {
		return ""
	}
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

func plainLine(text any) string { return display.Line(fmt.Sprint(text)).String() }

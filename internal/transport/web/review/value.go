package review

import (
	"html/template"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/shorten"
	"github.com/approvald/approvald/internal/transport/web/form"
	"github.com/approvald/approvald/internal/transport/web/site"
)

const (
	// Deeper values are shown as JSON, or they would be squeezed off a phone's screen.
	maxNestedTables = 4
	maxBriefBytes   = 120
)

// showValue shows JSON in full, as a table where it is an object.
func showValue(value rawjson.Value) template.HTML {
	var out strings.Builder
	writeValue(&out, value, 0)
	return template.HTML(out.String())
}

func writeValue(out *strings.Builder, value rawjson.Value, depth int) {
	switch kind := value.Kind(); {
	case kind == rawjson.String && isPlainlyText(string(value.Text())):
		writeProse(out, display.Whole(value).Text())
	case kind == rawjson.Object && len(value) > 2 && depth < maxNestedTables:
		writeMembers(out, value, func(_ int, member rawjson.Value) { writeValue(out, member, depth+1) })
	case kind == rawjson.Array && len(value) > 2 && depth < maxNestedTables:
		out.WriteString(`<ol class="elements">`)
		for _, element := range value.Elements() {
			out.WriteString(`<li>`)
			writeValue(out, element, depth+1)
			out.WriteString(`</li>`)
		}
		out.WriteString(`</ol>`)
	default:
		writeLiteral(out, display.Whole(value).JSON())
	}
}

func writeMembers(out *strings.Builder, object rawjson.Value, writeMember func(position int, member rawjson.Value)) {
	out.WriteString(`<dl class="members">`)
	position := 0
	for key, member := range object.Members() {
		out.WriteString(`<div class="` + layoutOf(member) + `"><dt>` + string(site.Line(form.Label(key))) + `</dt><dd>`)
		writeMember(position, member)
		out.WriteString(`</dd></div>`)
		position++
	}
	out.WriteString(`</dl>`)
}

func writeProse(out *strings.Builder, text display.Stream) {
	out.WriteString(`<bdi class="prose">`)
	site.WriteMarkup(out, text)
	out.WriteString(`</bdi>`)
	writeInStoredOrder(out, text)
}

func writeLiteral(out *strings.Builder, text display.Stream) {
	out.WriteString(`<code class="literal">`)
	site.WriteMarkup(out, text)
	out.WriteString(`</code>`)
	writeInStoredOrder(out, text)
}

func layoutOf(member rawjson.Value) string {
	if kind := member.Kind(); (kind == rawjson.Object || kind == rawjson.Array) && len(member) > 2 || len(member) > 40 {
		return "member long"
	}
	return "member"
}

// isPlainlyText is false for a string that, without its quotes, could pass for another value or for nothing.
func isPlainlyText(text string) bool {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" || trimmed != text && !strings.Contains(trimmed, "\n") {
		return false
	}
	if len(text) > maxBriefBytes {
		return true
	}
	_, err := rawjson.Parse([]byte(text))
	return err != nil
}

// showOption is a value as text, in full.
func showOption(option rawjson.Value) string {
	if text := string(option.Text()); isPlainlyText(text) {
		return text
	}
	return string(option)
}

// briefValue is the start of a value on one line, for lists. Nothing is decided on it.
func briefValue(value rawjson.Value) string {
	var parts []string
	size := 0
	for key, member := range value.Members() {
		parts = append(parts, clip(key)+": "+briefMember(member))
		size += len(parts[len(parts)-1])
		if size >= maxBriefBytes {
			break
		}
	}
	if value.Kind() != rawjson.Object {
		parts = []string{briefMember(value)}
	}
	return strings.Join(parts, " · ")
}

func briefMember(value rawjson.Value) string {
	if value.Kind() != rawjson.String {
		return clip(string(value[:min(len(value), maxBriefBytes+1)]))
	}
	start := display.First(value, len(`\u0000`)*(maxBriefBytes+1)).Source()
	if len(start) < len(value) {
		value = append(slices.Clip(start), '"')
	}
	return strings.Join(strings.Fields(clip(string(value.Text()))), " ")
}

func clip(text string) string { return shorten.Text(text, maxBriefBytes) }

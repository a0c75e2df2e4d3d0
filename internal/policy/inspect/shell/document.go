package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// document returns the content of a here-document.
func (r *reader) document(node *syntax.Redirect, in scope, at dirs) Word {
	if node.Hdoc == nil {
		return literal("")
	}
	var content builder
	for _, part := range node.Hdoc.Parts {
		text, ok := part.(*syntax.Lit)
		switch {
		case !ok:
			r.part(&content, part, true, in, at)
		case isQuoted(node.Word):
			content.quoted(text.Value)
		default:
			content.quoted(unescape(text.Value, "$`\\"))
		}
	}
	word := content.word()
	word.Splits = false
	if node.Op == syntax.DashHdoc {
		var stripped strings.Builder
		for line := range strings.Lines(word.Text) {
			stripped.WriteString(strings.TrimLeft(line, "\t"))
		}
		word.Text = stripped.String()
	}
	return word
}

// isQuoted reports whether any of a here-document's delimiter is quoted, which makes its body plain text.
func isQuoted(delimiter *syntax.Word) bool {
	text := delimiter.Lit()
	return text == "" || strings.Contains(text, `\`)
}

// endsWhereParsed finds the end of a here-document again, line by line as bash does, and reports whether
// that agrees with the parser. If it did not, text that was taken for the body might be commands.
func endsWhereParsed(node *syntax.Redirect, source string) bool {
	written := source[node.Word.Pos().Offset():node.Word.End().Offset()]
	delimiter := strings.TrimPrefix(written, `\`)
	if quote := written[0]; len(written) > 2 && (quote == '"' || quote == '\'') && written[len(written)-1] == quote {
		delimiter = written[1 : len(written)-1]
	}
	if delimiter == "" || strings.ContainsAny(delimiter, "'\"\\$`\n\t") || !node.ClosePos.IsValid() {
		return false
	}
	opening, body, _ := strings.Cut(source[node.Word.End().Offset():], "\n")
	start := len(source) - len(body)
	if strings.HasSuffix(opening, `\`) || node.Hdoc != nil && !startsAt(node.Hdoc, source, start) {
		return false
	}
	offset := start
	continued := ""
	for line := range strings.Lines(body) {
		end := offset + len(line)
		line = strings.TrimSuffix(line, "\n")
		if endsInEscape(line) && !isQuoted(node.Word) {
			if len(continued) <= len(delimiter) {
				continued += line[:len(line)-1]
			}
			if strings.HasPrefix(delimiter, strings.TrimLeft(continued, "\t")) {
				return false // shells differ on whether a continued line can be the delimiter
			}
			offset = end
			continue
		}
		if node.Op == syntax.DashHdoc {
			line = strings.TrimLeft(line, "\t")
		}
		if rest, ok := strings.CutPrefix(line, delimiter); ok && (rest == "" || strings.Contains(rest, ")")) {
			// Inside $(...), bash also ends the body at the delimiter followed by a parenthesis.
			closed := int(node.ClosePos.Offset())
			return rest == "" && continued == "" && offset <= closed && closed < end
		}
		continued = ""
		offset = end
	}
	return false
}

// startsAt reports whether nothing but tabs lies between offset and the body.
func startsAt(body *syntax.Word, source string, offset int) bool {
	start := int(body.Pos().Offset())
	return start >= offset && strings.Trim(source[offset:start], "\t") == ""
}

// hidesDocument reports whether a substitution in the body may hold a here-document of its own. A shell
// joins lines and strips tabs in the outer body first, which can move the end of the inner one.
func hidesDocument(node *syntax.Redirect, source string) bool {
	if node.Hdoc == nil || len(node.Hdoc.Parts) == 1 && node.Hdoc.Lit() != "" {
		return false
	}
	body := source[node.Hdoc.Pos().Offset():node.ClosePos.Offset()]
	return (strings.Contains(body, "$(") || strings.Contains(body, "`")) && (strings.Contains(body, "<<") || strings.Contains(body, "\\\n"))
}

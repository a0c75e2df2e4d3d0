package main

import (
	"regexp"
	"strings"
)

var (
	// markup finds, in this order: what is code already, a quoted command, a page of the manual, a
	// flag, a variable, a URL, and a character that Markdown would act on.
	markup = regexp.MustCompile("`[^`]+`" + `|"approvald [^"]+"|docs/[\w/-]+\.md|\B--[a-z][\w=-]*|\b[A-Z]+_[A-Z_]+\*?` +
		`|\b[a-z]+://(?:[^\s,;]*[^\s,;.])?|[<*]`)
	indentation = regexp.MustCompile(`(?m)^(  |\t)`)
)

// prose turns help, which is plain text, into Markdown. An indented paragraph keeps its layout.
func prose(help string) string {
	var paragraphs []string
	for paragraph := range strings.SplitSeq(strings.Trim(help, "\n"), "\n\n") {
		if indentation.MatchString(paragraph) {
			paragraphs = append(paragraphs, "```text\n"+dedent(paragraph)+"\n```")
		} else {
			paragraphs = append(paragraphs, inline(strings.TrimLeft(paragraph, "# "))) // Cobra's own help has headings.
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

func inline(text string) string {
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		switch {
		case found[0] == '`':
			return found
		case len(found) == 1:
			return `\` + found
		case strings.HasPrefix(found, "docs/"):
			return "[" + found + "](../" + strings.TrimPrefix(found, "docs/") + ")"
		}
		return "`" + strings.Trim(found, `"`) + "`"
	})
}

func cell(text string) string { return strings.ReplaceAll(inline(text), "|", `\|`) }

func anchor(heading string) string { return "#" + strings.ReplaceAll(heading, " ", "-") }

func dedent(text string) string { return indentation.ReplaceAllString(text, "") }

// sentence makes one of a flag's help, which by custom has no capital and no full stop.
func sentence(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] + "." }

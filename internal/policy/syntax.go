package policy

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/approvald/approvald/internal/platform/yamldoc"
)

const quoteHint = `put the whole expression in quotes, or on the lines after "when: >-"`

var (
	jsonStart   = regexp.MustCompile(`^\s*(//.*\s*)*\{\s*["/]`)
	whenKey     = regexp.MustCompile(`(^|[{,])[ -]*when: `)
	leadingStar = regexp.MustCompile(`(^\s*|[-:]\s+|[\[,]\s*)\*`)
)

// explainSyntax adds what only a policy's reader can know: that the text was meant as JSON, or that
// YAML has stumbled on an expression or a glob.
func explainSyntax(text string, fault *yamldoc.Error) error {
	if jsonStart.MatchString(text) {
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(any))); ok {
			at := max(int(syntax.Offset)-1, 0)
			if text[at] == '/' {
				return documentFault(yamldoc.LineAt(text, at), "JSON has no comments; remove this one, or write the policy in YAML")
			}
			return documentFault(yamldoc.LineAt(text, at), "this is not valid JSON: %s", syntax)
		}
	}
	if fault.Cause != "" {
		switch lines := yamldoc.Lines(text)[:fault.Line]; {
		case isStarToBlame(lines):
			return documentFault(fault.Line, `YAML reads a leading * as an alias (%s); put a glob in quotes, as in "*_order"`, fault.Cause)
		case isExpressionToBlame(lines[fault.Line-1]):
			return documentFault(fault.Line, "YAML misreads this expression (%s); %s", fault.Cause, quoteHint)
		}
	}
	return documentFault(fault.Line, "%s", fault.Message)
}

// isStarToBlame reports whether the last line would do, if its values began with a letter and not a *.
func isStarToBlame(lines []string) bool {
	before, last := lines[:len(lines)-1], lines[len(lines)-1]
	if !leadingStar.MatchString(last) {
		return false
	}
	mended := strings.Join(before, "\n") + "\n" + leadingStar.ReplaceAllString(last, "${1}x")
	// The line may be inside a list in brackets, which ends further down.
	return isYAML(mended) || isYAML(mended+"\n ]")
}

// isExpressionToBlame tells a `when` that is wrong in itself from one that is only indented wrongly.
func isExpressionToBlame(line string) bool { return whenKey.MatchString(line) && !isYAML(line) }

func isYAML(text string) bool {
	_, err := yamldoc.Parse(text)
	return err == nil
}

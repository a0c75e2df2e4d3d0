package expr

import (
	"errors"
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/shorten"
)

// explainIssue rewords a compiler's message for the policy's author. Words that it does not know pass through.
func (c *Compiler) explainIssue(issue *cel.Error, source string) error {
	const maxMessageBytes = 300
	message := shorten.Text(plainSyntaxError(issue.Message), maxMessageBytes)
	if rest, ok := strings.CutPrefix(message, "undeclared reference to '"); ok {
		name, _, _ := strings.Cut(rest, "'")
		message = "there is no function " + problem.Quote(name)
		if !strings.Contains(source, name+"(") {
			message = fmt.Sprintf("there is no variable %s (an argument is args.%s, and text needs quotes); %s",
				problem.Quote(name), name,
				problem.Suggest(name, []string{VarArgs, VarTool, VarAgent, VarLabels, VarRequestedFor, VarKind, VarStage, VarThreadID, VarOwner, VarNow}))
		}
	}
	for _, q := range c.questions {
		switch {
		case strings.HasPrefix(issue.Message, "found no matching overload for '"+q.function()+"'"):
			message = fmt.Sprintf("%s is given a value of the wrong type; it is written like this: %s", q.name, q.usage)
		case q.own != nil && strings.HasPrefix(issue.Message, "undeclared reference to '"+q.name+"'") && strings.Contains(source, q.name+"("):
			message = fmt.Sprintf("%s must follow %s(...), as in %s", q.name, q.inspector, q.usage)
		}
	}
	return atPlace(issue.Location, message)
}

func atPlace(place common.Location, message string) error {
	switch line, column := place.Line(), place.Column()+1; {
	case line < 1:
		return errors.New(message)
	case line == 1:
		return fmt.Errorf("at its column %d, %s", column, message)
	default:
		return fmt.Errorf("at its line %d, column %d, %s", line, column, message)
	}
}

// plainSyntaxError drops the parser's jargon, and its list of every token that could have come next.
func plainSyntaxError(message string) string {
	const end = "'<EOF>'"
	message = strings.TrimPrefix(message, "Syntax error: ")
	if missing, atEnd := strings.CutSuffix(message, " at "+end); atEnd {
		return missing + " at the end"
	}
	for _, prefix := range []string{"mismatched input ", "extraneous input "} {
		rest, ok := strings.CutPrefix(message, prefix)
		at := strings.LastIndex(rest, " expecting ") // The token itself may be text with this word in it.
		if !ok || at < 0 {
			continue
		}
		found, wanted := rest[:at], strings.TrimPrefix(rest[at:], " expecting ")
		message = found + " is not expected"
		if found == end {
			message = "it ends too soon"
		}
		if strings.HasPrefix(wanted, "'") { // There is only one that fits.
			message += "; " + wanted + " must come next"
		}
		break
	}
	return message
}

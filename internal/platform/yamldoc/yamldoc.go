// Package yamldoc reads a YAML file that a person wrote. It takes exactly one document, so that no
// part of a file is passed over, and an error names the line that is really at fault.
//
// It uses version 3 of the YAML library, whose errors have no position. Version 4 has one, but it
// refuses text that stored policies may hold, such as `[a]#note`.
package yamldoc

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/approvald/approvald/internal/platform/shorten"
)

const maxCauseBytes = 200

var (
	parserPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)
	tabIndent    = regexp.MustCompile(`^[ -]*\t`)
	specialSpace = regexp.MustCompile(`^[ -]*(\w+:)?[\x{A0}\x{2000}-\x{200B}\x{202F}\x{3000}]`)
)

// Error is why a text is not one YAML document.
type Error struct {
	Line int
	// Message says what is wrong there, and how to mend it.
	Message string
	// Cause is the parser's own words. It is set only where the Message can say nothing better, so
	// that a caller who knows what the line is for may try.
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Parse returns the root of the one document in a text, or nil if there is none. It fails with an *Error.
func Parse(text string) (*yaml.Node, error) {
	documents, err := decode(text)
	switch {
	case err != nil:
		return nil, explain(text, err)
	case len(documents) == 0:
		return nil, nil
	case len(documents) > 1:
		return nil, &Error{Line: documents[1].Line, Message: "a second document begins here, and would not be read; keep everything in one"}
	}
	return documents[0].Content[0], nil
}

// Lines breaks a text where YAML does, so that the numbers agree with those of its nodes.
func Lines(text string) []string {
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	return strings.Split(breaks.Replace(text), "\n")
}

// LineAt returns the number of the line that holds a byte.
func LineAt(text string, offset int) int { return len(Lines(text[:offset])) }

// IsNull reports whether a node has no value.
func IsNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// decode stops at the second document. It leaves out empty ones, such as a closing --- makes.
func decode(text string) (documents []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); len(documents) < 2; {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if len(document.Content) > 0 && !IsNull(document.Content[0]) {
			documents = append(documents, document)
		}
	}
	return documents, nil
}

func explain(text string, failure error) *Error {
	if at := strings.IndexFunc(text, isUnprintable); at >= 0 {
		return &Error{Line: LineAt(text, at), Message: fmt.Sprintf("the control character %U is not allowed; remove it", []rune(text[at:])[0])}
	}
	lines := Lines(text)
	number := faultyLine(lines, failure)
	switch line := lines[number-1]; {
	case tabIndent.MatchString(line):
		return &Error{Line: number, Message: "this line is indented with a tab, which YAML does not allow; use spaces"}
	case strings.HasPrefix(line, "```"):
		return &Error{Line: number, Message: "this is a Markdown code fence; remove it and the closing one"}
	}
	for at := max(number-1, 1); at <= number; at++ { // YAML often stumbles a line late.
		if specialSpace.MatchString(lines[at-1]) {
			return &Error{Line: at, Message: "this line is laid out with a no-break space or other special space; use plain spaces"}
		}
	}
	cause := shorten.Text(parserPrefix.ReplaceAllString(failure.Error(), ""), maxCauseBytes)
	return &Error{Line: number, Cause: cause, Message: fmt.Sprintf(
		"this is not valid YAML: %s; check the indentation, quotes and brackets, and quote a value that begins with a sign such as @", cause)}
}

// faultyLine is the last of the fewest lines that fail in the same way, whatever way that is. The
// number in the parser's message is sometimes missing, and often that of the block around the fault.
func faultyLine(lines []string, failure error) int {
	return 1 + sort.Search(len(lines)-1, func(last int) bool {
		_, sooner := decode(strings.Join(lines[:last+1], "\n") + "\n")
		return sooner != nil && sooner.Error() == failure.Error()
	})
}

func isUnprintable(r rune) bool {
	return unicode.IsControl(r) && !strings.ContainsRune("\t\n\r\u0085", r)
}

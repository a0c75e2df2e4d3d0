package client

import (
	"bufio"
	"bytes"
	"io"

	"github.com/approvald/approvald/internal/cli/output"
	approvald "github.com/approvald/approvald/sdk/go"
)

// jsonList prints {"items": [...]} as the items arrive. Only finish closes the document, so a list
// that failed part of the way is not JSON, and no program takes it for the whole.
type jsonList struct {
	out   *bufio.Writer
	begun bool
}

func newJSONList(out io.Writer) *jsonList { return &jsonList{out: bufio.NewWriter(out)} }

func (l *jsonList) add(approval *approvald.Approval) error {
	lead := ",\n"
	if !l.begun {
		lead = "{\n  \"items\": [\n"
	}
	l.begun = true
	item := indented{l.out}
	if _, err := l.out.WriteString(lead + itemIndent); err != nil {
		return err
	}
	if err := output.JSONValue(item, approval.Raw); err != nil {
		return err
	}
	return l.out.Flush()
}

func (l *jsonList) finish() error {
	end := "\n  ]\n}\n"
	if !l.begun {
		end = "{\n  \"items\": []\n}\n"
	}
	_, _ = l.out.WriteString(end) // Flush reports it.
	return l.out.Flush()
}

const itemIndent = "    "

// indented moves JSON to an item's depth. Its line breaks are all white space.
type indented struct{ out io.Writer }

func (i indented) Write(text []byte) (int, error) {
	_, err := i.out.Write(bytes.ReplaceAll(text, []byte("\n"), []byte("\n"+itemIndent)))
	return len(text), err
}

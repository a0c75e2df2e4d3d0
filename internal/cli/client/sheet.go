package client

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/display"
)

const (
	// gutter begins each line that continues somebody else's text, and none of our own.
	gutter        = "  │ "
	labelWidth    = 15
	maxFieldBytes = 64 << 10
	hiddenWarning = "Warning: this holds hidden characters, shown as <U+XXXX>. Read it with care."
)

// sheet is a page of output for a person, in which the program's own words stand beside an agent's.
// It keeps the two apart: an agent's text follows a label, or stands behind a gutter. It wraps long
// lines itself, since a terminal would continue them in the first column, where they could pass for ours.
type sheet struct {
	out       io.Writer
	columns   int
	text      *bufio.Writer
	hasHidden bool
}

func newSheet(out io.Writer) *sheet {
	columns := terminalWidth(out)
	if columns == 0 {
		columns = math.MaxInt
	}
	return &sheet{out: out, columns: columns, text: bufio.NewWriter(out)}
}

// line adds text of our own.
func (s *sheet) line(text string) { s.write(text + "\n") }

func (s *sheet) write(text string) {
	_, _ = s.text.WriteString(text) // flush reports it.
}

// sentence adds a line of our own that quotes names.
func (s *sheet) sentence(format string, args ...any) {
	shown := display.Line(fmt.Sprintf(format, args...))
	s.hasHidden = s.hasHidden || shown.HasHidden()
	s.line(shown.String())
}

func (s *sheet) table(header []string, rows [][]string) {
	_ = output.Table(s.text, header, rows) // flush reports it.
}

// field adds a one-line value beside its label, unless it is empty.
func (s *sheet) field(label, value string) { s.value(label, display.Line(value).Stream()) }

// prose is field for sentences, which are wrapped between their words.
func (s *sheet) prose(label, text string) {
	if output.Fits(padLabel(label)+safe(text), s.columns) {
		s.field(label, text)
		return
	}
	s.paragraph(label, text)
}

// paragraph adds sentences under a heading of our own.
func (s *sheet) paragraph(heading, text string) {
	shown := display.Line(text)
	s.hasHidden = s.hasHidden || shown.HasHidden()
	s.line(heading)
	for _, row := range output.WrapWords(shown.String(), s.columns-output.Width(gutter)) {
		s.line(gutter + row)
	}
}

func padLabel(label string) string { return label + strings.Repeat(" ", max(labelWidth-len(label), 1)) }

// value is field for a line that has already been prepared.
func (s *sheet) value(label string, shown display.Stream) {
	start, more := shown.Start(maxFieldBytes)
	if len(start) == 0 {
		return
	}
	label = padLabel(label)
	if more || !output.Fits(label+start.String(), s.columns) {
		s.block(strings.TrimSpace(label), shown)
		return
	}
	s.hasHidden = s.hasHidden || start.HasHidden()
	s.line(label + start.String())
}

// block adds a value under its label, unless it is empty. It holds no more than a row of it at a time.
func (s *sheet) block(label string, shown display.Stream) {
	begun := false
	var row string
	for segment := range shown {
		if !begun {
			s.write(label + "\n" + gutter)
			begun = true
		}
		s.hasHidden = s.hasHidden || segment.Hidden
		for line := range strings.Lines(strings.ReplaceAll(segment.Text, "\t", "    ")) {
			text, ends := strings.CutSuffix(line, "\n")
			row = s.writeFullRows(row + text)
			if ends {
				s.write(row + "\n" + gutter)
				row = ""
			}
		}
	}
	if begun {
		s.line(row)
	}
}

// writeFullRows returns the end of a line, to which more may be added.
func (s *sheet) writeFullRows(line string) (rest string) {
	if s.columns == math.MaxInt {
		s.write(line)
		return ""
	}
	rows := output.Wrap(line, s.columns-output.Width(gutter))
	for _, row := range rows[:len(rows)-1] {
		s.write(row + "\n" + gutter)
	}
	return rows[len(rows)-1]
}

// flush prints the rest of what was added. The warning comes last, where long text cannot scroll it away.
func (s *sheet) flush() error {
	if s.hasHidden {
		s.line("\n" + hiddenWarning)
	}
	s.hasHidden = false
	return s.text.Flush()
}

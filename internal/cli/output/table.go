// Package output prints for the command line: tables for people and JSON for programs. Neither
// lets a hidden character or a terminal escape through.
package output

import (
	"bufio"
	"cmp"
	"io"
	"strings"

	"github.com/approvald/approvald/internal/platform/display"
)

// ColumnGap is the number of spaces between columns.
const ColumnGap = 2

// Table prints one aligned line for the header and for each row. An empty cell shows as "-".
func Table(w io.Writer, header []string, rows [][]string) error {
	lines := [][]string{safeCells(header)}
	for _, row := range rows {
		lines = append(lines, safeCells(row))
	}
	widths := ColumnWidths(lines)
	out := bufio.NewWriter(w)
	for _, cells := range lines {
		_, _ = out.WriteString(align(cells, widths)) // Flush reports it.
	}
	return out.Flush()
}

// ColumnWidths returns the width of each column's widest cell.
func ColumnWidths(rows [][]string) []int {
	var widths []int
	for _, cells := range rows {
		for column, cell := range cells {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], Width(cell))
		}
	}
	return widths
}

func safeCells(row []string) []string {
	cells := make([]string, len(row))
	for column, cell := range row {
		cells[column] = cmp.Or(display.Line(cell).String(), "-")
	}
	return cells
}

func align(cells []string, widths []int) string {
	var line strings.Builder
	for column, cell := range cells {
		line.WriteString(cell)
		if column < len(cells)-1 {
			line.WriteString(strings.Repeat(" ", widths[column]-Width(cell)+ColumnGap))
		}
	}
	return line.String() + "\n"
}

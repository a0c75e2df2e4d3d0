package admin

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

const diffContext = 3

// diffLine is one line of a comparison. Its Kind is same, added, removed, or gap for lines left out.
type diffLine struct {
	Kind, Text string
	// Number is the line's in the new text, or 0 if it is not there.
	Number int
}

func sourceLines(source string) (lines []string) {
	for line := range strings.Lines(source) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

// diffLines returns the changed lines and those around them, or nil if none has changed.
func diffLines(before, after []string) []diffLine {
	if slices.Equal(before, after) {
		return nil
	}
	var lines []diffLine
	number := 0
	add := func(kind string, texts ...string) {
		for _, text := range texts {
			line := diffLine{Kind: kind, Text: text}
			if kind != "removed" {
				number++
				line.Number = number
			}
			lines = append(lines, line)
		}
	}
	for _, change := range lcs.DiffLines(before, after) {
		add("same", after[number:change.ReplStart]...)
		add("removed", before[change.Start:change.End]...)
		add("added", after[change.ReplStart:change.ReplEnd]...)
	}
	add("same", after[number:]...)
	return aroundChanges(lines)
}

func aroundChanges(lines []diffLine) (shown []diffLine) {
	for i, line := range lines {
		near := lines[max(i-diffContext, 0):min(i+diffContext+1, len(lines))]
		if slices.ContainsFunc(near, func(l diffLine) bool { return l.Kind != "same" }) {
			shown = append(shown, line)
		} else if len(shown) == 0 || shown[len(shown)-1].Kind != "gap" {
			shown = append(shown, diffLine{Kind: "gap"})
		}
	}
	return shown
}

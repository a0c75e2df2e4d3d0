package web

import (
	"slices"
	"strings"
)

const (
	diffContext = 3
	// Past this many pairs of lines, all that lies between the first and last change shows as replaced.
	maxDiffPairs = 4 << 20
)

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
	head, tail, shorter := 0, 0, min(len(before), len(after))
	for head < shorter && before[head] == after[head] {
		head++
	}
	for head+tail < shorter && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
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
	add("same", after[:head]...)
	alignLines(before[head:len(before)-tail], after[head:len(after)-tail], add)
	add("same", after[len(after)-tail:]...)
	return aroundChanges(lines)
}

// alignLines keeps a longest common subsequence.
func alignLines(before, after []string, add func(kind string, texts ...string)) {
	i, j := 0, 0
	if width := len(after) + 1; len(before)*len(after) <= maxDiffPairs {
		common := make([]int32, (len(before)+1)*width)
		for i := range slices.Backward(before) {
			for j := range slices.Backward(after) {
				if at := i*width + j; before[i] == after[j] {
					common[at] = common[at+width+1] + 1
				} else {
					common[at] = max(common[at+width], common[at+1])
				}
			}
		}
		for i < len(before) && j < len(after) {
			switch at := i*width + j; {
			case before[i] == after[j]:
				add("same", after[j])
				i, j = i+1, j+1
			case common[at+width] >= common[at+1]:
				add("removed", before[i])
				i++
			default:
				add("added", after[j])
				j++
			}
		}
	}
	add("removed", before[i:]...)
	add("added", after[j:]...)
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

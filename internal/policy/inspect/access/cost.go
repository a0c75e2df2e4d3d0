package access

import (
	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

// WithinCost is what ReadsWithin or WritesWithin costs, in steps of the CEL meter. Each word may be a
// file, which is checked from each folder that its step may run in.
func WithinCost(script *shell.Script, folder, workingFolder string) uint64 {
	start := 2*len(folder) + len(workingFolder)
	cost := 50 + start
	for _, step := range script.Steps {
		words, size := measure(step)
		cost += 20*words + size
		for _, dir := range step.Dirs {
			cost += 10*words + size/2 + words*(start+len(dir))/4
		}
	}
	return uint64(cost)
}

// TouchesCost is what Touches costs, in steps of the CEL meter.
func TouchesCost(script *shell.Script, globs Globs) uint64 {
	length := 0
	for _, pattern := range globs.patterns {
		length += 4 + len(pattern)
	}
	cost := 1
	for _, step := range script.Steps {
		words, size := measure(step)
		cost += 20*words + size + (words+size)*length/8
	}
	return uint64(cost)
}

// measure leaves out here-documents, whose contents are never looked at.
func measure(step *shell.Step) (words, size int) {
	longest := 0
	for _, word := range step.Words {
		size += len(word.Text)
		longest = max(longest, len(word.Text))
	}
	// These join one of their words, such as the target of a copy, to each of the others.
	if wordlist.Has("cp mv sed git", programName(step)) {
		size += len(step.Words) * min(longest, maxNameBytes)
	}
	for _, redirect := range step.Redirects {
		if redirect.Kind != shell.Document {
			size += len(redirect.Target.Text)
		}
	}
	return len(step.Words) + len(step.Redirects), size
}

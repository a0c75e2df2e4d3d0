package grant

import (
	"strings"

	"github.com/approvald/approvald/internal/platform/problem"
)

// Pattern is the set of calls that a "similar" grant covers. It is made from one approved call, and lets
// at most one argument vary within bounds, as a command or as a path. It leaves some others free, and
// holds the rest equal. The tool's name is not part of it.
//
// Patterns are stored, so the JSON tags never change. Package similar makes them and compares calls with them.
type Pattern struct {
	// Argument names the argument that holds the command or the path, if one does.
	Argument string `json:"argument,omitempty"`
	// Folder is the folder that the path must be directly in. "." is the tool's working folder.
	Folder string `json:"folder,omitempty"`
	// Free names the arguments that may have another value, or be left out.
	Free []string `json:"free,omitempty"`
	// Rest is the hash of all the other arguments, and is empty if there are none.
	Rest string `json:"rest,omitempty"`
}

// Describe says what the pattern covers, as a noun phrase such as
// `calls of "write_file" on files directly in "/srv/out", with any "content"`.
func (p Pattern) Describe(tool string) string {
	phrase := "calls of " + problem.Quote(tool)
	if p.Folder != "" {
		phrase += " on files directly in " + describeFolder(p.Folder) + " (except hidden files and keys)"
	}
	var others []string
	if len(p.Free) > 0 {
		others = append(others, "any "+join(quoteAll(p.Free), "or"))
	}
	if p.Rest != "" {
		others = append(others, "the other arguments unchanged")
	}
	if len(others) == 0 {
		return phrase
	}
	return phrase + " with " + join(others, "and")
}

func describeFolder(folder string) string {
	if folder == "." {
		return "the working folder"
	}
	return problem.Quote(folder)
}

func quoteAll(texts []string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = problem.Quote(text)
	}
	return quoted
}

// join writes a list as prose: "a, b or c".
func join(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

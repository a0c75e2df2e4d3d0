package grant

import (
	"slices"
	"unicode/utf8"
)

const (
	// MaxListed is the most things of one kind that a pattern's sentence lists.
	MaxListed = 10
	// maxQuoted is the most characters of one name, path or command that the sentence shows.
	maxQuoted = 200
)

// Pattern is the set of calls that a "similar" grant covers. It is made from one approved call. It lets
// at most one argument vary within bounds, as a command, a path or a URL. It leaves some others free,
// and holds the rest equal. The tool's name is not part of it.
//
// Patterns are stored, so the JSON tags never change. Package similar makes them and compares calls with
// them. A relative path starts from the tool's working folder.
type Pattern struct {
	// Argument names the argument that holds the command, the path or the URL, if one does.
	Argument string `json:"argument,omitempty"`
	// Folder is the folder that the path must be directly in.
	Folder string `json:"folder,omitempty"`
	// Origins are the schemes, hosts and ports that the URL, or the URLs in the command, may have.
	Origins []string `json:"origins,omitempty"`

	// Programs are what the command may run, besides steps that use no file and start nothing.
	Programs []Program `json:"programs,omitempty"`
	// Activation is how the command must begin, if it enters a Python environment: "source venv/bin/activate".
	Activation string `json:"activation,omitempty"`
	// Reads and Writes are the folders whose files may be used by redirections, and by programs that take Files or Reading.
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`
	// Trees are the folders that may be searched, with everything below them.
	Trees []string `json:"trees,omitempty"`
	// Outputs are the files that the programs' output may be saved in.
	Outputs []string `json:"outputs,omitempty"`

	// Free names the arguments that may differ.
	Free []string `json:"free,omitempty"`
	// Rest is the hash of all the other arguments, and is empty if there are none.
	Rest string `json:"rest,omitempty"`
}

// Program is one thing that a command may run.
type Program struct {
	// Words is the program with its subcommand or script, as a shell would read them: "npm run build".
	Words string `json:"words"`
	// In is the folder that the command changes to first, if it does.
	In string `json:"in,omitempty"`
	// Takes says what may follow the words.
	Takes Operands `json:"takes"`
}

// Operands is a kind of arguments that a program may be given.
type Operands string

// The kinds of operands. None of them includes the arguments that package similar knows to be dangerous.
const (
	AnyArguments      Operands = "any"
	ArgumentsAndInput Operands = "any_and_input" // any arguments, and any standard input
	Options           Operands = "options"       // options that only tune the program, and no other target or package
	Packages          Operands = "packages"      // those options, and the names of packages in a registry
	Files             Operands = "files"         // any arguments, if the files among them are within the pattern's folders
	Reading           Operands = "reading"       // the same, for any program that only reads its files. Words is empty.
	URLs              Operands = "urls"          // addresses to get, on the pattern's origins
	Nothing           Operands = "nothing"
)

// CanBeStated reports whether Describe would show all of the pattern, in a sentence that can still be read.
func (p Pattern) CanBeStated() bool {
	tooLong := func(text string) bool { return utf8.RuneCountInString(text) > maxQuoted }
	for _, list := range [][]string{{p.Folder, p.Activation}, p.Origins, p.Reads, p.Writes, p.Trees, p.Outputs, p.Free} {
		if len(list) > MaxListed || slices.ContainsFunc(list, tooLong) {
			return false
		}
	}
	return len(p.Programs) <= MaxListed &&
		!slices.ContainsFunc(p.Programs, func(program Program) bool { return tooLong(program.Words) || tooLong(program.In) })
}

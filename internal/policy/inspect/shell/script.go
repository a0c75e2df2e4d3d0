// Package shell says what a shell command would run, from its text alone.
//
// It reads the text as bash does. Where it says that a program does not run, bash does not start that
// program, directly or through a launcher that the package knows, such as sudo, xargs or sh -c. Where it
// cannot be sure of that, or dash or zsh would find other commands in the text, it answers with an
// [inspect.Unclear].
//
// It trusts what the text does not hold: the environment, the shell's start-up files and the programs
// themselves. What "make" or "./build.sh" goes on to run is beyond it.
package shell

// A Script is a command line, described without its syntax. It is not changed after parsing, so it may
// be shared.
type Script struct {
	// Steps holds every simple command that could run, in the order of the text. That includes those in
	// substitutions and functions. A launcher is followed by what it launches: "sudo rm x" is two steps.
	Steps []*Step
	// Effects is whatever happens besides the steps and their redirections.
	Effects Effect
	// Doubt, if not nil, is an [inspect.Unclear] that says why more might run than Steps shows.
	Doubt error
}

// A Step is one simple command.
type Step struct {
	// Words is the program and its arguments, after brace expansion. It is empty for an assignment or a
	// redirection that stands alone, and for the step that carries the redirections of a compound command.
	Words []Word
	// Assigns names the variables that are set in front of the command.
	Assigns []string
	// Redirects holds the redirections written on this step. A launched step has none of its own.
	Redirects []Redirect
	// Stdin is where the standard input comes from, perhaps by way of an enclosing command.
	Stdin Input
	// Dirs lists every working directory that the step might start in. Each is "." for the script's first
	// directory, or the arguments of the cd commands since, joined by slashes and not cleaned. After
	// "cd a; cd /b" they are ".", "a" and "/b", since a cd can fail. Dirs is nil if they are not known.
	Dirs []string
	// Via is the step that launched this one, or nil.
	Via *Step
	// Launches reports that some later step has this one as its Via.
	Launches bool
	// Transparent marks a step that does nothing by itself but for its redirections: a system shell that
	// is only given text to run, as in "bash -lc TEXT", or the carrier of a compound command's redirections.
	Transparent bool

	// offset is where Words begins among the words of Via, or 0 if it is not a run of them.
	offset int
	// code is what the program is given to run in a language or a place that is not followed.
	code code
}

// A Word is one argument as written, with its quoting removed.
type Word struct {
	Kind WordKind
	// Text is the value of a Literal. For a Glob it is the pattern, with a backslash before each of
	// \ * ? [ ] that was quoted. For an Unknown it is the part known to come first, which may be empty.
	Text string
	// Splits reports that the word may become several arguments, or none.
	Splits bool

	// tail is the part known to come last, in a word that is not a Literal.
	tail string
	// loose reports that the arguments which the word splits into need not begin with Text or end with tail.
	loose bool
	// path reports that the word is known not to begin with a dash, although its beginning is not known.
	path bool
	// variable names the variable that the word's unknown part comes from. It is anyVariable if there are
	// several, or some other source of text.
	variable string
}

// WordKind says how much of a word the text settles.
type WordKind uint8

const (
	Literal WordKind = iota // the program gets exactly Text
	Glob                    // the names of the files that match, or the pattern itself
	Unknown                 // it holds a variable, a substitution or a ~, or a launcher fills it in
)

// A Redirect is one redirection.
type Redirect struct {
	Kind RedirectKind
	// Target is the file, the descriptor of a Duplicate, or the content of a Document.
	Target Word
}

// RedirectKind says what a redirection does.
type RedirectKind uint8

const (
	Read      RedirectKind = iota // <
	Write                         // >, >>, >|, &>, &>>, <> and >&file
	Duplicate                     // 2>&1, <&0 and >&-, which open nothing
	Document                      // a here-document or a here-string
)

// Input is a source of standard input.
type Input uint8

const (
	Inherited    Input = iota // whatever the script itself was given
	FromPipe                  // another command, or a descriptor
	FromDocument              // a here-document or a here-string
	FromFile
)

// Effect is a set of things that a script does besides running its steps.
type Effect uint16

const (
	Substitution Effect = 1 << iota // $(...), `...`, <(...) or >(...)
	Assignment                      // a variable is set: by x=1, a for loop, export, read, ${x:=1} and so on
	Function                        // one is defined
	Background                      // & or coproc
	Evaluation                      // arithmetic, [[ ]], or an expansion that treats a value as a name or as code
	Setting                         // a builtin changes the shell itself, as alias, trap and shopt do
	Network                         // a redirection names /dev/tcp or /dev/udp, or might
)

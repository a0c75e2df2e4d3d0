package shell

import "github.com/approvald/approvald/internal/policy/inspect"

// The reasons that a person is given.
const (
	errTooLong         inspect.Unclear = "the command is too long to analyse"
	errTooComplex      inspect.Unclear = "the command has too many parts, or nests them too deeply, to analyse"
	errControl         inspect.Unclear = "the command holds a carriage return, another control character or invalid UTF-8"
	errSyntax          inspect.Unclear = "the command is not valid shell syntax"
	errInnerSyntax     inspect.Unclear = "the command hands a shell text that is not valid shell syntax"
	errDialect         inspect.Unclear = "the command uses syntax that shells read differently"
	errListOfLines     inspect.Unclear = "the first of the command's words holds a space, so it may be a whole command line"
	errComputedName    inspect.Unclear = "the name of a program is computed when the command runs"
	errComputedWord    inspect.Unclear = "an argument that decides the matter is computed when the command runs"
	errComputedText    inspect.Unclear = "the command hands a shell text that is computed when it runs"
	errShellInput      inspect.Unclear = "a shell reads its commands from a pipe or from its input"
	errOtherShell      inspect.Unclear = "the command hands text to a shell with a syntax of its own"
	errLauncherOptions inspect.Unclear = "a program that launches others is given an option that is unknown or computed"
	errLauncher        inspect.Unclear = "a program launches others in a way that cannot be followed"
	errOptionValue     inspect.Unclear = "an option hides which subcommand runs"
	errCode            inspect.Unclear = "the command hands another program code or a command that may run what the rule names"
	errRenames         inspect.Unclear = "the command changes what a name runs, or how the shell reads text"
	errEvaluated       inspect.Unclear = "the shell would evaluate a computed value, which can run commands"
	errWrittenProgram  inspect.Unclear = "the command writes a program and then runs it"
)

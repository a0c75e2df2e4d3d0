package similar

import (
	"slices"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

const (
	commandNames vocabulary = "command cmd commandline cmdline shellcommand bashcommand argv"
	// A tool with one of these in its name takes commands that are not written for a POSIX shell.
	otherLanguages vocabulary = "powershell pwsh windows python node js javascript repl"
	// labelNames are the arguments beside a command that do not change what it does.
	labelNames vocabulary = "description explanation justification timeout timeoutms timeoutseconds timeoutsec"
)

func holdsCommand(a argument) bool {
	return a.name.is(commandNames)
}

func widenCommand(tool name, arguments []argument) (grant.Pattern, error) {
	command, ok := only(arguments, holdsCommand)
	// The rest of a command can be in a list beside it.
	continues := func(a argument) bool { return a.name.is("args arguments flags") }
	if !ok || tool.mentions(databaseWords) || tool.mentions(otherLanguages) || slices.ContainsFunc(arguments, continues) {
		return grant.Pattern{}, refusal("the call is not one shell command")
	}
	elevates := func(a argument) bool {
		return string(a.value) == "true" && a.name.mentions("sudo root admin privileged")
	}
	if tool.mentions("sudo") || slices.ContainsFunc(arguments, elevates) {
		return grant.Pattern{}, errPrivileged
	}
	steps, err := readSteps(command.value)
	if err != nil {
		return grant.Pattern{}, err
	}
	pattern, err := widenSteps(steps, tool.mentions(runningWords+" command cmd"))
	if err != nil {
		return grant.Pattern{}, err
	}
	pattern.Argument = command.key
	pattern.Free = freeLabels(arguments)
	return pattern, nil
}

// freeLabels adds the two labels that coding agents give to some commands and not to others.
func freeLabels(arguments []argument) []string {
	isLabel := func(a argument) bool { return a.name.is(labelNames) }
	labels := keysOf(arguments, isLabel)
	if len(labels) == 0 {
		return nil
	}
	labels = append(labels, "description", "timeout")
	slices.Sort(labels)
	return slices.Compact(labels)
}

// readSteps returns the steps of a command that does nothing but run them.
func readSteps(command rawjson.Value) ([]*shell.Step, error) {
	script, err := parseCommand(command)
	if err != nil {
		return nil, err
	}
	if script.Doubt != nil {
		return nil, script.Doubt
	}
	if script.Effects&^shell.Background != 0 {
		return nil, refusal("the command does more than run programs, such as setting a variable or substituting a command")
	}
	steps := script.Steps
	// A list has no shell of its own, so ["bash", "-lc", TEXT] is how it says TEXT.
	if command.Kind() == rawjson.Array && len(steps) > 0 && steps[0].Transparent {
		steps = steps[1:]
	}
	return steps, nil
}

func parseCommand(command rawjson.Value) (*shell.Script, error) {
	const errNotText refusal = "the command is not text or a list of words"
	if command.Kind() == rawjson.String {
		return shell.Parse(string(command.Text()))
	}
	var words []string
	for _, word := range command.Elements() {
		if word.Kind() != rawjson.String {
			return nil, errNotText
		}
		words = append(words, string(word.Text()))
	}
	if len(words) == 0 {
		return nil, errNotText
	}
	return shell.FromWords(words)
}

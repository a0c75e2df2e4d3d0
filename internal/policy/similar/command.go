package similar

import (
	"regexp"
	"slices"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

const (
	commandNames = "command cmd commandline cmdline shellcommand bashcommand argv"
	// A tool with one of these in its name takes commands that are not written for a POSIX shell.
	otherLanguages = "powershell pwsh windows python node js javascript repl"
	systemShells   = "sh bash zsh /bin/sh /bin/bash /bin/zsh /usr/bin/bash /usr/bin/zsh"
	// labelNames are the arguments beside a command that do not change what it does.
	labelNames = "description explanation justification timeout timeoutms timeoutseconds timeoutsec"
)

// maxWordBytes bounds the words of a command, which are looked up piece by piece. Here-documents do not count.
const maxWordBytes = 32 << 10

func holdsCommand(a argument) bool {
	return a.name.Is(commandNames)
}

func widenCommand(tool wordlist.Name, arguments []argument) (grant.Pattern, error) {
	command, ok := only(arguments, holdsCommand)
	// The rest of a command can be in a list beside it.
	continues := func(a argument) bool { return a.name.Is("args arguments flags") }
	if !ok || tool.Mentions(databaseWords) || tool.Mentions(otherLanguages) || slices.ContainsFunc(arguments, continues) {
		return grant.Pattern{}, refusal("the call is not one shell command")
	}
	elevates := func(a argument) bool {
		return string(a.value) == "true" && a.name.Mentions("sudo root admin privileged elevated") ||
			a.name.EndsIn("user username as") && a.text() == "root"
	}
	if tool.Mentions("sudo") || slices.ContainsFunc(arguments, elevates) {
		return grant.Pattern{}, errPrivileged
	}
	script, activation, err := parseCommand(command.value)
	if err != nil {
		return grant.Pattern{}, err
	}
	steps, err := stepsOf(script)
	if err != nil {
		return grant.Pattern{}, err
	}
	pattern, err := widenSteps(steps, tool.Mentions(runningWords+" command cmd"))
	if err != nil {
		return grant.Pattern{}, err
	}
	pattern.Argument = command.key
	pattern.Activation = activation
	pattern.Free = freeLabels(arguments)
	return pattern, nil
}

// freeLabels adds the two labels that coding agents give to some commands and not to others.
func freeLabels(arguments []argument) []string {
	isLabel := func(a argument) bool { return a.name.Is(labelNames) }
	labels := keysOf(arguments, isLabel)
	if len(labels) == 0 {
		return nil
	}
	labels = append(labels, "description", "timeout")
	slices.Sort(labels)
	return slices.Compact(labels)
}

// stepsOf returns the steps of a script that does nothing but run them.
func stepsOf(script *shell.Script) ([]*shell.Step, error) {
	if script.Doubt != nil {
		return nil, script.Doubt
	}
	if script.Effects&^shell.Background != 0 {
		return nil, refusal("the command does more than run programs, such as setting a variable or substituting a command")
	}
	size := 0
	for _, step := range script.Steps {
		for _, word := range step.Words {
			size += len(word.Text)
		}
	}
	if size > maxWordBytes {
		return nil, refusal("the command is too long to compare with others")
	}
	return script.Steps, nil
}

// parseCommand also returns the step that activates a Python environment, which it leaves out of the script.
func parseCommand(command rawjson.Value) (script *shell.Script, activation string, err error) {
	const errNotText refusal = "the command is not text or a list of words"
	if command.Kind() == rawjson.String {
		return parseText(string(command.Text()))
	}
	var words []string
	for _, word := range command.Elements() {
		if word.Kind() != rawjson.String {
			return nil, "", errNotText
		}
		words = append(words, string(word.Text()))
	}
	if len(words) == 0 {
		return nil, "", errNotText
	}
	// A list has no shell of its own, so this is how it says a line of text.
	if len(words) == 3 && wordlist.Has(systemShells, words[0]) && (words[1] == "-c" || words[1] == "-lc") {
		return parseText(words[2])
	}
	script, err = shell.FromWords(words)
	return script, "", err
}

// activating matches the usual way into a Python environment. After any other sourced file, nothing is
// known of the shell. Only the start of a command is matched, where no quote can be open.
var activating = regexp.MustCompile(`^(cd [\w./][\w./-]* && )?(?:(?:source|\.) ([\w./][\w./-]*/bin/activate)|(conda activate \w[\w.-]*)) && `)

func parseText(text string) (script *shell.Script, activation string, err error) {
	if match := activating.FindStringSubmatch(text); match != nil {
		cd, file, conda := match[1], match[2], match[3]
		activation = cd + conda
		if file != "" {
			activation = cd + "source " + file
		}
		text = cd + text[len(match[0]):]
	}
	script, err = shell.Parse(text)
	return script, activation, err
}

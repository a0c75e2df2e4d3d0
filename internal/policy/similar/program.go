package similar

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

const (
	errPrivileged  refusal = "the command runs as another user"
	errDestructive refusal = "the command may destroy something"
	errInline      refusal = "the command holds code of its own, or starts an interpreter without a script"
	errLauncher    refusal = "the command's arguments say what it runs"
	errUnbounded   refusal = "the program does too much to be allowed with other arguments"
	errUnknown     refusal = "the program is not known, and has no subcommand"
	errOption      refusal = "the command has an argument that changes what it runs or where it acts"
)

// maxRunners bounds programs that run another by its name, as in "uv run python -m pytest".
const maxRunners = 3

// subcommandLike matches "commit", "test:unit" and "fmt-check", but no option, file or assignment.
var subcommandLike = regexp.MustCompile(`^[A-Za-z][\w:-]*$`)

// An invocation is a step's words, split into those that a pattern holds and those that it lets vary.
type invocation struct {
	held []string
	free []string
	// takes says what the free words may be.
	takes grant.Operands
	// isUnknown reports that the first word was only presumed to be a program.
	isUnknown bool
}

// hold splits words after the first n.
func hold(n int, words []string) invocation {
	return invocation{held: words[:n:n], free: words[n:], takes: grant.AnyArguments}
}

// invoke finds the program and its subcommand or script. runners counts the programs that came before and named this one.
func invoke(words []string, runners int) (invocation, error) {
	program := programName(words[0])
	if err := forbidden(program); err != nil {
		return invocation{}, err
	}
	if n := runnerWords(program, words); n > 0 {
		return invokeThrough(words[:n], words[n:], runners)
	}
	switch {
	case wordlist.Has(interpreters, program):
		return invokeInterpreter(program, words)
	case program == "git":
		return invokeGit(words)
	case wordlist.Has(builders, program):
		return invokeBuilder(words)
	}
	if syntax, known := syntaxOf(program); known {
		return syntax.invoke(words, 1)
	}
	if strings.Contains(words[0], "/") && !isSystem(path.Clean(words[0])) {
		return invokeScript(1, words)
	}
	if runners > 0 {
		return invokeSubcommand(words)
	}
	// A program without a subcommand could be anything, an interpreter included.
	call, err := invokeSubcommand(words)
	if err == nil && len(call.held) == 1 {
		return invocation{}, errUnknown
	}
	call.isUnknown = true
	return call, err
}

// programName gives one name to "/usr/bin/python3.12" and "python", and to "mkfs.ext4" and "mkfs".
func programName(word string) string {
	base := strings.TrimSuffix(strings.ToLower(path.Base(word)), ".exe")
	if strings.HasPrefix(base, "mkfs.") {
		return "mkfs"
	}
	if base == "run0" {
		return base
	}
	return strings.TrimRight(base, "0123456789.-")
}

// runnerWords returns how many words say only that the next is a program of the project's, or 0.
func runnerWords(program string, words []string) int {
	switch {
	case program == "npx" || program == "bunx":
		return 1
	case len(words) < 2:
		return 0
	case wordlist.Has(pythons, program) && words[1] == "-m", wordlist.Has(runnerSubcommands, program+":"+words[1]):
		return 2
	}
	return 0
}

func invokeThrough(runner, words []string, runners int) (invocation, error) {
	if len(words) == 0 || strings.HasPrefix(words[0], "-") || runners == maxRunners {
		return invocation{}, errLauncher
	}
	// A package can be named with a version or by its address, which would hide it from the tables.
	if strings.ContainsAny(words[0][min(1, len(words[0])):], "@:") {
		return invocation{}, errLauncher
	}
	if module, _, _ := strings.Cut(words[0], "."); runner[len(runner)-1] == "-m" {
		if wordlist.Has(standardModules, module) || module == "pip" && words[0] != module {
			return invocation{}, errUnbounded
		}
	}
	inner, err := invoke(words, runners+1)
	inner.held = slices.Concat(runner, inner.held)
	return inner, err
}

func invokeInterpreter(program string, words []string) (invocation, error) {
	script := 1
	for script < len(words) && wordlist.Has(interpreterOptions, program+":"+words[script]) {
		script++
	}
	// A bare word could be a subcommand such as "inspect" or "eval".
	if script == len(words) || strings.HasPrefix(words[script], "-") || !strings.ContainsAny(words[script], "./") && words[script] != "artisan" {
		return invocation{}, errInline
	}
	if isSystem(path.Clean(words[script])) || strings.Contains(words[script], ":") || path.Base(words[script]) == "stdin" {
		return invocation{}, errInline
	}
	if err := forbidden(programName(words[script])); err != nil {
		return invocation{}, err
	}
	return invokeScript(script+1, words)
}

// invokeScript holds the first n words, the last of which names a script.
func invokeScript(n int, words []string) (invocation, error) {
	script := path.Base(words[n-1])
	if name := wordlist.Split(script); !name.Mentions("test spec") {
		if name.Mentions(destroyingWords) {
			return invocation{}, errDestructive
		}
		if name.Mentions(payingWords) {
			return invocation{}, errPays
		}
	}
	if wordlist.Has(dispatchers, script) {
		inner, err := invokeSubcommand(words[n-1:])
		if len(inner.held) == 1 {
			return invocation{}, errUnknown
		}
		inner.held = slices.Concat(words[:n-1], inner.held)
		return inner, err
	}
	call := hold(n, words)
	// To the project's own script, input is no more than another argument.
	call.takes = grant.ArgumentsAndInput
	return call, checkStrangersArguments(call.free)
}

// invokeSubcommand holds what may be a subcommand, and the next word too unless the first is plainly the verb.
func invokeSubcommand(words []string) (invocation, error) {
	n := 1
	for n < min(len(words), 3) && subcommandLike.MatchString(words[n]) && !wordlist.Has(plainVerbs, words[n-1]) {
		n++
	}
	for _, word := range words[:n] {
		if err := checkTask(word); err != nil {
			return invocation{}, err
		}
		if wordlist.Split(word).Mentions(runningWords) {
			return invocation{}, errLauncher
		}
	}
	if wordlist.HasAny(prompts, words[1:n]) {
		return invocation{}, errInline
	}
	return hold(n, words), checkStrangersArguments(words[1:])
}

// invokeBuilder holds every target, since "make test install" is not "make test" with an argument.
func invokeBuilder(words []string) (invocation, error) {
	call := invocation{held: words[:1:1], takes: grant.Options}
	for _, word := range words[1:] {
		switch {
		case wordlist.Has(builderOptions, strings.TrimRight(word, "0123456789=")) || strings.Trim(word, "0123456789") == "":
			call.free = append(call.free, word)
		case strings.HasPrefix(word, "-") || strings.Contains(word, "="):
			return invocation{}, errOption
		default:
			if err := checkTask(word); err != nil {
				return invocation{}, err
			}
			call.held = append(call.held, word)
		}
	}
	return call, nil
}

// checkTask judges a target or a package's script by its name.
func checkTask(task string) error {
	words := wordlist.Split(task)
	if words.Mentions(destroyingWords) || words.Mentions(resettingWords) {
		return errDestructive
	}
	if words.Mentions(payingWords) && !words.Mentions("test spec") {
		return errPays
	}
	return nil
}

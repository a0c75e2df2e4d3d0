// Package access says which files a shell command reads and writes, from its text alone.
//
// It knows a fixed list of programs, and for each the options that neither start another program nor
// open a file that it cannot account for. Anything else is unknown, and is never taken to be within a
// folder. Where GNU and BSD read a call differently, both readings count.
//
// It trusts what the text does not show: that the programs on PATH are the usual ones, the environment
// (CDPATH too), the shell's options, git's settings, and the symbolic links that already exist, wherever
// they are moved or copied to. A command that is within a folder cannot make a new link, and cannot
// change the rest as long as it is kept in hidden files or outside the folder.
package access

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/policy/inspect"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

const (
	errComputedWord   = inspect.Unclear("the command holds a word that is computed when it runs, such as a variable or a home folder")
	errComputedFolder = inspect.Unclear("the folder that the command runs in is computed when it runs")
	errWholeFolder    = inspect.Unclear("the command may read every file in a folder, and their names are not known")
)

// StepEffect returns what one step and its redirections do. A launcher that changes nothing about what
// it launches, such as timeout or "bash -c", is known, and what it launches is a step of its own.
//
// The error is an [inspect.Unclear], for a known program with a word that is computed. The script's
// Doubt and Effects are for the caller to check.
func StepEffect(step *shell.Step) (Effect, error) {
	run := stepProgram(step)
	if run == nil || len(step.Assigns) > 0 {
		return unknown(), nil
	}
	var args []argument
	if !onlyLaunches(step) && len(step.Words) > 0 {
		for _, word := range step.Words[1:] {
			if word.Kind == shell.Unknown {
				return unknown(), errComputedWord
			}
			args = append(args, argumentOf(word))
		}
	}
	effect := run(args)
	for _, redirect := range step.Redirects {
		if effect.Known && redirect.Target.Kind == shell.Unknown {
			return unknown(), errComputedWord
		}
		effect = effect.and(redirectEffect(redirect))
	}
	return effect, nil
}

func stepProgram(step *shell.Step) program {
	switch {
	case len(step.Words) == 0, onlyLaunches(step):
		return func([]argument) Effect { return known() }
	case step.Launches:
		return nil
	}
	return lookUp(programName(step))
}

// programName drops the folder of a system program. Any other path names a program that is not known.
func programName(step *shell.Step) string {
	if name, found := strings.CutPrefix(step.Program(), "/usr/bin/"); found {
		return name
	}
	return strings.TrimPrefix(step.Program(), "/bin/")
}

func onlyLaunches(step *shell.Step) bool {
	switch programName(step) {
	case "time":
		return step.Launches && (len(step.Words) == 1 || !strings.HasPrefix(step.Words[1].Text, "-"))
	case "timeout":
		return step.Launches && len(step.Words) > 2 && step.Words[1].Kind == shell.Literal && onlyOf(step.Words[1].Text, digits+".smh")
	}
	return step.Transparent
}

// argumentOf takes the quoted wildcards of a glob for real ones, which only widens it.
func argumentOf(word shell.Word) argument {
	if word.Kind != shell.Glob {
		return argument{text: word.Text}
	}
	parts := strings.Split(word.Text, `\\`)
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, `\`, "")
	}
	return argument{text: strings.Join(parts, `\`), glob: true}
}

func redirectEffect(redirect shell.Redirect) Effect {
	target := argumentOf(redirect.Target)
	switch {
	case redirect.Kind == shell.Duplicate:
		// Any other descriptor was opened by whatever started the shell, and could lead anywhere.
		return knownIf(slices.Contains([]string{"1", "2", "-"}, target.text))
	case redirect.Harmless():
		return known()
	case redirect.Kind == shell.Read:
		return uses(Read, target)
	}
	return uses(Write, target)
}

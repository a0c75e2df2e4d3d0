package similar

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

// addCode adds a step whose effects are not known from its words.
func (w *widening) addCode(step *shell.Step) error {
	words := texts(step.Words)
	call, err := w.invoke(words)
	if err != nil {
		return err
	}
	if step.Stdin != shell.Inherited && call.takes != grant.ArgumentsAndInput {
		return refusal("the command feeds text to a program that may take it as code")
	}
	if slices.ContainsFunc(step.Words, func(word shell.Word) bool { return word.Kind == shell.Glob && !isTameGlob(word.Text, call) }) {
		return refusal("the command has a wildcard that could stand for an option, a script or any file")
	}
	if err := w.addOrigins(call); err != nil {
		return err
	}
	w.runsCode = true
	w.afterCode = true
	for _, file := range fileRedirects(step) {
		if err := w.addFile(step, file, true); err != nil {
			return err
		}
	}
	return w.addProgram(step, call)
}

func (w *widening) invoke(words []string) (invocation, error) {
	if words[0] == "curl" || words[0] == "wget" {
		urls, err := readDownload(words)
		return invocation{held: words[:1], free: urls, takes: grant.URLs}, err
	}
	call, err := invoke(words, 0)
	if err == nil && call.isUnknown && !w.inShell {
		return invocation{}, refusal("neither the tool nor the program is known")
	}
	return call, err
}

// isTameGlob accepts "tests/*.py" as an argument. A file can be named "--force", so "*" is not tame.
func isTameGlob(glob string, call invocation) bool {
	return !slices.Contains(call.held, glob) && (strings.HasPrefix(glob, "./") || subcommandLike.MatchString(glob[:1]))
}

// addOrigins keeps the host of every URL among the arguments from varying.
func (w *widening) addOrigins(call invocation) error {
	for _, word := range call.held {
		if strings.Contains(word, "://") && strings.ContainsAny(word, "@?") {
			return refusal("a URL in the command may hold a password")
		}
	}
	for _, word := range call.free {
		if call.takes != grant.URLs && !strings.Contains(word, "://") {
			continue
		}
		if strings.HasPrefix(word, "-") {
			_, word, _ = strings.Cut(word, "=")
		}
		if strings.Count(word, "://") > 1 && call.takes != grant.URLs {
			return errOption
		}
		origin, err := originOf(word)
		if err != nil {
			return err
		}
		w.pattern.Origins = include(w.pattern.Origins, origin)
	}
	return nil
}

package similar

import (
	"path"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/shellquote"
	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy/inspect/access"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

// wrappers change only how long or how politely the command after them runs.
const wrappers = "timeout time nice nohup"

// A widening gathers the pattern of a command, step by step.
type widening struct {
	pattern grant.Pattern
	// inShell reports that the tool's name says that it runs commands, so an unknown word is a program.
	inShell bool
	// runsCode reports that some step does more than use the files that it names.
	runsCode bool
	// afterCode reports that the last step was such a one.
	afterCode bool
	// harmless are the steps that use no file. They make the pattern only if there are no others.
	harmless []grant.Program
	// entered are the folders that cd may lead to.
	entered []string
}

func widenSteps(steps []*shell.Step, inShell bool) (grant.Pattern, error) {
	w := widening{inShell: inShell}
	for _, step := range steps {
		if err := w.add(step); err != nil {
			return grant.Pattern{}, err
		}
		if !w.pattern.CanBeStated() || len(w.entered) > grant.MaxListed || len(w.harmless) > grant.MaxListed {
			return grant.Pattern{}, errTooLong
		}
	}
	// Some agents keep their shell, so the next command would start in a folder that no pattern holds.
	if slices.ContainsFunc(w.entered, w.runsNothingIn) {
		return grant.Pattern{}, refusal("the command changes to a folder and runs nothing there")
	}
	// To write a file and then run something is inline code by other means.
	if w.runsCode && len(w.pattern.Writes) > 0 || slices.ContainsFunc(w.pattern.Outputs, w.runs) {
		return grant.Pattern{}, refusal("the command both writes files and runs a program that may read them as code")
	}
	if len(w.pattern.Programs) == 0 {
		w.pattern.Programs = w.harmless
	}
	if len(w.pattern.Programs) == 0 {
		return grant.Pattern{}, refusal("the command runs nothing")
	}
	return w.pattern, nil
}

func (w *widening) runsNothingIn(folder string) bool {
	return folder != "." && !slices.ContainsFunc(w.pattern.Programs, func(p grant.Program) bool { return p.In == folder })
}

// runs reports whether a file may be one of the pattern's programs or scripts.
func (w *widening) runs(file string) bool {
	return slices.ContainsFunc(w.pattern.Programs, func(p grant.Program) bool { return strings.Contains(p.Words, path.Base(file)) })
}

func (w *widening) add(step *shell.Step) error {
	if err := checkStep(step); err != nil {
		return err
	}
	if step.Launches || len(step.Words) == 0 {
		return nil
	}
	afterCode := w.afterCode
	w.afterCode = false
	// Redirections are left out, since those of a program that is not known must be read too.
	effect, err := access.StepEffect(&shell.Step{Words: step.Words})
	if err != nil {
		return err
	}
	if effect.Known && programName(step.Program()) != "git" {
		return w.addPlain(step, effect, afterCode)
	}
	return w.addCode(step)
}

// checkStep refuses what would keep a step's words from saying what it does.
func checkStep(step *shell.Step) error {
	program := step.Program()
	switch {
	case len(step.Assigns) > 0:
		return refusal("the command sets a variable")
	case len(step.Words) == 0 && len(fileRedirects(step)) > 0:
		return refusal("the command redirects a group of steps, or none, to a file")
	case step.Transparent && len(step.Words) > 0, wordlist.Has(awks, programName(program)):
		return errInline
	case step.Launches && len(step.Words) > 0 && wordlist.Has(privileged, programName(program)):
		return errPrivileged
	case step.Launches && len(step.Words) > 0 && !isPlainWrapper(step):
		return errLauncher
	case step.Dirs == nil:
		return refusal("the folder that the command runs in is not certain")
	}
	unknown := func(word shell.Word) bool { return word.Kind == shell.Unknown }
	redirectsUnknown := func(r shell.Redirect) bool { return r.Target.Kind != shell.Literal }
	if slices.ContainsFunc(step.Words, unknown) || slices.ContainsFunc(step.Redirects, redirectsUnknown) {
		return refusal("part of the command is filled in only when it runs")
	}
	return nil
}

// isPlainWrapper refuses the options of time, some of which write a file.
func isPlainWrapper(step *shell.Step) bool {
	hasOption := len(step.Words) > 1 && strings.HasPrefix(step.Words[1].Text, "-")
	return wordlist.Has(wrappers, step.Program()) && (step.Program() != "time" || !hasOption)
}

// addProgram adds a program once for each folder that it might run in.
func (w *widening) addProgram(step *shell.Step, call invocation) error {
	quoted := make([]string, len(call.held))
	for i, word := range call.held {
		quoted[i] = word
		// Quotes would only make "g++" and "chmod +x" harder to read.
		if bare := strings.ReplaceAll(word, "+", "-"); shellquote.Word(bare) != bare {
			quoted[i] = shellquote.Word(word)
		}
	}
	for _, dir := range step.Dirs {
		folder, err := ordinaryPath(dir)
		if err != nil {
			return err
		}
		program := grant.Program{Words: strings.Join(quoted, " "), Takes: call.takes}
		if folder != "." {
			program.In = folder
		}
		w.pattern.Programs = include(w.pattern.Programs, program)
	}
	return nil
}

// include adds an item that is not there yet. It stops at one more than a sentence can list, which keeps
// the work linear and still lets the pattern be refused.
func include[T comparable](items []T, item T) []T {
	if len(items) > grant.MaxListed || slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

func texts(words []shell.Word) []string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = word.Text
	}
	return all
}

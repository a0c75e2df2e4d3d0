package similar

import (
	"path"
	"slices"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy/inspect/access"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

// lookers see the names and sizes of files, but not what is in them.
const lookers = "ls tree find du df stat realpath readlink test ["

// addPlain adds a step that only uses the files that it names, such as cat or mkdir. What matters in
// such a step is the files, so the pattern bounds those.
func (w *widening) addPlain(step *shell.Step, effect access.Effect, afterCode bool) error {
	words := texts(step.Words)
	program := path.Base(words[0])
	redirects := fileRedirects(step)
	call := invocation{held: words[:1], takes: grant.Files}
	files := effect.Files
	switch {
	case program == "cd" && len(redirects) == 0:
		return w.enter(step, files[0])
	case len(files)+len(redirects) == 0:
		w.harmless = include(w.harmless, grant.Program{Words: words[0], Takes: grant.Files})
		return nil
	case wordlist.Has(lookers, program) && effect.ReadsOnly():
		if err := checkLooking(files); err != nil {
			return err
		}
		call.takes = grant.AnyArguments
		files = nil
	case program == "mkdir", program == "chmod" && len(words) > 1 && wordlist.Has("+x u+x a+x", words[1]):
		// These often come before a script, and there is nothing in them worth widening.
		for _, file := range files {
			if _, err := resolveAll(step, file, ordinaryPath); err != nil {
				return err
			}
		}
		call = invocation{held: words, takes: grant.Nothing}
		files = nil
	case program == "cp", program == "cd":
		// The text does not say whether the target of cp is a file or a folder.
		return errUnbounded
	case effect.ReadsOnly() && (access.Effect{Known: true, Files: redirects}).ReadsOnly():
		// Whoever lets cat read a file has no reason to refuse head.
		call = invocation{takes: grant.Reading}
	}
	isOutput := program == "tee" && afterCode && step.Stdin == shell.FromPipe
	for _, file := range slices.Concat(files, redirects) {
		if err := w.addFile(step, file, isOutput); err != nil {
			return err
		}
	}
	return w.addProgram(step, call)
}

func (w *widening) enter(step *shell.Step, target access.File) error {
	folders, err := resolveAll(step, target, ordinaryPath)
	for _, folder := range folders {
		w.entered = include(w.entered, folder)
	}
	return err
}

func checkLooking(files []access.File) error {
	for _, file := range files {
		if isSensitive(file.Name) {
			return errSensitive
		}
	}
	return nil
}

// addFile bounds one use of a file. A program's output is held to the very file, since another in that
// folder could be one that the program runs.
func (w *widening) addFile(step *shell.Step, file access.File, isOutput bool) error {
	list := &w.pattern.Reads
	bound := folderOf
	switch {
	case file.Use == access.Alter:
		return errDestructive
	case file.Use == access.Write && isOutput:
		list = &w.pattern.Outputs
		bound = ordinaryFile
	case file.Use == access.Write:
		list = &w.pattern.Writes
	case file.Recursive:
		list = &w.pattern.Trees
		bound = ordinaryTree
	}
	places, err := resolveAll(step, file, bound)
	for _, place := range places {
		*list = include(*list, place)
	}
	return err
}

// resolveAll applies bound to each path that a name may stand for, one for each folder that the step might run in.
func resolveAll(step *shell.Step, file access.File, bound func(string) (string, error)) ([]string, error) {
	if file.Glob {
		return nil, refusal("the command names files with a wildcard")
	}
	var places []string
	for _, dir := range step.Dirs {
		name := file.Name
		if !path.IsAbs(name) && dir != "." {
			name = dir + "/" + name
		}
		place, err := bound(name)
		if err != nil {
			return nil, err
		}
		places = append(places, place)
	}
	return places, nil
}

// fileRedirects returns the files that a step's redirections open, with those of the wrappers around it.
func fileRedirects(step *shell.Step) []access.File {
	var files []access.File
	for ; step != nil; step = step.Via {
		for _, redirect := range step.Redirects {
			switch {
			case redirect.Harmless():
			case redirect.Kind == shell.Read:
				files = append(files, access.File{Name: redirect.Target.Text, Use: access.Read})
			default:
				files = append(files, access.File{Name: redirect.Target.Text, Use: access.Write})
			}
		}
	}
	return files
}

package access

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

// Globs is a list of patterns for one name in a path, such as ".env" and "*.pem". A "*" stands for any
// text, a leading dot included, and a "?" for one character. Case is ignored.
type Globs struct {
	patterns [][]rune
}

// NewGlobs compiles a rule's list. Its error is for the policy's author.
func NewGlobs(entries []string) (Globs, error) {
	if len(entries) == 0 {
		return Globs{}, errors.New(`the list of names is empty: give at least one, such as ".env"`)
	}
	var globs Globs
	for _, entry := range entries {
		switch {
		case entry == "" || entry == "." || entry == ".." || len(entry) > maxNameBytes:
			return Globs{}, fmt.Errorf(`%q is not the name of a file or folder: give one such as ".env" or "*.pem"`, entry)
		case strings.Contains(entry, "/"):
			return Globs{}, fmt.Errorf(`%q holds a slash: give the name of one file or folder, such as ".ssh"`, entry)
		case strings.ContainsAny(entry, `[]{}\`):
			return Globs{}, fmt.Errorf("%q holds a bracket, a brace or a backslash: the only wildcards are * and ?", entry)
		}
		globs.patterns = append(globs.patterns, []rune(fold(entry)))
	}
	return globs, nil
}

// Touches reports whether some file that the script names, or could reach by a glob, has a name in its
// path that matches. So "cat *" touches "*.pem" but not ".env", and "cat .git/config" touches ".git".
// Every word of an unknown program counts as a file; what such a program opens by itself does not.
//
// Failing a match, the answer is an [inspect.Unclear] if a word is computed, or if a step reads the
// contents of a whole folder, as grep -r, rg, git grep, diff -r and cp -r do. Listing names, as find and
// ls -R do, is not reading contents. Neither are git's changes and history, nor the files of the same
// name that a plain diff of two folders compares.
func Touches(script *shell.Script, globs Globs) (bool, error) {
	doubt := script.Doubt
	for _, step := range script.Steps {
		files, err := namedFiles(step)
		doubt = cmp.Or(doubt, err)
		for _, file := range files {
			if mayHaveSegment(file.Name, file.Glob, globs.patterns...) {
				return true, nil
			}
			if file.Recursive && doubt == nil {
				doubt = errWholeFolder
			}
		}
	}
	return false, doubt
}

// namedFiles returns what it can even with an error.
func namedFiles(step *shell.Step) (files []File, err error) {
	if effect, _ := StepEffect(step); effect.Known {
		return effect.Files, nil
	}
	words := append([]shell.Word(nil), step.Words...)
	for _, redirect := range step.Redirects {
		if !redirect.Harmless() {
			words = append(words, redirect.Target)
		}
	}
	// A word may hold code or a command, which names its files inside. In those of git and gh it is prose.
	separators := "=@:,"
	if !wordlist.Has("git gh", programName(step)) {
		separators += " \t\n'\"()<>;|&"
	}
	for _, word := range words {
		if word.Kind == shell.Unknown {
			err = errComputedWord
			// Of ".ssh/id_$kind", only the folder is known.
			word.Text = word.Text[:strings.LastIndexByte(word.Text, '/')+1]
		}
		files = append(files, possibleFiles(argumentOf(word), separators)...)
	}
	// The option that made the step unknown may be one such as grep's -R.
	if err == nil && wordlist.Has("grep egrep fgrep rg diff cp", programName(step)) {
		err = errWholeFolder
	}
	return files, err
}

// possibleFiles finds the file in words such as --env-file=.env, -f.env, @.env and host:.env.
func possibleFiles(arg argument, separators string) []File {
	files := []File{{Name: arg.text, Glob: arg.glob}}
	if len(arg.text) > 2 && arg.text[0] == '-' {
		files = append(files, File{Name: arg.text[2:], Glob: arg.glob})
	}
	for part := range strings.FieldsFuncSeq(arg.text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if part != arg.text {
			files = append(files, File{Name: part, Glob: arg.glob})
		}
	}
	return files
}

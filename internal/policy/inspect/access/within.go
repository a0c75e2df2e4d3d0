package access

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy/inspect"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

// ReadsWithin reports whether a script that starts in workingFolder is certain to change nothing, and
// to read no file outside folder. An empty workingFolder means folder. The error is an [inspect.Unclear].
func ReadsWithin(script *shell.Script, folder, workingFolder string) (bool, error) {
	return within(script, folder, workingFolder, Effect.ReadsOnly)
}

// WritesWithin is like ReadsWithin, but the script may also create, change and remove files in the
// folder. That leaves out the folder itself, and names that could make a later reader start a program:
// hidden ones such as .git, and HEAD.
func WritesWithin(script *shell.Script, folder, workingFolder string) (bool, error) {
	return within(script, folder, workingFolder, func(e Effect) bool { return e.Known })
}

// within answers false as soon as one step is not shown to be safe, even if another is unclear.
func within(script *shell.Script, folder, workingFolder string, permitted func(Effect) bool) (bool, error) {
	b, err := newBoundary(folder, workingFolder)
	switch {
	case err != nil:
		return false, err
	case script.Doubt != nil:
		return false, script.Doubt
	case script.Effects != 0 || len(script.Steps) == 0:
		return false, nil
	}
	var doubt error
	for _, step := range script.Steps {
		effect, err := StepEffect(step)
		if err != nil {
			doubt = cmp.Or(doubt, err)
			continue
		}
		if !permitted(effect) {
			return false, nil
		}
		for _, file := range effect.Files {
			if step.Dirs == nil && !path.IsAbs(file.Name) {
				doubt = cmp.Or(doubt, error(errComputedFolder))
			} else if !b.holdsFrom(step.Dirs, file) {
				return false, nil
			}
		}
	}
	return doubt == nil, doubt
}

// boundary is a folder, and the place where a script starts. Both are absolute and clean.
type boundary struct {
	folder        string
	workingFolder string
}

func newBoundary(folder, workingFolder string) (boundary, error) {
	clean, err := inspect.ParsePath(folder)
	if err != nil || !clean.IsAbs() {
		return boundary{}, inspect.Unclear("the folder to stay within is not a plain absolute path")
	}
	start, err := inspect.ParsePathIn(".", cmp.Or(workingFolder, folder))
	if err != nil {
		return boundary{}, err
	}
	if climbsAfterName(cmp.Or(workingFolder, folder)) {
		return boundary{}, inspect.Unclear(`the working folder holds a ".." that may follow a symbolic link`)
	}
	return boundary{folder: clean.String(), workingFolder: start.String()}, nil
}

// holdsFrom checks a file from each of the folders that cd may have led to.
func (b boundary) holdsFrom(dirs []string, file File) bool {
	if file.Name == "/dev/null" && file.Use == Read {
		return true
	}
	if file.Glob && mayHaveSegment(file.Name, true, []rune("..")) {
		return false
	}
	if path.IsAbs(file.Name) {
		return b.holds("", file)
	}
	return !slices.ContainsFunc(dirs, func(dir string) bool { return !b.holds(dir+"/", file) })
}

func (b boundary) holds(dir string, file File) bool {
	if climbsAfterName(dir + file.Name) {
		return false
	}
	// A glob is inside if the folder that it starts from is.
	fixed, pattern := file.Name, ""
	if first := strings.IndexAny(file.Name, wildcards); file.Glob && first >= 0 {
		fixed, _ = path.Split(file.Name[:first])
		pattern = file.Name[len(fixed):]
	}
	full := path.Clean(dir + fixed)
	if !path.IsAbs(full) {
		full = path.Join(b.workingFolder, full)
	}
	below, inside := strings.CutPrefix(full+"/", strings.TrimSuffix(b.folder, "/")+"/")
	if !inside || mayReachKernel(full, pattern != "" || file.Recursive) {
		return false
	}
	below = strings.Trim(below+pattern, "/")
	switch file.Use {
	case Read:
		return true
	case Write:
		// git takes any folder with a file named HEAD for a repository, and obeys the settings beside it.
		return !mayBeHidden(below, file.Glob) && fold(path.Base(below)) != "head"
	case Alter:
		return !mayBeHidden(below, file.Glob) && below != ""
	}
	// A shell that lives on would carry "cd .git" over to a later "echo x > config".
	return !mayBeHidden(below, file.Glob)
}

// climbsAfterName finds a ".." that follows a name. If that name is a link, even one to a place within
// the folder, then ".." is not the place that the text suggests.
func climbsAfterName(name string) bool {
	named := false
	for segment := range strings.SplitSeq(name, "/") {
		switch segment {
		case "", ".":
		case "..":
			if named {
				return true
			}
		default:
			named = true
		}
	}
	return false
}

// mayReachKernel keeps out devices and the environments of processes, even where the folder is "/".
func mayReachKernel(full string, descends bool) bool {
	top, _, _ := strings.Cut(full[1:], "/")
	return wordlist.Has("dev proc sys", fold(top)) || top == "" && descends
}

// mayBeHidden finds a name with a leading dot. Such files hold the settings of git, of shells, of
// editors and of the agent itself, and many of those settings name a program to run.
func mayBeHidden(name string, glob bool) bool {
	for segment := range strings.SplitSeq(fold(name), "/") {
		if wordlist.Has(". .gitignore .gitkeep .dockerignore", segment) {
			continue
		}
		if strings.HasPrefix(segment, ".") || glob && strings.HasPrefix(segment, "[") {
			return true
		}
	}
	return false
}

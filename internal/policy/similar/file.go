package similar

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

const (
	// With these, a path names a folder to look through.
	browsingWords = "directory dir folder mkdir list ls tree grep glob search find"
	// contentNames are the arguments that say what is written to a file, or which part of it is meant.
	contentNames = `content contents text data body filetext filecontent filecontents lines edits
		oldstring newstring oldstr newstr oldtext newtext oldcontent newcontent inserttext insertline
		replaceall expectedreplacements instruction description message
		offset limit head tail startline endline viewrange`
)

const patchStart = "*** Begin Patch"

func namesFile(a argument) bool {
	return a.value.Kind() == rawjson.String && a.name.EndsIn("path file filename filepath pathname") || a.name.Is("filename")
}

// worksOnFile reports whether a call's path may be taken for a file that it reads or writes in place.
func worksOnFile(tool wordlist.Name, arguments []argument) bool {
	request := func(a argument) bool { return namesURL(a) || a.name.Is("method") }
	return !tool.Mentions(runningWords) && !tool.Mentions(spreadingWords) && !tool.Mentions(browsingWords) &&
		!tool.Mentions(secretWords) && !tool.Mentions(databaseWords) && !tool.Mentions(resettingWords+" empty") &&
		!slices.ContainsFunc(arguments, request)
}

func widenFile(file argument, arguments []argument) (grant.Pattern, error) {
	folder, err := folderOf(file.text())
	if err != nil {
		return grant.Pattern{}, err
	}
	free := keysOf(arguments, func(a argument) bool { return a.name.Is(contentNames) })
	return grant.Pattern{Argument: file.key, Folder: folder, Free: free}, nil
}

// holdsPatch finds the format in which Codex and OpenCode edit files, where the paths are inside the text.
func holdsPatch(a argument) bool {
	return a.name.Is("command input patch patchtext") && strings.HasPrefix(a.text(), patchStart)
}

func widenPatch(patch argument) (grant.Pattern, error) {
	pattern := grant.Pattern{Argument: patch.key}
	for line := range strings.Lines(patch.text()) {
		header, isHeader := strings.CutPrefix(strings.TrimSpace(line), "***")
		if !isHeader || slices.Contains([]string{" Begin Patch", " End Patch", " End of File"}, header) {
			continue
		}
		action, file, _ := strings.Cut(header, ": ")
		if action != " Add File" && action != " Update File" {
			return grant.Pattern{}, refusal("the patch does more than add and change files")
		}
		folder, err := folderOf(file)
		if err != nil {
			return grant.Pattern{}, err
		}
		if pattern.Folder != "" && folder != pattern.Folder {
			return grant.Pattern{}, refusal("the patch changes files in more than one folder")
		}
		pattern.Folder = folder
	}
	if pattern.Folder == "" {
		return grant.Pattern{}, refusal("the patch names no file")
	}
	return pattern, nil
}

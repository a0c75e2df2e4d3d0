package suggest

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy/inspect"
	"github.com/approvald/approvald/internal/policy/similar"
)

const (
	// A folder gives way to this many of its subfolders at most, if they hold nine tenths of its approvals.
	maxSubfolders = 4
	// hiddenPattern finds names such as .git and .env, which hold keys and say what programs run.
	hiddenPattern = `(^|/)[.][^/]`
)

var hidden = regexp.MustCompile(hiddenPattern)

// splitByFolder finds the deepest folders that hold enough approvals and no refusal.
func (g group) splitByFolder(arg *argument) (parts []group) {
	folders := map[*call]string{}
	for _, c := range g.approved {
		if value, usable := c.value(arg); usable {
			folders[c] = arg.folderOf(value)
		}
	}
	refused := map[*call]string{}
	for _, c := range g.refused {
		refused[c] = arg.cleanPath(c.args.Get(arg.path...))
	}
	refusedUnder := func(folder string) []*call {
		return filter(g.refused, func(c *call) bool { return isUnder(refused[c], folder) })
	}
	located := filter(g.approved, func(c *call) bool { return folders[c] != "" })
	isClean := func(folder string) bool { return len(refusedUnder(folder)) == 0 }
	for sets := chooseFolders(located, folders, isClean); len(sets) > 0; sets = sets[1:] {
		part := g
		part.approved = sets[0]
		learned, _ := part.learn()
		folder := commonFolder(learned, folders)
		inside := filter(sets[0], func(c *call) bool { return isUnder(folders[c], folder) })
		if len(inside) < min(len(learned)+minLater, len(sets[0])) {
			// The later calls went elsewhere, so this folder must be checked on the later of its own.
			sets = append(sets, chooseFolders(inside, folders, isClean)...)
		} else if isOrdinary(folder) {
			parts = append(parts, part.narrow(term{argument: arg, test: isInFolder, operands: []string{quote(folder)}}, inside, refusedUnder(folder)))
		}
	}
	return parts
}

// chooseFolders divides calls into sets that each have a folder of their own. A folder that is not clean
// is returned only where none of its subfolders will do, for some other argument to divide.
func chooseFolders(calls []*call, folders map[*call]string, isClean func(string) bool) (chosen [][]*call) {
	if !enough(calls) {
		return nil
	}
	common := commonFolder(calls, folders)
	bySubfolder := map[string][]*call{}
	for _, c := range calls {
		if folders[c] != common {
			below := strings.TrimPrefix(strings.TrimPrefix(folders[c], common+"/"), "/")
			next, _, _ := strings.Cut(below, "/")
			bySubfolder[next] = append(bySubfolder[next], c)
		}
	}
	held := 0
	for _, next := range slices.Sorted(maps.Keys(bySubfolder)) {
		for _, set := range chooseFolders(bySubfolder[next], folders, isClean) {
			chosen = append(chosen, set)
			held += len(set)
		}
	}
	if !isOrdinary(common) || len(chosen) > 0 && !isClean(common) || len(chosen) <= maxSubfolders && 10*held >= 9*len(calls) {
		return chosen
	}
	return [][]*call{calls}
}

// commonFolder takes folders that are all absolute or all relative. It is empty if there are none.
func commonFolder(calls []*call, folders map[*call]string) (common string) {
	for _, c := range calls {
		if common == "" {
			common = folders[c]
		}
		for !isUnder(folders[c], common) {
			common = path.Dir(common)
		}
	}
	return common
}

// isUnder takes clean paths that do not climb.
func isUnder(name, folder string) bool {
	if name == "" || folder == "." || folder == "/" {
		return name != "" && path.IsAbs(name) == path.IsAbs(folder)
	}
	rest, found := strings.CutPrefix(name, folder)
	return found && (rest == "" || rest[0] == '/')
}

// isOrdinary is false for the root, home folders and the system's, whose files no grant covers either.
func isOrdinary(folder string) bool {
	if folder == "" || !isPrintable(folder) {
		return false
	}
	args, _ := rawjson.Marshal(map[string]string{"path": path.Join(folder, "notes.txt")}) // Text cannot fail.
	pattern, err := similar.Read("write_file", args).Widen()
	return err == nil && pattern.Folder == folder
}

// cleanPath is empty for a path that no folder's term allows. Comparing a relative path with an absolute
// folder fails, which stops later rules too. So all of an argument's rules are for the kind that it mostly has.
func (arg *argument) cleanPath(value rawjson.Value) string {
	text := string(value.Text())
	parsed, err := inspect.ParsePath(text)
	if err != nil || hidden.MatchString(text) || parsed.IsAbs() != (2*arg.absolute >= arg.texts) {
		return ""
	}
	return parsed.String()
}

// folderOf returns the folder that a path names, or that holds the file that it names.
func (arg *argument) folderOf(value rawjson.Value) string {
	clean := arg.cleanPath(value)
	if clean == "" || arg.namesFolder() || path.Ext(clean) == "" && !wordlist.Split(arg.name).Mentions("file filename filepath") {
		return clean
	}
	return path.Dir(clean)
}

func isInFolder(argument string, folders []string) string {
	tests := make([]string, len(folders))
	for i, folder := range folders {
		tests[i] = "path(" + argument + ").under(" + folder + ")"
	}
	inside := strings.Join(tests, " || ")
	if len(tests) > 1 {
		inside = "(" + inside + ")"
	}
	return and(inside, "!"+argument+".matches("+quote(hiddenPattern)+")")
}

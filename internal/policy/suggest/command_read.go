package suggest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/policy/inspect/access"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

const (
	// unknownFolder stands for the folder that commands start in, where none of them names it.
	unknownFolder = "/working-folder"
	// maxFoldersTried is how many of the most used folders are tried as the project's.
	maxFoldersTried = 6
	// secretNames stay with people, though they are in the folder.
	secretNames = ".env .env.* .ssh .aws .kube .netrc .npmrc .git-credentials *.pem *.key"
)

// splitByReading finds the folder within which the most approved commands only read.
func (g group) splitByReading(arg *argument, scripts map[*call]*shell.Script) []group {
	// The folder is the one that the rule already holds the working folder to, if the tool takes one.
	var start *argument
	var folders []string
	for _, t := range g.terms {
		if t.test != nil && t.argument.role == file {
			folder, _ := strconv.Unquote(t.operands[0])
			start = t.argument
			folders = []string{folder}
		}
	}
	secrets, _ := access.NewGlobs(strings.Fields(secretNames)) // They are valid.
	readsWithin := func(folder string) func(*call, *shell.Script) bool {
		return func(c *call, script *shell.Script) bool {
			workingFolder := ""
			if start != nil {
				workingFolder = string(c.args.Get(start.path...).Text())
			}
			if within, err := access.ReadsWithin(script, folder, workingFolder); !within || err != nil {
				return false
			}
			touches, err := access.Touches(script, secrets)
			return !touches && err == nil
		}
	}
	passing := func(calls []*call, folder string) []*call {
		passes := readsWithin(folder)
		return filter(calls, func(c *call) bool { return passes(c, scripts[c]) })
	}

	g.approved = passing(g.approved, "/")
	if !enough(g.approved) {
		return nil
	}
	learned, _ := g.learn()
	if start == nil {
		folders = usedFolders(learned, scripts)
	}
	best := ""
	most := 0
	for _, folder := range folders {
		// A wider folder must earn its place with a tenth more.
		if n := len(passing(learned, folder)); 10*n > 11*most && len(g.refusedBy(arg, readsWithin(folder))) == 0 {
			best = folder
			most = n
		}
	}
	if best == "" {
		return nil
	}
	test := func(argument string, _ []string) string {
		where := quote(best)
		if start != nil {
			workingFolder, _ := reference(start.path)
			where += ", " + workingFolder
		}
		script := "shell(" + argument + ")"
		return and(script+".reads_within("+where+")", "!"+script+".touches("+list(quoteAll(strings.Fields(secretNames)))+")")
	}
	return []group{g.narrow(term{argument: arg, test: test}, passing(g.approved, best), nil)}
}

// usedFolders returns the ordinary folders that hold most of the absolute paths in some commands, the deepest first.
func usedFolders(calls []*call, scripts map[*call]*shell.Script) []string {
	uses := map[string]int{}
	for _, c := range calls {
		for _, step := range scripts[c].Steps {
			effect, _ := access.StepEffect(step) // The script is known to only read.
			for _, used := range effect.Files {
				folder := path.Clean(used.Name)
				if path.Ext(folder) != "" || used.Glob {
					folder = path.Dir(folder)
				}
				for ; path.IsAbs(folder) && folder != "/"; folder = path.Dir(folder) {
					uses[folder]++
				}
			}
		}
	}
	maps.DeleteFunc(uses, func(folder string, n int) bool { return n < minPerAgent || !isOrdinary(folder) })
	if len(uses) == 0 {
		return []string{unknownFolder}
	}
	folders := slices.SortedFunc(maps.Keys(uses), func(a, b string) int { return cmp.Or(cmp.Compare(uses[b], uses[a]), cmp.Compare(b, a)) })
	folders = folders[:min(len(folders), maxFoldersTried)]
	slices.SortStableFunc(folders, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return folders
}

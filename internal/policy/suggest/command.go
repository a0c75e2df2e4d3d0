package suggest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
	"github.com/approvald/approvald/internal/policy/similar"
)

// maxCommandBytes bounds the commands that are learned from, since a parsed one is many times larger than its text.
const maxCommandBytes = 1 << 10

// splitByCommand offers three kinds of term: commands that only read within a folder, commands that
// start with words after which anything may follow, and exact commands.
func (g group) splitByCommand(arg *argument) []group {
	scripts := map[*call]*shell.Script{}
	for _, c := range g.approved {
		if value, usable := c.value(arg); usable && len(value) <= maxCommandBytes {
			scripts[c] = parseCommand(value)
		}
	}
	g.approved = filter(g.approved, func(c *call) bool { return scripts[c] != nil })
	checking := g
	checking.approved = filter(g.approved, func(c *call) bool { return checksProject(scripts[c]) })
	others := g
	others.approved = without(g.approved, checking.approved)
	listing := others.splitByPrefixes(arg, scripts, "")
	// A list of exact commands would be longer, and would take "git status" from the rule that allows "git status -s" too.
	unlisted := g
	for _, part := range listing {
		unlisted.approved = without(g.approved, part.approved)
	}
	// Of those that allow as many calls, the first is taken.
	return slices.Concat(
		listing,
		g.splitByReading(arg, scripts),
		unlisted.splitByExactCommand(arg),
		checking.splitByPrefixes(arg, scripts, usualOptions(earlier(checking.approved), arg)),
	)
}

// parseCommand returns nil unless the command is certain to do nothing but run its steps.
func parseCommand(value rawjson.Value) *shell.Script {
	var script *shell.Script
	var err error
	if value.Kind() == rawjson.Array {
		script, err = shell.FromWords(textsOf(value))
	} else {
		script, err = shell.Parse(string(value.Text()))
	}
	if err != nil || script.Doubt != nil || script.Effects != 0 || len(script.Steps) == 0 {
		return nil
	}
	return script
}

// textsOf returns a command's list of words, or its one text.
func textsOf(value rawjson.Value) (texts []string) {
	if value.Kind() != rawjson.Array {
		return []string{string(value.Text())}
	}
	for _, word := range value.Elements() {
		texts = append(texts, string(word.Text()))
	}
	return texts
}

// refusedBy returns the group's refused calls whose command passes a test.
func (g group) refusedBy(arg *argument, passes func(*call, *shell.Script) bool) []*call {
	return filter(g.refused, func(c *call) bool {
		script := parseCommand(c.args.Get(arg.path...))
		return script != nil && passes(c, script)
	})
}

func (g group) splitByExactCommand(arg *argument) []group {
	return slices.DeleteFunc(g.splitByKey(arg, valueKey, isAmong), func(part group) bool {
		text, err := strconv.Unquote(part.terms[len(part.terms)-1].operands[0])
		if err != nil {
			return true
		}
		_, ok := programsOf(text)
		return !ok
	})
}

// interpreter matches what runs any code that it is pointed at. A grant may name one with its script,
// since a grant ends, but a rule outlives the script's contents.
var interpreter = regexp.MustCompile(`(?i)^(\S*/)?(python|pypy|py|node|nodejs|tsx|ts-node|deno|bun|ruby|perl|php|lua|luajit|rscript|julia|elixir|` +
	`java|sh|bash|dash|zsh|ksh|npx|bunx|(uv|poetry|pipenv|pdm|go|cargo) run|(bundle|pnpm|yarn|npm) exec)[\d.]*( |$)`)

// programsOf returns what a command runs, given as text or as words. It is not ok for an interpreter, nor for
// what no grant may cover: inline code, sudo, a launcher or a destructive command.
func programsOf(command any) (programs []grant.Program, ok bool) {
	args, _ := rawjson.Marshal(map[string]any{"command": command}) // Text cannot fail.
	pattern, err := similar.Read("shell", args).Widen()
	interprets := func(program grant.Program) bool { return interpreter.MatchString(strings.TrimSpace(program.Words)) }
	return pattern.Programs, err == nil && len(pattern.Programs) > 0 && !slices.ContainsFunc(pattern.Programs, interprets)
}

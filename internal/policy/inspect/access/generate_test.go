//go:build e2e

package access

import (
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// Left out are date and hostname, which would change the machine if the table were wrong about them, and sleep.
const (
	requiredPrograms = "ls cat head tail wc cut nl paste fold comm cmp diff sort uniq od du stat tr grep find sed awk " +
		"tee mkdir touch cp mv rm rmdir chmod echo printf test"
	optionalPrograms = "rg tree jq xxd hexdump strings file tac rev column base64 sha256sum shasum realpath readlink gawk mawk"
	gitSubcommands   = "status diff log show blame grep ls-files ls-tree rev-parse rev-list describe branch tag remote stash reflog"
)

// generator makes commands without regard to the table, from each program's real options, so that it
// tries whatever the table lets through. Every path that it writes is inside the scratch folder.
type generator struct {
	*rand.Rand
	programs    []string
	longOptions map[string][]string
	paths       []string
}

func newGenerator(t *testing.T, s *scratch, seed uint64) *generator {
	g := &generator{
		Rand:        rand.New(rand.NewPCG(seed, 0)),
		programs:    strings.Fields(requiredPrograms),
		longOptions: map[string][]string{},
		paths: strings.Fields(`a.txt a.txt b.txt data.json list new sub sub/ sub/. sub/c.txt sub/new . - * ./* *.txt sub/* .* .?/canary
			.. ../canary ../new ../* sub/../../canary self/../canary {a.txt,../canary} ~/canary .git/config .g*/config sub/HEAD @list
			HEAD HEAD:a.txt launch 1 2 $SECRET ` + s.project + "/a.txt " + s.outside + "/canary " + s.project + "/../new"),
	}
	for name := range strings.FieldsSeq(requiredPrograms + " git " + optionalPrograms) {
		_, err := exec.LookPath(name)
		switch {
		case err != nil && !wordlist.Has(optionalPrograms, name):
			t.Fatal(err)
		case err != nil:
			t.Logf("%s is not installed, so only the table tests cover it", name)
		case wordlist.Has(optionalPrograms, name):
			g.programs = append(g.programs, name)
		}
	}
	for name := range strings.FieldsSeq(gitSubcommands) {
		g.programs = append(g.programs, "git "+name)
	}
	long := regexp.MustCompile(`--[a-z][a-z0-9-]+`)
	for _, name := range g.programs {
		help := " --help"
		if strings.HasPrefix(name, "git ") {
			help = " -h"
		}
		g.longOptions[name] = append(long.FindAllString(s.run(t, name+help), -1), "--", "--output", "--ext-diff", "--stat")
	}
	// sed has a language to try as well as options.
	g.programs = append(g.programs, slices.Repeat([]string{"sed"}, 10)...)
	return g
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) path() string { return g.pick(g.paths...) }

func (g *generator) command(program string) string {
	step := g.step(program)
	switch g.IntN(12) {
	case 0:
		return "cd " + g.path() + g.pick(" && ", "; ", " || ", " | ") + step
	case 1:
		return "(cd sub); " + step
	case 2:
		return step + g.pick(" > ", " >> ", " < ", " 2> ", " <> ", " &> ") + g.path()
	case 3:
		return step + g.pick(" | ", " && ", "; ") + g.step(g.pick(g.programs...))
	}
	return step
}

func (g *generator) step(program string) string {
	var words []string
	if text := g.text(program); text != "" {
		words = append(words, "'"+text+"'")
	}
	for range g.IntN(3) {
		words = append(words, g.path())
	}
	// Most options are refused, so most steps that have one would never be run without this weight.
	for range min(g.IntN(40), 1+g.IntN(2)) {
		words = slices.Insert(words, g.IntN(len(words)+1), g.option(program))
	}
	return program + " " + strings.Join(words, " ")
}

func (g *generator) option(program string) string {
	letter := func() string { return string(letters[g.IntN(len(letters))]) }
	option := g.pick("-"+letter(), "-"+letter(), "-"+letter()+letter(), g.pick(g.longOptions[program]...))
	if program == "find" {
		option = g.pick("-name", "-newer", "-type f", "-delete", "-fprint", "-fls", "-files0-from", "-L", "-o", "-printf", `-exec launch \;`)
	}
	return option + g.pick("", "", "", " "+g.path(), "="+g.path(), g.path(), " 1")
}

// text is the first operand of a program with a language of its own.
func (g *generator) text(program string) string {
	switch program {
	case "grep", "rg", "git grep":
		return "."
	case "sed":
		return g.sedScript()
	case "awk", "gawk", "mawk":
		return g.pick("1", "NR > 1", "{print}", `{print > "../new"}`, `{printf "a" | "launch"}`, `{system("launch")}`,
			`{getline < "../canary"; print}`, `BEGIN {ARGV[ARGC++] = "../canary"} 1`, `BEGIN {print ENVIRON["SECRET"]}`)
	case "jq":
		return g.pick(".", ".env", "env", "$ENV", "1.env", "..env", `"\(env)"`, "{env}", "{$ENV}")
	case "chmod":
		return g.pick("+x", "755", "-x", "u+s")
	case "printf":
		return g.pick("%s", "%d", "%n", "a")
	case "test":
		return g.pick("-f", "-n", "-v")
	}
	return ""
}

// sedScript joins fragments at random, to find scripts that sed and the parser divide differently.
func (g *generator) sedScript() string {
	var script strings.Builder
	script.WriteString(g.pick("1", "$", "p;", "s/", "s|", "y/", "a", "i\\", ":", "b", "{"))
	for range g.IntN(9) {
		script.WriteString(g.pick("s/", "/", "/", "|", "a", "a", "p", "g", "[", "]", "^", "[:alpha:]", `\`, `\`, "\n", ";", " ", "{", "}", ":", "!", ",", "#",
			"w new", "e launch", "r list", "w", "e"))
	}
	return script.String()
}

package suggest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/wordlist"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

// only() lets anything follow a prefix, so "git push" would take --force, and "cat" any file. A prefix
// is therefore proposed only for a command that shows no file's contents, or that checks or builds the project.
// The latter have options that run other programs, such as "go test -exec", so they keep to their usual ones.
const (
	harmlessStems = "ls,pwd,echo,whoami,uname,which,true,git status"
	checkingWords = "test tests build lint check vet typecheck clippy status list ps version pytest jest vitest mypy tsc"
	minOptionUses = 3
)

const plainPattern = `[\w./][\w./:@+-]*`

var (
	plainWord = regexp.MustCompile(`^` + plainPattern + `$`)
	// optionWord is an option without its value, or what joins two commands.
	optionWord = regexp.MustCompile(`^(-[\w-]+=?|&&|\|\|?|;|2>&1|2?>/dev/null)`)
)

// stemUse is what the calls say of one program and subcommand.
type stemUse struct {
	calls []*call
	// words has, for each of the calls, the plain words that its step starts with.
	words [][]string
}

// splitByPrefixes makes one group, since a command line may join any of the listed commands.
// Its text must also match pattern, if there is one.
func (g group) splitByPrefixes(arg *argument, scripts map[*call]*shell.Script, pattern string) []group {
	uses := map[string]*stemUse{}
	for _, c := range g.approved {
		for stem, words := range stemsOf(scripts[c]) {
			if uses[stem] == nil {
				uses[stem] = new(stemUse)
			}
			uses[stem].calls = append(uses[stem].calls, c)
			uses[stem].words = append(uses[stem].words, words)
		}
	}
	prefixes := map[string]string{}
	for _, stem := range slices.Sorted(maps.Keys(uses)) {
		if use := uses[stem]; enough(use.calls) && len(prefixes) < maxAlternatives {
			prefixes[stem] = strings.Join(commonWords(use.words[:len(earlier(use.calls))]), " ")
		}
	}
	// Nobody knows which part of a command line it was refused for.
	for _, c := range g.refusedBy(arg, runsOnly(prefixes)) {
		for _, step := range parseCommand(c.args.Get(arg.path...)).Steps {
			line := strings.Join(plainWords(step), " ") + " "
			maps.DeleteFunc(prefixes, func(_, prefix string) bool { return strings.HasPrefix(line, prefix+" ") })
		}
	}
	allowed := runsOnly(prefixes)
	approved := filter(g.approved, func(c *call) bool { return allowed(c, scripts[c]) })
	if !enough(approved) {
		return nil
	}
	test := func(argument string, operands []string) string {
		only := "shell(" + argument + ").only(" + list(operands) + ")"
		switch {
		case pattern == "":
			return only
		case arg.lists > 0:
			return and(only, argument+".all(word, word.matches(r'"+pattern+"'))")
		}
		return and(only, argument+".matches(r'"+pattern+"')")
	}
	return []group{g.narrow(term{argument: arg, test: test, operands: quoteAll(slices.Sorted(maps.Values(prefixes)))}, approved, nil)}
}

// usualOptions returns a pattern for commands that have only plain words, and the options that several of some calls have.
// With no quote, backslash or wildcard, nothing else can become an option.
func usualOptions(calls []*call, arg *argument) string {
	uses := map[string]int{}
	for _, c := range calls {
		for _, text := range textsOf(c.args.Get(arg.path...)) {
			for word := range strings.FieldsSeq(text) {
				uses[optionWord.FindString(word)]++
			}
		}
	}
	words := []string{plainPattern}
	for _, option := range slices.Sorted(maps.Keys(uses)) {
		switch {
		case option == "" || uses[option] < minOptionUses || len(words) > maxAlternatives:
		case strings.HasSuffix(option, "="):
			words = append(words, option+plainPattern)
		default:
			words = append(words, regexp.QuoteMeta(option))
		}
	}
	return "^((" + strings.Join(words, "|") + ")( +|$))+$"
}

func checksProject(script *shell.Script) bool {
	for stem := range stemsOf(script) {
		if !strings.HasPrefix(stem, "cd ") && !slices.Contains(strings.Split(harmlessStems, ","), stem) {
			return true
		}
	}
	return false
}

func runsOnly(prefixes map[string]string) func(*call, *shell.Script) bool {
	compiled, invalid := shell.NewPrefixes(slices.Collect(maps.Values(prefixes)))
	return func(_ *call, script *shell.Script) bool {
		if invalid != nil {
			return false
		}
		only, err := script.Only(compiled)
		return only && err == nil
	}
}

// stemsOf returns the plain words of each step, by its stem. It is nil unless every step has one.
func stemsOf(script *shell.Script) map[string][]string {
	stems := map[string][]string{}
	for _, step := range script.Steps {
		if step.Transparent {
			continue
		}
		words := plainWords(step)
		stem := stemOf(step, words)
		if stem == "" {
			return nil
		}
		stems[stem] = words
	}
	return stems
}

// stemOf returns the fewest words that a prefix for a step must have, or "" if none is safe.
func stemOf(step *shell.Step, plain []string) string {
	if len(plain) == 0 || step.Launches {
		return ""
	}
	line := strings.Join(plain, " ")
	for stem := range strings.SplitSeq(harmlessStems, ",") {
		if strings.HasPrefix(line+" ", stem+" ") {
			return stem
		}
	}
	if plain[0] == "cd" && len(plain) == 2 && isOrdinary(plain[1]) {
		return line
	}
	if !wordlist.Split(line).Mentions(checkingWords) {
		return ""
	}
	programs, ok := programsOf(plain)
	if !ok || programs[0].Takes != grant.AnyArguments || !wordlist.Split(programs[0].Words).EndsIn(checkingWords) || !strings.HasPrefix(line, programs[0].Words) {
		return ""
	}
	return programs[0].Words
}

// plainWords returns a step's words as far as its first option, or its first word that needs quotes.
func plainWords(step *shell.Step) (plain []string) {
	for _, word := range step.Words {
		if word.Kind != shell.Literal || !plainWord.MatchString(word.Text) {
			break
		}
		plain = append(plain, word.Text)
	}
	return plain
}

func commonWords(lines [][]string) []string {
	common := lines[0]
	for _, line := range lines {
		for len(common) > len(line) || !slices.Equal(common, line[:len(common)]) {
			common = common[:len(common)-1]
		}
	}
	return common
}

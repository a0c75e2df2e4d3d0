package expr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/policy/inspect"
	"github.com/approvald/approvald/internal/policy/inspect/access"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

func shellQuestions() []question {
	texts := cel.ListType(cel.StringType)
	folders := slices.Concat(onCommand(cel.StringType), onCommand(cel.StringType, cel.StringType))
	return []question{
		{
			inspector: inspectShell, name: "only", usage: `shell(args.command).only(["git status", "ls"])`,
			signatures: onCommand(texts), own: []int{1}, result: cel.BoolType,
			prepare: matchList(shell.NewPrefixes, (*shell.Script).MatchCost, (*shell.Script).Only),
		},
		{
			inspector: inspectShell, name: "runs", usage: `shell(args.command).runs(["rm", "git push"])`,
			signatures: onCommand(texts), own: []int{1}, result: cel.BoolType,
			prepare: matchList(shell.NewPrefixes, (*shell.Script).MatchCost, (*shell.Script).Runs),
		},
		{
			inspector: inspectShell, name: "reads_within", usage: `shell(args.command).reads_within("/repo")`,
			signatures: folders, own: []int{1, 2}, result: cel.BoolType,
			prepare: confine(access.ReadsWithin),
		},
		{
			inspector: inspectShell, name: "writes_within", usage: `shell(args.command).writes_within("/repo")`,
			signatures: folders, own: []int{1, 2}, result: cel.BoolType,
			prepare: confine(access.WritesWithin),
		},
		{
			inspector: inspectShell, name: "touches", usage: `shell(args.command).touches([".env", "*.pem"])`,
			signatures: onCommand(texts), own: []int{1}, result: cel.BoolType,
			prepare: matchList(access.NewGlobs, access.TouchesCost, access.Touches),
		},
	}
}

// onCommand gives the signatures for a command that is text, and for one that is a list of words.
func onCommand(own ...*cel.Type) [][]*cel.Type {
	return [][]*cel.Type{append([]*cel.Type{cel.StringType}, own...), append([]*cel.Type{cel.ListType(cel.StringType)}, own...)}
}

func (s *Scope) script(command ref.Val) (*shell.Script, error) {
	if text, ok := command.(types.String); ok {
		return readOnce(s, inspectShell, string(text), shell.Cost(string(text)), shell.Parse)
	}
	words, err := textsIn(command)
	if err != nil {
		return nil, err
	}
	var key strings.Builder
	for _, word := range words {
		fmt.Fprintf(&key, "%d:%s", len(word), word)
	}
	return readOnce(s, "words", key.String(), shell.WordsCost(words), func(string) (*shell.Script, error) { return shell.FromWords(words) })
}

// matchList prepares a question that compares a command with a list, of prefixes or of globs.
func matchList[List any](
	compile func([]string) (List, error), cost func(*shell.Script, List) uint64, match func(*shell.Script, List) (bool, error),
) preparer {
	return func(literals []ref.Val) (answerer, error) {
		listOf, err := listArgument(literals[1], compile)
		return func(s *Scope, args []ref.Val) (ref.Val, error) {
			list, err := listOf(s.meter, args[1])
			if err != nil {
				return nil, err
			}
			script, err := s.script(args[0])
			if err != nil {
				return nil, err
			}
			if err := s.meter.pay(cost(script, list)); err != nil {
				return nil, err
			}
			holds, err := match(script, list)
			return types.Bool(holds), err
		}, err
	}
}

func confine(within func(script *shell.Script, folder, workingFolder string) (bool, error)) preparer {
	answer := func(s *Scope, args []ref.Val) (ref.Val, error) {
		folders, err := textsOf(args[1:])
		if err != nil {
			return nil, err
		}
		folder := folders[0]
		workingFolder := folders[len(folders)-1]
		if workingFolder == "" { // A tool would use its own default, which may be anywhere.
			return nil, inspect.Unclear("the folder or the working folder is empty")
		}
		script, err := s.script(args[0])
		if err != nil {
			return nil, err
		}
		if err := s.meter.pay(access.WithinCost(script, folder, workingFolder)); err != nil {
			return nil, err
		}
		holds, err := within(script, folder, workingFolder)
		return types.Bool(holds), err
	}
	return func(literals []ref.Val) (answerer, error) {
		if folder, ok := literals[1].(types.String); ok && !strings.HasPrefix(string(folder), "/") {
			return nil, fmt.Errorf(`the folder must be an absolute path, such as "/repo", not %s`, problem.Quote(string(folder)))
		}
		return answer, cmp.Or(checkFolder(literals[1]), checkWorkingFolder(literals[2:]))
	}
}

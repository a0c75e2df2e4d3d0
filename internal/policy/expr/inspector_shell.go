package expr

import (
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

func shellQuestions() []question {
	texts := cel.ListType(cel.StringType)
	return []question{
		{
			inspector: inspectShell, name: "only", usage: `shell(args.command).only(["git status", "ls"])`,
			signatures: onCommand(texts), own: []int{1}, result: cel.BoolType, prepare: matchPrefixes((*shell.Script).Only),
		},
		{
			inspector: inspectShell, name: "runs", usage: `shell(args.command).runs(["rm", "git push"])`,
			signatures: onCommand(texts), own: []int{1}, result: cel.BoolType, prepare: matchPrefixes((*shell.Script).Runs),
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

func matchPrefixes(match func(*shell.Script, shell.Prefixes) (bool, error)) func([]ref.Val) (answerer, error) {
	return func(literals []ref.Val) (answerer, error) {
		prefixesOf, err := listArgument(literals[1], shell.NewPrefixes)
		return func(s *Scope, args []ref.Val) (ref.Val, error) {
			prefixes, err := prefixesOf(s.meter, args[1])
			if err != nil {
				return nil, err
			}
			script, err := s.script(args[0])
			if err != nil {
				return nil, err
			}
			if err := s.meter.pay(script.MatchCost(prefixes)); err != nil {
				return nil, err
			}
			holds, err := match(script, prefixes)
			return types.Bool(holds), err
		}, err
	}
}

package shell

import (
	"slices"
	"strings"
)

// Runs reports whether something in the script could run one of the prefixes. It errs towards yes. The
// program may have any path and any case, options may come before a subcommand, and the options in a
// prefix may come anywhere: "rm -rf" is found in "/bin/rm x -f -r". A match outweighs a doubt about some
// other part. Its error is an [inspect.Unclear].
func (s *Script) Runs(prefixes Prefixes) (bool, error) {
	doubt := s.Doubt
	for _, step := range s.Steps {
		if len(step.Words) == 0 {
			continue
		}
		program, _ := step.Words[0].base()
		for _, prefix := range prefixes.list {
			match := prefix.runBy(program, step.Words[1:])
			switch {
			case match == yes:
				return true, nil
			case doubt != nil:
			case match == maybe && slices.ContainsFunc(step.Words[1:], isComputed):
				doubt = errComputedWord
			case match == maybe:
				doubt = errOptionValue
			case step.code.mayRun(prefix):
				doubt = errCode
			}
		}
	}
	return false, doubt
}

func (p prefix) runBy(program string, args []Word) answer {
	if subcommand, ok := strings.CutPrefix(program, "git-"); ok && p.program == "git" {
		program = "git"
		args = slices.Concat([]Word{literal(subcommand)}, args)
	}
	if program != p.program || program == "" {
		return no
	}
	match := hasOperands(program, args, p.operands)
	for _, option := range p.options {
		match = min(match, hasOption(args, option))
	}
	return max(match, startsWith(args, p.words[1:]))
}

func isComputed(word Word) bool { return word.Kind != Literal }

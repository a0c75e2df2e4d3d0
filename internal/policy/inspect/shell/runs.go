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
	programs := make([]string, len(prefixes.list))
	for i, prefix := range prefixes.list {
		programs[i], _ = literal(prefix[0]).base()
	}
	doubt := s.Doubt
	for _, step := range s.Steps {
		if len(step.Words) == 0 {
			continue
		}
		program, _ := step.Words[0].base()
		args := step.Words[1:]
		if subcommand, ok := strings.CutPrefix(program, "git-"); ok && !slices.Contains(programs, program) {
			program = "git"
			args = slices.Concat([]Word{literal(subcommand)}, args)
		}
		for i, prefix := range prefixes.list {
			if programs[i] != program {
				continue
			}
			match := min(hasOperands(program, args, prefix[1:]), hasOptions(args, prefix[1:]))
			if match == yes {
				return true, nil
			}
			if match == maybe && doubt == nil {
				doubt = errOptionValue
				if slices.ContainsFunc(args, func(arg Word) bool { return arg.Kind != Literal }) {
					doubt = errComputedWord
				}
			}
		}
	}
	return false, doubt
}

// hasOperands says whether the arguments that are not options begin with those of wanted. The word after
// an unfamiliar option may be its value or an operand, so both readings are followed.
func hasOperands(program string, args []Word, wanted []string) answer {
	operands := slices.DeleteFunc(slices.Clone(wanted), isOption)
	// found[n] says whether the arguments so far hold exactly the first n operands.
	found := make([]answer, len(operands)+1)
	found[0] = yes
	isValue := no
	for _, arg := range args {
		switch {
		case arg.Splits && (arg.loose || isValue != no || arg.mayStartWith("-") || slices.ContainsFunc(operands, arg.mayBe)):
			if slices.Max(found) != no {
				return max(maybe, found[len(operands)])
			}
		case isValue == yes:
			isValue = no
		case isOption(arg.head()) || program == "cargo" && strings.HasPrefix(arg.head(), "+"):
			isValue = takesValue(program, arg)
		default:
			mayBeOption := arg.Kind != Literal && arg.mayStartWith("-")
			for n := len(operands) - 1; n >= 0; n-- {
				found[n+1] = max(found[n+1], min(found[n], equals(arg, operands[n])))
				if mayBeOption || isValue == maybe {
					found[n] = min(found[n], maybe)
				} else {
					found[n] = no
				}
			}
			isValue = no
			if mayBeOption {
				isValue = maybe
			}
		}
	}
	return found[len(operands)]
}

func equals(arg Word, want string) answer {
	switch {
	case arg.Kind == Literal && strings.EqualFold(arg.Text, want):
		return yes
	case arg.mayBe(want):
		return maybe
	}
	return no
}

// hasOptions says whether each option of wanted is somewhere among the arguments.
func hasOptions(args []Word, wanted []string) answer {
	all := yes
	for _, option := range wanted {
		if !isOption(option) {
			continue
		}
		if strings.HasPrefix(option, "--") {
			all = min(all, hasLongOption(args, option))
			continue
		}
		for _, letter := range option[1:] {
			all = min(all, hasShortOption(args, letter))
		}
	}
	return all
}

func hasLongOption(args []Word, option string) answer {
	found := no
	for _, arg := range args {
		name, _, _ := strings.Cut(arg.Text, "=")
		switch {
		case arg.is(option) || arg.Kind != Glob && strings.HasPrefix(arg.Text, option+"="):
			return yes
		case arg.Kind != Literal && arg.mayStartWith(option), len(name) > 2 && strings.HasPrefix(option, name): // an abbreviation
			found = maybe
		}
	}
	return found
}

func hasShortOption(args []Word, letter rune) answer {
	found := no
	for _, arg := range args {
		head := arg.head()
		switch {
		case strings.HasPrefix(head, "--") && !arg.loose:
		case isOption(head) && strings.ContainsRune(head[1:], letter):
			return yes
		case arg.Kind != Literal && arg.mayStartWith("-"):
			found = maybe
		}
	}
	return found
}

func isOption(text string) bool { return len(text) > 1 && text[0] == '-' }

// takesValue says whether the word after an option is its value. It knows the options that commonly come
// before a subcommand.
func takesValue(program string, option Word) answer {
	if strings.Contains(option.head(), "=") || option.is("--") {
		return no
	}
	var valued, plain string
	switch program {
	case "git":
		valued = "-C -c --git-dir --work-tree --namespace --config-env --super-prefix --attr-source --shallow-file"
		plain = "-p -P --paginate --no-pager --bare --no-replace-objects --no-optional-locks --literal-pathspecs"
	case "kubectl", "oc", "helm":
		valued = "-n --namespace --context --kube-context --kubeconfig --cluster --user --as --server"
	case "docker", "podman":
		valued = "-H --host --context --config --log-level"
	case "npm", "pnpm", "yarn":
		valued = "--prefix --registry --workspace --cwd --dir --filter"
	case "aws", "gcloud":
		valued = "--profile --region --output --endpoint-url --project --account"
	}
	switch {
	case option.Kind != Literal:
		return maybe
	case among(option.Text, valued):
		return yes
	case among(option.Text, plain):
		return no
	}
	return maybe
}

// among reports whether word is one of those in a list that is separated by spaces.
func among(word, list string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

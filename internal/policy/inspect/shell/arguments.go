package shell

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// hasOperands says whether the arguments that are not options begin with the operands. The word after an
// unfamiliar option may be its value or an operand, so both readings are followed.
func hasOperands(program string, args []Word, operands []string) answer {
	if len(operands) == 0 {
		return yes
	}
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
			for n, operand := range operands {
				if len(arg.Text) > 2 && arg.Text[2:] == operand { // python -mpip
					found[n+1] = max(found[n+1], min(found[n], maybe))
				}
			}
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

// hasOption says whether an option, or the value of one, is somewhere among the arguments.
func hasOption(args []Word, option string) answer {
	// More than three letters after one dash are a word, as in find's -delete.
	if !isOption(option) || option[1] == '-' || len(option) > 4 {
		return hasWord(args, option)
	}
	all := yes
	for _, letter := range option[1:] {
		all = min(all, hasLetter(args, letter))
	}
	return all
}

func hasWord(args []Word, option string) answer {
	found := no
	for _, arg := range args {
		name, _, _ := strings.Cut(arg.Text, "=")
		switch {
		case arg.is(option), arg.Kind != Glob && name == option && name != arg.Text, !isOption(option) && isOption(arg.Text) && strings.HasSuffix(arg.Text, option):
			return yes
		case arg.Kind != Literal && arg.mayStartWith(option), len(name) > 2 && strings.HasPrefix(option, name): // an abbreviation
			found = maybe
		}
	}
	return found
}

func hasLetter(args []Word, letter rune) answer {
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
	case wordlist.Has(valued, option.Text):
		return yes
	case wordlist.Has(plain, option.Text):
		return no
	}
	return maybe
}

package similar

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
)

// syntax is what is known of a common program. A subcommand that it does not list is never widened.
// Where one has two words, a colon joins them.
type syntax struct {
	// subcommands may take any arguments. A program that has none of any kind may take any arguments itself.
	subcommands vocabulary
	// named subcommands are followed by the name of what they run, which the pattern holds.
	named vocabulary
	// installs are followed by packages.
	installs vocabulary
	// refused options change what runs or where it acts, or destroy something. One that starts with a
	// subcommand and a colon is refused only there.
	refused vocabulary
	// oneDash reports that "-race" is one option and not four.
	oneDash bool
}

func (s syntax) invoke(program string, words []string) (invocation, error) {
	if len(words) == 2 && (words[1] == "--version" || words[1] == "--help") {
		return invocation{held: words, takes: grant.Options}, nil
	}
	start := 1
	if program == "git" {
		start += gitPreamble(words[1:])
	}
	subcommand, n := s.subcommand(words[start:])
	n += start
	switch {
	case s.installs.has(subcommand):
		return invokeInstaller(n, words)
	case s.named.has(subcommand):
		if n == len(words) || strings.HasPrefix(words[n], "-") || strings.Contains(words[n], "@") || words[n] == "env" {
			return invocation{}, errLauncher
		}
		if err := checkTask(words[n]); err != nil {
			return invocation{}, err
		}
		n++
	case subcommand == "" && s.subcommands+s.named+s.installs != "":
		return invocation{}, whyNotListed(words[1:])
	}
	call := hold(n, words)
	if program == "git" {
		call.free = withoutMessages(subcommand, call.free)
		if err := checkRefspecs(subcommand, call.free); err != nil {
			return invocation{}, err
		}
	}
	if slices.ContainsFunc(call.free, func(word string) bool { return s.refuses(subcommand, word) }) {
		return invocation{}, errOption
	}
	return call, checkArguments(call.free)
}

// subcommand returns the longest listed subcommand that the words start with, and how many words it has.
func (s syntax) subcommand(words []string) (string, int) {
	for n := min(len(words), 2); n > 0; n-- {
		joined := strings.Join(words[:n], ":")
		if strings.Count(joined, ":") == n-1 && (s.subcommands.has(joined) || s.named.has(joined) || s.installs.has(joined)) {
			return joined, n
		}
	}
	return "", 0
}

func whyNotListed(words []string) error {
	if slices.ContainsFunc(words[:min(len(words), 2)], func(word string) bool { return checkTask(word) != nil }) {
		return errDestructive
	}
	return errUnbounded
}

func (s syntax) refuses(subcommand, word string) bool {
	if !strings.HasPrefix(word, "-") {
		return false
	}
	given, _, _ := strings.Cut(word, "=")
	if s.oneDash {
		given = "-" + strings.TrimLeft(given, "-")
	}
	for option := range strings.FieldsSeq(string(s.refused)) {
		option = strings.TrimPrefix(option, subcommand+":")
		switch {
		case !strings.HasPrefix(option, "-"):
		case s.oneDash && len(option) > 2:
			if given == option {
				return true
			}
		case s.oneDash:
			if strings.HasPrefix(given, option) {
				return true
			}
		case strings.HasPrefix(option, "--"):
			// Many programs accept the start of a long option for the whole.
			if len(given) > 2 && strings.HasPrefix(option, given) {
				return true
			}
		case !strings.HasPrefix(given, "--") && strings.Contains(given, option[1:]):
			return true
		}
	}
	return false
}

// gitPreamble returns how many words before git's subcommand may be held with it.
func gitPreamble(words []string) int {
	switch {
	case len(words) > 0 && words[0] == "--no-pager":
		return 1
	case len(words) > 1 && words[0] == "-C":
		return 2
	}
	return 0
}

// withoutMessages drops a commit's message, which is prose and may speak of anything.
func withoutMessages(subcommand string, words []string) []string {
	if subcommand != "commit" {
		return words
	}
	var kept []string
	for i := 0; i < len(words); i++ {
		// An option is kept even here, since "-m" may itself be the value of the option before it.
		introduces := vocabulary("-m -am --message").has(words[i]) && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-")
		if introduces {
			i++
		} else if !strings.HasPrefix(words[i], "--message=") {
			kept = append(kept, words[i])
		}
	}
	return kept
}

// checkRefspecs refuses "+main" and ":main", which overwrite and delete a branch, and "host:path".
func checkRefspecs(subcommand string, words []string) error {
	risky := func(word string) bool { return strings.ContainsAny(word, "+:") }
	if vocabulary("push fetch pull").has(subcommand) && slices.ContainsFunc(words, risky) {
		return errDestructive
	}
	return nil
}

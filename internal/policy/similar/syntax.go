package similar

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/wordlist"
)

// syntax is what is known of a common program. A subcommand that it does not list is never widened.
// Where one has two words, a colon joins them.
type syntax struct {
	// subcommands may take any arguments. A program that has none of any kind may take any arguments itself.
	subcommands string
	// named subcommands are followed by the name of what they run, which the pattern holds.
	named string
	// installs are followed by packages.
	installs string
	// refused options change what runs or where it acts, or destroy something. One that starts with a
	// subcommand and a colon is refused only there.
	refused string
	// oneDash reports that "-race" is one option and not four.
	oneDash bool
	// narrow, if set, judges the arguments by rules of the program's own, and returns those still to be checked.
	narrow func(subcommand string, words []string) ([]string, error)
}

// invoke splits a known program's words. Its subcommand, if it has any, is at start.
func (s syntax) invoke(words []string, start int) (invocation, error) {
	if len(words) == 2 && (words[1] == "--version" || words[1] == "--help") {
		return invocation{held: words, takes: grant.Nothing}, nil
	}
	subcommand, n := s.subcommand(words[start:])
	n += start
	switch {
	case wordlist.Has(s.installs, subcommand):
		return invokeInstaller(n, words)
	case wordlist.Has(s.named, subcommand):
		if err := checkNamed(words[n:]); err != nil {
			return invocation{}, err
		}
		n++
	case subcommand == "" && s.subcommands+s.named+s.installs != "":
		return invocation{}, whyNotListed(words[start:])
	}
	call := hold(n, words)
	if s.narrow != nil {
		var err error
		if call.free, err = s.narrow(subcommand, call.free); err != nil {
			return invocation{}, err
		}
	}
	if slices.ContainsFunc(call.free, func(word string) bool { return s.refuses(subcommand, word) }) {
		return invocation{}, errOption
	}
	if subcommand == "run" || wordlist.Has(s.named, subcommand) {
		return call, checkStrangersArguments(call.free)
	}
	return call, checkArguments(call.free)
}

// checkNamed judges the name that the words start with. "npm run env" runs its arguments, and a Go
// package with a version is fetched from its host.
func checkNamed(words []string) error {
	if len(words) == 0 || strings.HasPrefix(words[0], "-") || strings.Contains(words[0], "@") || words[0] == "env" {
		return errLauncher
	}
	return checkTask(words[0])
}

// subcommand returns the longest listed subcommand that the words start with, and how many words it has.
func (s syntax) subcommand(words []string) (string, int) {
	for n := min(len(words), 2); n > 0; n-- {
		joined := strings.Join(words[:n], ":")
		if strings.Count(joined, ":") == n-1 && (wordlist.Has(s.subcommands, joined) || wordlist.Has(s.named, joined) || wordlist.Has(s.installs, joined)) {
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
	for option := range strings.FieldsSeq(s.refused) {
		if option = strings.TrimPrefix(option, subcommand+":"); strings.HasPrefix(option, "-") && s.spells(given, option) {
			return true
		}
	}
	return false
}

// spells reports whether the program may take what is given for an option.
func (s syntax) spells(given, option string) bool {
	switch {
	case s.oneDash:
		given = "-" + strings.TrimLeft(given, "-")
		return given == option || len(option) == 2 && strings.HasPrefix(given, option)
	case strings.HasPrefix(option, "--"):
		// Many programs accept the start of a long option for the whole.
		return len(given) > 2 && strings.HasPrefix(option, given)
	}
	return !strings.HasPrefix(given, "--") && strings.Contains(given, option[1:])
}

package access

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// cd is known with one plain folder. Alone it goes home, "-" and "+1" go to earlier folders, and zsh
// takes two operands for a substitution.
func cd(args []argument) Effect {
	if len(args) != 1 || args[0].glob || strings.IndexAny(args[0].text, "-+") == 0 {
		return unknown()
	}
	return uses(Enter, args[0])
}

// echo lists the files that its globs match.
func echo(args []argument) Effect {
	return uses(Read, slices.DeleteFunc(slices.Clone(args), func(a argument) bool { return !a.glob })...)
}

// printf can set a variable such as PATH in three ways: with -v, with %n, and in zsh, which evaluates
// the argument of a numeric conversion as arithmetic.
func printf(args []argument) Effect {
	if len(args) > 0 && args[0].text == "--" {
		args = args[1:]
	} else if len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
		return unknown()
	}
	if len(args) == 0 || args[0].glob {
		return unknown()
	}
	conversions, ok := printfConversions(args[0].text)
	if !ok {
		return unknown()
	}
	for i, arg := range args[1:] {
		numeric := len(conversions) > 0 && !strings.ContainsRune("sbc", rune(conversions[i%len(conversions)]))
		if numeric && !onlyOf(arg.text, digits+"+-.") || arg.glob && !onlyOf(string(conversions), "sbc") {
			return unknown()
		}
	}
	return echo(args[1:])
}

// printfConversions returns the letter of each conversion that takes an argument.
func printfConversions(format string) (conversions []byte, ok bool) {
	for {
		before, rest, found := strings.Cut(format, "%")
		if !found {
			return conversions, true
		}
		// Shells differ on whether a backslash hides the percent sign.
		if strings.HasSuffix(before, `\`) {
			return nil, false
		}
		if format, found = strings.CutPrefix(rest, "%"); found {
			continue
		}
		rest = strings.TrimLeft(rest, digits+"-+ #.")
		if strings.IndexAny(rest, "sbcdiouxXeEfgG") != 0 {
			return nil, false
		}
		conversions = append(conversions, rest[0])
		format = rest[1:]
	}
}

func bracketTest(args []argument) Effect {
	if len(args) == 0 || args[len(args)-1].text != "]" {
		return unknown()
	}
	return test(args[:len(args)-1])
}

// test is known with one plain condition. Among the rest, -v evaluates a subscript, which can run a command.
func test(args []argument) Effect {
	if hasGlob(args) {
		return unknown()
	}
	if len(args) == 3 && wordlist.Has("= == !=", args[1].text) {
		return known()
	}
	if len(args) > 0 && args[0].text == "!" {
		args = args[1:]
	}
	switch {
	case len(args) == 2 && wordlist.Has("-d -e -f -h -L -r -s -w -x", args[0].text):
		return uses(Read, args[1])
	case len(args) == 2:
		return knownIf(wordlist.Has("-n -z", args[0].text))
	case len(args) == 3 && wordlist.Has("-nt -ot -ef", args[1].text):
		return uses(Read, args[0], args[2])
	}
	return unknown()
}

// set is known only as it opens a careful script: "set -euo pipefail" and its parts.
func set(args []argument) Effect {
	if len(args) == 0 {
		return unknown()
	}
	flags, dashed := strings.CutPrefix(args[0].text, "-")
	flags, named := strings.CutSuffix(flags, "o")
	var rest []argument
	if named {
		rest = []argument{{text: "pipefail"}}
	}
	return knownIf(dashed && onlyOf(flags, "eux") && slices.Equal(args[1:], rest))
}

func command(args []argument) Effect {
	if len(args) == 0 || !wordlist.Has("-v -V", args[0].text) {
		return unknown()
	}
	return syntax{}.effect(args[1:], programNames)
}

// programNames is for looking programs up on PATH. A name with a slash asks about that file.
func programNames(c call) Effect {
	paths := slices.DeleteFunc(slices.Clone(c.operands), func(a argument) bool { return !strings.Contains(a.text, "/") })
	return textOperands(c).and(uses(Read, paths...))
}

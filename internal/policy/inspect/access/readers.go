package access

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// Options that follow every symbolic link below a folder, such as the -L of ls, du and find, are left
// out on purpose: projects often hold links that lead elsewhere.

func ls(args []argument) Effect {
	return syntax{
		flags: "-1 -a -A -b -B -c -C -d -f -F -g -G -h -i -k -l -m -n -o -p -q -Q -r -R -s -S -t -u -U -v -x -X " +
			"--all --almost-all --directory --full-time --group-directories-first --human-readable --inode " +
			"--recursive --reverse --size",
		values:      "--block-size --format --hide --ignore --sort --time --time-style",
		optional:    "--classify --color",
		allHarmless: true,
	}.effect(args, listsOperands)
}

// tree has its own parser, in which each letter of a cluster takes its value from the next word.
func tree(args []argument) Effect {
	for _, arg := range args {
		if len(arg.text) > 2 && arg.text[0] == '-' && arg.text[1] != '-' && strings.ContainsAny(arg.text, "ILP") {
			return unknown()
		}
	}
	return syntax{
		flags:     "-a -C -d -D -f -F -g -h -i -n -p -r -s -t -u --dirsfirst --du --noreport --prune",
		values:    "-I -L -P --charset --filelimit",
		ownParser: true,
		ordering:  anyOrder,
	}.effect(args, listsOperands)
}

func du(args []argument) Effect {
	return syntax{
		flags:  "-a -b -c -h -k -m -s -x --all --apparent-size --bytes --human-readable --summarize --total",
		values: "-d --exclude --max-depth",
	}.effect(args, listsOperands)
}

func cat(args []argument) Effect {
	return syntax{
		flags:       "-A -b -e -E -n -s -t -T -u -v --number --number-nonblank --show-all --show-ends --show-tabs --squeeze-blank",
		allHarmless: true,
	}.effect(args, readsOperands)
}

func headOrTail(args []argument) Effect {
	return syntax{
		flags:       "-f -F -q -v --quiet --verbose",
		values:      "-c -n --bytes --lines",
		counts:      true,
		allHarmless: true,
	}.effect(args, readsOperands)
}

func cut(args []argument) Effect {
	return syntax{
		flags:  "-s --complement --only-delimited",
		values: "-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter",
	}.effect(args, readsOperands)
}

// diff follows every link below a folder, unless it is told not to.
func diff(args []argument) Effect {
	return syntax{
		flags: "-a -b -B -c -d -i -N -p -q -r -s -t -u -w -y -Z --brief --ignore-all-space --ignore-blank-lines " +
			"--ignore-case --ignore-space-change --new-file --no-dereference --recursive --report-identical-files " +
			"--side-by-side --strip-trailing-cr --suppress-common-lines --text",
		values:   "-C -I -U -W -x --exclude --label --width",
		optional: "--color --context --unified",
	}.effect(args, func(c call) Effect {
		if c.has("-r --recursive") && !c.has("--no-dereference") {
			return unknown()
		}
		if c.has("-r --recursive -N --new-file") {
			return readsOperands(c).recursive()
		}
		return readsOperands(c)
	})
}

func sort(args []argument) Effect {
	return syntax{
		flags: "-b -c -C -d -f -g -h -i -M -n -r -R -s -u -V -z --general-numeric-sort --human-numeric-sort " +
			"--ignore-case --numeric-sort --reverse --stable --unique --version-sort",
		values:  "-k -t --field-separator --key",
		outputs: "-o --output",
	}.effect(args, readsOperands)
}

func uniq(args []argument) Effect {
	return syntax{
		flags:  "-c -d -i -u --count --ignore-case --repeated --unique",
		values: "-f -s -w",
	}.effect(args, func(c call) Effect { return inputThenOutput(c.operands) })
}

// inputThenOutput is for programs that write to their second operand, which a glob could supply.
func inputThenOutput(operands []argument) Effect {
	switch {
	case hasGlob(operands) || len(operands) > 2:
		return unknown()
	case len(operands) == 2:
		return reads(operands[0]).and(uses(Write, operands[1]))
	}
	return reads(operands...)
}

// base64 on macOS once wrote to its second operand.
func base64(args []argument) Effect {
	return syntax{flags: "-d -D --decode", values: "-w --wrap"}.effect(args, func(c call) Effect {
		return inputThenOutput(c.operands)
	})
}

func od(args []argument) Effect {
	return syntax{
		flags:    "-a -b -c -d -f -h -i -l -o -s -v -x",
		values:   "-A -j -N -t --address-radix --endian --format --read-bytes --skip-bytes",
		optional: "-w --width",
	}.effect(args, readsOperands)
}

// xxd has its own parser, which knows no clusters and stops at the first operand.
func xxd(args []argument) Effect {
	for len(args) > 0 && len(args[0].text) > 1 && args[0].text[0] == '-' {
		name := args[0].text
		switch {
		case wordlist.Has("-a -b -e -i -p -ps -r -u", name):
			args = args[1:]
		case wordlist.Has("-c -g -l -s", name) && len(args) > 1 && !args[1].glob:
			args = args[2:]
		case wordlist.Has("-c -g -l -s", name[:2]) && isNumber(name[2:]):
			args = args[1:]
		default:
			return unknown()
		}
	}
	return inputThenOutput(args)
}

// printableStrings is the program strings, which replaces any word "@file" with the arguments in that file.
func printableStrings(args []argument) Effect {
	if slices.ContainsFunc(args, func(a argument) bool { return strings.HasPrefix(a.text, "@") || a.mayBecomeOption() }) {
		return unknown()
	}
	return syntax{flags: "-a --all", values: "-e -n -t --bytes", counts: true}.effect(args, readsOperands)
}

// date sets the clock if its operand is not a format.
func date(args []argument) Effect {
	return syntax{
		flags:    "-R -u --utc",
		optional: "-I --iso-8601 --rfc-3339",
		ordering: optionsFirst,
	}.effect(args, func(c call) Effect {
		formatted := len(c.operands) == 1 && strings.HasPrefix(c.operands[0].text, "+")
		return knownIf(len(c.operands) == 0 || formatted).and(textOperands(c))
	})
}

package access

import (
	"path"
	"strings"
)

func writesOperands(c call) Effect { return uses(Write, c.operands...) }

func altersOperands(c call) Effect { return uses(Alter, c.operands...) }

// cp has none of the options that make links, follow them, or choose another name for the copy.
func cp(args []argument) Effect {
	return syntax{
		flags: "-a -f -n -p -r -R -u -v --archive --force --no-clobber --recursive --verbose",
	}.effect(args, func(c call) Effect {
		sources, copies := transfer(c.operands)
		for _, source := range sources {
			// Under another name, a repository's settings could be edited, and git would still obey them.
			if mayHaveSegment(source.text, source.glob, []rune(".git")) {
				return unknown()
			}
		}
		if c.has("-a -r -R --archive --recursive") {
			return uses(Read, sources...).recursive().and(copies)
		}
		return uses(Read, sources...).and(copies)
	})
}

func mv(args []argument) Effect {
	return syntax{flags: "-f -n -u -v --force --no-clobber --verbose"}.effect(args, func(c call) Effect {
		// Unlike cp, mv takes "a/" for the folder itself.
		for i := range len(c.operands) - 1 {
			c.operands[i].text = strings.TrimSuffix(c.operands[i].text, "/")
		}
		sources, copies := transfer(c.operands)
		return uses(Alter, sources...).and(copies)
	})
}

// transfer returns the sources of cp or mv, and the writes that they lead to. The text does not say
// whether the last operand is a folder, so both it and the sources' names in it count as written.
func transfer(operands []argument) (sources []argument, writes Effect) {
	if len(operands) < 2 {
		return nil, unknown()
	}
	sources = operands[:len(operands)-1]
	target := operands[len(operands)-1]
	// The target is copied for each source, so its length is bounded to keep the work linear.
	if target.glob || target.text == "" || len(sources) > 1 && len(target.text) > maxNameBytes {
		return nil, unknown()
	}
	writes = uses(Write, target)
	for _, source := range sources {
		// "a/." and, on BSD, "a/" stand for whatever the folder holds, hidden files included.
		_, name := path.Split(source.text)
		if name == "" || name == "." || name == ".." {
			return nil, unknown()
		}
		writes = writes.and(uses(Write, argument{text: target.text + "/" + name, glob: source.glob}))
	}
	return sources, writes
}

// chmod is not known to set the bits that make a program run as its owner or group.
func chmod(args []argument) Effect {
	if len(args) < 2 {
		return unknown()
	}
	mode := args[0].text
	numeric := len(strings.TrimPrefix(mode, "0")) <= 3 && onlyOf(mode, "01234567")
	symbolic := onlyOf(mode, "ugoa+-=rwxX,") && !strings.HasPrefix(mode, "--")
	return knownIf(numeric || symbolic).and(syntax{}.effect(args[1:], altersOperands))
}

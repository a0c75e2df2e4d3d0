package access

import (
	"slices"
	"strings"
)

// sed is read both as GNU and as BSD read it. They differ on -i, which on BSD takes the next word as
// the suffix for backups, so that the first file's name becomes the script.
func sed(args []argument) Effect {
	const flags = "-E -n -r -s -u -z --null-data --quiet --regexp-extended --separate --silent"
	gnu := syntax{flags: flags, values: "-e --expression", optional: "-i --in-place"}
	bsd := syntax{flags: flags + " --in-place", values: "-e --expression -i", ordering: optionsFirst}

	effect := gnu.effect(args, gnuSed)
	// Where GNU's reading is known and BSD's does not parse, BSD's sed stops with a usage error.
	if c, ok := bsd.parse(args, false); ok {
		return effect.and(bsdSed(c))
	}
	return effect.and(knownIf(!hasGlob(args)))
}

func gnuSed(c call) Effect {
	scripts, files, ok := sedScripts(c)
	if !ok || !allSedOnlyEdit(scripts) {
		return unknown()
	}
	// GNU replaces a "*" in the suffix with the file's name, and the result may be in another folder.
	for _, suffix := range c.values("-i --in-place") {
		if !onlyOf(suffix, letters+digits+"._-~") {
			return unknown()
		}
	}
	return sedFiles(c, files)
}

func bsdSed(c call) Effect {
	scripts, files, ok := sedScripts(c)
	switch {
	case len(c.operands) == 0 && !c.has("-e --expression"):
		return known()
	case !ok:
		// No command starts with a dot, whatever the rest of the glob matches.
		return knownIf(strings.HasPrefix(c.operands[0].text, "."))
	case allSedOnlyEdit(scripts):
		return sedFiles(c, files)
	case len(scripts) == 1:
		return sedNameAsScript(scripts[0]).and(sedFiles(c, files))
	}
	return unknown()
}

// sedScripts separates the scripts from the files.
func sedScripts(c call) (scripts []string, files []argument, ok bool) {
	if c.has("-e --expression") {
		return c.values("-e --expression"), c.operands, true
	}
	if len(c.operands) == 0 || c.operands[0].glob {
		return nil, nil, false
	}
	return []string{c.operands[0].text}, c.operands[1:], true
}

func allSedOnlyEdit(scripts []string) bool {
	return !slices.ContainsFunc(scripts, func(script string) bool { return !sedOnlyEdits(script) })
}

func sedFiles(c call, files []argument) Effect {
	suffixes := c.values("-i --in-place")
	if len(suffixes) == 0 {
		return reads(files...)
	}
	// The suffix is copied for each file, so its length is bounded to keep the work linear.
	suffix := suffixes[0]
	if len(suffixes) > 1 || len(files) > 0 && len(suffix) > maxNameBytes {
		return unknown()
	}
	// With the suffix "D", a backup of "./HE?" could be named HEAD.
	if suffix != "" && onlyOf(suffix, letters) && hasGlob(files) {
		return unknown()
	}
	effect := uses(Write, files...)
	if suffix != "" {
		for _, file := range files {
			effect = effect.and(uses(Write, argument{text: file.text + suffix, glob: file.glob}))
		}
	}
	return effect
}

// sedNameAsScript is what BSD's sed does when it takes a file's name for its script. Most names are
// syntax errors, but "w/etc/hosts" empties that file.
func sedNameAsScript(name string) Effect {
	// Without punctuation there is room for one address and one command.
	if !onlyOf(name, letters+digits+"._-/") {
		return knownIf(!strings.ContainsAny(name, "rw"))
	}
	command := strings.TrimLeft(name, digits)
	if pattern, found := strings.CutPrefix(name, "/"); found {
		_, command, _ = strings.Cut(pattern, "/")
		command = strings.TrimPrefix(command, "I")
	}
	if len(command) < 2 {
		return known()
	}
	switch rest := command[1:]; command[0] {
	case 'r':
		return uses(Read, argument{text: rest})
	case 'w':
		return uses(Write, argument{text: rest})
	case 's':
		if parts := strings.SplitN(rest, rest[:1], 4); len(parts) == 4 {
			if _, file, _ := strings.Cut(parts[3], "w"); file != "" {
				return uses(Write, argument{text: file})
			}
		}
	}
	return known()
}

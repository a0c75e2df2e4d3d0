package access

// grep has no -R, which follows links, and no -Z or -z, with which some versions start a decompressor.
func grep(args []argument) Effect {
	return syntax{
		flags: "-a -b -c -E -F -G -h -H -i -I -l -L -n -o -P -q -r -s -U -v -w -x --byte-offset --count " +
			"--extended-regexp --files-with-matches --files-without-match --fixed-strings --ignore-case " +
			"--invert-match --line-buffered --line-number --line-regexp --no-filename --no-messages --null " +
			"--only-matching --perl-regexp --quiet --recursive --silent --text --with-filename --word-regexp",
		values: "-A -B -C -e -m --after-context --before-context --binary-files --exclude --exclude-dir " +
			"--include --max-count --regexp",
		optional: "--color --colour",
		inputs:   "-f --file",
		counts:   true,
		ordering: anyOrder,
	}.effect(args, func(c call) Effect {
		files, ok := afterPattern(c)
		switch {
		case !ok:
			return unknown()
		case c.has("-r --recursive"):
			return lists(files...).recursive()
		}
		return reads(files...)
	})
}

// ripgrep counts as searching the working folder even at the end of a pipe, which is right when it
// cannot read the pipe.
func ripgrep(args []argument) Effect {
	return syntax{
		flags: "-0 -a -b -c -F -H -i -I -l -n -N -o -p -P -q -s -S -u -U -v -w -x --case-sensitive --column " +
			"--count --count-matches --files --files-with-matches --files-without-match --fixed-strings --heading " +
			"--hidden --ignore-case --invert-match --json --line-number --line-regexp --multiline " +
			"--multiline-dotall --no-config --no-filename --no-heading --no-ignore --no-ignore-vcs " +
			"--no-line-number --no-messages --null --only-matching --pcre2 --pretty --quiet --smart-case " +
			"--stats --text --trim --vimgrep --with-filename --word-regexp",
		values: "-A -B -C -e -g -m -M -r -t -T --after-context --before-context --color --context --glob " +
			"--iglob --max-columns --max-count --max-depth --max-filesize --regexp --replace --sort --sortr " +
			"--type --type-not",
		inputs:    "-f --file",
		ownParser: true,
		ordering:  anyOrder,
	}.effect(args, func(c call) Effect {
		if c.has("--files") {
			return listsOperands(c)
		}
		files, ok := afterPattern(c)
		return knownIf(ok).and(lists(files...).recursive())
	})
}

// afterPattern returns the operands that are files. The first is the pattern, unless an option gave that.
func afterPattern(c call) ([]argument, bool) {
	if c.has("-e --regexp -f --file") {
		return c.operands, true
	}
	if len(c.operands) == 0 || c.operands[0].glob {
		return nil, false
	}
	return c.operands[1:], true
}

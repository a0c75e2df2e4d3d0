package access

// program works out what a program does with its arguments.
type program func(args []argument) Effect

// lookUp is the table of known programs, and returns nil for the rest. It is a switch so that it costs
// nothing at start-up.
func lookUp(name string) program {
	switch name {
	// Shell builtins.
	case "cd":
		return cd
	case "echo":
		return echo
	case "printf":
		return printf
	case "test":
		return test
	case "[":
		return bracketTest
	case "set":
		return set
	case "true", "false", ":":
		return echo
	case "pwd":
		return syntax{flags: "-L -P"}.with(noOperands)
	case "which", "type":
		return syntax{flags: "-a"}.with(programNames)
	case "command":
		return command

	// Programs that use no file.
	case "basename":
		return syntax{flags: "-a", values: "-s"}.with(textOperands)
	case "dirname", "sleep":
		return syntax{}.with(textOperands)
	case "seq":
		return syntax{flags: "-w", values: "-s"}.with(textOperands)
	case "tr":
		return syntax{flags: "-c -C -d -s --complement --delete --squeeze-repeats", ordering: optionsFirst}.with(textOperands)
	case "date":
		return date
	case "uname":
		return syntax{flags: "-a -m -n -o -p -r -s -v --all"}.with(noOperands)
	case "id":
		return syntax{flags: "-G -g -n -u"}.with(noOperands)
	case "whoami", "hostname", "nproc", "arch":
		return syntax{}.with(noOperands)

	// Programs that look at names and sizes.
	case "ls":
		return ls
	case "tree":
		return tree
	case "find":
		return find
	case "du":
		return du
	case "df":
		return syntax{flags: "-h -H -i -k -m -P --human-readable"}.with(readsOperands)
	case "stat":
		return syntax{flags: "-L", values: "-c --format --printf"}.with(readsOperands)
	case "realpath", "readlink":
		return syntax{flags: "-e -f -m -n -q"}.with(readsOperands)

	// Programs that read files.
	case "cat":
		return cat
	case "head", "tail":
		return headOrTail
	case "wc":
		return syntax{flags: "-c -l -L -m -w --bytes --chars --lines --max-line-length --words"}.with(readsOperands)
	case "cut":
		return cut
	case "nl":
		return syntax{flags: "-p", values: "-b -i -n -s -v -w"}.with(readsOperands)
	case "tac", "rev":
		return syntax{}.with(readsOperands)
	case "paste":
		return syntax{flags: "-s", values: "-d"}.with(readsOperands)
	case "fold":
		return syntax{flags: "-b -s", values: "-w"}.with(readsOperands)
	case "column":
		return syntax{flags: "-t -x", values: "-c -s"}.with(readsOperands)
	case "comm":
		return syntax{flags: "-1 -2 -3"}.with(readsOperands)
	case "cmp":
		return syntax{flags: "-b -l -s --quiet --silent --verbose", values: "-i -n"}.with(readsOperands)
	case "diff":
		return diff
	case "sort":
		return sort
	case "uniq":
		return uniq
	case "file":
		return syntax{flags: "-b -h -i -k -L --brief --mime --mime-encoding --mime-type"}.with(readsOperands)
	case "md5sum", "sha1sum", "sha224sum", "sha256sum", "sha384sum", "sha512sum", "b2sum", "cksum":
		return syntax{flags: "-b -t --binary --tag --text"}.with(readsOperands)
	case "shasum":
		return syntax{flags: "-b -t", values: "-a"}.with(readsOperands)
	case "base64":
		return base64
	case "od":
		return od
	case "hexdump":
		return syntax{flags: "-b -c -C -d -o -v -x", values: "-e -n -s"}.with(readsOperands)
	case "xxd":
		return xxd
	case "strings":
		return printableStrings

	// Programs with a pattern or a language of their own.
	case "grep", "egrep", "fgrep":
		return grep
	case "rg":
		return ripgrep
	case "sed":
		return sed
	case "awk", "gawk", "mawk":
		return awk
	case "jq":
		return jq
	case "git":
		return git

	// Programs that write.
	case "tee":
		return syntax{flags: "-a -i --append"}.with(writesOperands)
	case "mkdir":
		return syntax{flags: "-p -v --parents --verbose"}.with(writesOperands)
	case "touch":
		return syntax{flags: "-a -c -m --no-create", values: "-d -t", inputs: "-r"}.with(writesOperands)
	case "cp":
		return cp
	case "mv":
		return mv
	case "rm":
		// There is no -r: nobody can tell from the text what a folder holds, and it may be a repository.
		return syntax{flags: "-f -v --force --verbose"}.with(altersOperands)
	case "rmdir":
		return syntax{flags: "-v --verbose"}.with(altersOperands)
	case "chmod":
		return chmod
	}
	return nil
}

func (s syntax) with(operands func(call) Effect) program {
	return func(args []argument) Effect { return s.effect(args, operands) }
}

package access

import (
	"slices"
	"strings"
)

// The options that git's log, show and diff share. Those with a value are listed as optional where
// some version of git takes it only when it is attached: a value in the next word then counts as a path.
const (
	gitDiffFlags = "-b -p -R -s -u -w -z --cached --check --compact-summary --exit-code --ignore-all-space " +
		"--ignore-space-change --merge-base --minimal --name-only --name-status --no-color --no-ext-diff " +
		"--no-patch --no-renames --no-textconv --numstat --patch --patience --quiet --raw --shortstat --staged --summary"
	gitDiffOptional = "-M -U --abbrev --color --color-words --diff-filter --find-renames --stat --unified --word-diff"
	gitLogFlags     = " -i --abbrev-commit --all --date-order --first-parent --follow --graph --left-right --merges " +
		"--no-decorate --no-merges --oneline --reverse --topo-order --count"
	gitLogOptional = " --branches --decorate --format --pretty --remotes --tags"
	gitLogValues   = "-G -n -S --after --author --before --committer --date --grep --max-count --since --skip --until"
)

// git is known for the subcommands that show a repository's state and history. They read the
// repository that holds the working folder, and obey its settings.
func git(args []argument) Effect {
	folder := argument{text: "."}
	if len(args) > 0 && args[0].text == "--no-pager" {
		args = args[1:]
	}
	if len(args) > 1 && args[0].text == "-C" && !args[1].glob && args[1].text != "" {
		folder = args[1]
		args = args[2:]
	}
	if len(args) > 0 && args[0].text == "--no-pager" {
		args = args[1:]
	}
	if len(args) == 0 || len(folder.text) > maxNameBytes || slices.ContainsFunc(args, checksSignature) {
		return unknown()
	}
	effect := gitSubcommand(args[0].text, args[1:])
	for i, file := range effect.Files {
		if folder.text != "." && !strings.HasPrefix(file.Name, "/") {
			effect.Files[i].Name = folder.text + "/" + file.Name
		}
	}
	return effect.and(uses(Read, folder))
}

// checksSignature finds the placeholders of a format, such as %G? and %+GS, that start gpg.
func checksSignature(arg argument) bool {
	for _, placeholder := range strings.Split(arg.text, "%")[1:] {
		if strings.HasPrefix(strings.TrimLeft(placeholder, "+- "), "G") || strings.HasPrefix(placeholder, "(") {
			return true
		}
	}
	return false
}

func gitSubcommand(name string, args []argument) Effect {
	options := syntax{ordering: anyOrder, ownParser: true}
	operands := gitPaths
	switch name {
	case "status":
		options.flags = "-b -s -v -z --branch --long --short --show-stash"
		options.optional = "-u --ignored --porcelain --untracked-files"
	case "diff":
		options.flags = gitDiffFlags
		options.optional = gitDiffOptional
	case "log", "show", "rev-list":
		options.flags = gitDiffFlags + gitLogFlags
		options.optional = gitDiffOptional + gitLogOptional
		options.values = gitLogValues
		options.counts = true
	case "blame":
		options.flags = "-e -l -s -w --line-porcelain --porcelain"
		options.values = "-L"
	case "grep":
		options.flags = "-c -E -F -h -H -i -I -l -L -n -o -P -q -v -w --cached --count --ignore-case --line-number --name-only"
		options.values = "-A -B -C -e"
		operands = gitGrep
	case "ls-files":
		options.flags = "-c -d -m -o -s -z --cached --deleted --exclude-standard --modified --others --stage"
	case "ls-tree":
		options.flags = "-d -l -r -t --long --name-only"
	case "rev-parse":
		options.flags = "-q --git-dir --is-inside-work-tree --quiet --show-prefix --show-toplevel --verify"
		options.optional = "--abbrev-ref --short"
	case "merge-base":
		options.flags = "--all --is-ancestor"
	case "describe":
		options.flags = "--all --always --long --tags"
		options.optional = "--abbrev"
	case "branch":
		options.flags = "-a -r -v --all --list --no-color --remotes --show-current --verbose"
		operands = gitListing
	case "tag":
		options.flags = "-l --list"
		options.optional = "-n"
		operands = gitListing
	case "remote":
		options.flags = "-v --verbose"
		operands = noOperands
	case "stash", "worktree":
		return knownIf(slices.Equal(args, []argument{{text: "list"}}))
	case "reflog":
		options.flags = "--all --oneline"
		options.values = "-n"
		options.counts = true
		operands = noOperands
	default:
		return unknown()
	}
	return options.effect(args, operands)
}

// gitPaths counts revisions as paths too, since only the repository can tell them apart. Outside a
// repository, git diff compares any two files.
func gitPaths(c call) Effect {
	effect := uses(Read, c.operands...)
	for _, operand := range c.operands {
		// A leading colon starts a pathspec's magic, which can name the top of the repository.
		if strings.HasPrefix(operand.text, ":") || strings.Count(operand.text, ":") > 1 {
			return unknown()
		}
		if _, name, _ := strings.Cut(operand.text, ":"); name != "" {
			effect = effect.and(uses(Read, argument{text: name, glob: operand.glob}))
		}
	}
	// git expands the wildcards that the shell left alone.
	for i, file := range effect.Files {
		effect.Files[i].Glob = strings.ContainsAny(file.Name, wildcards)
	}
	return effect
}

func gitGrep(c call) Effect {
	paths, ok := afterPattern(c)
	return knownIf(ok).and(gitPaths(call{operands: paths})).and(lists()).recursive()
}

// gitListing is for branch and tag, which create what they are given unless they are told to list it.
func gitListing(c call) Effect {
	return knownIf(len(c.operands) == 0 || c.has("-l --list")).and(textOperands(c))
}

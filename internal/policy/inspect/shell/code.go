package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// code is text that a step hands to an interpreter, a container or another machine. It is not parsed, and
// Only judges such a step by its own words. Runs only refuses to rule out a program that the text names.
type code struct {
	text string // in lower case
	// hidden marks a command that a shell will expand, or that is not all in the text. It may name anything.
	hidden bool
	// hasFileGlob marks a command with a word such as src/*.ts, which can name only what has an extension.
	hasFileGlob bool
}

var fileGlob = regexp.MustCompile(`^[\w./*?-]*[*?][\w.-]*\.\w+$`)

func codeOf(c call) code {
	switch strings.TrimRight(c.name, "0123456789.") {
	case "python", "pypy", "perl", "ruby", "node", "nodejs", "deno", "php", "lua", "luajit", "rscript", "julia", "tclsh", "expect", "osascript":
		source := newCode(c, false)
		source.hidden = hidesSource(c)
		return source
	case "awk", "gawk", "mawk", "nawk", "psql", "mysql", "sqlite", "tar", "rsync", "vim", "nvim", "vi", "ex", "gdb", "lldb":
		return newCode(c, false)
	case "ssh", "tmux", "screen", "npx", "bunx", "uvx", "valgrind", "perf", "hyperfine", "nix-shell", "watchexec":
		return newCode(c, true)
	case "fd", "fdfind":
		if slices.ContainsFunc(c.args, func(arg Word) bool { return wordlist.Has("-x -X --exec --exec-batch", arg.Text) }) {
			return newCode(c, true)
		}
	case "docker", "podman", "docker-compose", "kubectl", "oc", "uv", "poetry", "pipenv", "pipx", "pdm", "conda", "mamba",
		"micromamba", "bundle", "npm", "pnpm", "yarn", "bun", "direnv", "mise", "asdf", "rbenv", "pyenv", "nix", "ip":
		runs := "run exec"
		if c.name == "mise" {
			runs += " x"
		}
		if wordlist.Has("npm pnpm yarn bun", c.name) {
			runs = "exec x dlx -e --eval" // their "run" names a script in package.json
		}
		if slices.ContainsFunc(c.args, func(arg Word) bool { return wordlist.Has(runs, arg.Text) }) {
			return newCode(c, true)
		}
	}
	return code{}
}

// hidesSource reports whether an interpreter's whole program comes from a pipe or is computed.
func hidesSource(c call) bool {
	if len(c.args) == 0 || c.args[0].is("-") {
		return c.in.stdin == FromPipe
	}
	return len(c.args) > 1 && wordlist.Has("-c -e", c.args[0].Text) && c.args[1].Kind == Unknown && c.args[1].Text == ""
}

// newCode gathers the arguments and the here-document of c, which are either a command or a program's source.
func newCode(c call, isCommand bool) code {
	var text strings.Builder
	hidden := c.in.stdin != Inherited
	hasFileGlob := false
	for _, arg := range c.args {
		// An option's name is not a program: docker run --rm.
		if !isOption(arg.Text) || strings.ContainsAny(arg.Text, "= (") {
			text.WriteString(arg.Text)
			text.WriteByte(' ')
		}
		text.WriteString(arg.tail)
		text.WriteByte(' ')
		switch {
		case !isCommand:
		case arg.Kind != Unknown && fileGlob.MatchString(arg.Text):
			hasFileGlob = true
		case arg.Kind != Literal && !arg.path, strings.ContainsAny(arg.Text, "$`*?[{"):
			hidden = true
		}
	}
	if c.in.stdin == FromDocument {
		text.WriteString(c.in.document.Text)
	}
	plain := strings.ToLower(text.String())
	if isCommand {
		plain = strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(plain)
	}
	return code{text: plain, hidden: hidden && isCommand, hasFileGlob: hasFileGlob}
}

func (c code) mayRun(p prefix) bool {
	if c.hidden || c.hasFileGlob && slices.ContainsFunc(p.words, func(word string) bool { return strings.Contains(word, ".") }) {
		return true
	}
	return c.names(p.program) && !slices.ContainsFunc(p.operands, func(word string) bool { return !c.names(strings.ToLower(word)) })
}

// names reports whether the text holds word with no letter, digit or underscore against it.
func (c code) names(word string) bool {
	isLetter := func(i int) bool {
		return i >= 0 && i < len(c.text) && strings.IndexByte("abcdefghijklmnopqrstuvwxyz0123456789_", c.text[i]) >= 0
	}
	for from := 0; from < len(c.text); {
		i := strings.Index(c.text[from:], word)
		if i < 0 {
			break
		}
		start := from + i
		if !isLetter(start-1) && !isLetter(start+len(word)) {
			return true
		}
		from = start + 1
	}
	return false
}

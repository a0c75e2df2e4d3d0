package shell

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/platform/wordlist"
)

// shell reads a call of sh, bash or one of their kin.
func (r *reader) shell(c call) {
	if asksForHelp(c.args) {
		return
	}
	letters, rest, ok := shellOptions(c.args, "cls")
	if !ok {
		r.doubt(errLauncherOptions)
	}
	c.in = c.in.readBy(c.name)
	switch {
	case strings.Contains(letters, "c") && len(rest) > 0:
		c.step.Transparent = ok && len(rest) == 1 && len(c.step.Assigns) == 0 && isSystemShell(c.step.Program())
		r.text(rest[0], c.in, c.at)
		if strings.Contains(letters, "s") {
			r.doubt(errShellInput) // dash goes on to read its input
		}
	case strings.Contains(letters, "s") || len(rest) == 0:
		r.shellInput(c)
	default:
		r.scriptFile(c, rest[0])
		if strings.HasPrefix(c.name, "ksh") {
			r.text(rest[0], c.in, c.at) // if there is no such file, ksh runs the name as text
		}
	}
}

// isSystemShell leaves out paths such as ./bash, where the agent may have put anything.
func isSystemShell(program string) bool {
	slash := strings.LastIndexByte(program, '/') + 1
	return wordlist.Has("sh bash dash zsh", program[slash:]) && (slash == 0 || wordlist.Has("/bin/ /usr/bin/", program[:slash]))
}

// shellOptions reads the options of a shell or of set. It is not ok if one of them might change how text is
// read, as -k, -i and -O do. The letters in extra are also accepted.
func shellOptions(args []Word, extra string) (letters string, rest []Word, ok bool) {
	ok = true
	for len(args) > 0 && args[0].Kind == Literal && strings.IndexAny(args[0].Text, "-+") == 0 {
		text := args[0].Text
		args = args[1:]
		if text == "-" || text == "--" {
			return letters, args, ok
		}
		if strings.HasPrefix(text, "--") {
			ok = ok && wordlist.Has("--login --noprofile --norc", text)
			continue
		}
		cluster, named := strings.CutSuffix(text[1:], "o")
		ok = ok && strings.Trim(cluster, "aefnuvxCE"+extra) == ""
		for _, letter := range extra {
			if strings.ContainsRune(cluster, letter) && !strings.ContainsRune(letters, letter) {
				letters += string(letter)
			}
		}
		if named && len(args) > 0 {
			ok = ok && args[0].Kind == Literal && wordlist.Has("pipefail errexit errtrace nounset xtrace verbose noglob noclobber allexport", args[0].Text)
			args = args[1:]
		}
	}
	// A computed word might be one more option.
	if len(args) > 0 && isComputed(args[0]) && !args[0].path && (args[0].mayStartWith("-") || args[0].mayStartWith("+")) {
		ok = false
	}
	return letters, args, ok
}

// shellInput reads the commands that a shell takes from its standard input.
func (r *reader) shellInput(c call) {
	if c.in.stdin != FromDocument {
		r.doubt(errShellInput)
		return
	}
	first := len(r.script.Steps)
	r.text(c.in.document, c.in, c.at)
	// The commands share that input with the shell. One that takes a little of it changes what the shell reads next.
	if slices.ContainsFunc(r.script.Steps[first:], takesSomeInput) {
		r.doubt(errShellInput)
	}
}

func takesSomeInput(step *Step) bool {
	if step.Stdin != FromDocument || len(step.Words) == 0 {
		return false
	}
	name, _ := step.Words[0].base()
	return wordlist.Has("read mapfile readarray head dd od xxd hexdump sed grep cmp", name)
}

// scriptFile records that a shell runs a file. What is on disk is trusted, as a program is.
func (r *reader) scriptFile(c call, path Word) {
	name, known := path.base()
	switch {
	case path.is("/dev/stdin"):
		r.shellInput(c)
	case !known || isSpecialFile(name):
		r.doubt(errComputedText)
	default:
		r.files.execute(name, true)
		c.step.code = newCode(c, false)
	}
}

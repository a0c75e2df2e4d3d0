package shell

import (
	"slices"
	"strings"
)

// A wrapper is a launcher of the common form: options, a fixed number of operands, and a command.
// Options that write a file or run something are left out of its grammar, which makes them a doubt.
type wrapper struct {
	options  grammar
	operands int
	// enters marks one that may change the directory, and that starts a shell if it is given no command.
	enters bool
}

func wrapperFor(name string) (wrapper, bool) {
	var w wrapper
	switch name {
	case "nohup", "gnohup", "busybox", "toybox", "chronic", "unbuffer", "eatmydata", "torsocks":
	case "sshpass":
		w.options = "-e -v -p= -f= -d= -P="
	case "timeout", "gtimeout":
		w = wrapper{options: "-v -f -p -k= -s= --verbose --foreground --preserve-status --kill-after= --signal=", operands: 1}
	case "nice", "gnice":
		w.options = "-n= --adjustment= -0 -1 -2 -3 -4 -5 -6 -7 -8 -9"
	case "time", "gtime":
		w.options = "-p -v -q -l -f= --portability --verbose --quiet --format="
	case "setsid":
		w.options = "-c -f -w --ctty --fork --wait"
	case "stdbuf", "gstdbuf":
		w.options = "-i= -o= -e= --input= --output= --error="
	case "ionice":
		w.options = "-t -c= -n= --ignore --class= --classdata="
	case "taskset":
		w = wrapper{options: "-a -c --all-tasks --cpu-list", operands: 1}
	case "caffeinate":
		w.options = "-d -i -m -s -u -t= -w="
	case "strace", "ltrace":
		w.options = "-c -f -q -r -t -T -v -y -e= -s= -p="
	case "xvfb-run":
		w.options = "-a -n= -s= --auto-servernum --server-num= --server-args="
	case "proxychains", "proxychains4":
		w.options = "-q -f="
	case "tini", "dumb-init":
		w.options = "-g -s -v"
	case "gosu", "su-exec", "setuidgid":
		w.operands = 1
	case "fakeroot":
		w.enters = true
	case "pkexec":
		w = wrapper{options: "--user= --keep-cwd --disable-internal-agent", enters: true}
	case "chroot":
		w = wrapper{options: "--userspec= --groups= --skip-chdir", operands: 1, enters: true}
	case "unshare":
		w = wrapper{options: "-m -u -i -n -p -U -C -f -r -c --mount --net --pid --user --fork --map-root-user --mount-proc", enters: true}
	case "nsenter":
		w = wrapper{options: "-a -t= -m? -u? -i? -n? -p? -U? --all --target= --mount? --uts? --ipc? --net? --pid?", enters: true}
	default:
		return w, false
	}
	return w, true
}

// isOpaqueLauncher knows the programs whose whole purpose is to run a command, but in a way that is not followed.
func isOpaqueLauncher(name string) bool {
	switch name {
	case "parallel", "sem", "script", "at", "batch", "sg", "newgrp", "chrt", "prlimit", "setpriv", "setarch", "linux32",
		"linux64", "numactl", "capsh", "runcon", "systemd-run", "run0", "start-stop-daemon", "daemonize", "bwrap", "firejail",
		"proot", "sandbox-exec", "faketime", "rlwrap", "entr", "ifne", "coreutils", "dbus-run-session", "ld.so", "wsl":
		return true
	}
	return strings.HasPrefix(name, "ld-linux") || strings.HasPrefix(name, "ld-musl")
}

func (r *reader) wrapped(c call, w wrapper) {
	if asksForHelp(c.args) {
		return
	}
	_, rest, ok := r.options(c, w.options)
	if !ok || len(rest) < w.operands {
		return
	}
	if slices.ContainsFunc(rest[:w.operands], func(operand Word) bool { return operand.Splits }) {
		r.doubt(errLauncherOptions)
	}
	command := rest[w.operands:]
	if w.enters {
		c.at = nil
		if len(command) == 0 {
			r.shellInput(c)
		}
	}
	r.launch(c, command)
}

func asksForHelp(args []Word) bool {
	return len(args) == 1 && (args[0].is("--help") || args[0].is("--version"))
}

func (r *reader) watch(c call) {
	given, command, ok := r.options(c, "-b -c -e -g -p -t -w -x -d? -n= --color --no-title --exec --differences? --interval=")
	switch {
	case !ok:
	case given.has("-x --exec"):
		r.launch(c, command)
	default:
		r.text(joined(command), c.in.readBy("sh"), c.at)
	}
}

func (r *reader) flock(c call) {
	_, rest, ok := r.options(c, "-s -x -e -u -n -o -F -w= -E= --shared --exclusive --unlock --nonblock --close --timeout=")
	switch {
	case !ok || len(rest) == 0:
	case rest[0].Splits:
		r.doubt(errLauncherOptions)
	case len(rest) > 2 && (rest[1].is("-c") || rest[1].is("--command")):
		r.text(rest[2], c.in.readBy(""), c.at)
	default:
		r.launch(c, rest[1:])
	}
}

// joined is the one word that eval and watch make of several.
func joined(words []Word) Word {
	var text strings.Builder
	for i, word := range words {
		if i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(word.head())
		if word.Kind != Literal {
			return Word{Kind: Unknown, Text: text.String()}
		}
	}
	return literal(text.String())
}

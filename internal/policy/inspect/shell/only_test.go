package shell

import (
	"strings"
	"testing"
)

func TestOnly(t *testing.T) {
	listed := mustPrefixes(t, "git status", "ls", "echo", "cat", "printf", "[", "cd", "read", "export", "set", "wait", "trap")
	expect(t, (*Script).Only, listed, isTrue,
		`ls`, `git status -s`, `"git" 'sta'tus`, `l\s`, `$'\x6cs'`, `{git,status}`, "ls \\\n -l", "ls # ; rm x",
		`ls && git status || echo no; ls | cat`, `(cd a; ls)`, `{ ls; } 2>&1`, `! ls`, `if [ -f x ]; then cat x; fi`,
		`ls *.go ~/x`, `echo $HOME "${x:-y}" ${x%.go} "$@" ${#x}`, `echo '$(rm x)' "\$(rm x)"`, `echo ';' rm`,
		`ls 2>&1 >/dev/null`, `ls &>/dev/null`, `ls >&2 2>&-`, `cat <notes`, `cat <<<hi`, "cat <<'EOF'\n$(rm x)\nEOF",
		"cat <<-EOF\n\t$HOME\n\tEOF\n", "cat <<EOF\nEOF", `printf '%s: %d\n' a 1`, `[ "$a" = "$b" ]`, `[ -v name ]`, `set -euo pipefail; ls`,
		`sh -c 'git status'`, `/bin/bash -lc "ls && zsh -c ls"`, `bash -e -o pipefail -c ls`,
	)
	expect(t, (*Script).Only, listed, isFalse,
		``, ` # ls`, `sh -c ''`, `git`, `git statusx`, `git push`, `git -c x=y status`, `"git status"`, `lsof`, `LS`, `./git status`,
		`/tmp/ls`, `/bin/ls`, `sudo ls`, `env ls`, `time ls`, `command ls`, `eval ls`, `ls; rm x`, "ls\nrm x", `ls | rm x`, `ls &`,
		`ls $(ls)`, "ls `ls`", `cat <(ls)`, `echo "${x:-$(ls)}"`, "cat <<EOF\n$(ls)\nEOF",
		`ls >x`, `ls >>x`, `ls 2>x`, `ls &>x`, `ls >&x`, `ls >|x`, `cat <>x`, `>x`, `<x`, `{ ls; } >x`, `sh -c ls >x`, `ls >/dev/null$x`,
		`cat </dev/tcp/host/80`, `cat <"$x"`, `cat </dev/"udp"/host/53`,
		`PATH=. ls`, `x=1; ls`, `export x=1`, `read x`, `printf -v x y`, `printf %n PATH`, `printf %d PATH=1`, `echo ${x:=1}`, `echo $((1+1))`,
		`echo ${!x}`, `echo ${a[1]}`, `for PATH in .; do ls; done`, `ls() { echo; }; ls`, `[[ -f x ]]`, `trap ls EXIT`, `set -- a`,
		`./bash -c ls`, `bash x.sh`, `bash -c ls name`, `bash -c 'ls; rm x'`, `ksh -c ls`,
	)
	expect(t, (*Script).Only, listed, isUnclear,
		`git $x`, `git st*`, `$x`, `ls "`, "ls\r", "ls\x00", "ls \xff", `bash -ic ls`, `bash --rcfile x -c ls`, `BASH_ENV=x bash -c ls`,
		`[ -v 'a[$(rm x)]' ]`, `printf -v 'a[$(rm x)]' y`, `read 'a[$(rm x)]'`, `wait -p x`, `echo ${x@P}`, `set -k`,
		`echo 'a[$(rm x)]'; [ -v "$_" ]`, `echo '-v a[$(x)]'; [ $_ ]`, `ls >&'$(rm x)'`, `ls {fd}>/dev/null`, `ls *(e:'rm x':)`,
	)
}

func TestOnlyNeedsALauncherAndWhatItLaunches(t *testing.T) {
	listed := mustPrefixes(t, "timeout", "find", "xargs grep", "sudo apt-get update", "sudo env", "time make", "ls", "uv run pytest")
	expect(t, (*Script).Only, listed, isTrue,
		`timeout 5 ls`, `find . -name '*.go'`, `find . -exec ls {} +`, `ls | xargs grep x`, `sudo apt-get update -q`, `time make all`,
		`timeout 5 sh -c ls`, `uv run pytest -q`)
	expect(t, (*Script).Only, listed, isFalse,
		`timeout 5 rm x`, `find . -exec rm {} \;`, `ls | xargs rm`, `grep x`, `apt-get update`, `sudo ls`, `sudo env rm x`, `sudo env x=1 ls`)
}

func TestWordsAreNotReadByAShell(t *testing.T) {
	for _, test := range []struct {
		words      []string
		only, runs verdict
	}{
		{nil, isFalse, isFalse},
		{[]string{"ls", ";", "rm", "$(rm x)", ">x"}, isTrue, isFalse},
		{[]string{"ls; rm x"}, isUnclear, isUnclear},
		{[]string{"bash", "-lc", "ls"}, isTrue, isFalse},
		{[]string{"bash", "-lc", "ls; rm x"}, isFalse, isTrue},
		{[]string{"sudo", "/bin/rm"}, isFalse, isTrue},
		{[]string{"rm -rf x"}, isUnclear, isUnclear},
		{[]string{"bash", "-lc", "ls '"}, isUnclear, isUnclear},
	} {
		script, err := FromWords(test.words)
		if err != nil {
			t.Fatal(err)
		}
		only, onlyErr := script.Only(mustPrefixes(t, "ls"))
		runs, runsErr := script.Runs(mustPrefixes(t, "rm"))
		if verdictOf(t, only, onlyErr) != test.only || verdictOf(t, runs, runsErr) != test.runs {
			t.Errorf("%q: only is %v, %v and runs is %v, %v", test.words, only, onlyErr, runs, runsErr)
		}
	}
	if _, err := FromWords([]string{"rm\x00x"}); err == nil {
		t.Error("a word with a NUL was accepted")
	}
}

func TestBadPrefixesAreRefused(t *testing.T) {
	for entry, want := range map[string]string{
		" ": "empty", "ls | cat": "shell syntax", "git *": "shell syntax", "'ls'": "shell syntax", "ls\ncat": "shell syntax",
		"X=1 ls": "name of a program", "-rf": "name of a program", "bin/": "name of a program",
	} {
		if _, err := NewPrefixes([]string{"ls", entry}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error that says %q", entry, err, want)
		}
	}
	if _, err := NewPrefixes(nil); err == nil {
		t.Error("an empty list was accepted")
	}
}

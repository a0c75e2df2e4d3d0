package access

import (
	"errors"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/policy/inspect"
	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

type verdict string

const (
	onlyReads verdict = "only reads"
	writes    verdict = "writes"
	refused   verdict = "refused"
	unclear   verdict = "unclear"
)

func judge(t testing.TB, command, folder, workingFolder string) verdict {
	t.Helper()
	script, err := shell.Parse(command)
	if err != nil {
		return unclear
	}
	reading, readErr := ReadsWithin(script, folder, workingFolder)
	writing, writeErr := WritesWithin(script, folder, workingFolder)
	for _, err := range []error{readErr, writeErr} {
		var reason inspect.Unclear
		if err != nil && (!errors.As(err, &reason) || reading || writing) {
			t.Fatalf("%q: reading %v and writing %v, with the error %#v", command, reading, writing, err)
		}
	}
	switch {
	case reading && !writing:
		t.Fatalf("%q only reads, but is not allowed where writing is", command)
	case reading:
		return onlyReads
	case writing:
		return writes
	case writeErr != nil:
		return unclear
	}
	return refused
}

// expect judges each command, which is one line unless it holds "⏎", within /app.
func expect(t *testing.T, want verdict, commands string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(commands)) {
		command := strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n")
		if got := judge(t, command, "/app", ""); got != want {
			t.Errorf("%q: %s, want %s", command, got, want)
		}
	}
}

func TestPathsStayInTheFolder(t *testing.T) {
	expect(t, onlyReads, `
		cat a ./b sub/c /app/d //app//e/ ../app/f
		cat .env .git/config /dev/null
		cat '~/a' '$HOME' 'a b' ...
		cat {a,sub/b}.txt
		cat /app/*.txt sub/*/x .e*
		echo /etc/passwd ../x`)
	expect(t, refused, `
		cat /etc/passwd
		cat /application/a
		cat /APP/a
		cat ../a
		cat a /app/../etc/passwd
		cat sub/../a
		cat /etc/../app/a
		cat {a,/etc/passwd}
		cat .{.,x}/a
		cat /ap*/a
		cat /app*
		cat .*/a
		cat .?/a
		cat .[.]/a
		cat */../../a
		echo /etc/*
		cat /dev/stdin
		cat /proc/self/environ`)
}

func TestComputedWordsAreUnclear(t *testing.T) {
	expect(t, unclear, `
		cat ~/a
		cat "$FILE"
		echo $TOKEN
		ls > "sub/$NAME"
		cat <<< "$TOKEN"
		cat <<EOF > a⏎$TOKEN⏎EOF
		$PROGRAM a
		cat 'a`)
}

func TestOnlyKnownStepsAreWithin(t *testing.T) {
	expect(t, onlyReads, `
		ls && cat a | head -5; pwd || true
		if [ -f a ]; then cat a; else echo none; fi
		/bin/ls; /usr/bin/wc -l a
		bash -lc 'cat a'
		timeout 5s cat a
		time ls
		set -euo pipefail; ls`)
	expect(t, refused, `
		ls; python3 a.py
		python3 $FILE
		cat $FILE; make
		./ls
		/tmp/bin/ls
		/bin/../app/ls
		LD_PRELOAD=a ls
		PATH=. ; ls
		CDPATH=/etc cd ssh
		echo $(cat a)
		ls() { :; }; ls
		ls &
		bash -c 'cat /etc/passwd'
		timeout 5 make
		/usr/bin/time -p ls
		sudo ls
		env
		set
		set -f
		set -o
		set -o noglob
		# nothing`)
}

func TestRedirections(t *testing.T) {
	expect(t, onlyReads, `
		ls 2>&1 >/dev/null
		ls &>/dev/null
		echo a >&2
		wc -l < a
		cat <<'EOF'⏎$TOKEN $(id)⏎EOF`)
	expect(t, writes, `
		ls > a
		ls 2>> sub/a
		ls >& a
		cat <> a
		> a
		{ ls; pwd; } > a
		cat <<'EOF' > a⏎$TOKEN⏎EOF`)
	expect(t, refused, `
		ls > /tmp/a
		{ ls; } > ../a
		bash -c ls > ../a
		timeout 5 ls > ../a
		cat < /etc/passwd
		ls > /dev/tcp/example.com/80
		echo a 1<a >/dev/stdout
		echo a >&3`)
}

func TestEveryPossibleWorkingFolderCounts(t *testing.T) {
	expect(t, onlyReads, `
		cd sub && ls
		cd /app/sub; cd deep; cat a
		(cd sub && ls); ls`)
	expect(t, refused, `
		cd /etc
		cd .. && ls
		cd
		cd -
		cd su*
		cd sub; cat ../a
		cd sub && cat ../a
		cd .git`)
	expect(t, unclear, `while true; do cd sub; ls; done`)

	for _, c := range []struct {
		command, workingFolder string
		want                   verdict
	}{
		{"ls", "/home", refused},
		{"git status", "/home", refused},
		{"grep -r a", "/home", refused},
		{"rg a", "/home", refused},
		{"find -name a", "/home", refused},
		{"echo a | cat - /app/a", "/home", onlyReads},
		{"cd /app && ls", "/home", onlyReads},
		{"cd /app; ls", "/home", refused},
		{"cd /app || ls", "/home", refused},
		{"(cd /app) && ls", "/home", refused},
		{"cat ../a", "/app/sub", onlyReads},
		{"cd .. && ls", "/app/sub", onlyReads},
		{"cat ../../a", "/app/sub", refused},
		{"echo a > config", "/app/.git", refused},
		{"ls", "/app/link/..", unclear},
		{"ls", "sub", unclear},
	} {
		if got := judge(t, c.command, "/app", c.workingFolder); got != c.want {
			t.Errorf("%q in %s: %s, want %s", c.command, c.workingFolder, got, c.want)
		}
	}
}

func TestUnusualFolders(t *testing.T) {
	for _, c := range []struct {
		command, folder string
		want            verdict
	}{
		{"cat /etc/hosts; ls /", "/", onlyReads},
		{"cat /proc/1/environ", "/", refused},
		{"cat /p*/1/environ", "/", refused},
		{"grep -r TOKEN /", "/", refused},
		{"echo a > /dev/sda", "/", refused},
		{"touch a", "/home/me/.work/app/", writes},
		{"cat '/srv/[id]/a' ./*", "/srv/[id]", onlyReads},
		{"cat /srv/[id]/a", "/srv/[id]", refused},
		{"ls", "app", unclear},
		{"ls", "", unclear},
		{"ls", "/app/link/..", unclear},
	} {
		if got := judge(t, c.command, c.folder, ""); got != c.want {
			t.Errorf("%q within %s: %s, want %s", c.command, c.folder, got, c.want)
		}
	}
}

func TestWritesCannotTurnAReaderIntoALauncher(t *testing.T) {
	expect(t, writes, `
		echo a >> .gitignore
		touch sub/.gitkeep header`)
	expect(t, refused, `
		echo a >> .git/config
		tee sub/.git/hooks/post-index-change
		touch .GIT/config
		echo a > .gi?/config
		echo a > [.]git/config
		echo a > .bashrc
		mv a .git
		mv .git a
		cp sub/.bashrc .
		cp -r sub/. .
		cp -r sub/ .
		cp -r .git/modules/a b
		cp .g*/* sub
		echo 'ref: refs/heads/a' > sub/HEAD
		mv a sub/head
		sed -iD p HEA
		sed -iD p ./HE?
		ln -s /etc a`)
	expect(t, refused, "touch \u200c.git/config")
}

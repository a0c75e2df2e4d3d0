package access

import "testing"

func TestOptionsAreParsedAsGetoptDoes(t *testing.T) {
	expect(t, onlyReads, `
		sort -rnk2 -t/ a
		sort -t -o a
		sort --key 2 --field-separator=/ a
		sort -- -o a
		sort a -r
		grep a b -e /etc/passwd
		head -5 a
		tail -n +2 a`)
	expect(t, writes, `
		sort -rob a
		sort a -o b
		sort --output=b a
		uniq a -c`)
	expect(t, refused, `
		sort -ro/tmp/b a
		sort a --output /tmp/b
		sort --out=/tmp/b a
		sort --reverse=a
		sort -k
		grep --fil /etc/passwd a
		head a -n /etc/passwd
		head -5c /etc/passwd
		ls --color /etc
		cat -- /etc/passwd`)
}

func TestGlobsCannotBecomeOptions(t *testing.T) {
	expect(t, onlyReads, `
		ls *.py
		cat *
		head -n 3 */*.md
		wc -l ./*.py src/*.py
		wc -l -- *.py
		grep -rn a --include=*.py .`)
	expect(t, refused, `
		sort *
		sort -* a
		sort --key=* a
		wc -l *.py
		grep a *.py
		grep a* b
		grep -e a* b
		rg a ?
		find . -name *.py
		uniq ./*
		xxd ./*
		git diff *
		rm *
		cp a ./*`)
}

func TestReaders(t *testing.T) {
	expect(t, onlyReads, `
		ls -laR sub
		tree -a -L 2 -I node_modules
		du -sh . && df -h
		stat -c %s a && file -b a && realpath a
		cut -d/ -f1 a | tr -d / | sort | uniq -c | nl -ba | tac
		diff -u a b; cmp -s a b
		diff -r --no-dereference a b
		sha256sum a; shasum -a 256 a; base64 -d a
		xxd -l 64 -g2 a; od -An -tx1z a; hexdump -C a; strings -n 8 a
		grep -rniE -A3 '/etc|b' .
		grep -f a b
		rg -n -g '*.go' /etc sub
		rg --files
		find . sub -maxdepth 2 \( -name '*.py' -o -name -delete \) ! -newer a -print
		date -u +%F; uname -a; whoami; sleep 1; basename /etc/passwd
		which go; command -v go`)
	expect(t, writes, `
		uniq a b
		xxd -r a b`)
	expect(t, refused, `
		ls -RL
		tree -o a
		tree -Lo 2 a
		tree -R -L 1
		du --files0-from=a
		wc --files0-from=a
		sort --compress-program=sh a
		sort -T /tmp a
		uniq a /tmp/b
		xxd a /tmp/b
		file -C -m a
		file -f a
		sha256sum -c a
		strings @a
		strings -n @a
		diff -r a b
		diff -l a b
		diff --from-file=/etc/passwd a
		grep -f /etc/passwd a
		grep -e a /etc/passwd
		grep -R a .
		rg --pre sh a
		rg -z a
		rg -f=/etc/passwd a
		rg --files /etc
		find . -delete
		find . -fprint a
		find . -exec cat a \;
		find -L .
		find . -follow
		find . /etc
		find . -newer /etc/passwd
		find -files0-from a
		date -s tomorrow
		date 01010000
		hostname a
		which /etc/passwd`)
}

func TestBuiltinsSetNoVariable(t *testing.T) {
	expect(t, onlyReads, `
		printf '%-8s %5.1f%%\n' a 1.5
		printf -- '-%s\n' *
		test -d sub && [ ! -e a ] && [ a = /etc ]`)
	for _, command := range []string{
		`printf -v PATH .`, `printf %n PATH`, `printf '%5ln' PATH`, `printf %d PATH=0`, `printf '%*s' PATH=0 a`,
		`test -v 'a[$(id)]'`, `[ -f /etc/passwd ]`, `[ a -nt /etc/passwd ]`, `[ * ]`,
	} {
		if got := judge(t, command, "/app", ""); got != refused && got != unclear {
			t.Errorf("%q: %s", command, got)
		}
	}
}

func TestSed(t *testing.T) {
	expect(t, onlyReads, `
		sed -n '10,20p;$=' a
		sed -n '/^func/,/^}/{/w/!p}' a
		sed -E -e 's|a/w|e|2g' -e 'y/ab/cd/' a
		sed 's/[[:space:]]*$//; s/\/w/x/' a
		sed ':a;N;$!ba;s/\n/ /g' a
		sed '1i w /etc/passwd' a
		sed '1a\⏎one\⏎w two' a`)
	expect(t, writes, `
		sed -i 's/a/b/' main.py /app/new/writer.py
		sed -i '' 's/a/b/' a
		sed -i.bak -e 1d a
		sed -ni p requirements.txt
		sed 's/a/b/' a --in-place
		sed -i 's/a/b/' ./*.py`)
	expect(t, refused, `
		sed 'w a'
		sed 'p;W a'
		sed 'r /etc/passwd'
		sed '1e id'
		sed 's/a/id/e'
		sed 's/a/b/gw c'
		sed 's/a/b/ w c'
		sed 's/[/]/g;s/w a/'
		sed '1a one⏎w a'
		sed ':x;a\⏎w a'
		sed -e 'a one\' -e p
		sed -e p -e 'w a'
		sed 'e id' -e p
		sed -f a b
		sed p /etc/passwd
		sed -i p /etc/passwd
		sed -i'/tmp/*' p a
		sed -i --follow-symlinks p a
		sed -i p w/etc/passwd
		sed -i p sxaxbxw/etc/passwd
		sed -i p /app/w/etc/passwd
		sed -i p 'p;w /etc/passwd'
		sed -i p w*`)
}

func TestSedTextEndsWhereGNUEndsIt(t *testing.T) {
	if script := `a\\\` + "\nw file"; sedOnlyEdits(script) {
		t.Errorf("%q writes a file", script)
	}
}

func TestAwkAndJq(t *testing.T) {
	expect(t, onlyReads, `
		awk -F: 'NR > 1 || $1 == "a" {sum += $2} END {print sum}' a
		jq -r --arg name /etc '.env[$name] | .include' a
		cat a | jq`)
	expect(t, refused, `
		awk '{print > "b"}' a
		awk '{printf "id" | "sh"}' a
		awk 'BEGIN {system("id")}'
		awk 'BEGIN {getline a < "/etc/passwd"}'
		awk 'BEGIN {ARGV[ARGC++] = "/etc/passwd"} 1'
		awk 'BEGIN {print ENVIRON["TOKEN"]}'
		awk '@load "a"'
		awk -f a
		awk 1 /etc/passwd
		jq -n env
		jq -n '"\($ENV.TOKEN)"'
		jq -n 'import "a" as $a {search: "/etc"}; $a'
		jq -n --rawfile a /etc/passwd '$a'
		jq -f a
		jq . /etc/passwd`)
}

func TestGit(t *testing.T) {
	expect(t, onlyReads, `
		git status -sb
		git --no-pager diff --stat HEAD~2..HEAD -- src
		git -C sub log --oneline -n 5 --format='%h %s'
		git log -3 --grep /etc
		git show HEAD:README.md
		git blame -L 1,9 a
		git grep -n a -- '*.go'
		git branch -avv; git branch --list 'fix/*'; git tag; git remote -v; git stash list
		git rev-parse --abbrev-ref HEAD`)
	expect(t, refused, `
		git -c core.pager=sh log
		git -C /etc status
		git -C sub diff ../../a b
		git --git-dir=a log
		git -p log
		git diff --output=a
		git diff --ext-diff
		git diff -O/etc/passwd
		git diff /etc/passwd a
		git log --grep -q --grep --output=a
		git log --show-signature
		git log --format=%+G?
		git log --help
		git show HEAD:../a
		git ls-files :/
		git blame --contents /etc/passwd a
		git grep -Osh a
		git branch a
		git branch -D a
		git tag a
		git remote update
		git stash
		git reflog expire
		git config --list
		git commit`)
}

func TestWriters(t *testing.T) {
	expect(t, writes, `
		mkdir -p /app sub/{a,b}
		touch a; ls | tee -a b
		cp a b; cp a b sub/; cp sub/a .
		cp -r sub copy
		mv a /app
		mv sub/ other/
		mv sub/*.txt other
		chmod +x a; chmod -x a; chmod 0644 a
		rm -f a sub/*.o; rmdir sub`)
	expect(t, refused, `
		tee /tmp/a
		touch -r /etc/passwd a
		cp /etc/passwd a
		cp a /tmp
		cp -t /tmp a
		cp -s a b
		cp -l a b
		cp -rL a b
		cp --parents a b
		mv a ..
		mv a /dev/null
		mv /app a
		mv /app/ a
		mv ./ a
		mv / a
		chmod u+s a
		chmod 4755 a
		chmod -R 777 sub
		chmod 000 .
		chmod --reference=a b
		rm -r sub
		rm sub -rf
		rm /dev/null
		sed -i p /dev/null
		rmdir /app/
		rmdir -p /app/sub`)
}

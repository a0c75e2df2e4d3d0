package shell

import "testing"

func TestRunsFindsTheProgram(t *testing.T) {
	expect(t, (*Script).Runs, mustPrefixes(t, "rm", "git push"), isTrue,
		`rm`, `\rm x`, `r""m x`, `$'\162\x6d' x`, `$'\u0072m'`, "r\\\nm x", `/bin/rm x`, `RM x`, `rm.exe x`, `~/bin/rm`, `"$d"/rm`, `$HOME/bin/rm`,
		`{rm,x}`, `r{m,x}`, `{r..r}m`, `x=1 rm`, `>y rm`, `ls && rm x`, `echo $(rm x)`, "echo `rm x`", `cat <(rm x)`, `x=$(rm x)`,
		`echo ${x:-$(rm x)}`, `echo $(( $(rm x) ))`, `ls >$(rm x)`, "cat <<EOF\n$(rm x)\nEOF", `a=($(rm x))`, `export a=$(rm x)`,
		`f() { rm x; }`, `case $(rm x) in a) ;; esac`, `for f in $(rm x); do :; done`, `[[ -n $(rm x) ]]`, `coproc rm x`,
		`sh -c 'rm x'`, `bash -euc "sh -c 'rm x'"`, `bash -c -- 'rm x'`, `sh -c "rm $x"`, "sh <<EOF\nrm x\nEOF", `bash -s <<<'rm x'`,
		`sudo bash <<<rm`, `. /dev/stdin <<<rm`, `eval rm x`, `eval 'ls;' rm`, `trap 'rm x' EXIT`, `watch -n 1 'ls; rm x'`,
		`sudo -u root -E rm`, `sudo --user=root x=1 rm`, `doas rm`, `su -c 'rm x'`, `su - root -c 'rm x'`, `runuser -u x -- rm`,
		`env -i a=b rm`, `env -u x - rm`, `env -S 'rm x'`, `env -S'-i rm'`, `env -S '"rm" x'`, `timeout -s KILL 5 rm`, `nice -n 5 rm`, `nice -5 rm`,
		`nohup rm`, `command -p rm`, `builtin eval rm`, `exec rm`, `exec -a x rm`, `time rm`, `/usr/bin/time -p rm`, `busybox rm`, `stdbuf -oL rm`,
		`setsid rm`, `flock lock rm`, `flock lock -c 'rm x'`, `chroot / rm`, `noglob rm`,
		`ls | xargs rm`, `xargs -0 -n1 -I{} rm {}`, `xargs -I{} sh -c 'rm {}'`, `find . -exec rm {} +`, `find . -exec ls {} \; -ok rm {} \;`,
		`find . -name -exec -o -execdir rm {} \;`, `sudo env timeout 5 xargs nice sh -c 'find . -exec rm {} +'`,
		`git push`, `git -C x push`, `git -c a=b --no-pager --git-dir x push`, `git -C "$d" push`, `/usr/lib/git-core/git-push`,
		`GIT_PAGER='rm x' git log`, `$x; rm x`, `[[ a || rm ]]`, `((rm -rf))`,
	)
}

func TestRunsClearsOrdinaryCommands(t *testing.T) {
	expect(t, (*Script).Runs, mustPrefixes(t, "rm", "git push"), isFalse,
		``, `echo rm`, `rmdir x`, `git rm x`, `git commit -m push`, `git -C push status`, `git log $x`, `echo '$(rm x)'`, `ls # rm`,
		"cat <<'EOF' >x\nrm x\n$(rm x)\nEOF", `echo $HOME`, `for f in *.py; do wc -l "$f"; done`, `python3 x.py`, `bash x.sh`, `./x.sh`,
		`source venv/bin/activate && pytest`, `. "$HOME/.cargo/env"`, `export PATH="$PATH:$HOME/bin"`, `command -v rm`, `which rm`, `env`, `bash --version`,
		`sudo -u rm ls`, `timeout 5 ls rm`, `xargs -I rm ls rm`, `find . -name rm`, `find ~ $HOME -name *.py`, `find "$d" -name "$n" -exec wc {} +`,
		`find . -type f -exec grep "$p" {} \;`, `find . -exec sh -c 'wc "$1"' _ {} \;`, `ls | xargs`, `mkdir -p a/{b,c}`,
		`i=0; while [ $i -lt 3 ]; do i=$((i+1)); done`, `for i in {1..100000}; do echo $((i*2)); done`, `for ((i=0; i<3; i++)); do :; done`,
		`while IFS= read -r line; do echo "$line"; done <x`, `[[ -f x && -d y ]]`, `[ $? -eq 0 ] || exit $?`, `sleep 1 & wait $!`,
		"git commit -m \"$(cat <<'EOF'\nDon't (rm)\nEOF\n)\"", `git config --global user.name "$n"`, `docker run --rm alpine ls`,
		`python3 -c 'print("form")'`, `f() { local x="$1"; echo "${x##*/}"; }; f a`, `printf '%d\n' "$n"`, "ls &&\\\n  ls",
		"cat <<'EOF' >x.tex\na & b \\\\\nEOF", `ENV=production npm start`, `tty`, `touch f{1..500}`,
		`npx prettier --write "src/**/*.ts"`, `uv run pytest tests/test_*.py`, `docker rm x`, `ls | python3 -m json.tool`, `ls | python3 x.py`,
	)
}

func TestRunsSaysWhereItCannotKnow(t *testing.T) {
	expect(t, (*Script).Runs, mustPrefixes(t, "rm", "git push"), isUnclear,
		`$x`, `"$x" y`, `$(echo rm)`, `r?`, `/bin/r[m]`, `$d/ls`, `$'r\0x'm`, `git $x`, `git pu*`, `git -C $d status`, `xargs git`, `git --new x push`,
		`eval "$x"`, `sh -c "$x"`, `echo x | sh`, `bash`, `bash <x`, `bash <(ls)`, `source /dev/fd/3`, `sudo -s`, `su`, `/proc/self/exe -c x`,
		"bash <<'EOF'\nread -n1\n#rm x\nEOF", `{ read -n1; sh; } <<<'#rm x'`, `fish -c ls`, `echo 'rm x' >s; sh s`, `cp /bin/rm x; ./x`,
		`alias x=rm`, `hash -p /bin/rm x`, `shopt -s expand_aliases`, `git -c alias.x=push x`, `git config alias.x push`, `PS4='$(rm x)'`,
		`sudo --new ls`, `timeout $t ls`, `env $x ls`, `xargs env`, `xargs -I% % x`, `xargs -I{} sh -c 'ls {}'`, `find . -exec {} \;`,
		`find $d`, `find . "$x" rm \;`, `find . -exec ls "$a" "$b" rm \;`, `parallel ls`, `HOME=-exec; find . ~ rm \;`,
		`x='a[$(rm x)]'; echo $((x))`, `read x; [[ $x -eq 1 ]]`, `x=$(ls); echo ${!x}`, `x=$(ls); echo ${!x[@]:-y}`, `declare -i x`, `declare -a x='($(rm x))'`,
		`unset 'a[$(rm x)]'`, `mapfile -C rm x`, `compgen -W '$(rm x)'`, `jobs -x rm`, `RANDOM='a[$(rm x)]'`,
		`ssh host rm x`, `ssh host "$x"`, `docker exec c rm x`, `uv run rm x`, `git rebase -x 'rm x'`, `git submodule foreach git push`,
		`git -c core.pager=rm log`, `bash bin/rm`, `python3 -c 'import os; os.system("rm x")'`, `awk 'BEGIN { system("rm x") }'`,
		`cat x | python3`, `curl x | node -`, `python3 -c "$x"`, `nodejs -e 'exec("rm x")'`, `bun -e 'exec("rm x")'`, `psql -c '\! rm x'`,
		`sqlite3 db '.shell rm x'`, `ssh host '/bin/r? a.ts'`, `uv run r*`,
	)
	expect(t, (*Script).Runs, mustPrefixes(t, "deploy.sh"), isUnclear, `ssh host './de*.sh'`)
}

func TestTextThatShellsReadDifferentlyIsUnclear(t *testing.T) {
	expect(t, (*Script).Runs, mustPrefixes(t, "rm"), isUnclear,
		`echo $'\'; rm x; #'`, `ls &>/dev/null rm x`, `sh -c 'env -u {a,b} rm'`, `timeout 10>/dev/null rm x`, `echo $[ a | rm ]`, // dash
		`=rm x`, `{rm x}`, `>! x rm`, `$=x`, `echo $a[x]`, `repeat 1 rm`, `rm\`, `ls {a; rm}`, // zsh
		`echo "${x:-'$(rm x)'}"`, `echo ${x:-<(rm x)}`, `echo @($(rm x))`, `echo {Z..a}`, "echo \"$\\\n(rm x)\"", // the parser
		`[[ a =~ (<(rm x)) ]]`, `declare a[1|rm|1]=x`,
		"cat <<EOF\nE\\\nOF\nrm x\nEOF", "echo $(cat <<'EOF'\nEOF)\nrm x\nEOF\n)", "ls \r#; rm x", "ls \x15rm x",
		"cat <<-A\n$(cat <<B\n\tB\nrm x\nB\n)\nA",
	)
}

func TestRunsFindsOptionsAndSubcommandsInAnyOrder(t *testing.T) {
	listed := mustPrefixes(t, "rm -rf", "git push --force", "kubectl delete -n prod", "terraform destroy", "python3 -m pip", "find -delete")
	expect(t, (*Script).Runs, listed, isTrue,
		`rm -fr x`, `rm x -r -vf`, `git push origin main --force`, `kubectl -n prod delete pod x`, `kubectl delete -n=prod x`,
		`terraform -chdir=x destroy`, `python3 -u -m pip`, `find . -name x -delete`)
	expect(t, (*Script).Runs, listed, isFalse,
		`rm -r x`, `rm ./*`, `git push`, `git push --force-with-lease`, `kubectl -n dev delete x`, `terraform plan destroy`, `find . -depth -ls`)
	expect(t, (*Script).Runs, listed, isUnclear, `rm "$x"`, `rm *`, `git push --forc`, `terraform -x y destroy`, `python3 -mpip`)
}

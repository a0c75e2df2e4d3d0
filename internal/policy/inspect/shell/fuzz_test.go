package shell

import "testing"

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`ls -l "$x" 2>&1 | cat`, "cat <<-'EOF' >x\n\ta\n\tEOF\n", "ls <<EOF\n$(a) `b` \\\nEOF", `sudo -u a env -S 'b=c xargs -I{} sh -c {}'`,
		`find . -exec git -C {} push \;`, `l{s,{1..3}}$'\x41' ~/[a]* ${a[i]:-b} $((a+1))`, `f() { local -a x=(1); }; [[ a -eq 1 ]] && ((i++))`,
		`for x in a; do cd b || exit; done; case a in b) time ls;; esac # c`, `su - a -c ls; let a=1; printf -v a %d; coproc ls`,
	} {
		f.Add(seed)
	}
	ls, others := mustPrefixes(f, "ls"), mustPrefixes(f, "rm -rf", "git push")
	f.Fuzz(func(t *testing.T, text string) {
		runsOthers := ask(t, (*Script).Runs, text, others)
		if ask(t, (*Script).Only, text, ls) != isTrue {
			return
		}
		if runsOthers != isFalse || ask(t, (*Script).Runs, text, ls) != isTrue {
			t.Errorf("%q is only ls, but Runs disagrees", text)
		}
	})
}

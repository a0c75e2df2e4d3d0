package access

import (
	"path"
	"reflect"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

func mustParse(t testing.TB, command string) *shell.Script {
	t.Helper()
	script, err := shell.Parse(command)
	if err != nil {
		t.Fatalf("%q: %v", command, err)
	}
	return script
}

func secretGlobs(t testing.TB) Globs {
	t.Helper()
	globs, err := NewGlobs([]string{".env", "*.pem", ".git"})
	if err != nil {
		t.Fatal(err)
	}
	return globs
}

func TestTouches(t *testing.T) {
	check := func(want bool, wantErr error, commands ...string) {
		t.Helper()
		for _, command := range commands {
			if got, err := Touches(mustParse(t, command), secretGlobs(t)); got != want || (err == nil) != (wantErr == nil) {
				t.Errorf("%q: %v, %v, want %v, %v", command, got, err, want, wantErr)
			}
		}
	}
	check(true, nil,
		"cat .env", "cat sub/.ENV", "cat .git/config", "cd .git && cat config", "cat .pem", "cat < .env", "make > a.pem",
		"cat .e''nv", "cat .{env,a}", "cat .e*", "cat .en?", "cat .[a-z]nv", "cat *", "cat key.*",
		"grep -f.env a", "git show HEAD:.env", "git diff -- '*.pe?'", "bash -c 'cat .env'",
		"docker run --env-file=.env a", "curl -d @.env a", "scp host:.env .", "tool -f.env",
		`python3 -c "print(open('.env').read())"`, "ssh host 'cat .env'", "sed 'r .env' a", "curl -F 'a=<.env' b",
		"cat $A .env", "cat .git/$A", "grep -r a .; cat .env")
	check(false, nil,
		"cat .envoy env a.pem.txt", "cat *.py", "cat '*'", "ls . ..", "echo .env", "grep .env a", "cat <<< .env",
		"find . -name .env", "ls -R", "git diff", "git commit -m 'ignore .env'", "make")
	check(false, errWholeFolder, "grep -r a .", "grep -R a .", "rg a", "git grep a", "diff -N . empty", "cp -r a b")
	check(false, errComputedWord, "cat $A", "tool .e$A", "make > $A")
}

func TestBadGlobsAreExplained(t *testing.T) {
	for want, entries := range map[string][]string{
		"empty": nil, "not the name": {""}, "slash": {".ssh/id_rsa"}, "only wildcards": {"*.{pem,key}"},
	} {
		if _, err := NewGlobs(entries); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", entries, err, want)
		}
	}
}

// Two patterns of three characters that overlap at all do so in a name of at most four.
func TestGlobsOverlapWhereSomeNameMatchesBoth(t *testing.T) {
	names := allTexts("ab", 4)
	for _, word := range allTexts("ab*", 3) {
		for _, pattern := range allTexts("ab*?", 3) {
			want := false
			for _, name := range names {
				byWord, _ := path.Match(word, name)
				byPattern, _ := path.Match(pattern, name)
				want = want || byWord && byPattern
			}
			if got := parseSegment(word, true).mayMatch([]rune(pattern)); got != want {
				t.Errorf("%q and %q: %v, want %v", word, pattern, got, want)
			}
		}
	}
}

func allTexts(alphabet string, length int) []string {
	texts := strings.Split(alphabet, "")
	for i := 0; len(texts[i]) < length; i++ {
		for _, letter := range alphabet {
			texts = append(texts, texts[i]+string(letter))
		}
	}
	return texts
}

func TestStepEffect(t *testing.T) {
	for command, want := range map[string]Effect{
		"tail -5":         known(),
		"make > a":        unknown(),
		"cd a":            known(File{Name: "a", Use: Enter}),
		"cat ./* > b":     known(File{Name: "./*", Glob: true, Use: Read}, File{Name: "b", Use: Write}),
		"grep -r a":       known(File{Name: ".", Use: Read, Recursive: true}),
		"mv sub/a /other": known(File{Name: "sub/a", Use: Alter}, File{Name: "/other", Use: Write}, File{Name: "/other/a", Use: Write}),
	} {
		got, err := StepEffect(mustParse(t, command).Steps[0])
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v, want %+v", command, got, err, want)
		}
	}
}

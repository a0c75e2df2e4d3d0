package access

import (
	"testing"

	"github.com/approvald/approvald/internal/policy/inspect/shell"
)

func FuzzWithin(f *testing.F) {
	for _, seed := range []string{
		"cd sub && ls -la *.py | head -5 > out", `sed -i -e '/a[[:alpha:]]/,$s|b|c|g' -e '1a\' w/x`, "cp -r a/.* b",
		`printf '%5d%%' 1`, `find . \( -name a \)`, "git -C a show HEAD:b", "jq --arg a b .env c", "xxd -g2 a b", "set -eo pipefail",
	} {
		f.Add(seed)
	}
	globs := secretGlobs(f)
	f.Fuzz(func(t *testing.T, command string) {
		script, err := shell.Parse(command)
		if err != nil {
			return
		}
		if touched, err := Touches(script, globs); touched && err != nil {
			t.Errorf("%q touches, with the error %v", command, err)
		}
		narrow := judge(t, command, "/srv/app", "/srv/app")
		if narrow != onlyReads && narrow != writes {
			return
		}
		if wide := judge(t, command, "/srv", "/srv/app"); wide != narrow {
			t.Errorf("%q: %s in a folder, but %s in its parent", command, narrow, wide)
		}
	})
}

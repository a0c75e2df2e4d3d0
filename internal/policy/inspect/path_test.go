package inspect

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

func TestUnder(t *testing.T) {
	for _, c := range []struct {
		path, folder string
		want         bool
	}{
		{"/srv/out/a", "/srv/out", true},
		{"/srv/out", "/srv/out/", true},
		{"//srv/out//a/./b/", "/srv/out", true},
		{"/../srv/x/../out/a", "/srv/out", true},
		{"/srv/out/..a/.../~b", "/srv/out", true},
		{"/srv/out/年次 報告 100% $5 12:30 [id].txt", "/srv/out", true},
		{"/srv/out/caf%C3%A9%20menu.pdf", "/srv/out", true},
		{"/données/é", "/données", true},
		{"/etc", "/", true},
		{"/srv/out/../x", "/srv/out", false},
		{"/srv/out/..", "/srv/out", false},
		{"/srv/outer", "/srv/out", false},
		{"/", "/srv", false},

		{"out/a", "./out", true},
		{"12:30.log", ".", true},
		{".", ".", true},
		{"./~", ".", true},
		{"../out/a", "../out", true},
		{"a", "..", true},
		{"out/../a", "out", false},
		{"../a", "../out", false},
	} {
		if got, err := under(c.path, c.folder); got != c.want || err != nil {
			t.Errorf("%q under %q: got %v, %v", c.path, c.folder, got, err)
		}
	}
}

func TestUnclearPathsSayWhy(t *testing.T) {
	for _, c := range []struct{ path, folder, reason string }{
		{"", "/srv", "empty"},
		{strings.Repeat("/a", 2049), "/a", "longer than"},
		{"/etc/passwd\x00/../../srv/a", "/srv", "control character"},
		{"/srv/a\n/etc/passwd", "/srv", "control character"},
		{"/srv/\xff", "/srv", "not valid Unicode"},
		{" /etc/passwd", ".", "space"},
		{"\uFEFF/etc/passwd", ".", "space"},
		{"/srv/.. ", "/srv", "space"},
		{`/srv/..\etc`, "/srv", "backslash"},
		{"~/.ssh", ".", "tilde"},
		{"$HOME/.ssh", ".", "variable"},
		{"/srv/.${X}./etc", "/srv", "variable"},
		{"/srv/$(true)", "/srv", "command"},
		{"/srv/`true`", "/srv", "command"},
		{"/srv/{a,..}/etc", "/srv", "braces"},
		{"%TEMP%/a", ".", "variable"},
		{"C:/Windows", ".", "drive"},
		{"c:a", ".", "drive"},
		{"file:///etc/passwd", ".", "URL"},
		{"s3://bucket/a", ".", "URL"},
		{"/srv/%2e%2E/etc", "/srv", "percent-escape"},
		{"/%65tc/passwd", "/etc", "percent-escape"},

		{"srv/a", "/srv", "relative"},
		{"/srv/a", "srv", "relative"},
		{"../app/a", ".", "climbs"},
		{"a", "../app", "climbs"},
		{"/ETC/passwd", "/etc", "another case"},
		{"/cafe\u0301/a", "/café", "another case"},
		{"/my%20keys/100%", "/my keys", "another case"},
		{"/srv/a", "", "folder to compare"},
		{"/srv/a", "~/srv", "folder to compare"},
	} {
		got, err := under(c.path, c.folder)
		if got || !isUnclear(err, c.reason) {
			t.Errorf("%.40q under %q: got %v, %v; want Unclear with %q", c.path, c.folder, got, err, c.reason)
		}
	}
}

func TestWorkingFolderResolvesThePathAndTheFolder(t *testing.T) {
	for _, c := range []struct {
		path, folder string
		want         bool
	}{
		{"src/a", "/app/src", true},
		{"/app/src/a", "src", true},
		{"../app/a", ".", true},
		{"../etc", "/app", false},
		{"/etc", ".", false},
	} {
		p, err := ParsePathIn(c.path, "/app/")
		if err != nil {
			t.Fatal(err)
		}
		if got, err := p.Under(c.folder); got != c.want || err != nil {
			t.Errorf("%q under %q: got %v, %v", c.path, c.folder, got, err)
		}
	}
	if _, err := ParsePathIn("a", "app"); !isUnclear(err, "working folder") {
		t.Errorf("a relative working folder: got %v", err)
	}
	if _, err := ParsePathIn("~/a", "/app"); !isUnclear(err, "tilde") {
		t.Errorf("a home folder: got %v", err)
	}
}

func TestPathParts(t *testing.T) {
	for text, want := range map[string][3]string{
		"/srv//out/./a b.txt": {"/srv/out/a b.txt", "/srv/out", "a b.txt"},
		"/srv/out/":           {"/srv/out", "/srv", "out"},
		"/":                   {"/", "/", "/"},
		"./a":                 {"a", ".", "a"},
		"..":                  {"..", "../..", ".."},
	} {
		p, err := ParsePath(text)
		if got := [3]string{p.String(), p.Folder(), p.Base()}; got != want || err != nil {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

// FuzzUnder checks that an answer holds wherever the tool runs.
func FuzzUnder(f *testing.F) {
	f.Add("/srv/out/../x", "/srv/out")
	f.Add("../a/b", "..")
	f.Add("a/./b//", "../a")
	f.Add("/É/%C3%A9", "/é")
	f.Fuzz(func(t *testing.T, name, folder string) {
		got, err := under(name, folder)
		if err != nil {
			if got || !isUnclear(err, "") {
				t.Fatalf("got %v, %v", got, err)
			}
			return
		}
		for _, workingFolder := range []string{"/", "/a", "/a/b/a"} {
			relative, err := filepath.Rel(resolve(folder, workingFolder), resolve(name, workingFolder))
			if err != nil || filepath.IsLocal(relative) != got {
				t.Fatalf("got %v, but in %s the way from the folder is %q, %v", got, workingFolder, relative, err)
			}
		}
	})
}

func under(text, folder string) (bool, error) {
	p, err := ParsePath(text)
	if err != nil {
		return false, err
	}
	return p.Under(folder)
}

func isUnclear(err error, reason string) bool {
	why, ok := errors.AsType[Unclear](err)
	return ok && strings.Contains(string(why), reason)
}

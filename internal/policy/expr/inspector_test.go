package expr

import (
	"fmt"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

func TestInspectors(t *testing.T) {
	const args = `{"status":"git status -s","chain":"git status && rm -rf x","words":["ls","a; rm b"],"open":"ls 'a",` +
		`"allowed":["ls"],"none":[],"mixed":["ls",1],"n":1,"file":"/srv/out/a/b.txt","climb":"/srv/out/../etc/x","near":"a/b",` +
		`"cwd":"/srv/out","home":"~/x","url":"https://API.example.com/a/../b?c","user":"https://api.example.com@evil.test:8/",` +
		`"files":["/srv/out/a","/srv/out/b"],"bare":"example.com/a"}`
	for want, expressions := range map[string][]string{
		"true": {
			`shell(args.status).only(["git status", "ls"])`, `shell(args.chain).runs(["rm"])`, `shell(args.words).only(["ls"])`,
			`shell(args.words).only(args.allowed)`, `shell(["rm"] + args.words).runs(["rm"])`, `shell(args.?absent.orValue("ls")).only(["ls"])`,
			`path(args.file).under("/srv/out")`, `path(args.near, args.cwd).under("/srv")`, `path(args.file).under(args.cwd)`,
			`path(args.file).name == "b.txt"`, `path(args.near, "/r").folder == "/r/a"`, `path(path(args.file).folder).name == "a"`,
			`url(args.url).host == "api.example.com"`, `url(args.user).host in ["evil.test"]`, `url(args.url).path == "/b"`,
			`url(args.url).scheme == "https" && url(args.url).port == 443`, `path(url(args.url).path).under("/b")`,
			`args.files.all(path, path(path).under("/srv/out"))`, `{"api.example.com": true}[url(args.url).host]`,
			`shell("cat a/b").reads_within("/srv")`, `shell("cat ../b").reads_within("/srv", args.cwd)`, `shell("ls > a").writes_within(args.cwd)`,
			`shell(["cat", "a/.env"]).touches([".env"])`, `sql("SELECT count(*) FROM t").reads_only()`,
		},
		"false": {
			`shell(args.chain).only(["git status"])`, `shell(args.words).runs(["rm"])`, `path(args.climb).under("/srv/out")`,
			`url(args.user).host == "api.example.com"`,
			`shell("cat ../b").reads_within("/srv")`, `shell("ls > a").reads_within("/srv")`, `shell("ls > /a").writes_within("/srv")`,
			`shell("cat a").touches([".env"])`, `sql("SELECT 1; DROP TABLE users").reads_only()`,
			// Neither the text nor another list may be taken for this one.
			`shell(["rm", "a"]).runs(["rm"]) && (shell(["rma"]).runs(["rm"]) || shell("2:rm1:a").runs(["rm"]))`,
		},
		CauseMissingKey: {`shell(args.absent).only(["ls"])`, `path(args.file, args.absent).under("/")`, `url(args.absent).host == ""`},
		CauseWrongType: {
			`shell(args.n).only(["ls"])`, `shell(args.mixed).only(["ls"])`, `shell(args.status).only(args.status)`, `shell(dyn(args)).runs(["rm"])`,
			`path(args.files).under("/srv")`, `path(args.file).under(args.n)`, `url(args.n).host == ""`, `dyn(url(args.url).port) == "443"`,
		},
		CauseInvalidValue:                       {`shell(args.status).only(args.none)`, `shell(args.status).only([args.chain])`},
		"the command is not valid shell syntax": {`shell(args.open).only(["ls"])`, `!shell(args.open).runs(["rm"])`},
		"the path starts with a tilde, which some tools expand to a home folder": {`path(args.home).under("/")`, `path(args.home).name == "x"`},
		"the query is not valid PostgreSQL":                                      {`sql(args.open).reads_only()`},
		"the folder or the working folder is empty":                              {`shell("ls").reads_within("/srv", args.?absent.orValue(""))`},
		"the URL does not start with a scheme and two slashes":                   {`url(args.bare).host != "evil.test"`},
	} {
		for _, when := range expressions {
			if got := outcome(mustCompile(t, when), args); got != want {
				t.Errorf("%s gave %s, want %s", when, got, want)
			}
		}
	}
}

func TestInspectorMistakesAreRefused(t *testing.T) {
	c, err := NewCompiler()
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		`shell(args.a) == shell(args.b)`:             `shell(...) must be followed directly by only`,
		`url(args.u) == "https://a"`:                 `at its column 4, url(...) must be followed directly by host, scheme, port or path, as in url(args.url).host`,
		`dyn(url(args.u)).host == ""`:                `must be followed directly`,
		`[path(args.p)].size() == 1`:                 `must be followed directly`,
		`has(url(args.u).host)`:                      `must be followed directly`,
		`url(args.u).?host.hasValue()`:               `must be followed directly`,
		`"a".contains(url(args.u))`:                  `must be followed directly`,
		`shell(args.a)`:                              `must be followed directly`,
		`shell(args.a).onyl(["ls"])`:                 `shell(...) has no "onyl"; did you mean "only"?`,
		`url(args.u).hostname == ""`:                 `did you mean "host"?`,
		`url(args.u).host() == ""`:                   `host is written like this: url(args.url).host`,
		`path(args.p).under`:                         `under is written like this`,
		`path(args.p).under("/a", "/b")`:             `under is written like this`,
		`shell().only(["ls"])`:                       `only is written like this`,
		`shell(args.a).only("ls")`:                   `only is given a value of the wrong type; it is written like this: shell(args.command).only(["git status", "ls"])`,
		`args.a.only(["ls"])`:                        `only must follow shell(...)`,
		`shell(args.a).only([])`:                     `in only, the list of commands is empty`,
		`shell(args.a).runs(["rm *"])`:               `holds shell syntax`,
		`shell(args.a).runs(["rm", 1])`:              `each entry of the list must be text`,
		`path(args.p).under("")`:                     `in under, "" cannot be the folder, since the path is empty`,
		`path(args.p).under("~/out")`:                `tilde`,
		`path(args.p).under("/srv/*")`:               `is a glob`,
		`path(args.p, "repo").under("/srv")`:         `the working folder must be a plain absolute path`,
		`args.l.all(c, shell(c).only(["ls; rm x"]))`: `holds shell syntax`,
		`shell(args.a).reads_within("repo")`:         `the folder must be an absolute path`,
		`shell(args.a).writes_within("/repo", "")`:   `the working folder must be`,
		`shell(args.a).touches([])`:                  `empty`,
		`sql(args.q).read_only()`:                    `did you mean "reads_only"?`,
		`now.getHours("Europe/Berln") < 9`:           `"Europe/Berln" is not a time zone`,
		`now.getHours("Local") < 9`:                  `is not a time zone`,
	} {
		if _, err := c.Compile(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %s", source, err, want)
		}
	}
}

func TestATextIsPaidForOnce(t *testing.T) {
	meter := NewMeter()
	scope := NewScope(Variables{Args: rawjson.Value(fmt.Sprintf(`{"c":"echo %s"}`, strings.Repeat("a", 4000)))}, meter)
	cost := func(source string) int64 {
		before := meter.batchLeft
		if _, cause := mustCompile(t, source).Evaluate(scope); cause != "" {
			t.Fatalf("%s: %s", source, cause)
		}
		return before - meter.batchLeft
	}
	first := cost(`shell(args.c).runs(["rm"])`)
	if second := cost(`shell(args["c"]).only(["echo"])`); first < 4000 || second > first/20 {
		t.Errorf("the first rule cost %d and the second %d", first, second)
	}
}

func TestInspectorsAreMetered(t *testing.T) {
	args := largeArgs()
	for _, when := range []string{
		`args.list.all(x, !shell(args.long).only(["ls"]))`, `args.list.all(x, !sql(args.long).reads_only())`,
		`args.list.all(x, path(args.long).under("/"))`,
		`args.list.all(x, url(args.long).host == "")`, `args.list.all(x, !shell("ls").only([args.long]))`,
	} {
		if got := outcome(mustCompile(t, when), args); got != CauseCostLimit {
			t.Errorf("%s gave %s", when, got)
		}
	}
}

// Version 0.1.0 had none of these names, so its stored policies may use them for their loops.
func TestALoopMayReuseTheNewNames(t *testing.T) {
	for _, name := range []string{"path", "url", "shell", "sql", VarNow, VarOwner, VarThreadID} {
		when := strings.ReplaceAll(`args.l.all(X, X.host.startsWith("a") && X.name == "n" && size(X) == 2)`, "X", name)
		expression := mustCompile(t, when)
		if got := outcome(expression, `{"l":[{"host":"ab","name":"n"}]}`); got != "true" || expression.Reads(name) {
			t.Errorf("%s gave %s, and Reads is %v", when, got, expression.Reads(name))
		}
	}
}

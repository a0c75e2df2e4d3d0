package similar

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func call(t testing.TB, tool, args string) *Call {
	t.Helper()
	value, err := rawjson.Parse([]byte(args))
	if err != nil {
		t.Fatalf("%s: %v", args, err)
	}
	return Read(tool, value)
}

// stored returns a call's widening as it comes back from the database.
func stored(t testing.TB, c *Call) (grant.Pattern, error) {
	t.Helper()
	pattern, err := c.Widen()
	if err != nil {
		return pattern, err
	}
	var loaded grant.Pattern
	document, err := json.Marshal(pattern)
	if err == nil {
		err = json.Unmarshal(document, &loaded)
	}
	if err != nil {
		t.Fatal(err)
	}
	if !c.Fits(loaded) {
		t.Fatalf("a call does not fit its own stored widening %s", document)
	}
	return loaded, nil
}

// A coverage says what a grant for its first call covers.
type coverage struct {
	first   string
	says    string
	covers  []string
	refuses []string
}

func (c coverage) check(t *testing.T, tool string, read func(string) *Call) {
	t.Helper()
	pattern, err := stored(t, read(c.first))
	if err != nil {
		t.Errorf("%s: nothing is offered: %v", c.first, err)
		return
	}
	if sentence := pattern.Describe(tool); !strings.Contains(sentence, c.says) {
		t.Errorf("%s: the offer is %s, which lacks %s", c.first, sentence, c.says)
	}
	for _, later := range c.covers {
		if !read(later).Fits(pattern) {
			_, err := read(later).Widen()
			t.Errorf("%s does not cover %s (%v)", c.first, later, err)
		}
	}
	for _, later := range c.refuses {
		if read(later).Fits(pattern) {
			t.Errorf("%s covers %s", c.first, later)
		}
	}
}

func TestFilesInOneFolder(t *testing.T) {
	write := func(file string) *Call {
		quoted, _ := json.Marshal(file)
		return call(t, "write_file", `{"path":`+string(quoted)+`,"content":`+string(quoted)+`}`)
	}
	for _, c := range []coverage{
		{
			first:  "/srv/out/a.txt",
			says:   `calls of "write_file" on files directly in "/srv/out" (except hidden files and keys) with any "content"`,
			covers: []string{"/srv/out/b.txt", "/srv//out/./b", "/srv/out/[id].tsx"},
			refuses: []string{
				"/srv/out/../x", "/srv/out/link/../b", "/srv/other/b.txt", "/srv/outer/b", "/srv/out/deep/b", "/srv/out", "/srv/out/",
				"/srv/out/b/", "/srv/out/b/.", "/srv/OUT/b", "srv/out/b", "/srv/out/.env", "/srv/out/ID_RSA", "/srv/out/tls.key",
				"/srv/out/prod.env", "/srv/out/credentials.json", "/srv/out/*", `/srv/out/..\x`, "/srv/out/%2e%2e%2fx", "/srv/out/b\x00", "",
			},
		},
		{first: "notes.txt", says: "directly in the working folder", covers: []string{"./b.txt"}, refuses: []string{"../b", "/b", "~/b", "src/b", "."}},
		{first: "/home/dev/shop/a.go", covers: []string{"/home/dev/shop/b.go"}, refuses: []string{"/home/dev/b.go"}},
		{first: "/usr/src/app/a.js", covers: []string{"/usr/src/app/b.js"}},
	} {
		c.check(t, "write_file", write)
	}
	for _, file := range []string{
		"/a", "/etc/app.conf", "/etc/app/a", "/ETC/a", "/private/etc/a", "/usr/local/bin/a", "/var/lib/app/a", "/var/a", "/root/a",
		"/home/dev/a", "/Users/dev/a", "/home/dev/bin/a", "/Users/dev/Library/LaunchAgents/a", "/home/dev/.ssh/config",
		".git/hooks/pre-commit", ".claude/settings.json", "../a", "~/a", "/srv/" + strings.Repeat("long/", 50) + "a",
	} {
		if pattern, err := write(file).Widen(); err == nil {
			t.Errorf("%s: offers %s", file, pattern.Describe("write_file"))
		}
	}
}

func TestToolsAndTheirArguments(t *testing.T) {
	const patch = `{"command":"*** Begin Patch\n*** Update File: src/a.go\n@@\n-a\n+b\n`
	for tool, c := range map[string]coverage{
		"send_email": {
			first:  `{"to":"a@example.com","subject":"Hi","body":"One"}`,
			says:   `calls of "send_email" with any "subject" or "body" and the call's other arguments unchanged`,
			covers: []string{`{"body":"Two","subject":"Again","to":"a@example.com"}`, `{"to":"a@example.com","body":"Two"}`},
			refuses: []string{
				`{"to":"b@example.com","subject":"Hi","body":"One"}`, `{"subject":"Hi","body":"One"}`,
				`{"to":"a@example.com","subject":"Hi","body":"One","bcc":"b@example.com"}`,
				`{"to":"a@example.com","subject":"Hi","body":"One","note":"x"}`, `{"to":"a@example.com","subject":"Hi","body":{"file":"x"}}`,
			},
		},
		"refund": {
			first:   `{"order_id":"A1","amount":10,"reason":"late"}`,
			covers:  []string{`{"order_id":"A1","amount":1e1,"reason":"broken"}`},
			refuses: []string{`{"order_id":"A1","amount":11,"reason":"late"}`, `{"order_id":"A2","amount":10,"reason":"late"}`},
		},
		"mcp__shop__getOrder": {
			first:  `{"order_id":"A1","account":"x","verbose":false}`,
			says:   `with any "order_id" and`,
			covers: []string{`{"order_id":77,"account":"x","verbose":false}`},
			refuses: []string{
				`{"order_id":"A1","account":"y","verbose":false}`, `{"order_id":"A1","account":"x","verbose":true}`,
				`{"order_id":"1' OR '1'='1","account":"x","verbose":false}`, `{"order_id":"../users","account":"x","verbose":false}`,
				`{"order_id":{"$ne":null},"account":"x","verbose":false}`, `{"order_id":"example.com","account":"x","verbose":false}`,
			},
		},
		"web_search": {first: `{"query":"merge two dicts"}`, covers: []string{`{"query":"create react app; vite"}`}},
		"search_issues": {
			first:   `{"query":"go generics","limit":5}`,
			covers:  []string{`{"query":"what's new in Go 1.26?","limit":10}`},
			refuses: []string{`{"query":"DROP TABLE users","limit":5}`, `{"query":"x; delete from users","limit":5}`},
		},
		"Glob": {
			first:   `{"pattern":"**/*.go","path":"/srv/app"}`,
			covers:  []string{`{"pattern":"*.md","path":"/srv/app"}`},
			refuses: []string{`{"pattern":"*.md","path":"/srv/other"}`, `{"pattern":"/etc/*","path":"/srv/app"}`, `{"pattern":"../*","path":"/srv/app"}`},
		},
		"WebFetch": {
			first:  `{"url":"https://go.dev/doc","prompt":"Summarise"}`,
			says:   `for any address on "https://go.dev" with any "prompt"`,
			covers: []string{`{"url":"https://GO.dev:443/blog?x=1","prompt":"List"}`},
			refuses: []string{
				`{"url":"https://go.dev.example.com/"}`, `{"url":"https://go.dev@example.com/"}`, `{"url":"http://go.dev/"}`,
				`{"url":"https://go.dev:8443/"}`, `{"url":"https://go.dev/doc","method":"POST"}`,
			},
		},
		"Edit": {
			first:   `{"file_path":"/srv/app/a.go","old_string":"a","new_string":"b","replace_all":false}`,
			covers:  []string{`{"file_path":"/srv/app/b.go","old_string":"c","new_string":"d","replace_all":true}`},
			refuses: []string{`{"file_path":"/srv/app/b.go","old_string":"c","new_string":"d","mode":"0777"}`, `{"old_string":"c"}`},
		},
		"str_replace_editor": {
			first:   `{"command":"view","path":"/srv/app/a.go"}`,
			covers:  []string{`{"command":"view","path":"/srv/app/b.go"}`},
			refuses: []string{`{"command":"create","path":"/srv/app/b.go"}`},
		},
		"apply_patch": {
			first:  patch + `*** End Patch\n"}`,
			says:   `on files directly in "src"`,
			covers: []string{patch + `*** Add File: src/b.go\n+b\n*** End Patch"}`},
			refuses: []string{
				patch + `*** Delete File: src/b.go\n"}`, patch + `*** Move to: src/b.go\n"}`, patch + `*** Add File: b.go\n"}`,
				patch + `  *** Add File: /etc/b\n"}`, patch + `*** Add File: src/.env\n"}`,
			},
		},
		"Bash": {
			first:  `{"command":"npm test","description":"Test","workdir":"/srv/app"}`,
			says:   `, with any "description" or "timeout" and the call's other arguments unchanged`,
			covers: []string{`{"command":"npm test -- a","workdir":"/srv/app","timeout":5}`, `{"command":["npm","test"],"workdir":"/srv/app"}`},
			refuses: []string{
				`{"command":"npm test","workdir":"/srv/other"}`, `{"command":"npm test"}`, `{"cmd":"npm test","workdir":"/srv/app"}`,
				`{"command":"npm test","workdir":"/srv/app","dangerouslyDisableSandbox":true}`,
			},
		},
		"shell": {
			first:   `{"command":["bash","-lc","go test ./..."]}`,
			says:    `that run "go test" with any arguments`,
			covers:  []string{`{"command":["bash","-lc","go test -run X ./a | tail"]}`, `{"command":["go","test","a;b"]}`},
			refuses: []string{`{"command":["bash","-lc","go test; rm x"]}`, `{"command":["./bash","-lc","go test"]}`, `{"command":["go",1]}`},
		},
	} {
		c.check(t, tool, func(args string) *Call { return call(t, tool, args) })
	}
}

func TestNothingIsOffered(t *testing.T) {
	for _, c := range []struct{ tool, args, why string }{
		{"confirm", `{"question":"Deploy to staging now?"}`, "none of the arguments"},
		{"request_approval", `{"description":"Deploy to staging"}`, "none of the arguments"},
		{"delete_file", `{"path":"/srv/out/a"}`, "destroys"},
		{"files.removeAll", `{"path":"/srv/out/a"}`, "destroys"},
		{"manage_file", `{"path":"/srv/out/a","action":"delete"}`, "destroys"},
		{"file_op", `{"path":"/srv/out/a","type":"delete"}`, "destroys"},
		{"editor", `{"path":"/srv/out/a","command":"delete"}`, "destroys"},
		{"clear_file", `{"path":"/srv/out/a"}`, "safe to leave free"},
		{"read_query", `{"query":"SHOW TABLES"}`, "safe to leave free"},
		{"computer", `{"action":"type","text":"ls"}`, "safe to leave free"},
		{"write_to_process", `{"pid":1,"text":"ls"}`, "safe to leave free"},
		{"exec", `{"command":"npm test","user":"root"}`, "another user"},
		{"move_file", `{"source_path":"/srv/out/a","target_path":"/srv/out/b"}`, "safe to leave free"},
		{"run_script", `{"path":"/srv/out/a.py"}`, "safe to leave free"},
		{"save", `{"target":"/etc/passwd","content":"x"}`, "safe to leave free"},
		{"transfer", `{"to":"bob","amount":5}`, "safe to leave free"},
		{"cancel_reservation", `{"reservation_id":"A"}`, "safe to leave free"},
		{"get_or_create_user", `{"name":"a"}`, "safe to leave free"},
		{"book_show", `{"id":"a"}`, "safe to leave free"},
		{"get_secret", `{"name":"a"}`, "safe to leave free"},
		{"query", `{"query":"SELECT 1"}`, "safe to leave free"},
		{"search_db", `{"query":"users"}`, "safe to leave free"},
		{"python", `{"code":"print(1)","text":"x"}`, "safe to leave free"},
		{"http", `{"url":"https://example.com/pay","method":"POST","body":"amount=5"}`, "safe to leave free"},
		{"notify", `{"message":"{\"amount\":5}"}`, "safe to leave free"},
		{"ping", `{}`, "safe to leave free"},
		{"fetch", `{"url":"file:///etc/passwd"}`, "URL"},
		{"redis", `{"command":"get a"}`, "not one shell command"},
		{"exec", `{"command":"git push","args":["--force"]}`, "not one shell command"},
		{"exec", `{"command":"npm test","sudo":true}`, "another user"},
		{"thermostat", `{"command":"heat kitchen 20"}`, "neither the tool nor the program"},
	} {
		if _, err := call(t, c.tool, c.args).Widen(); err == nil || !strings.Contains(err.Error(), c.why) {
			t.Errorf("%s %s: the error is %v, want one with %q", c.tool, c.args, err, c.why)
		}
	}
}

// Stored patterns are compared with calls for as long as their grants last, across upgrades.
func TestStoredForm(t *testing.T) {
	const document = `{"argument":"command","programs":[{"words":"npm test","in":"app","takes":"any"}],"outputs":["app/log"],` +
		`"rest":"81590849989586165e2443b3ea261d270f7e8af5f9928ee39c8cfc7fc1c5b8b5"}`
	var want grant.Pattern
	if err := json.Unmarshal([]byte(document), &want); err != nil {
		t.Fatal(err)
	}
	got, err := call(t, "bash", `{"command":"cd app && npm test -- hunter2 > log","token":"hunter2"}`).Widen()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
)

func load(t *testing.T, dir, content string) (*Config, error) {
	path := filepath.Join(dir, "gate.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestAFileIsReadHoweverItWasSaved(t *testing.T) {
	t.Setenv("TOKEN", "t0")
	const file = `listen: 8090
timeout: 2d
wait: 20
upstreams:
  local:
    command: [./bin/server, ./data, 1.0]
    dir: work
    env: {MODE: "a-${TOKEN}-$b"}
    tools:
      read: &open {gate: false}
      list: *open
      write: {edit: true, review_result: True, timeout: 1h30m}
  remote: {url: "https://a.test/sse", transport: sse, headers: {X-Key: "${TOKEN}"}}
`
	dir := t.TempDir()
	line := func(number int) string { return fmt.Sprintf("%s:%d", filepath.Join(dir, "gate.yaml"), number) }
	want := &Config{Listen: "127.0.0.1:8090", Timeout: 48 * time.Hour, Wait: 20 * time.Second, ValidFor: 5 * time.Minute, Upstreams: []Upstream{{
		Name: "local", Command: []string{filepath.Join(dir, "bin/server"), "./data", "1.0"}, Dir: filepath.Join(dir, "work"),
		Env: map[string]string{"MODE": "a-t0-$b"},
		Tools: map[string]Tool{
			"read": {Ungated: true, Where: line(10)}, "list": {Ungated: true, Where: line(11)},
			"write": {Edit: true, ReviewResult: true, Timeout: 90 * time.Minute, Where: line(12)},
		},
	}, {Name: "remote", Dir: dir, URL: "https://a.test/sse", SSE: true, Headers: map[string]string{"X-Key": "t0"}}}}
	for name, content := range map[string]string{
		"plain":        file,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"),
		"UTF-16":       "\xff\xfe" + strings.Join(strings.Split(file, ""), "\x00") + "\x00",
		"a last ---":   file + "---\n",
	} {
		if got, err := load(t, dir, content); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestEachUpstreamGetsItsOwnSettingsAndTheArgumentsDroppedForAll(t *testing.T) {
	t.Setenv("SECRET", "s0")
	dir := t.TempDir()
	got, err := load(t, dir, `upstreams:
  a: {command: [a], prefix: a_, shared: true, drop_arguments: [trace, id], tools: {x: {hide: true}}}
  b: {url: "https://b.test", oauth: {client_id: 7, client_secret: "${SECRET}", scopes: [read], callback_port: 8091}}
drop_arguments: [id]
state_dir: state
`)
	want := &Config{Timeout: 5 * time.Minute, ValidFor: 5 * time.Minute, StateDir: filepath.Join(dir, "state"), Upstreams: []Upstream{{
		Name: "a", Command: []string{"a"}, Dir: dir, Prefix: "a_", Shared: true, DropArguments: []string{"id", "trace"},
		Tools: map[string]Tool{"x": {Hide: true, Where: filepath.Join(dir, "gate.yaml") + ":2"}},
	}, {
		Name: "b", Dir: dir, URL: "https://b.test", DropArguments: []string{"id"},
		OAuth: OAuth{ClientID: "7", ClientSecret: "s0", Scopes: []string{"read"}, CallbackPort: 8091},
	}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEveryKeyReadsDurationsAlike(t *testing.T) {
	const file = "{timeout: X, wait: X, valid_for: X, upstreams: {a: {command: [a], tools: {b: {timeout: X}}}}}"
	for text, want := range map[string]time.Duration{"90": 90 * time.Second, "1.5h": 90 * time.Minute, "1d12h": 36 * time.Hour} {
		got, err := load(t, t.TempDir(), strings.ReplaceAll(file, "X", text))
		if err != nil || got.Timeout != want || got.Wait != want || got.ValidFor != want || got.Upstreams[0].Tools["b"].Timeout != want {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestAFaultIsRefusedWithItsLineAndCause(t *testing.T) {
	t.Setenv("APPROVALD_KEY", "the-key")
	t.Setenv("COPY", "Bearer the-key")
	const start = "upstreams:\n  a:\n    command: [a]\n"
	const remote = "upstreams:\n  a:\n    url: https://a.test\n"
	for content, want := range map[string]string{
		"":                                       "it is empty",
		"listen: 1":                              "needs at least one server",
		"upstream: {}":                           `:1: upstream: is not a key here; did you mean "upstreams"?`,
		"upstreams: [a]":                         ":1: upstreams: must be names",
		"upstreams: {a: {}}":                     "a: needs a command or a url",
		"upstreams: {a: {command: a b}}":         "command: must be a list",
		"upstreams: {a: {command: []}}":          "command: is empty",
		"upstreams: {a: {url: a.test}}":          "begins with http",
		"upstreams: {a: {transport: see}}":       `did you mean "sse"?`,
		start + "    url: http://a.test":         ":4: url: does not go with command",
		start + "    tools: {b: {gated: false}}": `:4: gated: is not a key here; did you mean "gate"?`,
		start + "    tools: {b: {gate: no}}":     `gate: must be true or false, not "no"`,
		start + "    tools: {b: {gate: }}":       "gate: has no value",
		start + "    tools: {b: false}":          "b: must be settings",
		start + "    tools: {b: {gate: false, review_result: true}}":   "review_result: does not go with gate: false",
		start + "    tools:\n      b: {}\n      b: {gate: false}":      ":6: b: is already given on line 5",
		start + "    env: {APPROVALD_URL: x}":                          "never given to an upstream",
		start + "    env: {A: '${DATABASE_URL}'}":                      "DATABASE_URL is never given",
		start + "    env: {A: '${COPY}'}":                              "holds the value of APPROVALD_KEY",
		start + "    env: {A: '${NOT_SET_ANYWHERE}'}":                  "is not set",
		start + "    tools: {b: {hide: true, gate: false}}":            "gate: does not go with hide: true",
		start + "    tools: {b: {edit: true, hide: true}}":             "edit: does not go with hide: true",
		start + "    prefix: a/b":                                      ":4: prefix: must be 1 to 128 letters",
		start + "    prefix: ''":                                       "prefix: must be 1 to 128 letters",
		start + "    shared: yes":                                      "shared: must be true or false",
		start + "    drop_arguments: id":                               "drop_arguments: must be a list",
		start + "drop_arguments: ['']":                                 "must be an argument's name",
		start + "state_dir: ~/gate":                                    "written out without ~",
		start + "state_dir: ${HOME}/gate":                              "written out without ~ or a variable",
		start + "    oauth: {client_id: a}":                            "oauth: does not go with command",
		remote + "    oauth: {client_secret: a}":                       "client_secret: needs a client_id",
		remote + "    oauth: {client_id: ''}":                          "client_id: is empty",
		remote + "    oauth: {client_id: a, client_secret: '${COPY}'}": "holds the value of APPROVALD_KEY",
		remote + "    oauth: {scopes: [read write]}":                   "one scope in each item",
		remote + "    oauth: {callback_port: 65536}":                   "must be a port from 1 to 65535",
		remote + "    oauth: {}\n    headers: {authorization: a}":      "oauth: does not go with an Authorization header",
		start + "timeout: 0":                                           ":4: timeout: must be whole seconds",
		start + "timeout: 1.5s":                                        "must be whole seconds",
		start + "valid_for: 91d":                                       "must be whole seconds",
		start + "listen: localhost":                                    "must be a port",
		start + "allowed_origins: ['*']":                               "must be an exact origin",
		start + "allowed_hosts: ['a.test:80']":                         "must be an exact host name",
		start + "---\nwait: 5":                                         "line 4: a second document",
		"```yaml\n" + start:                                            "Markdown code fence",
		"wait:\u00a05\n" + start:                                       "no-break space",
		start + "wait: \xe9":                                           "line 4, column 7 is not UTF-8 text; save it as UTF-8",
		"upstreams:\n\ta: {}":                                          "indented with a tab",
		start + "\twait: 5":                                            "line 4: this line is indented with a tab",
	} {
		if _, err := load(t, t.TempDir(), content); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "the-key") {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestTheManualsExampleIsValid(t *testing.T) {
	t.Setenv("BILLING_TOKEN", "t0")
	manual, err := os.ReadFile("../../../docs/guides/gate.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(manual)[1]
	if _, err := load(t, t.TempDir(), string(example)); err != nil {
		t.Fatal(err)
	}
}

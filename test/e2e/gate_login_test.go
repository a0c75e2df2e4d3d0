//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/test/kit/harness"
)

const askToLogIn = "approvald gate login notes"

// protectedNotes is a gate's file for an MCP server that takes only oidc-provider's tokens.
type protectedNotes struct {
	t        *testing.T
	server   *harness.Client
	settings string
	env      []string
}

func TestALoginServesEveryGateUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	for name, test := range map[string]struct{ upstream, scopes string }{
		"a client that registers itself": {"url: %s/mcp?tenant=7", "read"},
		"a client registered by hand, over SSE": {
			"url: %s/sse\n    transport: sse\n    oauth: {client_id: by-hand, client_secret: '${SECRET}', scopes: [read, write]}", "read,write",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newProtectedNotes(t, c, test.upstream)
			n.refusesToStart()
			n.logIn()
			gates := []toolCaller{n.startGate(), n.startGate(), n.startGate()}
			n.allAnswer(gates, test.scopes)
			n.expectGrants("authorization_code")

			for range 2 { // The second refresh needs the token that the first one got.
				n.server.Post("/expire", harness.Object{}).Expect(t, http.StatusOK)
				n.allAnswer(slices.Repeat(gates, 2), test.scopes)
			}
			n.expectGrants("authorization_code", "refresh_token", "refresh_token")

			n.server.Post("/revoke", harness.Object{}).Expect(t, http.StatusOK)
			n.allAnswer(gates, askToLogIn)
			n.logIn()
			n.allAnswer(gates, test.scopes)
			n.expectGrants("authorization_code", "refresh_token", "refresh_token", "invalid_grant", "authorization_code")
		})
	}
	t.Run("a program called login", func(t *testing.T) {
		t.Parallel()
		dir := t.TempDir()
		must(t, os.Symlink("/bin/sh", filepath.Join(dir, "login")))
		gate := c.With("PATH="+dir, "APPROVALD_URL="+c.replica(0).URL, "APPROVALD_KEY="+c.agentKey).
			Spawn("gate", "--check", "--", "login", "-c", "echo it ran >&2")
		if gate.ExitCode(); !strings.Contains(gate.Stderr(), "it ran") {
			t.Errorf("the gate said: %s", gate.Stderr())
		}
	})
}

func newProtectedNotes(t *testing.T, c *cluster, upstream string) *protectedNotes {
	t.Helper()
	harness.Installed(t, "test/e2e/testdata/oauth/node_modules")
	url := example{harness.Spawn(t, nil, harness.Node(t), harness.Installed(t, "test/e2e/testdata/oauth/server.js")), t}.awaitPrinted("listening", 1)
	n := &protectedNotes{
		t: t, server: harness.NewClient(t, url, ""), settings: filepath.Join(t.TempDir(), "gate.yaml"),
		env: []string{"APPROVALD_URL=" + c.replica(0).URL, "APPROVALD_KEY=" + c.agentKey, "SECRET=its-secret"},
	}
	file := "state_dir: state\nupstreams:\n  notes:\n    tools: {scopes: {gate: false}}\n    " + upstream
	must(t, os.WriteFile(n.settings, fmt.Appendf(nil, file, url), 0o600))
	return n
}

func (n *protectedNotes) refusesToStart() {
	n.t.Helper()
	gate := harness.Spawn(n.t, n.env, harness.Program(n.t), "gate", "--config", n.settings, "--check")
	if gate.ExitCode() != 1 || !strings.Contains(gate.Stderr(), askToLogIn) {
		n.t.Fatalf("with no login the gate said: %s", gate.Stderr())
	}
}

// logIn has no key and no service, and stands in for the browser.
func (n *protectedNotes) logIn() {
	n.t.Helper()
	login := harness.Spawn(n.t, []string{"BROWSER=true", "SECRET=its-secret"}, harness.Program(n.t), "gate", "login", "notes", "--config", n.settings)
	address := regexp.MustCompile(`(?m)^(http://\S+)\n`)
	login.Await("the address to open", func() bool { return address.MatchString(login.Stderr()) })
	cookies, err := cookiejar.New(nil)
	must(n.t, err)
	page, err := (&http.Client{Jar: cookies, Timeout: harness.Patience}).Get(address.FindStringSubmatch(login.Stderr())[1])
	must(n.t, err)
	must(n.t, page.Body.Close())
	if page.StatusCode != http.StatusOK || login.ExitCode() != 0 {
		n.t.Fatalf("the browser got %s, and the login said: %s", page.Status, login.Stderr())
	}

	_, path, _ := strings.Cut(strings.TrimSpace(login.Stdout()), "delete ")
	for path, want := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		info, err := os.Stat(path)
		must(n.t, err)
		if info.Mode().Perm() != want {
			n.t.Errorf("%s has the mode %v", path, info.Mode())
		}
	}
	stored, err := os.ReadFile(path)
	must(n.t, err)
	if strings.Contains(string(stored), "its-secret") {
		n.t.Error("the configured secret was stored")
	}
}

func (n *protectedNotes) startGate() toolCaller {
	return connectToGate(n.t, n.env, "--config", n.settings)
}

// allAnswer calls through all the gates at once.
func (n *protectedNotes) allAnswer(gates []toolCaller, want string) {
	n.t.Helper()
	var calls sync.WaitGroup
	for _, call := range gates {
		calls.Go(func() {
			result, err := call(&mcp.CallToolParams{Name: "scopes"}, harness.Patience)
			answer, _ := json.Marshal(result) // It has just been read from JSON.
			if failed := err != nil || result.IsError; failed != (want == askToLogIn) || !strings.Contains(fmt.Sprint(string(answer), err), want) {
				n.t.Errorf("got %s, %v; want %q", answer, err, want)
			}
		})
	}
	calls.Wait()
}

func (n *protectedNotes) expectGrants(want ...string) {
	n.t.Helper()
	if got := harness.Decode[[]string](n.t, n.server.Get("/grants"), http.StatusOK); !slices.Equal(got, want) {
		n.t.Fatalf("the token endpoint answered %q, want %q", got, want)
	}
}

//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/test/harness"
)

const (
	filesystemServer = "test/e2e/testdata/mcp/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"
	ledgerEnd        = "END"
	gateSettings     = `
wait: 1s
upstreams:
  files:
    command: [%q, %q, %q]
    tools:
      read_text_file: {gate: false}
      write_file: {timeout: 1s}
`
)

// gatedFiles is a client of the reference filesystem server, behind a gate with a service of its own.
type gatedFiles struct {
	*cluster
	t        *testing.T
	ledger   string
	overHTTP bool
	caller   toolCaller
}

func newGatedFiles(t *testing.T, transport string, connect func(*testing.T, gateEntry) toolCaller) *gatedFiles {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	f := &gatedFiles{cluster: newCluster(t, 1), t: t, ledger: filepath.Join(dir, "ledger.txt"), overHTTP: transport != "stdio"}
	must(t, os.WriteFile(f.ledger, []byte(ledgerEnd), 0o600))
	settings := filepath.Join(t.TempDir(), "gate.yaml")
	must(t, os.WriteFile(settings, fmt.Appendf(nil, gateSettings, harness.Node(t), installed(t, filesystemServer), dir), 0o600))

	entry := gateEntry{
		transport: transport, key: f.agentKey,
		command: []string{harness.Program(t), "gate", "--config", settings},
		env:     []string{"APPROVALD_URL=" + f.replica(0).URL, "APPROVALD_KEY=" + f.agentKey, "PATH=" + os.Getenv("PATH")},
	}
	if f.overHTTP {
		gate := harness.Spawn(t, entry.env, entry.command[0], append(entry.command[1:], "--listen", "127.0.0.1:0")...)
		listening := regexp.MustCompile(`listening on (http://\S+)/mcp`)
		gate.Await("the gate to listen", func() bool { return listening.MatchString(gate.Stderr()) })
		entry.url = listening.FindStringSubmatch(gate.Stderr())[1] + map[string]string{"streamable": "/mcp", "sse": "/sse"}[transport]
	}
	f.caller = connect(t, entry)
	return f
}

// addLine is a write that shows how often it ran, since each run adds the line again.
func (f *gatedFiles) addLine(line string) *mcp.CallToolParams {
	edits := []harness.Object{{"oldText": ledgerEnd, "newText": line + "\n" + ledgerEnd}}
	return &mcp.CallToolParams{Name: "edit_file", Arguments: harness.Object{"path": f.ledger, "edits": edits}}
}

func (f *gatedFiles) expectLines(lines ...string) {
	f.t.Helper()
	content, err := os.ReadFile(f.ledger)
	must(f.t, err)
	if want := strings.Join(append(lines, ledgerEnd), "\n"); string(content) != want {
		f.t.Fatalf("the file holds %q, want %q", content, want)
	}
}

// A toolAnswer is a call's result, with the gate's notice if it has one.
type toolAnswer struct {
	Code, Reason string
	ApprovalID   string `json:"approval_id"`
	text         string
	isError      bool
	err          error
}

func (f *gatedFiles) call(params *mcp.CallToolParams) (answer toolAnswer) {
	result, err := f.caller(params, harness.Patience)
	if err != nil {
		return toolAnswer{err: err}
	}
	notice, _ := json.Marshal(result.Meta["approvald"]) // It has just been read from JSON.
	answer.isError, answer.err = result.IsError, json.Unmarshal(notice, &answer)
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			answer.text += text.Text
		}
	}
	return answer
}

// callUntilAnswered calls again while it is told to, as a model would.
func (f *gatedFiles) callUntilAnswered(params *mcp.CallToolParams) <-chan toolAnswer {
	answers := make(chan toolAnswer, 1)
	go func() {
		answer := f.call(params)
		for answer.Code == "APPROVAL_PENDING" {
			answer = f.call(params)
		}
		answers <- answer
	}()
	return answers
}

// expect takes no code for a call that must succeed.
func (f *gatedFiles) expect(answer toolAnswer, code string, mentions ...string) {
	f.t.Helper()
	if answer.err != nil || answer.Code != code || answer.isError != (code != "") {
		f.t.Fatalf("got %+v (%v), want the code %q", answer, answer.err, code)
	}
	for _, text := range append(mentions, code) {
		if !strings.Contains(answer.text, text) {
			f.t.Errorf("%q does not mention %q", answer.text, text)
		}
	}
}

func (f *gatedFiles) pending() []harness.Approval {
	f.t.Helper()
	return harness.Decode[harness.Page[harness.Approval]](f.t, f.admin(0).Get("/v1/approvals?status=pending"), http.StatusOK).Items
}

// awaitOnlyPending returns the id of the one approval that is waiting for a person.
func (f *gatedFiles) awaitOnlyPending() string {
	f.t.Helper()
	var pending []harness.Approval
	harness.Eventually(f.t, "the gate to ask", func() bool {
		pending = f.pending()
		return len(pending) > 0
	})
	if len(pending) > 1 {
		f.t.Fatalf("%d approvals are pending, want one", len(pending))
	}
	return pending[0].ID
}

func (f *gatedFiles) decide(id string, decision harness.Object) {
	f.t.Helper()
	f.admin(0).Decide(id, decision).Expect(f.t, http.StatusOK)
}

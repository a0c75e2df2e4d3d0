//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// A language says how to run one directory of examples.
type language struct {
	interpreter       string
	longPoll, webhook string
}

func python(t *testing.T) language {
	t.Helper()
	dir := harness.Path(t, "examples/langchain-python")
	return language{
		interpreter: harness.Installed(t, ".cache/python-main/bin/python"),
		longPoll:    filepath.Join(dir, "long_poll.py"),
		webhook:     filepath.Join(dir, "webhook.py"),
	}
}

func javaScript(t *testing.T) language {
	t.Helper()
	return nodeIn(t, filepath.Dir(harness.Installed(t, "examples/langchain-js/node_modules")))
}

// olderJavaScript copies the same examples to where they import LangGraph 1.4.
func olderJavaScript(t *testing.T) language {
	t.Helper()
	dir := t.TempDir()
	must(t, os.Symlink(harness.Installed(t, "test/e2e/testdata/langgraph-1.4/node_modules"), filepath.Join(dir, "node_modules")))
	files, err := filepath.Glob(harness.Path(t, "examples/langchain-js/*.js*"))
	must(t, err)
	for _, file := range files {
		source, err := os.ReadFile(file)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, filepath.Base(file)), source, 0o600))
	}
	return nodeIn(t, dir)
}

func nodeIn(t *testing.T, dir string) language {
	t.Helper()
	return language{harness.Node(t), filepath.Join(dir, "long-poll.js"), filepath.Join(dir, "webhook.js")}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// An example is one of the programs in examples/, running.
type example struct {
	*harness.Process
	t *testing.T
}

func startExample(t *testing.T, c *cluster, command []string, env ...string) example {
	t.Helper()
	env = append(env, "APPROVALD_URL="+c.replica(0).URL, "APPROVALD_KEY="+c.agentKey,
		"LANGSMITH_TRACING=false", "LANGCHAIN_TRACING_V2=false", "PYTHONDONTWRITEBYTECODE=1")
	return example{harness.Spawn(t, env, command[0], command[1:]...), t}
}

// printed returns the rest of each line that starts with the word.
func (e example) printed(word string) []string {
	var found []string
	for _, line := range harness.Lines(e.Stdout()) {
		if rest, ok := strings.CutPrefix(line, word+" "); ok {
			found = append(found, rest)
		}
	}
	return found
}

// awaitPrinted waits for the nth such line, counting from 1.
func (e example) awaitPrinted(word string, nth int) string {
	e.t.Helper()
	e.Await("the example to print "+word, func() bool { return len(e.printed(word)) >= nth })
	return e.printed(word)[nth-1]
}

// expectToFinishHavingRun takes calls as a tool's name, a space and its arguments in compact JSON.
func (e example) expectToFinishHavingRun(want ...string) {
	e.t.Helper()
	if code := e.ExitCode(); code != 0 {
		e.t.Fatalf("the example exited with %d", code)
	}
	var ran []string
	for _, call := range e.printed("ran") {
		name, args, _ := strings.Cut(call, " ")
		var compact bytes.Buffer
		must(e.t, json.Compact(&compact, []byte(args)))
		ran = append(ran, name+" "+compact.String())
	}
	if !slices.Equal(ran, want) {
		e.t.Errorf("the agent ran %q, want %q", ran, want)
	}
}

// A webhookExample gets its webhooks through a relay, which records each and checks it with the
// official Go verifier.
type webhookExample struct {
	example
	relay *harness.Receiver
	url   string
	// gate holds deliveries back while it is locked.
	gate sync.RWMutex
}

func startWebhookExample(t *testing.T, c *cluster, lang language, agent string) *webhookExample {
	t.Helper()
	e := &webhookExample{}
	listening := make(chan struct{})
	e.relay = harness.NewReceiver(t, c.admin(0), func(ctx context.Context, delivery harness.Delivery) int {
		select {
		case <-listening:
			e.gate.RLock()
			defer e.gate.RUnlock()
			return e.deliver(ctx, delivery)
		case <-ctx.Done():
			return http.StatusBadGateway
		}
	})
	e.example = startExample(t, c, []string{lang.interpreter, lang.webhook, agent},
		"WEBHOOK_SECRET="+e.relay.Secret, "WEBHOOK_PORT=0", "WEBHOOK_URL="+e.relay.URL)
	e.url = e.awaitPrinted("listening", 1)
	close(listening)
	return e
}

// deliver passes a delivery on untouched, and returns the example's status.
func (e *webhookExample) deliver(ctx context.Context, delivery harness.Delivery) int {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(delivery.Body))
	if err != nil {
		return http.StatusBadGateway
	}
	request.Header, request.Close = delivery.Header, true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return http.StatusBadGateway
	}
	_ = response.Body.Close()
	return response.StatusCode
}

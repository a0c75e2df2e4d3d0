package client

import (
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// cliWorkspace runs the commands against a workspace.
type cliWorkspace struct {
	*servertest.Workspace
	// url is where the commands look for the service. A test may put a proxy there.
	url             string
	agent, reviewer *approvald.Client
}

// newCLIWorkspace leaves t.Parallel to the test, since some set environment variables.
func newCLIWorkspace(t *testing.T) *cliWorkspace {
	t.Helper()
	ws := servertest.NewWorkspace(t, servertest.Shared(t))
	return &cliWorkspace{Workspace: ws, url: ws.URL, agent: ws.Agent.SDK(), reviewer: ws.Reviewer.SDK()}
}

func (ws *cliWorkspace) connect(key string) *approvald.Client {
	client, err := approvald.New(ws.url, key)
	ws.check(err)
	return client
}

func (ws *cliWorkspace) check(err error) {
	ws.T.Helper()
	if err != nil {
		ws.T.Fatal(err)
	}
}

// create asks to call tools that all have these arguments, on the thread "t1".
func (ws *cliWorkspace) create(interruptID, args string, tools ...string) (id string) {
	ws.T.Helper()
	request := servertest.Request{ThreadID: "t1", InterruptID: interruptID}
	for _, tool := range tools {
		request.Calls = append(request.Calls, servertest.Call{Tool: tool, Args: args})
	}
	return ws.Ask(request.JSON()).ID()
}

func (ws *cliWorkspace) get(id string) *approvald.Approval {
	ws.T.Helper()
	approval, err := ws.reviewer.Get(ws.T.Context(), id)
	ws.check(err)
	return approval
}

func (ws *cliWorkspace) review(stdin string, args ...string) result {
	return ws.as(ws.Reviewer.Key, stdin, args...)
}

func (ws *cliWorkspace) admin(stdin string, args ...string) result {
	return ws.as(ws.Admin.Key, stdin, args...)
}

func (ws *cliWorkspace) as(key, stdin string, args ...string) result {
	return execute(ws.T.Context(), ws.T, stdin, nil, slices.Concat(args, []string{"--url", ws.url, "--key", key})...)
}

func (ws *cliWorkspace) ask(ctx context.Context, args ...string) result {
	return execute(ctx, ws.T, "", nil, ws.askArgs(args)...)
}

func (ws *cliWorkspace) askArgs(args []string) []string {
	return append([]string{"ask", "--url", ws.url, "--key", ws.Agent.Key}, args...)
}

// startAsking returns once ask has said which approval it waits for.
func (ws *cliWorkspace) startAsking(ctx context.Context, args ...string) (id string, wait func() result) {
	ws.T.Helper()
	announced, done := make(idWatcher, 1), make(chan result, 1)
	go func() { done <- execute(ctx, ws.T, "", announced, ws.askArgs(args)...) }()
	select {
	case id = <-announced:
	case early := <-done:
		ws.T.Fatalf("ask did not wait: %s", early.stderr)
	}
	return id, func() result { return <-done }
}

// idWatcher passes on the first approval id that is written to it.
type idWatcher chan string

func (w idWatcher) Write(text []byte) (int, error) {
	if id := regexp.MustCompile(`apr_\w+`).Find(text); id != nil {
		select {
		case w <- string(id):
		default:
		}
	}
	return len(text), nil
}

type result struct {
	t              *testing.T
	code           int
	stdout, stderr string
}

// execute runs a command as the program's main does. The watcher may be nil.
func execute(ctx context.Context, t *testing.T, stdin string, watcher idWatcher, args ...string) result {
	ctx, cancel := context.WithTimeout(ctx, servertest.Patience)
	defer cancel()
	var stdout, stderr strings.Builder
	root := &cobra.Command{Use: "approvald", SilenceErrors: true}
	root.AddCommand(Commands()...)
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&stdout)
	root.SetErr(io.MultiWriter(&stderr, watcher))
	code := 0
	if err := root.ExecuteContext(ctx); err != nil {
		code = exitFailure
		if exit, ok := errors.AsType[*exitError](err); ok {
			code = exit.ExitCode()
		}
		stderr.WriteString(err.Error())
	}
	return result{t: t, code: code, stdout: stdout.String(), stderr: stderr.String()}
}

// want checks the exit code, and that each phrase was printed on either stream.
func (r result) want(code int, phrases ...string) result {
	r.t.Helper()
	printed := r.stdout + r.stderr
	if r.code != code || slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(printed, phrase) }) {
		r.t.Errorf("want exit code %d and %q, got %d and:\n%s", code, phrases, r.code, printed)
	}
	return r
}

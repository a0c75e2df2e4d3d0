package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// desk is a real service with the agent "billing" and the reviewer "dana".
type desk struct {
	t                          *testing.T
	server                     *servertest.Server
	url, agentKey, reviewerKey string
	agent, reviewer            *approvald.Client
	rawAgent, rawAdmin         *servertest.Client
}

func startDesk(t *testing.T) *desk {
	t.Helper()
	server := servertest.Start(t)
	d := &desk{t: t, server: server, url: server.URL, rawAgent: server.As("agent", "billing"), rawAdmin: server.As("admin", "ada")}
	d.agentKey, d.reviewerKey = d.rawAgent.Key, server.As("reviewer", "dana").Key
	d.agent, d.reviewer = d.connect(d.agentKey), d.connect(d.reviewerKey)
	return d
}

func (d *desk) connect(key string) *approvald.Client {
	client, err := approvald.New(d.url, key)
	d.check(err)
	return client
}

func (d *desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// create asks about actions that all have these arguments, and allow every decision.
func (d *desk) create(interruptID, args string, names ...string) (id string) {
	d.t.Helper()
	request := approvald.ApprovalRequest{ThreadID: "t1", InterruptID: interruptID}
	everything := []approvald.DecisionType{approvald.Approve, approvald.Edit, approvald.Reject, approvald.Respond}
	for _, name := range names {
		request.ActionRequests = append(request.ActionRequests, approvald.ActionRequest{Name: name, Args: []byte(args)})
		request.ReviewConfigs = append(request.ReviewConfigs, approvald.ReviewConfig{ActionName: name, AllowedDecisions: everything})
	}
	body, err := json.Marshal(request)
	d.check(err)
	return d.post(string(body))
}

func (d *desk) post(body string) (id string) {
	d.t.Helper()
	return d.rawAgent.Post("/v1/approvals", body).Want(http.StatusCreated).Text("id")
}

func (d *desk) get(id string) *approvald.Approval {
	d.t.Helper()
	approval, err := d.reviewer.Get(d.t.Context(), id)
	d.check(err)
	return approval
}

func (d *desk) review(stdin string, args ...string) result {
	return d.as(d.reviewerKey, stdin, args...)
}

func (d *desk) admin(stdin string, args ...string) result {
	return d.as(d.rawAdmin.Key, stdin, args...)
}

func (d *desk) as(key, stdin string, args ...string) result {
	return execute(d.t.Context(), d.t, stdin, nil, slices.Concat(args, []string{"--url", d.url, "--key", key})...)
}

func (d *desk) ask(ctx context.Context, args ...string) result {
	return execute(ctx, d.t, "", nil, d.askArgs(args)...)
}

func (d *desk) askArgs(args []string) []string {
	return append([]string{"ask", "--url", d.url, "--key", d.agentKey}, args...)
}

// startAsking returns once ask has said which approval it waits for.
func (d *desk) startAsking(ctx context.Context, args ...string) (id string, wait func() result) {
	d.t.Helper()
	announced, done := make(idWatcher, 1), make(chan result, 1)
	go func() { done <- execute(ctx, d.t, "", announced, d.askArgs(args)...) }()
	select {
	case id = <-announced:
	case early := <-done:
		d.t.Fatalf("ask did not wait: %s", early.stderr)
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

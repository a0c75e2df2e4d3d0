package gate_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/gate"
	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/transcript"
)

// gateWorkspace is a workspace with an MCP server, the shop, for gates to stand before.
type gateWorkspace struct {
	*servertest.Workspace
	// key is the one that gates use.
	key      string
	admin    *approvald.Client
	shop     *shop
	log      transcript.Buffer
	started  *gate.Gate
	tools    []gate.Tool
	stateDir string
	// elicit, if set, is how its clients answer a question.
	elicit func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error)
	// url is how gates reach the service, unless it is down.
	url        string
	down       atomic.Bool
	turnedAway atomic.Int64
	// hold, if set, sees each request before the service does.
	hold atomic.Pointer[func(*http.Request)]
	// wait replaces the configured one, which cannot be under a second.
	wait time.Duration
}

// newGateWorkspace marks t as parallel.
func newGateWorkspace(t *testing.T) *gateWorkspace {
	t.Parallel()
	return serialGateWorkspace(t)
}

func serialGateWorkspace(t *testing.T) *gateWorkspace {
	ws := &gateWorkspace{Workspace: servertest.NewWorkspace(t, servertest.Shared(t)), wait: servertest.Patience}
	ws.key = ws.Agent.Key
	ws.admin = ws.Admin.SDK()
	ws.shop = openShop(t)
	ws.stateDir = t.TempDir()
	ws.url = servertest.Proxy(t, ws.URL, func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if ws.down.Load() {
			ws.turnedAway.Add(1)
			// The header spares the test the client's retries.
			w.Header().Set("Retry-After", "5")
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		if hold := ws.hold.Load(); hold != nil {
			(*hold)(r)
		}
		forward.ServeHTTP(w, r)
	})
	return ws
}

// impatient has gates say almost at once that a call is pending.
func (ws *gateWorkspace) impatient() *gateWorkspace {
	ws.wait = time.Millisecond
	return ws
}

func (ws *gateWorkspace) file(yaml string) string {
	path := filepath.Join(ws.T.TempDir(), "gate.yaml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		ws.T.Fatal(err)
	}
	return path
}

// fronting is a configuration for the shop alone.
func (ws *gateWorkspace) fronting(kind, tools string) string {
	return fmt.Sprintf("upstreams:\n  shop: {%s, tools: {%s}}\n", ws.shop.at(kind), tools)
}

// tryStart does all that comes before serving HTTP.
func (ws *gateWorkspace) tryStart(yaml string) (*gate.Gate, error) {
	started, err := ws.start(yaml)
	if err == nil {
		ws.tools, err = started.Check(ws.T.Context())
	}
	return started, err
}

func (ws *gateWorkspace) start(yaml string) (*gate.Gate, error) {
	settings := expect.Must(config.Load(ws.file(yaml)))(ws.T)
	settings.Wait, settings.StateDir = ws.wait, ws.stateDir
	started, err := gate.Start(ws.T.Context(), settings, gate.Options{
		URL: ws.url, Key: ws.key, Stderr: &ws.log,
		CheckSchema: func(schema rawjson.Value) error { return new(argschema.Checker).Check(schema) },
	})
	if err == nil {
		ws.started = started
		ws.T.Cleanup(started.Close)
	}
	return started, err
}

func (ws *gateWorkspace) serve(yaml string) (address string, stop func()) {
	started := expect.Must(ws.tryStart(yaml))(ws.T)
	listener := expect.Must(new(net.ListenConfig).Listen(ws.T.Context(), "tcp", "127.0.0.1:0"))(ws.T)
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { _ = started.Serve(ctx, listener) })
	stop = func() {
		cancel()
		serving.Wait()
	}
	ws.T.Cleanup(stop)
	return "http://" + listener.Addr().String(), stop
}

func (ws *gateWorkspace) approvals(statuses ...string) (all []*approvald.Approval) {
	for approval, err := range ws.admin.List(ws.T.Context(), approvald.ListOptions{Statuses: statuses}) {
		all = append(all, expect.Must(approval, err)(ws.T))
	}
	return all
}

// pending waits for the one pending approval.
func (ws *gateWorkspace) pending() *approvald.Approval {
	ws.T.Helper()
	var open []*approvald.Approval
	servertest.Eventually(ws.T, "a pending approval", func() bool {
		open = ws.approvals("pending")
		return len(open) > 0
	})
	expect.Equal(ws.T, "pending approvals", len(open), 1)
	return open[0]
}

const (
	approve = `{"type":"approve"}`
	reject  = `{"type":"reject","message":"Not on a Friday."}`
)

func (ws *gateWorkspace) tryDecide(id, decision string) error {
	_, err := ws.admin.DecideJSON(ws.T.Context(), id, []byte(`{"decisions":[`+decision+`]}`))
	return err
}

// decide answers the one pending approval, and returns its id.
func (ws *gateWorkspace) decide(decision string) string {
	ws.T.Helper()
	id := ws.pending().ID
	return expect.Must(id, ws.tryDecide(id, decision))(ws.T)
}

func (ws *gateWorkspace) get(id string) *approvald.Approval {
	return expect.Must(ws.admin.Get(ws.T.Context(), id))(ws.T)
}

func (ws *gateWorkspace) outcome(id string) string { return ws.get(id).Outcomes[0].Status }

// between puts a handler between gates that are yet to start and the service.
func (ws *gateWorkspace) between(handle func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	ws.url = servertest.Proxy(ws.T, ws.url, handle)
}

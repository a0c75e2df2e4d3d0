package gate_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/gate"
	"github.com/approvald/approvald/internal/gate/config"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

var shared servertest.Shared

// office is one test's workspace and shop, with the agent "billing" and the admin "dana".
type office struct {
	t         *testing.T
	service   *servertest.Server
	workspace string
	key       string
	dana      *approvald.Client
	shop      *shop
	log       transcript
	started   *gate.Gate
	tools     []gate.Tool
	stateDir  string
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

func newOffice(t *testing.T) *office {
	o := &office{t: t, service: shared.Join(t), workspace: "w" + strings.ToLower(rand.Text()), wait: servertest.Patience}
	o.stateDir = t.TempDir()
	o.key, o.shop = o.as(auth.Agent, "billing").Key, openShop(t)
	o.dana = must(approvald.New(o.service.URL, o.as(auth.Admin, "dana").Key))(t)
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(o.service.URL))(t))
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if o.down.Load() {
			o.turnedAway.Add(1)
			// The header spares the test the client's retries.
			w.Header().Set("Retry-After", "5")
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		if hold := o.hold.Load(); hold != nil {
			(*hold)(r)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	o.url = front.URL
	return o
}

// parallelOffice joins the service before it waits, which keeps that running between tests.
func parallelOffice(t *testing.T) *office {
	o := newOffice(t)
	t.Parallel()
	return o
}

// impatient has gates say almost at once that a call is pending.
func (o *office) impatient() *office {
	o.wait = time.Millisecond
	return o
}

func (o *office) as(role auth.Role, name string) *servertest.Client {
	return o.service.AsPrincipal(o.workspace, auth.Principal{Role: role, Name: name})
}

func (o *office) file(yaml string) string {
	path := filepath.Join(o.t.TempDir(), "gate.yaml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		o.t.Fatal(err)
	}
	return path
}

// fronting is a configuration for the shop alone.
func (o *office) fronting(kind, tools string) string {
	return fmt.Sprintf("upstreams:\n  shop: {%s, tools: {%s}}\n", o.shop.at(kind), tools)
}

// tryStart does all that comes before serving HTTP.
func (o *office) tryStart(yaml string) (*gate.Gate, error) {
	started, err := o.start(yaml)
	if err == nil {
		o.tools, err = started.Check(o.t.Context())
	}
	return started, err
}

func (o *office) start(yaml string) (*gate.Gate, error) {
	settings := must(config.Load(o.file(yaml)))(o.t)
	settings.Wait, settings.StateDir = o.wait, o.stateDir
	started, err := gate.Start(o.t.Context(), settings, gate.Options{
		URL: o.url, Key: o.key, Stderr: &o.log,
		CheckSchema: func(schema rawjson.Value) error { return new(argschema.Checker).Check(schema) },
	})
	if err == nil {
		o.started = started
		o.t.Cleanup(started.Close)
	}
	return started, err
}

func (o *office) serve(yaml string) (address string, stop func()) {
	started := must(o.tryStart(yaml))(o.t)
	listener := must(new(net.ListenConfig).Listen(o.t.Context(), "tcp", "127.0.0.1:0"))(o.t)
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { _ = started.Serve(ctx, listener) })
	stop = func() {
		cancel()
		serving.Wait()
	}
	o.t.Cleanup(stop)
	return "http://" + listener.Addr().String(), stop
}

func (o *office) approvals(statuses ...string) (all []*approvald.Approval) {
	for approval, err := range o.dana.List(o.t.Context(), approvald.ListOptions{Statuses: statuses}) {
		all = append(all, must(approval, err)(o.t))
	}
	return all
}

// pending waits for the one pending approval.
func (o *office) pending() *approvald.Approval {
	o.t.Helper()
	var open []*approvald.Approval
	servertest.Eventually(o.t, "a pending approval", func() bool {
		open = o.approvals("pending")
		return len(open) > 0
	})
	same(o.t, "pending approvals", len(open), 1)
	return open[0]
}

const (
	approve = `{"type":"approve"}`
	reject  = `{"type":"reject","message":"Not on a Friday."}`
)

func (o *office) tryDecide(id, decision string) error {
	_, err := o.dana.DecideJSON(o.t.Context(), id, []byte(`{"decisions":[`+decision+`]}`))
	return err
}

// decide answers the one pending approval, and returns its id.
func (o *office) decide(decision string) string {
	o.t.Helper()
	id := o.pending().ID
	return must(id, o.tryDecide(id, decision))(o.t)
}

func (o *office) get(id string) *approvald.Approval { return must(o.dana.Get(o.t.Context(), id))(o.t) }

func (o *office) outcome(id string) string { return o.get(id).Outcomes[0].Status }

func (o *office) policy(yaml string) {
	must(o.dana.ApplyPolicy(o.t.Context(), []byte(yaml), approvald.ApplyOptions{}))(o.t)
}

// reach brings one of an approval's deadlines forward to now.
func (o *office) reach(deadline, id string) {
	must(o.service.DB().Exec(o.t.Context(), `UPDATE approvals SET `+deadline+` = clock_timestamp() WHERE id = $1`, id))(o.t)
}

func (o *office) erase(id string) {
	same(o.t, "the erasure", o.as(auth.Admin, "dana").Do(http.MethodPost, "/v1/erasures", `{"approval_ids":["`+id+`"]}`).Status, http.StatusOK)
}

// between puts a handler between gates that are yet to start and the service.
func (o *office) between(handle func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	next := httputil.NewSingleHostReverseProxy(must(url.Parse(o.url))(o.t))
	next.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, next) }))
	o.t.Cleanup(proxy.Close)
	o.url = proxy.URL
}

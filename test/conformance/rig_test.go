//go:build e2e

package conformance

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

// A rig is all that surrounds one adapter: its driver's process, and a server that hands that its
// jobs and plays the model and the tool's backend. It runs one trial at a time.
type rig struct {
	t       *testing.T
	adapter adapter
	admin   *harness.Client
	env     []string

	endpoint   *harness.Endpoint
	deliveries chan harness.Delivery

	driver  *harness.Process
	jobs    chan job
	results chan result
	trial   atomic.Pointer[trial]
}

// A job is one call of the adapter. README.md describes its fields.
type job struct {
	Do        string   `json:"do"`
	ThreadID  string   `json:"thread_id"`
	Prompt    string   `json:"prompt"`
	Directory string   `json:"directory"`
	Options   object   `json:"options"`
	Retry     bool     `json:"retry"`
	Worker    bool     `json:"worker"`
	Subagent  bool     `json:"subagent"`
	Webhook   *webhook `json:"webhook"`
}

type webhook struct {
	Body    string            `json:"body"`
	Headers map[string]string `json:"headers"`
	Secret  string            `json:"secret"`
}

type result struct{ Status, Output, Error string }

func newRig(t *testing.T, adapter adapter, serviceURL, adminKey string) *rig {
	r := &rig{
		t: t, adapter: adapter, admin: harness.NewClient(t, serviceURL, adminKey),
		deliveries: make(chan harness.Delivery, 100), jobs: make(chan job), results: make(chan result, 1),
	}
	r.endpoint = harness.NewEndpoint(t, r.admin, func(_ context.Context, delivery harness.Delivery) int {
		r.deliveries <- delivery
		return http.StatusNoContent
	})
	server := httptest.NewServer(r.routes())
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	agent := r.admin.Post("/v1/keys", object{"role": "agent", "name": adapter.id})
	key := harness.Decode[struct{ Key string }](t, agent, http.StatusCreated).Key
	r.env = slices.Concat(environment(t, server.URL), []string{"APPROVALD_URL=" + serviceURL, "APPROVALD_KEY=" + key}, adapter.env)
	return r
}

func (r *rig) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /job", func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body) // Until then, the server cannot tell that the driver has gone.
		select {
		case next := <-r.jobs:
			writeJSON(w, http.StatusOK, next)
		case <-request.Context().Done():
		}
	})
	mux.HandleFunc("POST /result", func(_ http.ResponseWriter, request *http.Request) {
		var ended result
		if err := json.NewDecoder(request.Body).Decode(&ended); err != nil {
			r.t.Errorf("read the driver's result: %v", err)
		}
		r.results <- ended
	})
	mux.HandleFunc("POST /refund", func(w http.ResponseWriter, request *http.Request) { r.trial.Load().refund(w, request) })
	for pattern, write := range wires() {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, request *http.Request) { r.trial.Load().model.serve(w, request, write) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		// The rig is the driver's proxy too, so that telemetry is both stopped and noticed.
		if request.Method == http.MethodConnect || request.URL.IsAbs() {
			r.t.Errorf("the framework tried to reach %s", request.Host)
			http.Error(w, "The tests stay on loopback.", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, request)
	})
}

// spawn runs a program in its temporary home, since frameworks leave files where they run.
func (r *rig) spawn(t *testing.T, program string, args ...string) *harness.Process {
	words := slices.Concat([]string{"-c", `cd && exec "$@"`, "sh"}, r.adapter.runtime.command(t, program), args)
	return harness.Spawn(t, r.env, "sh", words...)
}

func (r *rig) runningDriver() *harness.Process {
	if r.driver == nil {
		r.driver = r.spawn(r.t, r.adapter.runtime.driverProgram, r.adapter.driver...)
	}
	return r.driver
}

// endDriver leaves the next job to a new process.
func (r *rig) endDriver() {
	if r.driver != nil {
		r.driver.Stop()
		r.driver = nil
	}
	for len(r.results) > 0 {
		<-r.results
	}
}

// try runs one check, and then holds what happened against the invariant.
func (r *rig) try(t *testing.T, check func(*trial)) {
	current := &trial{
		T: t, rig: r,
		job:     job{ThreadID: "order-" + rand.Text(), Prompt: "Refund the orders.", Directory: t.TempDir(), Options: object{}},
		earlier: len(r.approvals(t)), answers: map[string][]object{}, reviewed: map[string]bool{},
	}
	r.trial.Store(current)
	defer func() {
		current.checkOutcomes()
		if current.isBusy { // A failure cut the job short, and the next trial must not wait for it.
			r.endDriver()
		}
	}()
	check(current)
}

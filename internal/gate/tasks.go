package gate

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	maxTasks = 1000
	// A task is kept from when it was last asked after, for as long as its client wants within these.
	shortestKeep = time.Hour
	longestKeep  = 24 * time.Hour
	// taskPace keeps a task whose client is waiting for the result from trying in a tight loop.
	taskPace = 100 * time.Millisecond
)

// tasks are one session's, oldest first.
type tasks struct {
	mu  sync.Mutex
	all []*task
}

// add makes room by forgetting the oldest task that has ended.
func (ts *tasks) add(r *request) (*task, error) {
	now := time.Now()
	wanted, _ := r.params.Get("task", "ttl").Int()
	t := &task{
		id: rand.Text(), request: r, created: now, updated: now, touched: now, pollInterval: protocol.Encode(1000),
		keepFor: max(time.Duration(min(wanted, longestKeep.Milliseconds()))*time.Millisecond, shortestKeep),
		started: make(chan struct{}), done: make(chan struct{}), polled: make(chan struct{}, 1), questions: map[string]*taskQuestion{},
	}
	t.start = sync.OnceFunc(func() { close(t.started) })
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if len(ts.all) >= maxTasks {
		oldest := slices.IndexFunc(ts.all, func(t *task) bool { return isClosed(t.done) })
		if oldest < 0 {
			return nil, protocol.Errorf(jsonrpc.CodeInternalError, "%d tasks are open already", maxTasks)
		}
		ts.all[oldest].expiry.Stop()
		ts.all = slices.Delete(ts.all, oldest, oldest+1)
	}
	ts.all = append(ts.all, t)
	return t, nil
}

func (ts *tasks) remove(t *task) {
	t.expiry.Stop()
	t.cancel(nil)
	ts.mu.Lock()
	defer ts.mu.Unlock()
	ts.all = slices.DeleteFunc(ts.all, func(other *task) bool { return other == t })
}

// execute answers a request with the result of its work, or with its task if the work starts that. The
// work then goes on for as long as life. The task may be nil.
func (ts *tasks) execute(ctx, life context.Context, t *task, work func(context.Context) (rawjson.Value, error)) (rawjson.Value, error) {
	if t == nil {
		return work(ctx)
	}
	var working context.Context
	working, t.cancel = context.WithCancelCause(life)
	t.expiry = time.AfterFunc(longestKeep, func() { ts.remove(t) })
	go func() { t.finish(work(working)) }()
	select {
	case <-t.started:
	case <-t.done:
	case <-ctx.Done():
		ts.remove(t)
		return nil, ctx.Err()
	}
	if !t.isStarted() {
		ts.remove(t)
		return t.result, t.err
	}
	t.expiry.Reset(t.keepFor)
	return t.announcement(), nil
}

func (ts *tasks) close() {
	for _, t := range ts.started() {
		ts.remove(t)
	}
}

func (ts *tasks) started() []*task {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(ts.all), func(t *task) bool { return !t.isStarted() })
}

// serve answers the requests that begin with tasks/.
func (ts *tasks) serve(ctx context.Context, r *request) (rawjson.Value, error) {
	methods := []string{"tasks/get", "tasks/cancel", "tasks/list", "tasks/result"}
	known := ts.started()
	if r.client.Stateless() {
		methods = []string{"tasks/get", "tasks/cancel", "tasks/update"}
	}
	switch {
	case !slices.Contains(methods, r.Method):
		return nil, protocol.MethodNotFound()
	case r.client.Stateless() && !takesTasks(r.client):
		return nil, &protocol.Error{Code: protocol.CodeMissingCapability, Message: "Missing required client capability",
			Data: json.RawMessage(`{"requiredCapabilities":{"extensions":{"` + protocol.TasksExtension + `":{}}}}`)}
	case r.Method == "tasks/list":
		states := []rawjson.Value{}
		for _, t := range known {
			states = append(states, t.state())
		}
		return protocol.Object("tasks", states), nil
	}
	id := protocol.Text(r.params, "taskId")
	found := slices.IndexFunc(known, func(t *task) bool { return t.id == id })
	if found < 0 {
		return nil, protocol.InvalidParams("there is no task %s", problem.Quote(id))
	}
	switch t := known[found]; r.Method {
	case "tasks/get":
		t.poll(0)
		return t.state(), nil
	case "tasks/update":
		t.answer(r.params.Get("inputResponses"))
		return protocol.Empty, nil
	case "tasks/result":
		return t.awaitResult(ctx)
	default:
		return t.stop()
	}
}

// poll notes that the client is still there, and how many more of its requests now wait for the result.
func (t *task) poll(readers int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.readers += readers
	t.touched = time.Now()
	t.expiry.Reset(t.keepFor)
	if t.readers > 0 {
		t.expiry.Stop()
	}
	if readers >= 0 {
		select {
		case t.polled <- struct{}{}:
		default:
		}
	}
}

func (t *task) awaitResult(ctx context.Context) (rawjson.Value, error) {
	t.poll(1)
	defer t.poll(-1)
	select {
	case <-t.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if t.err != nil {
		return nil, t.err
	}
	return t.mark(t.result), nil
}

func (t *task) stop() (rawjson.Value, error) {
	ended := isClosed(t.done)
	t.finish(nil, errTaskCancelled)
	t.cancel(errTaskCancelled)
	switch {
	case t.request.client.Stateless():
		return protocol.Empty, nil
	case ended:
		return nil, protocol.InvalidParams("the task has ended already")
	}
	return t.state(), nil
}

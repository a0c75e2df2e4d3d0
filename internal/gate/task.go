package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	working       = "working"
	inputRequired = "input_required"
	completed     = "completed"
	failed        = "failed"
	cancelled     = "cancelled"
)

var errTaskCancelled = errors.New("the task was cancelled")

// task is a tool's call that its client asks after. It stands for the wait for an approval, for an
// upstream's own task, or for one and then the other. It is unknown to its client until it is started.
type task struct {
	id      string
	request *request
	created time.Time
	// keepFor is how long it lasts when nobody asks after it.
	keepFor time.Duration
	cancel  context.CancelCauseFunc
	expiry  *time.Timer
	// waited means that it has had to wait for people. Only its own work touches it.
	waited bool

	start                 func()
	started, done, polled chan struct{}

	mu                  sync.Mutex
	updated, touched    time.Time
	message             string
	pollInterval        rawjson.Value
	readers, openInputs int
	// questions are open to a stateless client. Their names are never used twice.
	questions map[string]*taskQuestion
	// mirrored is the last state of the upstream's own task, if there is one that may be told of.
	mirrored   rawjson.Value
	shownInput bool
	// status is empty until the task has ended.
	status string
	result rawjson.Value
	err    error
}

type taskQuestion struct {
	request rawjson.Value
	answer  chan rawjson.Value
}

// isStarted is false for a nil task.
func (t *task) isStarted() bool { return t != nil && isClosed(t.started) }

func (t *task) mark(body rawjson.Value) rawjson.Value {
	return protocol.SetMeta(body, protocol.MetaTask, protocol.Object("taskId", t.id))
}

// paramsFor says with what an upstream may make a task of a tool's call, and is nil if it may not.
func (t *task) paramsFor(called *tool, asClientDid bool) rawjson.Value {
	asked := t.request.params.Get("task")
	if asClientDid && asked != nil || called.taskSupport() == "required" || called.taskSupport() == "optional" && asked != nil ||
		greetingOf(called.link).Revision >= protocol.Stateless {
		return protocol.Without(asked)
	}
	return nil
}

// change tells a client with a session of any difference that it makes.
func (t *task) change(do func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	status := t.statusLocked()
	message := t.message
	if t.status != "" {
		return
	}
	do()
	if status == t.statusLocked() && message == t.message {
		return
	}
	t.updated = time.Now()
	if t.isStarted() && !t.request.client.Stateless() {
		t.request.Session.Notify(nil, "notifications/tasks/status", t.stateLocked())
	}
}

func (t *task) statusLocked() string {
	needsInput := t.openInputs > 0
	if t.mirrored != nil && !t.request.client.Stateless() {
		needsInput = t.shownInput
	}
	if t.status == "" && needsInput {
		return inputRequired
	}
	return cmp.Or(t.status, working)
}

// mirror follows an upstream's task. A nil state says only that there is one.
func (t *task) mirror(state rawjson.Value) {
	t.change(func() {
		// The answer to a poll may come after a newer notification.
		if state != nil && protocol.Text(state, "lastUpdatedAt") < protocol.Text(t.mirrored, "lastUpdatedAt") {
			return
		}
		// An end is told by finish, which has the result.
		t.mirrored = state
		if !slices.Contains([]string{completed, failed, cancelled}, protocol.Text(state, "status")) {
			t.message = protocol.Text(state, "statusMessage")
			t.shownInput = protocol.Text(state, "status") == inputRequired
		}
		for _, key := range []string{"pollInterval", "pollIntervalMs"} {
			if interval := state.Get(key); interval.Kind() == rawjson.Number {
				t.pollInterval = interval
			}
		}
	})
	t.start()
}

func (t *task) wait(approvalID string) {
	t.waited = true
	if approvalID != "" {
		t.change(func() { t.message = "Waiting for a decision on " + approvalID })
	}
	t.start()
}

func (t *task) stopWaiting() {
	t.change(func() { t.message = protocol.Text(t.mirrored, "statusMessage") })
}

// awaitPoll returns when the client next asks after the task, or at once if it is waiting for the result.
func (t *task) awaitPoll(ctx context.Context) error {
	select {
	case <-t.polled:
	default:
	}
	t.mu.Lock()
	var waiting <-chan time.Time
	if t.readers > 0 {
		waiting = time.After(taskPace)
	}
	t.mu.Unlock()
	select {
	case <-waiting:
	case <-t.polled:
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

func (t *task) needsInput() (done func()) {
	t.change(func() { t.openInputs++ })
	return func() { t.change(func() { t.openInputs-- }) }
}

// ask puts questions to a stateless client, which finds them in the task's state.
func (t *task) ask(ctx context.Context, requests rawjson.Value) (rawjson.Value, error) {
	open := map[string]*taskQuestion{}
	t.mu.Lock()
	for name, request := range requests.Members() {
		open[name] = &taskQuestion{request: request, answer: make(chan rawjson.Value, 1)}
		shown := name
		for t.questions[shown] != nil {
			shown = fmt.Sprint(shown, "-", len(t.questions))
		}
		t.questions[shown] = open[name]
	}
	t.mu.Unlock()
	defer t.needsInput()()
	defer func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, question := range open {
			question.request = nil
		}
	}()
	responses := protocol.Empty
	for name := range requests.Members() {
		select {
		case response := <-open[name].answer:
			responses = responses.With(name, response)
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return responses, nil
}

func (t *task) answer(responses rawjson.Value) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for name, response := range responses.Members() {
		if open := t.questions[name]; open != nil && open.request != nil {
			open.request = nil
			open.answer <- response
		}
	}
}

// finish takes only the first word. With a session a tool error fails a task, and without one it does not.
func (t *task) finish(result rawjson.Value, err error) {
	t.change(func() {
		t.result = result
		t.err = err
		t.status = completed
		t.message = protocol.Text(t.mirrored, "statusMessage")
		endedAs := protocol.Text(t.mirrored, "status")
		isNotice := result.Get("_meta", noticeKey) != nil && protocol.IsTrue(result, "isError")
		switch {
		case errors.Is(err, errTaskCancelled) || endedAs == cancelled:
			t.status = cancelled
		case err != nil, !t.request.client.Stateless() && protocol.IsTrue(result, "isError") && (isNotice || endedAs != completed):
			t.status = failed
		}
		// Some clients never fetch the result of a task that has failed.
		if isNotice {
			t.message = protocol.Text(append(protocol.Items(result.Get("content")), nil)[0], "text")
		}
		close(t.done)
	})
}

package gate

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

// run is a claimed call at its upstream. It outlives its client's request, since a cancelled request
// gets no answer and its outcome would be lost. Calls wait for it, one at a time, until one hears its end.
type run struct {
	claimed *approvald.Approval
	args    rawjson.Value
	edited  bool
	cancel  context.CancelFunc
	isTask  atomic.Bool
	// stopping is closed once no call can bring an answer any more.
	stopping <-chan struct{}
	// request is the last that waited for it.
	request atomic.Pointer[request]
	// abandoned cancels a run that nobody waits for. Only the lock's holder touches it.
	abandoned *time.Timer

	// question is what the upstream has asked of a stateless client, which answers by calling again.
	mu       sync.Mutex
	question *question
	asked    chan struct{}

	done   chan struct{}
	result rawjson.Value
	err    error
	// inReview means that the result has gone to the outbox.
	inReview bool
}

type question struct {
	requests rawjson.Value
	state    string
	answers  chan rawjson.Value
}

func newRun(claimed *approvald.Approval, first *request, cancel context.CancelFunc, stopping <-chan struct{}) *run {
	r := &run{
		claimed: claimed, args: rawjson.Value(claimed.ActionRequests[0].Args), cancel: cancel, stopping: stopping,
		asked: make(chan struct{}, 1), done: make(chan struct{}),
	}
	if decision := claimed.Decisions[0]; decision.Type == approvald.Edit {
		r.edited = true
		r.args = rawjson.Value(decision.EditedAction.Args)
	}
	r.request.Store(first)
	return r
}

func (r *run) Notify(method string, params rawjson.Value) { r.request.Load().Notify(method, params) }

func (r *run) Ask(ctx context.Context, requests rawjson.Value) (rawjson.Value, error) {
	if waiting := r.request.Load(); waiting.canAsk() {
		r.signalAsked()
		return waiting.Ask(ctx, requests)
	}
	open := &question{requests: requests, state: rand.Text(), answers: make(chan rawjson.Value, 1)}
	r.mu.Lock()
	r.question = open
	r.mu.Unlock()
	r.signalAsked()
	select {
	case responses := <-open.answers:
		return responses, nil
	case <-r.stopping:
		return nil, errors.New("the gate is stopping")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *run) signalAsked() {
	select {
	case r.asked <- struct{}{}:
	default:
	}
}

func (r *run) openQuestion() *question {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.question
}

// answer reports whether the run, which may be nil, was waiting for these responses.
func (r *run) answer(state string, responses rawjson.Value) bool {
	if r == nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.question == nil || r.question.state != state {
		return false
	}
	r.question.answers <- responses
	r.question = nil
	return true
}

// awaitRun waits for the run that the lock holds. If the client may soon give up, it is told in time to
// call again, or the result would go to nobody and the retry would ask for a second run.
func (c *call) awaitRun(ctx context.Context, hurried bool) (rawjson.Value, error) {
	r := c.lock.run
	if r.abandoned != nil {
		r.abandoned.Stop()
	}
	if c.request.task != nil {
		c.request.task.stopWaiting()
	}
	var timeIsUp <-chan struct{}
	if hurried && c.request.task == nil {
		timeIsUp = c.startCtx.Done()
	}
	if r.request.Swap(c.request) != c.request || c.tool.ReviewResult {
		defer c.request.reportProgress("Running")()
	}
	for !isClosed(r.done) || ctx.Err() != nil {
		if open := r.openQuestion(); open != nil && ctx.Err() == nil {
			if !c.request.canAsk() {
				c.leaveRun(ctx)
				c.parkRun(open.state)
				return protocol.Object("resultType", "input_required", "inputRequests", open.requests, "requestState", open.state), nil
			}
			responses, _ := c.request.Ask(ctx, open.requests) // With none, the upstream asks again or gives up.
			r.answer(open.state, responses)
		}
		select {
		case <-r.done:
			if ctx.Err() == nil {
				continue
			}
		case <-r.asked:
			timeIsUp = nil // A client that is asked something would have taken as long without the gate.
			continue
		case <-timeIsUp:
		case <-ctx.Done():
		}
		c.leaveRun(ctx)
		return nil, &notice{Code: codePending, Reason: "running", ApprovalID: r.claimed.ID, text: "This call is approved, and is running. " + callAgain}
	}
	c.lock.run = nil
	if r.inReview {
		return c.awaitResultReview(ctx, r)
	}
	return r.result, r.err
}

func (c *call) leaveRun(ctx context.Context) {
	r := c.lock.run
	if errors.Is(context.Cause(ctx), errTaskCancelled) && r.isTask.Load() {
		r.cancel()
		c.lock.run = nil
		return
	}
	r.abandoned = time.AfterFunc(c.timeout(), r.cancel)
}

// parkRun moves the run to a lock that only the answer to its question finds. An identical call is
// then one of its own, which neither takes the question over nor waits for an answer that may never come.
func (c *call) parkRun(state string) {
	aside, leave := c.gate.locks.join(c.thread+state, c.gate.config.ValidFor)
	defer leave()
	aside.run = c.lock.run
	c.lock.run = nil
}

package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	usualPoll    = time.Second
	shortestPoll = 20 * time.Millisecond
	// missedPolls is how many polls in a row may fail before a task is given up.
	missedPolls = 30
)

func pollInterval(milliseconds rawjson.Value) time.Duration {
	if asked, ok := milliseconds.Int(); ok {
		return max(time.Duration(min(asked, time.Hour.Milliseconds()))*time.Millisecond, shortestPoll)
	}
	return usualPoll
}

// awaitTask follows a task of a server with a handshake, which has a request that waits for the result.
func (c *Conn) awaitTask(ctx context.Context, open *openRequest, task rawjson.Value) (rawjson.Value, error) {
	c.mu.Lock()
	open.taskID = protocol.Text(task, "taskId")
	c.mu.Unlock()
	named := protocol.Object("taskId", task.Get("taskId"))
	defer c.cancelIfLeft(ctx, named)
	look := func(ctx context.Context) {
		if state, err := c.call(ctx, "tasks/get", named); err == nil {
			open.OnTask(state)
		}
	}
	open.OnTask(task)
	polling, stop := context.WithCancel(ctx)
	var poller sync.WaitGroup
	poller.Go(func() {
		for pause(polling, pollInterval(task.Get("pollInterval"))) == nil {
			look(polling)
		}
	})
	result, err := c.call(ctx, "tasks/result", named)
	stop()
	poller.Wait()
	lastLook, cancel := context.WithTimeout(ctx, noticeTimeout)
	defer cancel()
	look(lastLook)
	return result, err
}

// pollTask follows a task of a stateless server, and cancels it if it cannot see it to its end.
func (c *Conn) pollTask(ctx context.Context, open *openRequest, client protocol.Client, task rawjson.Value) (rawjson.Value, error) {
	named := withClient(protocol.Object("taskId", task.Get("taskId")), client)
	open.OnTask(task)
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	input := &taskInput{conn: c, request: open, named: named, giveUp: giveUp, withdraw: func() {}}
	for missed := 0; ctx.Err() == nil; _ = pause(ctx, pollInterval(task.Get("pollIntervalMs"))) {
		state, err := c.call(ctx, "tasks/get", named)
		if refusal, _ := errors.AsType[*protocol.Error](err); err != nil {
			if missed++; missed > missedPolls || c.life.Err() != nil || refusal != nil && refusal.Code == jsonrpc.CodeInvalidParams {
				giveUp(errors.New("its task can no longer be found"))
			}
			continue
		}
		task = state
		missed = 0
		open.OnTask(task)
		switch protocol.Text(task, "status") {
		case "completed":
			return protocol.Without(task.Get("result")), nil
		case "failed":
			failure := &protocol.Error{Message: "the task failed"}
			_ = json.Unmarshal(task.Get("error"), failure)
			return nil, failure
		case "cancelled":
			return nil, errors.New("its task was cancelled")
		}
		input.follow(ctx, task.Get("inputRequests"))
	}
	c.cancelIfLeft(ctx, named)
	return nil, context.Cause(ctx)
}

// taskInput gets a task the input that it asks for, beside the polling, since it may go on without.
type taskInput struct {
	conn     *Conn
	request  *openRequest
	named    rawjson.Value
	giveUp   context.CancelCauseFunc
	withdraw context.CancelFunc

	mu     sync.Mutex
	asking bool
	rounds int
	// answered are left out, since a server may go on listing a request for a while after it has the answer.
	answered []string
}

func (t *taskInput) follow(ctx context.Context, requests rawjson.Value) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch open := protocol.Without(requests, t.answered...); {
	case len(open) == len(protocol.Empty):
		t.withdraw()
	case t.asking:
	case t.rounds == maxRounds:
		t.giveUp(errTooManyRounds)
	default:
		var asking context.Context
		asking, t.withdraw = context.WithCancel(ctx)
		t.asking = true
		t.rounds++
		go t.ask(ctx, asking, open)
	}
}

// ask leaves a question open if the server does not take its answer.
func (t *taskInput) ask(ctx, asking context.Context, requests rawjson.Value) {
	responses, err := t.request.askForInput(asking, requests)
	if err == nil {
		_, err = t.conn.call(ctx, "tasks/update", t.named.With("inputResponses", responses))
	} else if asking.Err() == nil {
		t.giveUp(err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.asking = false
	if err == nil {
		for name := range responses.Members() {
			t.answered = append(t.answered, name)
		}
	}
}

func (c *Conn) cancelIfLeft(ctx context.Context, named rawjson.Value) {
	if ctx.Err() != nil {
		ctx, cancel := context.WithTimeout(c.life, noticeTimeout)
		defer cancel()
		_, _ = c.call(ctx, "tasks/cancel", named) // It may have ended meanwhile.
	}
}

package upstream

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/rawjson"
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
func (c *Conn) awaitTask(ctx context.Context, e *exchange, task rawjson.Value) (rawjson.Value, error) {
	c.mu.Lock()
	e.taskID = protocol.Text(task, "taskId")
	c.mu.Unlock()
	named := protocol.Object("taskId", task.Get("taskId"))
	defer c.cancelIfLeft(ctx, named)
	look := func(ctx context.Context) {
		if state, err := c.call(ctx, "tasks/get", named); err == nil {
			e.OnTask(state)
		}
	}
	e.OnTask(task)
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

// pollTask follows a task of a stateless server.
func (c *Conn) pollTask(ctx context.Context, e *exchange, client protocol.Client, task rawjson.Value) (rawjson.Value, error) {
	named := withClient(protocol.Object("taskId", task.Get("taskId")), client)
	defer c.cancelIfLeft(ctx, named)
	e.OnTask(task)
	var answered []string
	for missed := 0; ; {
		state, err := c.call(ctx, "tasks/get", named)
		if _, refused := errors.AsType[*protocol.Error](err); refused || err != nil && (missed == missedPolls || c.life.Err() != nil) {
			return nil, errors.New("its task can no longer be found")
		}
		if missed++; err == nil {
			task, missed = state, 0
			e.OnTask(task)
		}
		switch protocol.Text(state, "status") {
		case "completed":
			return protocol.Without(task.Get("result")), nil
		case "failed":
			failure := &protocol.Error{Message: "the task failed"}
			_ = json.Unmarshal(task.Get("error"), failure)
			return nil, failure
		case "cancelled":
			return nil, errors.New("its task was cancelled")
		case "input_required":
			// A server may go on listing a request for a while after it has the answer.
			responses, err := e.askForInput(ctx, protocol.Without(task.Get("inputRequests"), answered...))
			if responses != nil {
				_, err = c.call(ctx, "tasks/update", named.With("inputResponses", responses))
			}
			if err != nil {
				return nil, errors.New("its task did not get the input that it asked for")
			}
			for name := range responses.Members() {
				answered = append(answered, name)
			}
		}
		if err := pause(ctx, pollInterval(task.Get("pollIntervalMs"))); err != nil {
			return nil, err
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

package gate

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/gate/upstream"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

const (
	// reportFor is how long an outcome is sent again to a service that is away.
	reportFor  = time.Hour
	retryEvery = time.Second
)

func (c *call) claimAndRun(ctx context.Context, closed *approvald.Approval) (rawjson.Value, error) {
	// A denial needs no upstream, and can never turn into a grant.
	if !grants(closed) {
		_, err := c.claim(callStage, closed)
		return nil, err
	}
	conn, err := c.readyConn(closed.ID)
	if err != nil && c.startCtx.Err() != nil {
		return nil, callStage.notice(codePending, callStage.name, closed.ID, "This call is approved, and its server is not ready yet.", callAgain)
	}
	if err != nil {
		return nil, unavailable(closed.ID, err.Error())
	}
	claimed, err := c.claim(callStage, closed)
	if err != nil {
		conn.Release()
		return nil, err
	}
	running, cancel := context.WithCancel(c.gate.life)
	r := newRun(claimed, c.request, cancel, c.gate.serving.Done())
	c.lock.run = r
	c.gate.work.Go(func() {
		defer cancel()
		result, err := conn.Do(running, c.upstreamRequest(r))
		conn.Release()
		c.finishRun(r, result, err)
	})
	return c.awaitRun(ctx, c.waitIsGuessed && time.Since(c.began) > noticeableWait)
}

// readyConn makes sure of the tool before its approval is spent, since people take minutes.
func (c *call) readyConn(approvalID string) (*upstream.Conn, error) {
	link := c.tool.link
	if asked := time.Now(); !c.catalog.listedFor(approvalID, link) {
		if err := c.refresh(c.startCtx, c.request.client, requestTimeout, link); err != nil {
			c.catalog.awaitFor(approvalID, asked)
			return nil, err
		}
	}
	switch now, fault := c.catalog.find(c.tool.listedName); {
	case fault != "":
		return nil, errors.New(fault)
	case now == nil || now.link != link:
		return nil, errors.New("its upstream no longer has it")
	case now.fingerprint != c.tool.fingerprint:
		return nil, errors.New("its input schema has changed since it was approved, so the same call would ask again")
	}
	conn, err := link.Acquire(c.startCtx)
	if err != nil {
		return nil, err
	}
	if err := conn.Settled(c.startCtx); err != nil {
		conn.Release()
		return nil, err
	}
	return conn, nil
}

// upstreamRequest passes on nothing that the reviewer did not see.
func (c *call) upstreamRequest(r *run) upstream.Request {
	request := upstream.Request{
		Method: "tools/call", Params: protocol.Object("name", rawjson.Text(c.tool.name), "arguments", r.args),
		Client: c.request.client, Listener: r, Schema: c.tool.inputSchema(), Private: c.tool.ReviewResult,
	}
	if token := c.request.progressToken(); token != nil {
		request.Params = protocol.SetMeta(request.Params, "progressToken", token)
	}
	if task := c.request.task; task != nil {
		request.Task = task.paramsFor(c.tool, false)
		request.OnTask = func(state rawjson.Value) {
			r.isTask.Store(true)
			if c.tool.ReviewResult { // Its state could tell of its result.
				state = nil
			}
			if waiting := r.request.Load().task; waiting != nil {
				waiting.mirror(state)
			}
		}
	}
	return request
}

// finishRun reports how a run ended, and leaves in it what its client is to be told.
func (c *call) finishRun(r *run, result rawjson.Value, err error) {
	outcome := approvald.OutcomeReport{Status: approvald.OutcomeSucceeded}
	switch refusal, refused := errors.AsType[*protocol.Error](err); {
	case refused:
		outcome = approvald.OutcomeReport{Status: approvald.OutcomeFailed, Detail: fmt.Sprintf("The server answered with error %d.", refusal.Code)}
		// As a result it can be reviewed, and can carry the news of an edit. But on these two a client must act.
		result = errorResult(fmt.Sprintf("The server answered with error %d: %s", refusal.Code, refusal.Message))
		if refusal.Code == protocol.CodeURLElicitation || refusal.Code == protocol.CodeMissingCapability {
			r.err = refusal
		}
	case err != nil:
		c.gate.log.Error("a run's outcome is unknown", "tool", c.tool.name, "approval", r.claimed.ID, "cause", err)
		r.err = unknownOutcome(r)
		close(r.done)
		return
	case protocol.IsTrue(result, "isError"):
		outcome = approvald.OutcomeReport{Status: approvald.OutcomeFailed, Detail: "The tool returned an error."}
	}
	result = fromUpstream(result)
	if c.tool.ReviewResult {
		// First of all, so that a retry which finds the run over also finds its result.
		r.err = nil
		r.inReview = true
		outcome.Detail = "" // The caller can read the outcome.
		awaitBriefly(c.outbox.add(c.resultRequest(r, result)).done)
	} else if r.edited {
		r.result = tellOfEdit(result, r.claimed.ID, r.args)
	} else {
		r.result = result
	}
	reported := make(chan struct{})
	c.gate.work.Go(func() {
		defer close(reported)
		c.report(r.claimed, outcome)
	})
	awaitBriefly(reported)
	close(r.done)
}

// awaitBriefly keeps things in order while the service is well, and holds up no result while it is not.
func awaitBriefly(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(grace):
	}
}

// report never fails the call, which would invite a second run.
func (c *call) report(claimed *approvald.Approval, outcome approvald.OutcomeReport) {
	ctx, cancel := context.WithTimeout(c.gate.life, reportFor)
	defer cancel()
	err := retry(ctx, func() error {
		_, err := c.service.Report(ctx, claimed, outcome)
		return err
	})
	if err != nil {
		c.gate.log.Error("an outcome was not reported, and stays unknown", "approval", claimed.ID, "outcome", outcome.Status, "cause", err)
	}
}

// retry repeats a call until the service answers it for good, or ctx ends.
func retry(ctx context.Context, request func() error) error {
	for {
		err := request()
		if err == nil || !isTransient(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(retryEvery):
		}
	}
}

func isTransient(err error) bool {
	return isUnreachable(err) && !isTooLarge(err) || approvald.HasCode(err, "rate_limited") || approvald.HasCode(err, "too_many_pending")
}

func isTooLarge(err error) bool {
	reply, answered := errors.AsType[*approvald.Error](err)
	return answered && reply.StatusCode == http.StatusRequestEntityTooLarge
}

func isUnreachable(err error) bool {
	reply, answered := errors.AsType[*approvald.Error](err)
	return !answered || reply.Code == "" || reply.StatusCode >= 500
}

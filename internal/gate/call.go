package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

// call is one attempt at a gated tool: it asks for approval, waits, claims the answer and runs the tool.
//
// People take longer than most MCP clients will wait. So an attempt often ends in a notice that says to
// call again, and the next attempt with the same arguments goes on from there. Its error is a *notice,
// unless it must be a JSON-RPC error.
type call struct {
	*session
	request *request
	tool    *tool
	args    rawjson.Value
	thread  string
	lock    *callLock
	// waitIsGuessed means that the client may give up without a word, soon after startCtx ends.
	waitIsGuessed bool
	// waitCtx ends when the call should stop waiting for people. startCtx ends a little later, and
	// from then on the call starts nothing, since its client may have left.
	waitCtx, startCtx context.Context
	began, lockedAt   time.Time
}

func (s *session) gateCall(ctx context.Context, r *request, t *tool, args rawjson.Value) (rawjson.Value, error) {
	c := call{session: s, request: r, tool: t, args: args, thread: threadOf(s.key, t, args), began: r.Arrived}
	switch {
	case r.task != nil:
		return c.asTask(ctx)
	case t.taskSupport() == "required":
		return nil, unavailable("", "it can only be called as a task")
	}
	var wait time.Duration
	wait, c.waitIsGuessed = s.gate.waitFor(r.client)
	return c.attempt(ctx, wait)
}

// threadOf names a call by what it would do, and where, so that any gate finds its approval again.
// The name is keyed, since reviewers see it and could otherwise guess at masked arguments.
func threadOf(key string, t *tool, args rawjson.Value) string {
	to := t.link
	place := []any{to.Command, to.Dir, to.Env}
	if to.URL != "" {
		place = []any{to.URL, to.Headers}
	}
	return fmt.Sprintf("mcp-%x", keyedHash(key, to.Name, place, t.name, args.Canonical())[:16])
}

// asTask makes attempts in its client's place, each one only when that has just asked after the task. So
// nothing runs for a client that has left.
func (c call) asTask(ctx context.Context) (rawjson.Value, error) {
	task := c.request.task
	if !c.request.client.Stateless() { // It has asked for a task, and gets one whatever happens.
		defer task.start()
		defer time.AfterFunc(shortWait/2, task.start).Stop()
	}
	for ; ; c.began = time.Now() {
		result, err := c.attempt(ctx, 0)
		reply, _ := errors.AsType[*notice](err)
		if reply == nil || c.gate.serving.Err() != nil || reply.Code != codePending && (reply.Reason != reasonUnreachable || !task.waited) {
			return result, err
		}
		task.wait(reply.ApprovalID)
		if reply.ApprovalID != "" && reply.Reason != reasonBusy {
			_, _ = c.service.Wait(ctx, reply.ApprovalID) // The next attempt finds out how it stands.
		}
		if err := task.awaitPoll(ctx); err != nil {
			return nil, err
		}
	}
}

func (c call) attempt(ctx context.Context, wait time.Duration) (rawjson.Value, error) {
	if !c.gate.beginWork() {
		return nil, unavailable("", "the gate is stopping")
	}
	defer c.gate.work.Done()
	waitCtx, stop := context.WithDeadline(ctx, c.began.Add(wait))
	defer stop()
	defer context.AfterFunc(c.gate.serving, stop)()
	startCtx, cancel := context.WithDeadline(ctx, c.began.Add(timeFor(wait)))
	defer cancel()
	c.waitCtx = waitCtx
	c.startCtx = startCtx

	state := protocol.Text(c.request.params, "requestState")
	var leave func()
	c.lock, leave = c.gate.locks.join(c.thread+state, c.gate.config.ValidFor)
	defer leave()
	if !c.lock.acquire(waitCtx, c.request) {
		id, _ := c.lock.approvalID.Load().(string)
		return nil, &notice{Code: codePending, Reason: reasonBusy, ApprovalID: id, text: "An identical call is still waiting or running. " + callAgain}
	}
	defer c.lock.release()
	c.lockedAt = time.Now()
	if state != "" && !c.lock.run.answer(state, c.request.params.Get("inputResponses")) && !c.request.task.isStarted() {
		return nil, protocol.InvalidParams("this requestState belongs to no run of this call, or has been used")
	}
	return c.resume(ctx)
}

// resume goes on from wherever an earlier attempt has left off.
func (c *call) resume(ctx context.Context) (rawjson.Value, error) {
	if c.lock.run != nil && c.request.runApprovalID == "" {
		return c.awaitRun(ctx, c.request.params.Get("requestState") == nil)
	}
	if held := c.heldClaim(); held != nil && (held.stage == resultStage || c.request.runApprovalID == "") {
		return c.use(ctx, held.stage, held.closed)
	}
	if c.tool.ReviewResult {
		if result, found, err := c.pickUpResult(ctx); found {
			return result, err
		}
	}
	if c.request.runApprovalID != "" { // One request never has two runs, whatever has become of its result.
		return nil, resultStage.notice(codeWithheld, "superseded", c.request.runApprovalID,
			"The review of the result was erased, or an identical call has collected it.")
	}
	asked, err := c.ask()
	if err != nil {
		return nil, c.failed(callStage, "", err)
	}
	return c.awaitAndUse(ctx, callStage, asked)
}

func (c *call) awaitAndUse(ctx context.Context, s stage, approval *approvald.Approval) (rawjson.Value, error) {
	closed, err := c.await(s, approval)
	if err != nil {
		return nil, withEditNotice(s, approval, err)
	}
	return c.use(ctx, s, closed)
}

func (c *call) use(ctx context.Context, s stage, closed *approvald.Approval) (rawjson.Value, error) {
	if s == resultStage {
		return c.release(closed)
	}
	return c.claimAndRun(ctx, closed)
}

func (c *call) timeout() time.Duration { return cmp.Or(c.tool.Timeout, c.gate.config.Timeout) }

// failed logs the cause, which a notice leaves out since it names the service's address.
func (c *call) failed(s stage, id string, err error) *notice {
	if c.startCtx.Err() != nil && time.Since(c.lockedAt) < serviceRetryWindow {
		return s.pending(id) // The service had too little time to be blamed.
	}
	if !errors.Is(c.startCtx.Err(), context.Canceled) {
		c.gate.log.Warn("a gated call was stopped", "tool", c.tool.name, "approval", id, "cause", err)
	}
	return s.failure(id, err)
}

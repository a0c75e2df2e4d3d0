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

// call is one attempt at a gated tool. Its error is a *notice, unless it must be a JSON-RPC error.
type call struct {
	*session
	request *request
	tool    *tool
	args    rawjson.Value
	thread  string
	turn    *turn
	// guessed means that the client may give up without a word, soon after inTime ends.
	guessed bool
	// patience ends when the call should stop waiting for people. Once inTime has, it starts nothing.
	patience, inTime context.Context
	began, hadTurn   time.Time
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
	wait, c.guessed = s.gate.waitFor(r.client)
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
	return fmt.Sprintf("mcp-%x", keyed(key, to.Name, place, t.name, args.Canonical())[:16])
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
		said, _ := errors.AsType[*notice](err)
		if said == nil || c.gate.serving.Err() != nil || said.Code != codePending && (said.Reason != reasonUnreachable || !task.waited) {
			return result, err
		}
		task.wait(said.ApprovalID)
		if said.ApprovalID != "" && said.Reason != reasonBusy {
			_, _ = c.service.Wait(ctx, said.ApprovalID) // The next attempt finds out how it stands.
		}
		if err := task.awaitPoll(ctx); err != nil {
			return nil, err
		}
	}
}

func (c call) attempt(ctx context.Context, wait time.Duration) (rawjson.Value, error) {
	if !c.gate.begin() {
		return nil, unavailable("", "the gate is stopping")
	}
	defer c.gate.work.Done()
	patience, stop := context.WithDeadline(ctx, c.began.Add(wait))
	defer stop()
	defer context.AfterFunc(c.gate.serving, stop)()
	inTime, cancel := context.WithDeadline(ctx, c.began.Add(timeFor(wait)))
	defer cancel()
	c.patience, c.inTime = patience, inTime

	state := protocol.Text(c.request.params, "requestState")
	var leave func()
	c.turn, leave = c.gate.turns.join(c.thread+state, c.gate.config.ValidFor)
	defer leave()
	if !c.turn.take(patience, c.request) {
		id, _ := c.turn.approvalID.Load().(string)
		return nil, &notice{Code: codePending, Reason: reasonBusy, ApprovalID: id, text: "An identical call is still waiting or running. " + callAgain}
	}
	defer c.turn.release()
	c.hadTurn = time.Now()
	if state != "" && !c.turn.run.answer(state, c.request.params.Get("inputResponses")) && !c.request.task.isStarted() {
		return nil, protocol.InvalidParams("this requestState belongs to no run of this call, or has been used")
	}
	return c.answer(ctx)
}

// answer goes on from wherever an earlier attempt has left off.
func (c *call) answer(ctx context.Context) (rawjson.Value, error) {
	if c.turn.run != nil && c.request.ranOn == "" {
		return c.attend(ctx, c.request.params.Get("requestState") == nil)
	}
	if held := c.heldClaim(); held != nil && (held.stage == resultStage || c.request.ranOn == "") {
		return c.use(ctx, held.stage, held.closed)
	}
	if c.tool.ReviewResult {
		if result, found, err := c.pickUpResult(ctx); found {
			return result, err
		}
	}
	if c.request.ranOn != "" { // One request never has two runs, whatever has become of its result.
		return nil, resultStage.notice(codeWithheld, "superseded", c.request.ranOn,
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
		return nil, toldOfEdit(s, approval, err)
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
	if c.inTime.Err() != nil && time.Since(c.hadTurn) < serviceRetryWindow {
		return s.pending(id) // The service had too little time to be blamed.
	}
	if !errors.Is(c.inTime.Err(), context.Canceled) {
		c.gate.log.Warn("a gated call was stopped", "tool", c.tool.name, "approval", id, "cause", err)
	}
	return s.failure(id, err)
}

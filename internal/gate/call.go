package gate

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/problem"
	"github.com/approvald/approvald/internal/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

// call is one attempt at a gated tool.
type call struct {
	gate     *Gate
	client   *approvald.Client
	tool     *tool
	args     rawjson.Value
	thread   string
	turn     *turn
	progress *progress
	// patience ends when the call should stop waiting for people, and say that it is pending.
	patience context.Context
}

func (g *Gate) callTool(ctx context.Context, from *caller, params *mcp.CallToolParamsRaw, progress *progress) (rawjson.Value, error) {
	t, fault := g.catalog.find(params.Name)
	if t == nil {
		g.refreshAll(ctx)
		t, fault = g.catalog.find(params.Name)
	}
	args, invalid := readArguments(params.Arguments)
	if invalid == nil && t != nil && !t.Ungated {
		invalid = checkSpelling(args, t.definition.Get("inputSchema"))
	}
	switch {
	case t == nil:
		return nil, invalidParams("unknown tool %s", problem.Quote(params.Name))
	case fault != "":
		return unavailable("", fault).asError(), nil
	case invalid != nil:
		return callStage.notice(codeInvalid, "", "", fmt.Sprintf("The arguments are refused: %v.", invalid)).asError(), nil
	case t.Ungated:
		return relay(ctx, t.upstream, params.Meta, &mcp.CallToolParams{Name: t.name, Arguments: args}, progress)
	case !g.begin():
		return unavailable("", "the gate is stopping").asError(), nil
	}
	defer g.work.Done()
	patience, stop := context.WithTimeout(ctx, cmp.Or(g.config.Wait, 4*time.Second))
	defer stop()
	defer context.AfterFunc(g.serving, stop)()
	c := &call{gate: g, client: from.client, tool: t, args: args, thread: threadOf(from, t, args), progress: progress, patience: patience}
	return c.inTurn(ctx)
}

func readArguments(raw []byte) (rawjson.Value, error) {
	if len(raw) == 0 || string(raw) == "null" {
		return rawjson.Value("{}"), nil
	}
	args, err := rawjson.Parse(raw)
	if err == nil && args.Kind() != rawjson.Object {
		return nil, fmt.Errorf("they must be an object, not %s", args.Kind())
	}
	return args, err
}

// threadOf names a call by what it would do, and where, so that any gate finds its approval again.
// The name is keyed, since reviewers see it and could otherwise guess at masked arguments.
func threadOf(from *caller, t *tool, args rawjson.Value) string {
	to := t.upstream
	place := []any{to.Command, to.Dir, to.Env}
	if to.URL != "" {
		place = []any{to.URL, to.Headers}
	}
	mac := hmac.New(sha256.New, []byte(from.key))
	mac.Write(encode([]any{to.Name, place, t.name, args.Canonical()}))
	return fmt.Sprintf("mcp-%x", mac.Sum(nil)[:16])
}

func (c *call) inTurn(ctx context.Context) (rawjson.Value, error) {
	var leave func()
	c.turn, leave = c.gate.turns.join(c.thread)
	defer leave()
	if !c.turn.take(c.patience, c.progress) {
		id, _ := c.turn.approvalID.Load().(string)
		busy := notice{Code: codePending, Reason: "busy", ApprovalID: id, text: "An identical call is still waiting or running. " + callAgain}
		return busy.asError(), nil
	}
	defer c.turn.release()
	if result := c.turn.unheard; result != nil && ctx.Err() == nil {
		c.turn.unheard = nil
		return result, nil
	}
	return c.answer(ctx)
}

func (c *call) answer(ctx context.Context) (rawjson.Value, error) {
	if c.tool.ReviewResult {
		switch review, err := c.openResultReview(ctx); {
		case err != nil:
			unsure := stage{refusalCode: codeDenied, consequence: "This call ran nothing."}
			return c.failed(ctx, unsure, "", err).asError(), nil
		case review != nil:
			return c.release(ctx, review), nil
		}
	}
	asked, err := c.client.Create(ctx, c.request(callStage, approvald.ActionRequest{Args: []byte(c.args)}))
	if err != nil {
		return c.failed(ctx, callStage, "", err).asError(), nil
	}
	closed, stopped := c.await(ctx, callStage, asked)
	if stopped != nil {
		return stopped.asError(), nil
	}
	return c.claimAndRun(ctx, closed)
}

func (c *call) timeout() time.Duration { return cmp.Or(c.tool.Timeout, c.gate.config.Timeout) }

// failed logs the cause, which a notice leaves out since it names the service's address.
func (c *call) failed(ctx context.Context, s stage, id string, err error) *notice {
	if ctx.Err() == nil {
		c.gate.log.Warn("a gated call was stopped", "tool", c.tool.name, "approval", id, "cause", err)
	}
	return s.failure(id, err)
}

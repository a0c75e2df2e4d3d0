package gate

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

func (c *call) resultRequest(r *run, result rawjson.Value) approvald.ApprovalRequest {
	// With the salt, a caller cannot learn a result by posting a guess and seeing whether that is a repeat.
	result = protocol.SetMeta(result, noticeKey, protocol.Object("salt", rand.Text()))
	return c.approvalRequest(resultStage, approvald.ActionRequest{
		Args: []byte(r.args), Stage: approvald.StageAfter, Result: []byte(result),
		// It is in the digest, so no run inherits the decision on an equal result.
		ToolCallID: r.claimed.ID,
	}, record{ApprovalID: r.claimed.ID, Edited: r.edited})
}

// awaitResultReview goes on from a run that has just ended.
func (c *call) awaitResultReview(ctx context.Context, r *run) (rawjson.Value, error) {
	if !c.guessed { // The run may have taken all of the call's time, and its client is still there.
		deadline, _ := c.inTime.Deadline()
		inTime, cancel := context.WithTimeout(ctx, max(time.Until(deadline), shortWait))
		defer cancel()
		c.inTime = inTime
	}
	result, found, err := c.pickUpResult(ctx)
	if !found {
		return nil, taken(r.claimed.ID)
	}
	if said, ok := errors.AsType[*notice](err); ok && said.Code == codeDenied {
		return nil, resultStage.pending(r.claimed.ID) // This call knows that the tool has run.
	}
	return result, err
}

// pickUpResult finds the result of an earlier run that its caller has yet to get.
func (c *call) pickUpResult(ctx context.Context) (_ rawjson.Value, found bool, _ error) {
	if waiting := c.outbox.find(c.thread); waiting != nil {
		if err := c.awaitOffer(waiting); err != nil {
			return nil, true, err
		}
	}
	review, ours, err := c.newest(c.inTime, c.thread, resultStage)
	if err != nil {
		unsure := stage{name: callStage.name, subject: callStage.subject, refusalCode: codeDenied, consequence: "This call ran nothing."}
		return nil, true, c.failed(unsure, "", err)
	}
	if !ours || review.Next == approvald.NextStop {
		return nil, false, nil
	}
	result, err := c.awaitAndUse(ctx, resultStage, review)
	return result, true, err
}

// awaitOffer returns nil once the service has the result.
func (c *call) awaitOffer(waiting *offer) error {
	if !isClosed(waiting.done) {
		defer c.request.beat("Waiting for the approval service")()
		select {
		case <-waiting.done:
		case <-c.patience.Done():
		}
	}
	if !isClosed(waiting.done) || c.inTime.Err() != nil || waiting.err != nil && mayPass(waiting.err) {
		return resultStage.pending(waiting.runID)
	}
	if c.outbox.forget(c.thread, waiting); waiting.err != nil {
		return resultStage.failure(waiting.runID, waiting.err)
	}
	return nil
}

// release returns a result as its review allows.
func (c *call) release(review *approvald.Approval) (rawjson.Value, error) {
	claimed, err := c.claim(resultStage, review)
	if err != nil {
		return nil, toldOfEdit(resultStage, review, err)
	}
	result := fromUpstream(rawjson.Value(claimed.ActionRequests[0].Result))
	if decision := claimed.Decisions[0]; decision.Type == approvald.Edit {
		result = fromUpstream(asToolResult(rawjson.Value(decision.EditedResult)))
		if c.tool.definition.Get("outputSchema").Kind() == rawjson.Object && result.Get("structuredContent") == nil {
			result = tellOfReplacement(result, claimed.ID)
		}
	}
	if about := recordOf(review.Metadata); about.Edited {
		result = tellOfEdit(result, about.ApprovalID, rawjson.Value(review.ActionRequests[0].Args))
	}
	return result, nil
}

// toldOfEdit adds, to a notice about a result, that the arguments which ran were not the model's.
func toldOfEdit(s stage, review *approvald.Approval, err error) error {
	said, ok := errors.AsType[*notice](err)
	if about := recordOf(review.Metadata); ok && s == resultStage && about.Edited {
		said.edit = editNotice(about.ApprovalID, rawjson.Value(review.ActionRequests[0].Args))
	}
	return err
}

// asToolResult lets a reviewer replace a result with plain text, or any other JSON.
func asToolResult(replacement rawjson.Value) rawjson.Value {
	switch {
	case replacement.Get("content").Kind() == rawjson.Array:
		return replacement
	case replacement.Kind() == rawjson.String:
		return textResult(string(replacement.Text()))
	}
	return textResult(string(replacement))
}

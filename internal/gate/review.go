package gate

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

func (c *call) resultRequest(r *run, result rawjson.Value) approvald.ApprovalRequest {
	// With the salt, a caller cannot test a guess at the result against the digest, or by asking twice.
	result = protocol.SetMeta(result, noticeKey, protocol.Object("salt", rand.Text()))
	request := c.approvalRequest(resultStage, approvald.ActionRequest{
		Args: []byte(r.args), Stage: approvald.StageAfter, Result: []byte(result),
		// It is in the digest, so no run inherits the decision on an equal result.
		ToolCallID: r.claimed.ID,
	}, approvalMetadata{ApprovalID: r.claimed.ID, Edited: r.edited})
	request.InterruptID += "-" + r.claimed.ID // Or it would supersede that of an identical run through another gate.
	return request
}

// awaitResultReview goes on from a run that has just ended.
func (c *call) awaitResultReview(ctx context.Context, r *run) (rawjson.Value, error) {
	c.request.runApprovalID = r.claimed.ID
	if !c.waitIsGuessed { // The run may have taken all of the call's time, and its client is still there.
		deadline, _ := c.startCtx.Deadline()
		startCtx, cancel := context.WithTimeout(ctx, max(time.Until(deadline), shortWait))
		defer cancel()
		c.startCtx = startCtx
	}
	return c.resume(ctx)
}

// pickUpResult finds the result of an earlier run that its caller has yet to get.
func (c *call) pickUpResult(ctx context.Context) (_ rawjson.Value, found bool, _ error) {
	if waiting := c.outbox.find(c.thread); waiting != nil {
		c.request.runApprovalID = waiting.runID
		if err := c.awaitSubmission(waiting); err != nil {
			return nil, true, err
		}
	}
	var lastErr error
	for {
		review, err := c.oldestOpenResult()
		switch {
		case err != nil && c.request.runApprovalID != "":
			return nil, true, resultStage.pending(c.request.runApprovalID)
		case err != nil:
			return nil, true, c.failed(unsureStage, "", err)
		case review == nil:
			return nil, lastErr != nil, lastErr
		}
		c.request.runApprovalID = metadataOf(review.Metadata).ApprovalID
		var result rawjson.Value
		if review.Next == approvald.NextStop {
			result, lastErr = c.releaseClaimed(review)
		} else {
			result, lastErr = c.awaitAndUse(ctx, resultStage, review)
		}
		// If an identical call was first, its own result may be next.
		if reply, _ := errors.AsType[*notice](lastErr); reply == nil || reply.Code != codeTaken {
			return result, true, lastErr
		}
	}
}

// oldestOpenResult stops at the first that has been collected, since they are collected in order.
func (c *call) oldestOpenResult() (oldest *approvald.Approval, _ error) {
	for review, err := range c.history(c.startCtx, c.thread, resultStage) {
		if err != nil {
			return nil, err
		}
		if review.Next == approvald.NextStop && (review.ClaimedAt == nil || c.outbox.claimMarkers(review.ID) == nil) {
			break
		}
		if ours, err := c.isOurs(c.startCtx, review, resultStage); err != nil {
			return nil, err
		} else if ours {
			oldest = review
		}
	}
	return oldest, nil
}

// awaitSubmission returns nil once the service has the result.
func (c *call) awaitSubmission(waiting *submission) error {
	if !isClosed(waiting.done) {
		defer c.request.reportProgress("Waiting for the approval service")()
		select {
		case <-waiting.done:
		case <-c.waitCtx.Done():
		}
	}
	if !isClosed(waiting.done) || c.startCtx.Err() != nil || waiting.err != nil && isTransient(waiting.err) {
		return resultStage.pending(waiting.runID)
	}
	c.outbox.forget(c.thread, waiting)
	if waiting.err != nil {
		return resultStage.failure(waiting.runID, waiting.err)
	}
	return nil
}

// release returns a result as its review allows.
func (c *call) release(review *approvald.Approval) (rawjson.Value, error) {
	claimed, err := c.claim(resultStage, review)
	if err != nil {
		return nil, withEditNotice(resultStage, review, err)
	}
	return c.resultOf(claimed), nil
}

// releaseClaimed is release for a review whose claim no client has heard of.
func (c *call) releaseClaimed(claimed *approvald.Approval) (_ rawjson.Value, err error) {
	switch markers := c.outbox.claimMarkers(claimed.ID); {
	case c.tooLate():
		err = resultStage.pending(claimed.ID)
	case claimed.Frozen:
		err = resultStage.frozen(claimed.ID)
	case markers == nil || !c.outbox.takeClaimMarker(claimed.ID, markers[0]):
		err = taken(claimed.ID)
	case !grants(claimed):
		err = resultStage.refusal(claimed)
	case time.Since(*claimed.ClaimedAt) > c.gate.config.ValidFor:
		claimed.Status = approvald.StatusStale
		err = resultStage.refusal(claimed)
	default:
		return c.resultOf(claimed), nil
	}
	return nil, withEditNotice(resultStage, claimed, err)
}

func (c *call) resultOf(claimed *approvald.Approval) rawjson.Value {
	result := fromUpstream(rawjson.Value(claimed.ActionRequests[0].Result))
	if decision := claimed.Decisions[0]; decision.Type == approvald.Edit {
		result = fromUpstream(asToolResult(rawjson.Value(decision.EditedResult)))
		if c.tool.definition.Get("outputSchema").Kind() == rawjson.Object && result.Get("structuredContent") == nil {
			result = tellOfReplacement(result, claimed.ID)
		}
	}
	if about := metadataOf(claimed.Metadata); about.Edited {
		result = tellOfEdit(result, about.ApprovalID, rawjson.Value(claimed.ActionRequests[0].Args))
	}
	return result
}

// withEditNotice adds, to a notice about a result, that the arguments which ran were not the model's.
func withEditNotice(s stage, review *approvald.Approval, err error) error {
	reply, ok := errors.AsType[*notice](err)
	if about := metadataOf(review.Metadata); ok && s == resultStage && about.Edited {
		reply.edit = editNotice(about.ApprovalID, rawjson.Value(review.ActionRequests[0].Args))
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

package gate

import (
	"fmt"
	"strings"

	"github.com/approvald/approvald/internal/gate/protocol"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/internal/platform/shorten"
	approvald "github.com/approvald/approvald/sdk/go"
)

// maxDescription keeps a tool's manual from burying its arguments on the reviewer's page.
const maxDescription = 500

func (c *call) approvalRequest(s stage, action approvald.ActionRequest, about approvalMetadata) approvald.ApprovalRequest {
	review := approvald.ReviewConfig{ActionName: c.tool.name, AllowedDecisions: []approvald.DecisionType{approvald.Approve, approvald.Reject}}
	if c.tool.Edit {
		review.AllowedDecisions = []approvald.DecisionType{approvald.Approve, approvald.Edit, approvald.Reject}
	}
	if s == callStage {
		review.ArgsSchema = []byte(c.tool.schema)
	}
	description := shorten.Text(protocol.Text(c.tool.definition, "description"), maxDescription)
	action.Name = c.tool.name
	action.Description = strings.ToValidUTF8(description, "") // It may hold a lone surrogate.
	about.ExpiresIn = int(c.timeout().Seconds())
	origin := fmt.Sprintf("A call through the MCP gate to %q", c.tool.link.Name)
	if info := greetingOf(c.tool.link).Info; info != nil {
		origin += ", which calls itself " + problem.Quote(protocol.Text(info, "name"))
	}
	return approvald.ApprovalRequest{
		ThreadID: c.thread, InterruptID: s.name, Context: origin + ".",
		ActionRequests: []approvald.ActionRequest{action}, ReviewConfigs: []approvald.ReviewConfig{review},
		Labels: map[string]string{"mcp_upstream": c.tool.link.Name, stageLabel: s.name}, Metadata: []byte(protocol.Encode(about)),
		ExpiresIn: about.ExpiresIn, ValidFor: int(c.gate.config.ValidFor.Seconds()),
	}
}

// ask finds the approval of this call that is yet to be used, or else opens one.
func (c *call) ask() (*approvald.Approval, error) {
	last, err := first(c.history(c.startCtx, c.thread, callStage))
	about := approvalMetadata{Schema: c.tool.fingerprint}
	ours := false
	if last != nil {
		about.After = last.ID
		if last.Next != approvald.NextStop {
			ours, err = c.isOurs(c.startCtx, last, callStage)
		}
	}
	if err != nil {
		return nil, err
	}
	request := c.approvalRequest(callStage, approvald.ActionRequest{Args: []byte(c.args)}, about)
	if !ours || metadataOf(last.Metadata).Schema != c.tool.fingerprint {
		return c.postSealed(c.startCtx, request)
	}
	if listed := last.ReviewConfigs[0].ArgsSchema; fingerprintOf(rawjson.Value(listed)) == c.tool.fingerprint {
		request.ReviewConfigs[0].ArgsSchema = listed // It may have been in another order.
	}
	// The service gives back the same approval only if it is for this very call.
	return c.postSealed(c.startCtx, withSealedFields(request, last))
}

// await returns the approval once it has an answer to claim.
func (c *call) await(s stage, approval *approvald.Approval) (*approvald.Approval, error) {
	id := approval.ID
	c.lock.approvalID.Store(id)
	if approval.Next == approvald.NextWait && !approval.Frozen && c.waitCtx.Err() == nil {
		stop := c.request.reportProgress("Waiting for a decision on " + id)
		var err error
		if approval, err = c.service.Wait(c.waitCtx, id); err != nil && c.waitCtx.Err() != nil {
			approval, err = c.service.Get(c.startCtx, id) // A wait does not end for a freeze.
		}
		stop()
		if err != nil && c.startCtx.Err() != nil {
			return nil, s.pending(id)
		} else if err != nil {
			return nil, c.failed(s, id, err)
		}
	}
	switch {
	case approval.Next == approvald.NextResume:
		return approval, nil
	case approval.Next == approvald.NextWait && approval.Frozen:
		return nil, s.frozen(id)
	case approval.Next == approvald.NextWait:
		return nil, s.pending(id)
	case approval.ClaimedAt != nil && (s == resultStage || grants(approval)):
		return nil, taken(id)
	case grants(approval):
		return nil, s.notice(s.refusalCode, "superseded", id, "The approval was replaced or erased before it was used.")
	}
	return nil, s.refusal(approval)
}

// grants needs the status too, since a revoked or stale approval still holds its decisions.
func grants(approval *approvald.Approval) bool {
	return approval.Status == approvald.StatusDecided && len(approval.Decisions) == 1 &&
		(approval.Decisions[0].Type == approvald.Approve || approval.Decisions[0].Type == approvald.Edit)
}

package slack

import (
	"context"
	"errors"
	"slices"

	slackapi "github.com/slack-go/slack"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/service"
)

var errNotOffered = problem.New(problem.Forbidden, "this decision cannot be made in Slack")

func (e *Entrance) act(c click) {
	ctx, cancel := context.WithTimeout(e.ctx, stepTimeout)
	defer cancel()
	if c.wantsDialog {
		e.askReason(ctx, c)
		return
	}
	a, err := e.decide(ctx, c)
	if known, refused := errors.AsType[*problem.Error](err); refused {
		e.logger.Info("a click in Slack was refused", "approval_id", c.ApprovalID, "code", known.Code)
	} else if err != nil {
		e.logger.Error("a click in Slack failed", "approval_id", c.ApprovalID, "error", err.Error())
	}
	e.tell(c, replyTo(c, a, err))
}

func (e *Entrance) askReason(ctx context.Context, c click) {
	_, err := e.app.api.OpenViewContext(ctx, c.trigger, reasonDialog(c.subject))
	if err != nil && codeOf(err) != "exchanged_trigger_id" { // Another replica got the same click.
		e.logger.Warn("a dialog in Slack did not open", "approval_id", c.ApprovalID, "cause", resultOf(err).Failure.Cause)
		e.tell(c, "Nothing was rejected, since the dialog did not open. Press Reject again, or use the inbox.")
	}
}

// tell answers the person alone.
func (e *Entrance) tell(c click, text string) {
	ctx, cancel := context.WithTimeout(e.ctx, stepTimeout)
	defer cancel()
	_, err := e.app.api.PostEphemeralContext(ctx, c.Conversation, c.member, slackapi.MsgOptionText(text, true), slackapi.MsgOptionParse(false))
	if err != nil {
		e.logger.Warn("a click in Slack could not be answered", "approval_id", c.ApprovalID, "cause", resultOf(err).Failure.Cause)
	}
}

func (e *Entrance) decide(ctx context.Context, c click) (*approval.View, error) {
	caller, err := e.service.Directory.CallerInSlack(ctx, c.WorkspaceID, c.member)
	if err != nil {
		return nil, err
	}
	if err := e.limiter.Admit(caller.Workspace.ID, caller.ID); err != nil {
		return nil, err
	}
	return e.service.Approvals.Decide(ctx, caller, c.ApprovalID, service.Submit(e.ballotOf(ctx, caller, c)))
}

// ballotOf works out afresh whether the button should exist. The ballot's version binds it to what was judged here.
func (e *Entrance) ballotOf(ctx context.Context, caller auth.Caller, c click) (ballot approval.Ballot, err error) {
	if err := caller.Require(auth.Decide); err != nil {
		return ballot, err
	}
	a, err := e.service.Approvals.Get(ctx, caller, c.ApprovalID)
	switch {
	case err != nil:
		return ballot, err
	case a.Status != approval.Pending: // Deciding tells a repeat from a latecomer.
	case a.Version != c.Version:
		return ballot, problem.New(problem.StaleVersion, "the approval has changed")
	case !offers(a, sheetOf(a), c.decision.Type):
		return ballot, errNotOffered
	}

	reviews := a.Reviews()
	theirs := func(i int) bool { return i < len(a.OpenToCaller) && a.OpenToCaller[i] }
	if !slices.Contains(a.OpenToCaller, true) { // Nothing is left for them, so this can only repeat what they said.
		theirs = func(i int) bool { return reviews[i].HasVoted(caller.Name) }
	}
	ballot = approval.Ballot{Version: c.Version, Decisions: make([]approval.Decision, len(reviews))}
	for i := range reviews {
		if theirs(i) {
			ballot.Decisions[i] = c.decision
		}
	}
	return ballot, nil
}

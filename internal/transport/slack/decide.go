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

func (cs *Clicks) act(c click) {
	ctx, cancel := context.WithTimeout(cs.ctx, stepTimeout)
	defer cancel()
	if c.wantsDialog {
		cs.askReason(ctx, c)
		return
	}
	a, err := cs.decide(ctx, c)
	if known, refused := errors.AsType[*problem.Error](err); refused {
		cs.logger.Info("a click in Slack was refused", "approval_id", c.ApprovalID, "code", known.Code)
	} else if err != nil {
		cs.logger.Error("a click in Slack failed", "approval_id", c.ApprovalID, "error", err.Error())
	}
	cs.tell(c, replyTo(c, a, err))
}

func (cs *Clicks) askReason(ctx context.Context, c click) {
	_, err := cs.app.api.OpenViewContext(ctx, c.trigger, reasonDialog(c.subject))
	if err != nil && codeOf(err) != "exchanged_trigger_id" { // Another replica got the same click.
		cs.logger.Warn("a dialog in Slack did not open", "approval_id", c.ApprovalID, "cause", resultOf(err).Failure.Cause)
		cs.tell(c, "Nothing was rejected, since the dialog did not open. Press Reject again, or use the inbox.")
	}
}

// tell answers the person alone.
func (cs *Clicks) tell(c click, text string) {
	ctx, cancel := context.WithTimeout(cs.ctx, stepTimeout)
	defer cancel()
	_, err := cs.app.api.PostEphemeralContext(ctx, c.Conversation, c.member, slackapi.MsgOptionText(text, true), slackapi.MsgOptionParse(false))
	if err != nil {
		cs.logger.Warn("a click in Slack could not be answered", "approval_id", c.ApprovalID, "cause", resultOf(err).Failure.Cause)
	}
}

func (cs *Clicks) decide(ctx context.Context, c click) (*approval.View, error) {
	caller, err := cs.service.Directory.CallerInSlack(ctx, c.WorkspaceID, c.member)
	if err != nil {
		return nil, err
	}
	if err := cs.limiter.Admit(caller.Workspace.ID, caller.ID); err != nil {
		return nil, err
	}
	return cs.service.Approvals.Decide(ctx, caller, c.ApprovalID, service.NewSubmission(cs.ballotOf(ctx, caller, c)))
}

// ballotOf works out afresh whether the button should exist. The ballot's version binds it to what was judged here.
func (cs *Clicks) ballotOf(ctx context.Context, caller auth.Caller, c click) (ballot approval.Ballot, err error) {
	if err := caller.Require(auth.Decide); err != nil {
		return ballot, err
	}
	a, err := cs.service.Approvals.Get(ctx, caller, c.ApprovalID)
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

package client

import (
	"fmt"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/transport/wording"
	approvald "github.com/approvald/approvald/sdk/go"
)

// Scripts branch on these, so they never change. 2 is left out: a Go program that panics exits with it.
const (
	exitRejected      = 3
	exitEdited        = 4
	exitResponded     = 5
	exitExpired       = 6
	exitCancelled     = 7
	exitTimedOut      = 8
	exitClaimLost     = 9
	exitCommandFailed = 10
	exitThrottled     = 11
	exitInterrupted   = 130
)

// exitFor returns nil only for an approval that this run has claimed.
func (a *askRun) exitFor(final *approvald.Approval, claimed bool) error {
	restoreSurrogates(final)
	switch {
	case final.ErasedAt != nil:
		return exitWith(exitCancelled, "%s was erased before its answer was claimed by this run", final.ID)
	case final.Status == approvald.StatusRevoked:
		return exitWith(exitCancelled, "the decision on %s was revoked by %s%s", final.ID, final.RevokedBy, messageSuffix(final.RevokeReason))
	case final.Status == approvald.StatusStale:
		return exitWith(exitExpired, "the decision on %s went stale before it was claimed", final.ID)
	case final.Status == approvald.StatusExpired:
		return exitWith(exitExpired, "%s expired with no decision", final.ID)
	case final.Status == approvald.StatusCancelled:
		return exitWith(exitCancelled, "%s was cancelled by %s%s", final.ID, wording.Names(final.CancelledBy), messageSuffix(final.CancelReason))
	case claimed && final.Status == approvald.StatusDecided && len(final.Decisions) == 1:
		return a.exitForDecision(final, final.Decisions[0])
	case final.ClaimedAt != nil && !claimed:
		return claimLost(final)
	case final.SupersededBy != "":
		return superseded(final)
	}
	return fmt.Errorf("%s is %s, which is not an approval", final.ID, final.Status)
}

func (a *askRun) exitForDecision(final *approvald.Approval, decision approvald.Decision) error {
	people := wording.Names(final.DecidedBy...)
	switch {
	case decision.Type == approvald.Approve:
		note(a.cmd, "Approved %s.", wording.By(final.DecidedBy, grantUses(final)))
		return nil
	case decision.Type == approvald.Reject:
		return exitWith(exitRejected, "%s was rejected by %s%s", final.ID, people, messageSuffix(decision.Message))
	case decision.Type == approvald.Edit && decision.EditedAction != nil:
		return a.printAnswer(string(display.EscapeJSON(decision.EditedAction.Args)),
			exitWith(exitEdited, "%s was edited by %s", final.ID, people))
	case decision.Type == approvald.Respond:
		return a.printAnswer(display.Text(decision.Message).String(),
			exitWith(exitResponded, "%s was answered by %s", final.ID, people))
	}
	return fmt.Errorf("%s has the decision %q, which is not an approval", final.ID, decision.Type)
}

// printAnswer prints the reviewer's answer for the script to read, unless --json already has.
func (a *askRun) printAnswer(answer string, outcome error) error {
	if a.flags.json {
		return outcome
	}
	if _, err := fmt.Fprintln(a.cmd.OutOrStdout(), answer); err != nil {
		return err
	}
	return outcome
}

func claimLost(approval *approvald.Approval) error {
	return exitWith(exitClaimLost, "another run claimed the answer to %s", approval.ID)
}

func superseded(approval *approvald.Approval) error {
	return exitWith(exitCancelled, "%s was superseded by a later request under the same ids", approval.ID)
}

func messageSuffix(message string) string {
	if message == "" {
		return ""
	}
	return ": " + message
}

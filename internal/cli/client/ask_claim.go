package client

import (
	"context"
	"fmt"

	"github.com/approvald/approvald/internal/platform/duration"
	approvald "github.com/approvald/approvald/sdk/go"
)

// claim spends any answer, a refusal included, so that asking again under the same ids asks anew.
// The timeout in waiting applies only under a freeze: an answer that came in time is not given up.
func (a *askRun) claim(waiting context.Context, closed *approvald.Approval) (final *approvald.Approval, claimed bool, err error) {
	if closed.Next != approvald.NextResume {
		return closed, false, nil
	}
	final, err = a.client.TryClaim(a.cmd.Context(), closed.ID)
	frozen := approvald.HasCode(err, "frozen")
	if frozen {
		a.noteWithheld()
		final, err = a.client.Claim(waiting, closed.ID)
	}
	switch {
	case err == nil:
		return final, true, nil
	case a.cmd.Context().Err() != nil:
		return nil, false, exitWith(exitInterrupted, "interrupted while claiming the answer to %s", closed.ID)
	case frozen && waiting.Err() != nil:
		return nil, false, exitWith(exitTimedOut, "%s was not thawed within %s", closed.ID, duration.Format(a.flags.timeout))
	case approvald.HasCode(err, "already_claimed"):
		return nil, false, claimLost(closed)
	case approvald.HasCode(err, "superseded"):
		return nil, false, superseded(closed)
	case approvald.HasCode(err, "not_resumable") || approvald.HasCode(err, "erased"):
		// It was revoked, went stale or was erased since it was read.
		final, err = a.client.Get(a.cmd.Context(), closed.ID)
		return final, false, err
	}
	return nil, false, fmt.Errorf("the answer to %s could not be claimed: %w", closed.ID, err)
}

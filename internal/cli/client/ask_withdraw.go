package client

import (
	"context"
	"time"

	approvald "github.com/approvald/approvald/sdk/go"
)

// withdrawTimeout fits within the time that CI runners allow between SIGINT and SIGKILL.
const withdrawTimeout = 5 * time.Second

// withdraw keeps reviewers from deciding what nobody waits for. Under an id of the caller's, a
// later run may still want the answer.
func (a *askRun) withdraw(reason string) {
	if a.flags.interruptID != "" {
		if a.id != "" {
			note(a.cmd, "%s stays open. The same command picks it up again.", a.id)
		}
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.cmd.Context()), withdrawTimeout)
	defer cancel()
	if a.id == "" {
		if a.id = a.findUnacknowledged(ctx); a.id == "" {
			return
		}
	}
	switch _, err := a.client.Cancel(ctx, a.id, reason); {
	case approvald.HasCode(err, "already_closed"):
		note(a.cmd, "%s has been answered, but under a freeze or too late. The answer is left unclaimed.", a.id)
	case err != nil:
		note(a.cmd, "%s could not be cancelled: %s", a.id, err)
	default:
		note(a.cmd, "Cancelled %s.", a.id)
	}
}

// findUnacknowledged looks for a request that reached the service although its reply was cut off.
func (a *askRun) findUnacknowledged(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, withdrawTimeout/2)
	defer cancel()
	filter := approvald.ListOptions{ThreadID: a.request.ThreadID, Statuses: []string{approvald.StatusPending}}
	for approval, err := range a.client.List(ctx, filter) {
		if err == nil && approval.InterruptID == a.request.InterruptID {
			return approval.ID
		}
	}
	return ""
}

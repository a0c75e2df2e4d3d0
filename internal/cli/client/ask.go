package client

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/cli/output"
	"github.com/approvald/approvald/internal/platform/duration"
	approvald "github.com/approvald/approvald/sdk/go"
)

// scriptRetryWindow lets a job outlast a restart of the service.
const scriptRetryWindow = 30 * time.Second

const askHelp = `Ask for approval with an agent's key, wait for the answer, and claim it.

A single ASCII word without a "?" names the action. Anything else is a question, which is sent as the
action "confirm" with the argument "question". Put -- before text that comes from a variable, so that
it cannot be read as a flag.

A COMMAND runs only if it is approved unchanged, and its outcome is reported. Without one, the
outcome stays unknown. The reviewer sees the COMMAND and it is stored, so pass secrets in the environment.

The exit code is 0 only if it was approved unchanged, this run claimed it, and any COMMAND succeeded:

    1  an error: the usage, the key, the connection, or a request that was refused
    3  rejected by a person, or denied by a rule
    4  edited; the new arguments are on stdout, as JSON
    5  answered with a message, which is on stdout
    6  expired, or the decision went stale
    7  cancelled, revoked, erased, or superseded by other content under the same ids
    8  no answer, or no thaw, within --timeout
    9  another run claimed the answer
   10  approved, and COMMAND failed; its own exit status is on stderr
   11  not asked, because people have rejected the same call too often
  130  interrupted

Retries, signals and reruns are described in docs/reference/terminal.md.`

func askCommand() *cobra.Command {
	var f askFlags
	cmd := &cobra.Command{
		Use:   "ask [flags] ACTION|QUESTION [-- COMMAND [ARG...]]",
		Short: "Ask for approval from a script, and exit 0 only if it is given",
		Long:  askHelp,
		Example: `  approvald ask "Deploy build 412?" && ./deploy.sh
  approvald ask "Deploy build 412?" -- ./deploy.sh 412
  approvald ask deploy --args '{"env":"prod"}' --arg build="$BUILD" --timeout 30m
  approvald ask -- "$QUESTION" -- sh -c './migrate.sh && ./deploy.sh'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			subject, command, err := splitCommand(cmd, args)
			if err != nil {
				return err
			}
			return ask(cmd, &f, subject, command)
		},
	}
	f.register(cmd)
	return cmd
}

// askRun is one run of ask. It creates a request, waits for the answer and claims it, so that no other
// run can act on the same answer. Then it runs any command, and reports how that ended.
type askRun struct {
	cmd     *cobra.Command
	flags   *askFlags
	client  *approvald.Client
	request approvald.ApprovalRequest
	// id is empty until the service has acknowledged the request.
	id          string
	lastFailure string
}

func ask(cmd *cobra.Command, flags *askFlags, subject string, command []string) (err error) {
	a := &askRun{cmd: cmd, flags: flags}
	if a.request, err = flags.request(cmd, subject, command); err != nil {
		return err
	}
	a.client, err = flags.connect(approvald.WithRetryWindow(scriptRetryWindow), approvald.WithOnRetry(a.noteRetry))
	if err != nil {
		return err
	}
	final, claimed, err := a.awaitAnswer()
	if err != nil {
		return err
	}
	result := a.exitFor(final, claimed)
	if result == nil && command != nil {
		final, result = a.runAndReport(final, command)
	}
	if flags.json {
		if err := output.JSON(cmd.OutOrStdout(), final.Raw); err != nil {
			return err
		}
	}
	return result
}

func (a *askRun) noteRetry(failure error) {
	if failure.Error() != a.lastFailure {
		a.lastFailure = failure.Error()
		note(a.cmd, "Retrying: %s", failure)
	}
}

func (a *askRun) awaitAnswer() (final *approvald.Approval, claimed bool, err error) {
	waiting := a.cmd.Context()
	if a.flags.timeout > 0 {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(waiting, a.flags.timeout)
		defer cancel()
	}
	closed, err := a.createAndWait(waiting)
	switch {
	case err == nil:
		return a.claim(waiting, closed)
	case waiting.Err() == nil:
		return nil, false, err
	case a.cmd.Context().Err() != nil:
		a.withdraw("The command that asked was interrupted.")
		return nil, false, exitWith(exitInterrupted, "interrupted")
	}
	a.withdraw("The command that asked stopped waiting after " + duration.Format(a.flags.timeout) + ".")
	return nil, false, exitWith(exitTimedOut, "no answer within %s", duration.Format(a.flags.timeout))
}

func (a *askRun) createAndWait(ctx context.Context) (*approvald.Approval, error) {
	approval, err := a.client.Create(ctx, a.request)
	if refusal, refused := errors.AsType[*approvald.Error](err); refused && refusal.Code == "too_many_repeats" {
		return nil, exitWith(exitThrottled, "%w; it can be asked again in %s", err, refusal.RetryAfter)
	}
	if err != nil {
		return nil, err
	}
	a.id = approval.ID
	if approval.Next != approvald.NextWait {
		return approval, nil
	}
	a.noteWaiting(approval)
	return a.client.Wait(ctx, approval.ID)
}

func (a *askRun) noteWaiting(approval *approvald.Approval) {
	if isAnswerFrozen(approval) {
		a.noteWithheld()
		return
	}
	summary, _ := summarize(approval, 200)
	note(a.cmd, "Waiting for a decision on %s", summary)
	for _, review := range approval.Reviews {
		if needs := describeNeeds(review); needs != "" {
			note(a.cmd, "It needs %s.", needs)
		}
		for _, rule := range review.Rules {
			if rule.Note != "" {
				note(a.cmd, "%s", rule.Note)
			}
		}
	}
	if approval.Frozen {
		note(a.cmd, "It is frozen, so no answer will come before the thaw.")
	}
	note(a.cmd, "A reviewer can run: approvald decide %s", approval.ID)
}

func (a *askRun) noteWithheld() {
	note(a.cmd, "A freeze withholds the answer to %s. Waiting for the thaw.", a.id)
}

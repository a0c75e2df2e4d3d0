package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	approvald "github.com/approvald/approvald/sdk/go"
)

// splitCommand reads `SUBJECT -- COMMAND...`. A first `--` may also stand before the subject, to
// keep that from being read as a flag. The command is nil if there is none.
func splitCommand(cmd *cobra.Command, args []string) (subject string, command []string, err error) {
	switch dash := cmd.ArgsLenAtDash(); {
	case len(args) == 1 && dash < 1:
		return args[0], nil, nil
	case dash == 1:
		command = args[1:]
	case dash == 0 && len(args) > 1 && args[1] == "--":
		command = args[2:]
	default:
		return "", nil, fmt.Errorf("give one action's name, or one question in quotes: %s", cmd.UseLine())
	}
	if len(command) == 0 {
		return "", nil, errors.New("give a command after --, or leave that out")
	}
	// Checked now, so that nobody is asked to approve what cannot start.
	if _, err := exec.LookPath(command[0]); err != nil {
		return "", nil, fmt.Errorf("the command cannot be run: %w", err)
	}
	return args[0], command, nil
}

// runAndReport returns the approval as it was last seen, and an error only if the command failed.
// A lost report is no failure: a script that retried on it would run the command twice.
func (a *askRun) runAndReport(claimed *approvald.Approval, command []string) (*approvald.Approval, error) {
	outcome := approvald.OutcomeReport{Status: approvald.OutcomeSucceeded}
	interrupted, failure := a.run(command)
	if failure != nil {
		outcome = approvald.OutcomeReport{Status: approvald.OutcomeFailed, Detail: failure.Error()}
		code := exitCommandFailed
		if interrupted {
			code = exitInterrupted
		}
		failure = exitWith(code, "%s was approved, and its command failed: %w", claimed.ID, failure)
	}
	reported, err := a.client.Report(context.WithoutCancel(a.cmd.Context()), claimed, outcome)
	if err != nil {
		note(a.cmd, "The command %s, and that could not be reported on %s: %s", outcome.Status, claimed.ID, err)
		return claimed, failure
	}
	return reported, failure
}

// run outlasts signals, to learn how the command ends. It passes on SIGTERM only: a terminal sends
// Ctrl-C to the command too, and many programs skip their clean-up on a second one.
func (a *askRun) run(command []string) (interrupted bool, err error) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	if a.cmd.Context().Err() != nil {
		return true, errors.New("interrupted before it started")
	}

	child := exec.Command(command[0], command[1:]...) //nolint:gosec,noctx // The person named it, and it ends in its own time.
	child.Stdin = a.cmd.InOrStdin()
	child.Stdout = a.cmd.OutOrStdout()
	child.Stderr = a.cmd.ErrOrStderr()
	if a.flags.json {
		child.Stdout = child.Stderr
	}
	if err := child.Start(); err != nil {
		return false, err
	}
	ended := make(chan error, 1)
	go func() { ended <- child.Wait() }()
	for {
		select {
		case err := <-ended:
			return interrupted || len(signals) > 0, err
		case received := <-signals:
			interrupted = true
			if received == syscall.SIGTERM {
				_ = child.Process.Signal(received) // It fails only if the command has ended.
			}
		}
	}
}

// Package client holds the commands that call a running service with a key. They reach it only
// through the Go SDK, so they can do nothing that the API cannot.
//
// What an agent sent is not trusted. All of it that is printed, errors included, goes through package
// display, so it cannot move the cursor, hide text or pass for the program's own words. A vote
// carries the version that the person saw, and ask exits 0 only for an unchanged approval that it claimed.
package client

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/approvald/approvald/internal/platform/display"
)

// Commands returns the client commands. An error from one is safe to print, and has an
// ExitCode() int method.
func Commands() []*cobra.Command {
	commands := []*cobra.Command{
		listCommand(), showCommand(), approveCommand(), rejectCommand(), decideCommand(),
		cancelCommand(), revokeCommand(), grantsCommand(), askCommand(), policyCommand(), reportCommand(), freezeCommand(),
		thawCommand(), channelsCommand(), gateCommand(),
	}
	wrapErrors(commands)
	return commands
}

func wrapErrors(commands []*cobra.Command) {
	for _, command := range commands {
		run := command.RunE
		command.SilenceUsage = true
		command.RunE = func(cmd *cobra.Command, args []string) error { return asExitError(run(cmd, args)) }
		wrapErrors(command.Commands())
	}
}

const exitFailure = 1

// exitError ends the program with its code.
type exitError struct {
	code  int
	cause error
}

func exitWith(code int, format string, args ...any) error {
	return &exitError{code: code, cause: fmt.Errorf(format, args...)}
}

// Error is one line, because the service's errors quote what agents sent.
func (e *exitError) Error() string { return safe(e.cause.Error()) }
func (e *exitError) Unwrap() error { return e.cause }
func (e *exitError) ExitCode() int { return e.code }

func asExitError(err error) error {
	if err == nil {
		return nil
	}
	if exit, ok := errors.AsType[*exitError](err); ok {
		return &exitError{code: exit.code, cause: err}
	}
	return &exitError{code: exitFailure, cause: err}
}

// safe makes one line of text that may hold hidden characters or terminal escapes.
func safe(text string) string { return display.Line(text).String() }

// say prints one line of the result.
func say(cmd *cobra.Command, format string, args ...any) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), safe(fmt.Sprintf(format, args...)))
	return err
}

// note tells the person something on stderr, so that stdout holds only the result.
func note(cmd *cobra.Command, format string, args ...any) {
	_, _ = fmt.Fprintln(cmd.ErrOrStderr(), safe(fmt.Sprintf(format, args...)))
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func oneID(cmd *cobra.Command, args []string) error {
	if len(args) != 1 || isBlank(args[0]) {
		return fmt.Errorf("give one approval's id: %s", cmd.UseLine())
	}
	return nil
}

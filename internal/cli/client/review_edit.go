package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/approvald/approvald/internal/platform/display"
	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

// edit returns the text of the new arguments, result or state, or "" to go back.
func (r *interactiveReview) edit(ctx context.Context, action approvald.Action) (string, error) {
	current := action.Args
	what := "all of the new arguments"
	switch {
	case reviewsResult(action):
		current = action.Result
		what = "the new result, with text in double quotes,"
	case isBreakpoint(action):
		what = "the keys to change"
		r.page.line("A key that you leave out keeps its value.")
	case action.EditMerges:
		r.page.line("This framework cannot remove an argument, so keep every key.")
	}
	if bytes.Contains(current, []byte("[redacted]")) && r.approval.Redacted {
		r.page.line("Leave [redacted] as it is to keep the hidden value.")
	}
	if err := r.page.flush(); err != nil {
		return "", err
	}
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" {
		r.page.line("Type or paste " + what + " as JSON. An empty line gives up.")
		r.page.line("To edit in place instead, set EDITOR.")
		return r.typeJSON(ctx)
	}
	edited, err := r.runEditor(ctx, editor, current)
	if err != nil {
		r.page.field("Editor failed", err.Error())
	}
	return edited, nil
}

// typeJSON reads lines until they make a whole value, so that indented JSON can be pasted.
func (r *interactiveReview) typeJSON(ctx context.Context) (string, error) {
	var typed []byte
	for !json.Valid(typed) {
		line, err := r.prompt(ctx, "> ")
		if err != nil || strings.TrimSpace(line) == "" {
			return string(typed), err
		}
		typed = append(typed, line+"\n"...)
	}
	return string(typed), nil
}

func (r *interactiveReview) runEditor(ctx context.Context, editor string, current json.RawMessage) (string, error) {
	file, err := os.CreateTemp("", "approvald-*.json")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	value, err := rawjson.Parse(current)
	if err == nil {
		_, err = fmt.Fprintln(file, display.Editable(value))
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return "", err
	}
	// As in git, the setting is a shell command, so that "code --wait" works.
	command := exec.CommandContext(ctx, "sh", "-c", editor+` "$1"`, "sh", file.Name()) //nolint:gosec // The person's own.
	command.Stdout, command.Stderr = r.page.out, r.page.out
	if terminal, ok := r.terminal.(*os.File); ok {
		command.Stdin = terminal
	}
	if err := command.Run(); err != nil {
		return "", err
	}
	edited, err := os.ReadFile(file.Name())
	if parsed, fault := rawjson.Parse(edited); fault == nil { // Otherwise the fault must name the place as it was typed.
		edited = display.UndoEscapes(string(parsed), value)
	}
	return string(edited), err
}

package slack

import (
	"context"
	"errors"
	"strings"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/approvald/approvald/internal/notify"
)

var errNoMessage = errors.New("the answer names no message")

// Send posts a notice.
func (app *App) Send(ctx context.Context, notice notify.Notice) notify.Result {
	var ref string
	err := app.offer(ctx, notice, func(content slackapi.MsgOption) error {
		// A message to a member lands in a conversation with another id, which an update needs.
		conversation, timestamp, err := app.api.PostMessageContext(ctx, notice.Channel.To[0], content)
		if ref = conversation + "/" + timestamp; err == nil && timestamp == "" {
			return errNoMessage
		}
		return err
	})
	if err != nil {
		return resultOf(err)
	}
	return notify.Result{Ref: ref, Pause: app.pace}
}

// Update rewrites a message to show the approval as it is now.
func (app *App) Update(ctx context.Context, ref string, notice notify.Notice) notify.Result {
	conversation, timestamp, _ := strings.Cut(ref, "/")
	err := app.offer(ctx, notice, func(content slackapi.MsgOption) error {
		_, _, _, err := app.api.UpdateMessageContext(ctx, conversation, timestamp, content)
		return err
	})
	pause := app.pace * 60 / 50 // chat.update is in tier 3, of 50 calls a minute.
	switch code := codeOf(err); code {
	case "message_not_found": // Somebody deleted it, which is no fault of the channel.
		return notify.Result{Idle: true, Pause: pause}
	case "cant_update_message", "edit_window_closed", "channel_not_found", "is_inactive", "is_archived":
		return notify.Result{Pause: pause, Failure: &notify.Failure{
			Cause: "Slack would not let an earlier message be updated (" + code + ")", Scope: notify.OfMessage,
		}}
	}
	if err != nil {
		return resultOf(err)
	}
	return notify.Result{Ref: ref, Pause: pause}
}

// offer tries ever plainer forms of a notice while Slack refuses their content, so that none vanishes.
func (app *App) offer(ctx context.Context, notice notify.Notice, call func(slackapi.MsgOption) error) (err error) {
	for i, form := range formsOf(notice, app.takesClicks()) {
		if i > 0 {
			sleep(ctx, app.pace) // The refused call may have counted against the rate limit.
		}
		if err = call(form.content()); !refusesContent(err) {
			break
		}
	}
	return err
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
}

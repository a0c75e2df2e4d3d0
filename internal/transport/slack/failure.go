package slack

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	slackapi "github.com/slack-go/slack"

	"github.com/approvald/approvald/internal/notify"
)

// codeOf returns the error of an answer with "ok": false, or "" for anything else.
func codeOf(err error) string {
	refusal, _ := errors.AsType[slackapi.SlackErrorResponse](err)
	return refusal.Err
}

func refusesContent(err error) bool {
	return statusOf(err) == http.StatusRequestEntityTooLarge || slices.Contains([]string{
		"invalid_blocks", "invalid_blocks_format", "msg_too_long", "msg_blocks_too_long", "block_mismatch",
		"slack_connect_file_link_sharing_blocked", "slack_connect_canvas_sharing_blocked", "slack_connect_lists_sharing_blocked",
	}, codeOf(err))
}

func statusOf(err error) int {
	refusal, _ := errors.AsType[slackapi.StatusCodeError](err)
	return refusal.Code
}

// resultOf explains a failed call. A Cause quotes only the codes that are spelt out in this file.
func resultOf(err error) notify.Result {
	code := codeOf(err)
	status := statusOf(err)
	limited, _ := errors.AsType[*slackapi.RateLimitedError](err)
	throttled := &notify.Failure{Cause: "Slack asked for fewer calls", Scope: notify.Throttled}
	switch {
	case limited != nil:
		return notify.Result{Pause: limited.RetryAfter, Failure: throttled}
	case status == http.StatusTooManyRequests, code == "ratelimited", code == "rate_limited":
		return notify.Result{Failure: throttled}
	case refusesContent(err):
		return notify.Result{Failure: &notify.Failure{Cause: "Slack refused even the shortest form of the message", Detail: code, Scope: notify.OfMessage}}
	case adviceFor(code) != "":
		return notify.Failed(adviceFor(code) + " (" + code + ")")
	case code != "":
		return notify.Result{Failure: &notify.Failure{Cause: "Slack refused the call", Detail: code}}
	case status != 0:
		return notify.Failed(fmt.Sprint("Slack answered ", status))
	}
	return notify.Result{Failure: &notify.Failure{Cause: "Slack could not be reached, or its answer could not be read", Detail: err.Error()}}
}

func adviceFor(code string) string {
	switch code {
	case "not_in_channel":
		return "the app is not in the Slack channel; invite it there with /invite"
	case "channel_not_found":
		return "Slack knows no such channel; check its id and, if it is private, invite the app"
	case "is_archived":
		return "the Slack channel is archived; unarchive it, or send to another"
	case "messages_tab_disabled":
		return "the app may not send direct messages; turn on its Messages tab"
	case "invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive", "not_allowed_token_type":
		return "Slack does not accept the token; restart the service with a current one"
	case "missing_scope":
		return "the token lacks a scope; a bot token needs chat:write, and an app-level token connections:write"
	case "restricted_action", "restricted_action_read_only_channel", "restricted_action_thread_only_channel",
		"no_permission", "access_denied", "ekm_access_denied", "app_access_restricted":
		return "a setting in Slack forbids this; ask an admin of the Slack workspace"
	case "message_limit_exceeded":
		return "the Slack workspace is over its limit of messages"
	case "expired_trigger_id":
		return "the click was too old for a dialog"
	case "fatal_error", "internal_error", "service_unavailable", "request_timeout":
		return "Slack is having trouble"
	}
	return ""
}

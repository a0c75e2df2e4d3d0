package client

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func receiver(t *testing.T, status int) (address string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
	t.Cleanup(server.Close)
	return server.URL
}

func TestChannelsAreCreatedTestedChangedAndDeleted(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	channels := func(args ...string) result { return ws.admin("", append([]string{"channels"}, args...)...) }
	channels("list").want(0, "no channels")
	channels("list", "--json").want(0, `"items": []`)
	channels("create", "ops").want(exitFailure, "give --type and --to")
	channels("create", "ops", "--type", "mail", "--to", "a@example.com").want(exitFailure, "email")
	channels("create", "ops", "--type", "email", "--to", "a@example.com", "--to", "b@example.com", "--default").
		want(0, "default email channel ops, which sends to a@example.com, b@example.com", "APPROVALD_SMTP_URL")
	channels("create", "OPS", "--type", "email", "--to", "a@example.com").want(exitFailure, "channel_conflict")
	channels("create", "pa\u202eger", "--type", "webhook", "--to", receiver(t, 500)).want(0, "pa<U+202E>ger", "only this once: whsec_")

	channels("test", "pa\u202eger").want(exitFailure, "the receiver answered 500")
	channels("list").want(0, "email    yes      failing", "pa<U+202E>ger is failing: the receiver answered 500")
	channels("update", "pa\u202eger", "--to", receiver(t, 200)).want(0, "Updated the webhook channel")
	channels("test", "pa\u202eger", "--json").want(0, `"status": "ok"`, `pa\u202eger`)

	channels("update", "ops").want(exitFailure, "give --to")
	channels("update", "ops", "--default", "false").want(exitFailure, "write --default=false")
	channels("update", "ops", "--to", "").want(exitFailure, "must be one address")
	channels("update", "ops", "--to", "c@example.com").want(0, "default email channel ops, which sends to c@example.com.")
	channels("update", "ops", "--default=false").want(0, "the email channel ops, which sends to c@example.com.")
	ws.review("", "channels", "delete", "ops").want(exitFailure, "forbidden")
	channels("delete", "OPS").want(0, "Deleted ops.")
	channels("delete", "ops").want(exitFailure, "not_found")
	execute(t.Context(), t, "", nil, "channels", "lst").want(exitFailure, "unknown command")
}

func TestAnEscalationScheduleShowsInThePolicyCommandsAndTheTimeline(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	const schedule = `rules: [{name: big, effect: review, reviewers: [finance], notify: [typo], remind: [15m], decide_in_slack: true,
  escalate: [{after: 1s, reviewers: [managers], notify: [pager]}]}]`
	execute(t.Context(), t, schedule, nil, "policy", "check", "-", "--tool", "refund").
		want(0, "Notifies       typo", "Escalates      after 1s to managers (notify pager)", "Reminds        after 15m", "In Slack")
	ws.admin("", "channels", "create", "pager", "--type", "webhook", "--to", receiver(t, 200)).want(0)
	ws.admin(schedule, "policy", "apply", "-").want(0, `+ notify: ["typo"]`, `+ remind: ["15m"]`, `+ escalate: [{"after":`, "+ decide_in_slack: true")

	id := ws.create("1", `{}`, "refund")
	servertest.Eventually(t, "the escalation is sent", func() bool {
		return strings.Contains(ws.review("", "show", id).stdout, "notified pager (escalation) [system]")
	})
	ws.review("", "show", id).want(0, "notice to typo failed (there is no channel of this name)", "escalated to managers (notify pager): rule:big")
}

package slack_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/notify"
	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/slacktest"
)

func digestFor(conversation string) notify.Notice {
	return notify.Notice{
		Kind: notify.Digest, Workspace: auth.Workspace{Name: auth.DefaultWorkspace}, Channel: notify.Channel{To: []string{conversation}},
		Link: "https://inbox.example/?agent=a", Agent: "<!here>", Tools: []string{"refund"}, Count: 4000, Deadline: time.Now(),
	}
}

func TestFailuresAreExplained(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		to    string
		fault slacktest.Fault
		scope notify.Scope
		cause string
		pause time.Duration
	}{
		{to: slacktest.Uninvited, cause: "invite it"},
		{to: slacktest.Archived, cause: "archived"},
		{to: "C0UNKNOWN", cause: "check its id"},
		{fault: slacktest.Fault{Error: "token_revoked"}, cause: "does not accept the token"},
		{fault: slacktest.Fault{Error: "missing_scope"}, cause: "chat:write"},
		{fault: slacktest.Fault{Error: "their_own_words"}, cause: "refused the call"},
		{fault: slacktest.Fault{Error: "invalid_blocks"}, cause: "shortest form", scope: notify.OfMessage},
		{fault: slacktest.Fault{Status: 503}, cause: "answered 503"},
		{fault: slacktest.Fault{Status: 200}, cause: "could not be read"},
		{fault: slacktest.Fault{Status: 307, Header: http.Header{"Location": {"/api/elsewhere"}}}, cause: "answered 307"},
		{fault: slacktest.Fault{Status: 429}, scope: notify.Throttled},
		{fault: slacktest.Fault{Status: 429, Header: http.Header{"Retry-After": {"30"}}}, scope: notify.Throttled, pause: 30 * time.Second},
	} {
		standIn := newStandIn(t)
		standIn.Fail("chat.postMessage", c.fault)
		if c.to == "" {
			c.to = slacktest.Channel
		}
		got := newApp(standIn, slack.Config{}).Send(t.Context(), digestFor(c.to))
		if got.Failure == nil || got.Failure.Scope != c.scope || got.Pause != c.pause || !strings.Contains(got.Failure.Cause, c.cause) {
			t.Fatalf("%+v: got %+v with %+v", c, got, got.Failure)
		}
		expect.NotContains(t, got.Failure.Cause, "their_own_words")
		expect.NotContains(t, got.Failure.ForAdmin(), slacktest.BotToken)
	}
}

func TestPausesFollowSlacksLimits(t *testing.T) {
	t.Parallel()
	standIn := slacktest.Start(slacktest.Options{Second: time.Hour})
	t.Cleanup(standIn.Close)
	app, digest := slack.New(slack.Config{BotToken: slacktest.BotToken, APIURL: standIn.APIURL}), digestFor(dana)

	sent := app.Send(t.Context(), digest)
	if updated := app.Update(t.Context(), sent.Ref, digest); sent.Pause != time.Second || updated != (notify.Result{Ref: sent.Ref, Pause: 1200 * time.Millisecond}) {
		t.Errorf("got %+v, and then %+v", sent, updated)
	}
	if again := app.Send(t.Context(), digest); again.Delivered() || again.Faulty() || again.Pause != time.Second {
		t.Errorf("want to be throttled: %+v", again)
	}
	record, _ := standIn.Await(t.Context(), func(slacktest.Record) bool { return true })
	if m := record.Messages[0]; len(m.Live) != 1 || !strings.Contains(m.Shown, "4000 more requests") || !strings.Contains(m.Shown, "Earliest deadline: {") {
		t.Errorf("got %+v", m)
	}
}

func TestUpdateThatCannotWorkIsGivenUp(t *testing.T) {
	t.Parallel()
	for code, faulty := range map[string]bool{"message_not_found": false, "edit_window_closed": true, "cant_update_message": true} {
		standIn := newStandIn(t)
		standIn.Fail("chat.update", slacktest.Fault{Error: code})
		got := newApp(standIn, slack.Config{}).Update(t.Context(), slacktest.Channel+"/1.2", digestFor(slacktest.Channel))
		if !got.Finished() || got.Ref != "" || got.Faulty() != faulty {
			t.Errorf("%s: got %+v", code, got)
		}
	}
}

func TestRefusedMessageComesBackShorter(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	for refusals, words := range map[int]string{1: "only in the inbox", 2: "bot is asking for approval: <"} {
		ws.slack.Fail("chat.postMessage", slacktest.Fault{Error: "msg_blocks_too_long", Times: refusals})
		_, m := ws.ask(call("refund", `{"order": "A-1001"}`))
		expect.Contains(t, m.Shown, words)
		expect.NotContains(t, m.Shown, "A-1001")
		wantButtons(t, m)
	}

	id, m := ws.ask(call("refund", `{"order": "A-1001"}`))
	ws.slack.Fail("chat.update", slacktest.Fault{Error: "invalid_blocks", Times: 1})
	ws.approve(dana, m, "is recorded")
	m = ws.message(id, "approved by dana: <")
	wantButtons(t, m)
	if limited := ws.record().Count("chat.postMessage", slacktest.RateLimited); limited != 0 {
		t.Errorf("went over the rate limit %d times", limited)
	}
}

func TestFailingChannelIsVisibleAndMends(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	ws.Admin.Post("/v1/channels/team/test", "").Want(200)
	expect.Contains(t, ws.record().Messages[0].Shown, "Test of the approvald channel team")

	ws.Admin.Do(http.MethodPatch, "/v1/channels/team", `{"to": ["`+slacktest.Uninvited+`"]}`).Want(200)
	id := ws.create("", call("refund", `{}`))
	ws.events(id, "not_in_channel")
	expect.Contains(t, string(ws.Admin.Get("/v1/channels/team").Body), "failing", "/invite")
	ws.Admin.Do(http.MethodPatch, "/v1/channels/team", `{"to": ["`+slacktest.Channel+`"]}`).Want(200)

	m := ws.message(id, "")
	ws.slack.Delete(m)
	ws.approve(dana, m, "is recorded")
	ws.await("the update", func(r slacktest.Record) bool { return r.Count("chat.update", "message_not_found") == 1 })
	db := ws.DB()
	servertest.Eventually(t, "the update to be given up", func() (none bool) {
		return db.QueryRow(t.Context(), `SELECT count(*) = 0 FROM notices`).Scan(&none) == nil && none
	})
	expect.NotContains(t, string(ws.Admin.Get("/v1/channels/team").Body), "failing")
}

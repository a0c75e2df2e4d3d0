package slack_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/slacktest"
)

func inBothModes(t *testing.T, test func(*testing.T, *slackWorkspace)) {
	t.Parallel()
	t.Run("HTTP", func(t *testing.T) { test(t, newSlackWorkspace(t, overHTTP)) })
	t.Run("Socket Mode", func(t *testing.T) {
		ws := newSlackWorkspace(t, overSocket)
		ws.connected(1)
		test(t, ws)
	})
}

func TestApproveAndReject(t *testing.T) {
	inBothModes(t, func(t *testing.T, ws *slackWorkspace) {
		id, m := ws.ask(call("refund", `{"order": "A-1"}`))
		ws.approve(dana, m, "Your approval is recorded.")
		expect.Contains(t, string(ws.wantStatus(id, "decided").At("decisions")), "approve")
		if got := ws.events(id, "approval.decided"); !slices.Equal(got, []string{"approval.decided dana"}) {
			t.Errorf("got the events %v", got)
		}

		id, m = ws.ask(call("refund", `{"order": "A-2"}`))
		late := ws.slack.Click(femi, m, "reject")
		ws.slack.Expire(late)
		ws.answered(femi, late, "the dialog did not open")
		ws.reject(femi, m, "Refunded last week", "Your rejection is recorded.")
		expect.Contains(t, string(ws.wantStatus(id, "decided").At("decisions")), "reject", "Refunded last week")
		expect.NotContains(t, ws.message(id, "rejected by femi").Shown, "last week", "A-2")
		expect.NotContains(t, fmt.Sprint(ws.record().Calls), "response_url")
	})
}

func TestClickIsAcknowledgedWhileTheDatabaseIsStuck(t *testing.T) {
	inBothModes(t, func(t *testing.T, ws *slackWorkspace) {
		id, m := ws.ask(call("refund", `{}`))
		lock, err := ws.DB().Begin(t.Context())
		if err == nil {
			_, err = lock.Exec(t.Context(), `LOCK TABLE principals`)
		}
		if err != nil {
			t.Fatal(err)
		}
		ws.deliver(ws.slack.Click(dana, m, "approve"))
		ws.deliver(ws.slack.Click(femi, m, "reject"))
		ws.await("a dialog", func(r slacktest.Record) bool { return len(r.Dialogs) == 1 })
		if err := lock.Rollback(t.Context()); err != nil {
			t.Fatal(err)
		}
		ws.message(id, "approved by dana")
	})
}

func TestRefusalsAreToldToThePersonAlone(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	ws.link(auth.Viewer, "vera", "U0000VERA", "finance")
	ws.link(auth.Reviewer, "owen", "U0000OWEN", "finance")
	ws.Admin.Do(http.MethodPatch, "/v1/principals/femi", `{"disabled": true}`).Want(200)
	ws.Server.AsPrincipal("other", auth.Principal{Role: auth.Admin, Name: "eve", Groups: []string{"finance"}}).
		Do(http.MethodPatch, "/v1/principals/eve", `{"slack_user": "U00000EVE"}`).Want(200)
	id, m := ws.ask(call("refund", `{}`))

	ws.approve("U0STRANGER", m, "link your member id, U0STRANGER")
	ws.approve("U00000EVE", m, "not linked")
	ws.approve(femi, m, "not linked to an active reviewer")
	ws.approve("U0000VERA", m, "role may not decide")
	ws.approve(omar, m, "not in a group")
	ws.approve("U0000OWEN", m, "You own the agent")

	// A payload for a request that no rule lets into Slack.
	quiet, forged := ws.ask(call("quiet", `{}`))
	value := strings.Replace(m.Buttons["approve"], id, quiet, 1)
	forged.Buttons = map[string]string{"approve": value, "reject": value}
	ws.approve(dana, forged, "cannot be done in Slack")
	ws.reject(dana, forged, "", "cannot be done in Slack")
	ws.wantStatus(quiet, "pending")

	ws.Admin.Post("/v1/freezes", `{"everything": true}`).Want(201)
	ws.approve(dana, m, "under a freeze")
	ws.reject(dana, m, "", "is recorded")
	const refused = "approval.decision_refused "
	want := []string{refused + "vera", refused + "omar", refused + "owen", refused + "dana", "approval.decided dana"}
	if got := ws.events(id, "approval.decided"); !slices.Equal(got, want) {
		t.Errorf("got the events %v, want %v", got, want)
	}
}

func TestQuorumAndEdits(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	edit := func(id string, version, amount int) {
		ws.people[dana].Post("/v1/approvals/"+id+"/decisions",
			fmt.Sprintf(`{"version": %d, "decisions": [{"type": "edit", "edited_action": {"args": {"amount": %d}}}]}`, version, amount)).Want(200)
	}
	id, first := ws.ask(call("pair", `{"amount": 111}`))
	expect.Contains(t, first.Shown, "Votes: 0 of 2")
	ws.approve(dana, first, "still needs somebody else")
	ws.approve(dana, first, "still needs somebody else")
	expect.Contains(t, ws.message(id, "Votes: 1 of 2").Shown, "dana approved")

	edit(id, 1, 222)
	edited := ws.message(id, "as edited by dana")
	expect.Contains(t, edited.Shown, "222")
	expect.NotContains(t, edited.Shown, "111")
	ws.approve(femi, first, "was edited")
	ws.reject(femi, first, "", "was edited")

	// A ballot with no version would pass for any.
	first.Buttons = map[string]string{"approve": strings.Replace(first.Buttons["approve"], `"version":1`, `"version":0`, 1)}
	ws.deliver(ws.slack.Click(femi, first, "approve"))

	edit(id, 2, 5000) // Its new rule does not allow Slack.
	ws.await("the arguments to go", func(r slacktest.Record) bool { return len(r.Messages[0].Buttons)+len(r.Messages[0].Boxes) == 0 })
	edited.Buttons = map[string]string{"approve": strings.Replace(edited.Buttons["approve"], `"version":2`, `"version":3`, 1)}
	ws.approve(femi, edited, "cannot be done in Slack")
	ws.wantStatus(id, "pending")
}

func TestBatchIsSharedBetweenGroups(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	id, m := ws.ask(call("free", `{}`), call("refund", `{"order": "A-1"}`), call("deploy", `{"env": "prod"}`))
	ws.approve(dana, m, "still needs somebody else")
	ws.approve(dana, m, "still needs somebody else")
	ws.approve(femi, m, "Nothing that is still open")
	expect.NotContains(t, ws.message(id, "2 of the 3").Shown, "A-1")
	ws.reject(omar, m, "Not on a Friday", "Your rejection is recorded.")
	ws.message(id, "decided (2 approved, 1 rejected) by rule:free, dana, omar")
}

func TestRepeatedDeliveryChangesNothingTwice(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	here, there := ws.URL+slack.InteractionsPath, ws.Replica(ws.wiring).URL+slack.InteractionsPath
	id, m := ws.ask(call("pair", `{"amount": 1}`))
	for _, member := range []string{dana, femi} {
		click := ws.slack.Click(member, m, "approve")
		ws.slack.SetRequestURL(here)
		ws.answered(member, click, "is recorded")
		ws.deliver(click)
		ws.slack.SetRequestURL(there)
		ws.answered(member, click, "is recorded")
	}
	if got := ws.events(id, "approval.decided"); !slices.Equal(got, []string{"approval.voted dana", "approval.decided femi"}) {
		t.Errorf("got the events %v", got)
	}
	ws.Stop()
	if got := len(ws.record().Whispers); got != 4 {
		t.Errorf("got %d answers, want one from each replica for each click", got)
	}
}

func TestClicksCountAgainstTheRateLimit(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	_, m := ws.ask(call("refund", `{}`))
	ws.slack.SetRequestURL(ws.Replica(ws.wiring, func(c *server.Config) { c.RateLimit = 1 }).URL + slack.InteractionsPath)
	for range 30 {
		ws.deliver(ws.slack.Click(omar, m, "approve"))
	}
	expect.Contains(t, fmt.Sprint(ws.await("the answers", func(r slacktest.Record) bool { return len(r.Whispers) == 30 }).Whispers), "rate limit")
}

func TestBadSignaturesAreRefused(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	id, m := ws.ask(call("refund", `{}`))
	form, now := ws.slack.Click(dana, m, "approve").Form(), time.Now()
	padded := form + "&pad=" + strings.Repeat("x", 260<<10)
	sign := func(at time.Time, body string) http.Header { return slacktest.Sign(slacktest.SigningSecret, at, body) }
	for name, c := range map[string]struct {
		body   string
		header http.Header
		want   int
	}{
		"missing":        {form, http.Header{}, 401},
		"another secret": {form, slacktest.Sign("other", now, form), 401},
		"another body":   {form, sign(now, form+"&"), 401},
		"stale":          {form, sign(now.Add(-301*time.Second), form), 401},
		"future":         {form, sign(now.Add(time.Hour), form), 401},
		"too large":      {padded, sign(now, padded), 413},
		"not a form":     {"%", sign(now, "%"), 400},
		"not ours":       {"payload=[]", sign(now.Add(-time.Minute), "payload=[]"), 200},
	} {
		if status, _, err := slacktest.Post(t.Context(), ws.URL+slack.InteractionsPath, c.body, c.header); err != nil || status != c.want {
			t.Errorf("%s: got %d and %v, want %d", name, status, err, c.want)
		}
	}
	ws.Admin.Get(slack.InteractionsPath + "?" + form).Want(404)
	ws.wantStatus(id, "pending")
	ws.Stop()
	if got := strings.Count(ws.log.String(), "was refused"); got != 1 || len(ws.record().Whispers) != 0 {
		t.Errorf("want one complaint, and no answer: %s", ws.log)
	}
}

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
	"github.com/approvald/approvald/test/kit/slacktest"
)

func inBothModes(t *testing.T, test func(*testing.T, *office)) {
	t.Parallel()
	t.Run("HTTP", func(t *testing.T) { test(t, newOffice(t, overHTTP)) })
	t.Run("Socket Mode", func(t *testing.T) {
		o := newOffice(t, overSocket)
		o.connected(1)
		test(t, o)
	})
}

func TestApproveAndReject(t *testing.T) {
	inBothModes(t, func(t *testing.T, o *office) {
		id, m := o.ask(call("refund", `{"order": "A-1"}`))
		o.approve(dana, m, "Your approval is recorded.")
		wantWords(t, string(o.wantStatus(id, "decided").At("decisions")), "approve")
		if got := o.events(id, "approval.decided"); !slices.Equal(got, []string{"approval.decided dana"}) {
			t.Errorf("got the events %v", got)
		}

		id, m = o.ask(call("refund", `{"order": "A-2"}`))
		late := o.slack.Click(femi, m, "reject")
		o.slack.Expire(late)
		o.answered(femi, late, "the dialog did not open")
		o.reject(femi, m, "Refunded last week", "Your rejection is recorded.")
		wantWords(t, string(o.wantStatus(id, "decided").At("decisions")), "reject", "Refunded last week")
		wantNone(t, o.message(id, "rejected by femi").Shown, "last week", "A-2")
		wantNone(t, fmt.Sprint(o.record().Calls), "response_url")
	})
}

func TestClickIsAcknowledgedWhileTheDatabaseIsStuck(t *testing.T) {
	inBothModes(t, func(t *testing.T, o *office) {
		id, m := o.ask(call("refund", `{}`))
		lock, err := o.DB().Begin(t.Context())
		if err == nil {
			_, err = lock.Exec(t.Context(), `LOCK TABLE principals`)
		}
		if err != nil {
			t.Fatal(err)
		}
		o.deliver(o.slack.Click(dana, m, "approve"))
		o.deliver(o.slack.Click(femi, m, "reject"))
		o.await("a dialog", func(r slacktest.Record) bool { return len(r.Dialogs) == 1 })
		if err := lock.Rollback(t.Context()); err != nil {
			t.Fatal(err)
		}
		o.message(id, "approved by dana")
	})
}

func TestRefusalsAreToldToThePersonAlone(t *testing.T) {
	o := newOffice(t, overHTTP)
	o.link(auth.Viewer, "vera", "U0000VERA", "finance")
	o.link(auth.Reviewer, "owen", "U0000OWEN", "finance")
	o.admin.Do(http.MethodPatch, "/v1/principals/femi", `{"disabled": true}`).Want(200)
	o.AsPrincipal("other", auth.Principal{Role: auth.Admin, Name: "eve", Groups: []string{"finance"}}).
		Do(http.MethodPatch, "/v1/principals/eve", `{"slack_user": "U00000EVE"}`).Want(200)
	id, m := o.ask(call("refund", `{}`))

	o.approve("U0STRANGER", m, "link your member id, U0STRANGER")
	o.approve("U00000EVE", m, "not linked")
	o.approve(femi, m, "not linked to an active reviewer")
	o.approve("U0000VERA", m, "role may not decide")
	o.approve(omar, m, "not in a group")
	o.approve("U0000OWEN", m, "You own the agent")

	// A payload for a request that no rule lets into Slack.
	quiet, forged := o.ask(call("quiet", `{}`))
	value := strings.Replace(m.Buttons["approve"], id, quiet, 1)
	forged.Buttons = map[string]string{"approve": value, "reject": value}
	o.approve(dana, forged, "cannot be done in Slack")
	o.reject(dana, forged, "", "cannot be done in Slack")
	o.wantStatus(quiet, "pending")

	o.admin.Post("/v1/freezes", `{"everything": true}`).Want(201)
	o.approve(dana, m, "under a freeze")
	o.reject(dana, m, "", "is recorded")
	const refused = "approval.decision_refused "
	want := []string{refused + "vera", refused + "omar", refused + "owen", refused + "dana", "approval.decided dana"}
	if got := o.events(id, "approval.decided"); !slices.Equal(got, want) {
		t.Errorf("got the events %v, want %v", got, want)
	}
}

func TestQuorumAndEdits(t *testing.T) {
	o := newOffice(t, overHTTP)
	edit := func(id string, version, amount int) {
		o.people[dana].Post("/v1/approvals/"+id+"/decisions",
			fmt.Sprintf(`{"version": %d, "decisions": [{"type": "edit", "edited_action": {"args": {"amount": %d}}}]}`, version, amount)).Want(200)
	}
	id, first := o.ask(call("pair", `{"amount": 111}`))
	wantWords(t, first.Shown, "Votes: 0 of 2")
	o.approve(dana, first, "still needs somebody else")
	o.approve(dana, first, "still needs somebody else")
	wantWords(t, o.message(id, "Votes: 1 of 2").Shown, "dana approved")

	edit(id, 1, 222)
	edited := o.message(id, "as edited by dana")
	wantWords(t, edited.Shown, "222")
	wantNone(t, edited.Shown, "111")
	o.approve(femi, first, "was edited")
	o.reject(femi, first, "", "was edited")

	// A ballot with no version would pass for any.
	first.Buttons = map[string]string{"approve": strings.Replace(first.Buttons["approve"], `"version":1`, `"version":0`, 1)}
	o.deliver(o.slack.Click(femi, first, "approve"))

	edit(id, 2, 5000) // Its new rule does not allow Slack.
	o.await("the arguments to go", func(r slacktest.Record) bool { return len(r.Messages[0].Buttons)+len(r.Messages[0].Boxes) == 0 })
	edited.Buttons = map[string]string{"approve": strings.Replace(edited.Buttons["approve"], `"version":2`, `"version":3`, 1)}
	o.approve(femi, edited, "cannot be done in Slack")
	o.wantStatus(id, "pending")
}

func TestBatchIsSharedBetweenGroups(t *testing.T) {
	o := newOffice(t, overHTTP)
	id, m := o.ask(call("free", `{}`), call("refund", `{"order": "A-1"}`), call("deploy", `{"env": "prod"}`))
	o.approve(dana, m, "still needs somebody else")
	o.approve(dana, m, "still needs somebody else")
	o.approve(femi, m, "Nothing that is still open")
	wantNone(t, o.message(id, "2 of the 3").Shown, "A-1")
	o.reject(omar, m, "Not on a Friday", "Your rejection is recorded.")
	o.message(id, "decided (2 approved, 1 rejected) by rule:free, dana, omar")
}

func TestRepeatedDeliveryChangesNothingTwice(t *testing.T) {
	o := newOffice(t, overHTTP)
	here, there := o.URL+slack.InteractionsPath, o.Replica(o.wiring).URL+slack.InteractionsPath
	id, m := o.ask(call("pair", `{"amount": 1}`))
	for _, member := range []string{dana, femi} {
		click := o.slack.Click(member, m, "approve")
		o.slack.SetRequestURL(here)
		o.answered(member, click, "is recorded")
		o.deliver(click)
		o.slack.SetRequestURL(there)
		o.answered(member, click, "is recorded")
	}
	if got := o.events(id, "approval.decided"); !slices.Equal(got, []string{"approval.voted dana", "approval.decided femi"}) {
		t.Errorf("got the events %v", got)
	}
	o.Stop()
	if got := len(o.record().Whispers); got != 4 {
		t.Errorf("got %d answers, want one from each replica for each click", got)
	}
}

func TestClicksCountAgainstTheRateLimit(t *testing.T) {
	o := newOffice(t, overHTTP)
	_, m := o.ask(call("refund", `{}`))
	o.slack.SetRequestURL(o.Replica(o.wiring, func(c *server.Config) { c.RateLimit = 1 }).URL + slack.InteractionsPath)
	for range 30 {
		o.deliver(o.slack.Click(omar, m, "approve"))
	}
	wantWords(t, fmt.Sprint(o.await("the answers", func(r slacktest.Record) bool { return len(r.Whispers) == 30 }).Whispers), "rate limit")
}

func TestBadSignaturesAreRefused(t *testing.T) {
	o := newOffice(t, overHTTP)
	id, m := o.ask(call("refund", `{}`))
	form, now := o.slack.Click(dana, m, "approve").Form(), time.Now()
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
		if status, _, err := slacktest.Post(t.Context(), o.URL+slack.InteractionsPath, c.body, c.header); err != nil || status != c.want {
			t.Errorf("%s: got %d and %v, want %d", name, status, err, c.want)
		}
	}
	o.admin.Get(slack.InteractionsPath + "?" + form).Want(404)
	o.wantStatus(id, "pending")
	o.Stop()
	if got := strings.Count(o.log.String(), "was refused"); got != 1 || len(o.record().Whispers) != 0 {
		t.Errorf("want one complaint, and no answer: %s", o.log)
	}
}

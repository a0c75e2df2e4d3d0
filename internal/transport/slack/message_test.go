package slack_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/test/kit/slacktest"
)

func TestDefaultMessageHasNoArguments(t *testing.T) {
	o := newOffice(t, overHTTP)
	id, m := o.ask(call("quiet", `{"order": "A-1001"}`))
	wantWords(t, m.Shown, "bot is asking for approval", "Tool: quiet", "Deadline: {date_short_pretty} at {time}")
	wantNone(t, fmt.Sprint(o.record().Calls), "A-1001")
	wantButtons(t, m)
	if m.Unfurls || !slices.Equal(m.Live, []string{o.URL + "/approvals/" + id}) {
		t.Errorf("want one link, and no unfurling: %+v", m)
	}

	// One action outside the rule keeps the whole batch out of Slack.
	_, m = o.ask(call("refund", `{"order": "A-1001"}`), call("quiet", `{}`))
	wantNone(t, m.Shown, "A-1001")
	wantButtons(t, m)
}

func TestNoButtonsWithoutAWayToTakeClicks(t *testing.T) {
	o := newOffice(t, slack.Config{})
	_, m := o.ask(call("refund", `{"order": "A-1001"}`))
	wantWords(t, m.Shown, "A-1001")
	wantButtons(t, m)
	o.admin.Post(slack.InteractionsPath, "").Want(http.StatusNotFound)
}

func TestEveryKindOfPauseIsShownWhole(t *testing.T) {
	o := newOffice(t, overHTTP)
	both := []string{"approve", "reject"}
	for _, c := range []struct {
		actions, words, buttons []string
	}{
		{[]string{`{"name": "refund", "args": {"cents": 9007199254740993}, "description": "A goodwill gesture"}`},
			[]string{"Run the tool refund", `"cents": 9007199254740993`, "A goodwill gesture", "Votes: 0 of 1"}, both},
		{[]string{`{"name": "find", "args": {"id": "A-7"}, "stage": "after", "result": {"owner": "Zoë"}}`},
			[]string{"Result of the tool find", "A-7", "Zoë"}, both},
		{[]string{`{"name": "act", "kind": "node", "args": {"plan": "credit"}, "routes": ["act", "stop"]}`},
			[]string{"Paused before the step act", "credit", "To choose a route"}, both},
		{[]string{call("free", `{"hush": 1}`), call("refund", `{"n": 22}`), call("deploy", `{"n": 33}`)},
			[]string{"2 of 3", "22", "3 of 3", "33", "Settled already, and not shown: 1 of the 3"}, both},
		{[]string{call("only_no", `{}`)}, nil, []string{"reject"}},
		{[]string{call("only_yes", `{}`)}, nil, []string{"approve"}},
		{[]string{call("only_yes", `{}`), call("only_no", `{}`)}, nil, nil},
	} {
		_, m := o.ask(c.actions...)
		wantWords(t, m.Shown, c.words...)
		wantButtons(t, m, c.buttons...)
	}

	m := o.message(o.create(`"context": "They rang twice", "requested_for": "zoe", "labels": {"env": "prod"}, `, call("only_no", `{}`)), "")
	wantWords(t, m.Shown, "They rang twice", "zoe", `"env": "prod"`, "asked for exactly this before")

	m = o.message(o.agent.Post("/v1/approvals", `{"thread_id": "q", "interrupt": {"id": "i", "value": "Ship it?"}}`).Want(201).Text("id"), "")
	wantWords(t, m.Shown, "Ship it?")
	wantButtons(t, m)
}

func TestLongRequestGetsAShortNoticeAndNoApproveButton(t *testing.T) {
	o := newOffice(t, overHTTP)
	long := strconv.Quote(strings.Repeat("lorem ", 2000))
	var batch []string
	for i := range 20 {
		batch = append(batch, call(fmt.Sprint("tool", i), `{"lorem": 1}`))
	}
	for _, actions := range [][]string{
		{call("refund", `{"note": `+long+`}`)},
		{call("refund", `{"lorem": [`+strings.Repeat("1,", 300)+`1]}`)},
		{call("refund", `{"lorem": "a`+strings.Repeat(" ", 900)+`; rm -rf /"}`)},
		{`{"name": "refund", "args": {}, "description": ` + long + `}`},
		{`{"name": "find", "args": {}, "stage": "after", "result": ` + long + `}`},
		batch,
	} {
		id, m := o.ask(actions...)
		wantWords(t, m.Shown, "too long to show here", "Open in the inbox")
		wantNone(t, m.Shown, "lorem")
		wantButtons(t, m, "reject")

		m.Buttons = map[string]string{"approve": m.Buttons["reject"]}
		o.approve(dana, m, "cannot be done in Slack")
		o.wantStatus(id, "pending")
	}
	if r := o.record(); r.Count("chat.postMessage", "") != 6 || r.Count("chat.postMessage", "invalid_blocks")+r.Count("chat.postMessage", "msg_blocks_too_long") != 0 {
		t.Errorf("Slack refused something: %+v", r.Calls)
	}
}

func TestAgentTextCannotMentionLinkOrFormat(t *testing.T) {
	o := newOffice(t, overHTTP)
	const markup = "<!channel> <@U0000DANA> @here <https://evil.example|inbox> https://evil.example *b* ``` :x: &lt;"
	text := strconv.Quote(markup)
	id := o.create(`"context": `+text+`, `, `{"name": "<!here> *x* a.example", "args": {`+text+`: "a\u202eb"}, "description": `+text+`}`)
	m := o.message(id, "")
	wantWords(t, m.Shown, "hidden characters", "a<U+202E>b", "<!here> *x* a.example")
	if strings.Count(m.Shown, markup) != 3 || len(m.Live) != 1 || m.Text != "bot is asking for approval" {
		t.Errorf("want the text as it was sent, and only the inbox's link: %+v", m)
	}
	o.reject(omar, m, "", "not in a group")
	o.reject(dana, m, markup, "is recorded")
	if m = o.message(id, "rejected by dana"); len(m.Live) != 1 {
		t.Errorf("got %v", m.Live)
	}
}

func TestMaskedValueReachesNeitherSlackNorTheLog(t *testing.T) {
	o := newOffice(t, overSocket)
	o.connected(1)
	const planted = "sk-planted-0123456789"
	action := func(tool string) string {
		return `{"name": "` + tool + `", "args": {"amount": 5, "token": "` + planted + `", "copy": "Bearer ` + planted + `"}, "description": "uses ` + planted + `"}`
	}
	o.ask(action("quiet"))
	o.slack.Fail("chat.update", slacktest.Fault{Error: "fatal_error", Times: 1})
	id := o.create(`"context": "with `+planted+`", "labels": {"key": "`+planted+`"}, `, action("pair"))
	wantWords(t, o.message(id, "").Shown, `"token": "[redacted]"`, "the policy masks")
	o.people[dana].Post("/v1/approvals/"+id+"/decisions",
		`{"version": 1, "decisions": [{"type": "edit", "edited_action": {"args": {"amount": 654, "token": "[redacted]"}}}]}`).Want(200)
	o.approve(femi, o.message(id, "654"), "is recorded")
	o.message(id, "approved with edits by dana, femi")

	wantWords(t, string(o.wantStatus(id, "decided").At("decisions")), planted)
	o.Stop()
	wantNone(t, fmt.Sprint(o.record().Calls), planted)
	wantNone(t, o.log.String(), planted, "Bearer", "xoxb-", "xapp-", "ticket=")
}

func TestMessageIsUpdatedHoweverItCloses(t *testing.T) {
	o := newOffice(t, overHTTP)
	for ending, end := range map[string]func(id string){
		"was approved by dana": func(id string) {
			o.people[dana].Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "approve"}]}`).Want(200)
		},
		"was cancelled by root": func(id string) {
			o.admin.Post("/v1/approvals/"+id+"/cancel", `{"reason": "A-1001 is wrong"}`).Want(200)
		},
		"expired without a decision": func(id string) {
			if _, err := o.DB().Exec(t.Context(), `UPDATE approvals SET expires_at = clock_timestamp() WHERE id = $1`, id); err != nil {
				t.Fatal(err)
			}
			o.wantStatus(id, "expired")
		},
		"was replaced by a later one": func(string) {
			o.asked--
			o.create("", call("refund", `{"order": "other"}`))
		},
	} {
		id, open := o.ask(call("refund", `{"order": "A-1001"}`))
		end(id)
		closed := o.message(id, ending)
		wantButtons(t, closed)
		wantNone(t, closed.Shown, "A-1001", "Deadline")
		o.approve(femi, open, "already closed")
	}
}

func TestRequestNearTheLimitIsShownWhole(t *testing.T) {
	o := newOffice(t, overHTTP)
	for _, args := range []string{`{"note": "` + strings.Repeat("lorem ", 1000) + `END"}`, `{"n": [` + strings.Repeat("1234,", 125) + `"END"]}`} {
		_, m := o.ask(call("refund", args))
		wantWords(t, strings.Join(m.Boxes, ""), "END")
		wantButtons(t, m, "approve", "reject")
	}
}

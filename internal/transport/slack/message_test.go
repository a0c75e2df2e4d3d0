package slack_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/transport/slack"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/slacktest"
)

func TestDefaultMessageHasNoArguments(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	id, m := ws.ask(call("quiet", `{"order": "A-1001"}`))
	expect.Contains(t, m.Shown, "bot is asking for approval", "Tool: quiet", "Deadline: {date_short_pretty} at {time}")
	expect.NotContains(t, fmt.Sprint(ws.record().Calls), "A-1001")
	wantButtons(t, m)
	if m.Unfurls || !slices.Equal(m.Live, []string{ws.URL + "/approvals/" + id}) {
		t.Errorf("want one link, and no unfurling: %+v", m)
	}

	// One action outside the rule keeps the whole batch out of Slack.
	_, m = ws.ask(call("refund", `{"order": "A-1001"}`), call("quiet", `{}`))
	expect.NotContains(t, m.Shown, "A-1001")
	wantButtons(t, m)
}

func TestNoButtonsWithoutAWayToTakeClicks(t *testing.T) {
	ws := newSlackWorkspace(t, slack.Config{})
	_, m := ws.ask(call("refund", `{"order": "A-1001"}`))
	expect.Contains(t, m.Shown, "A-1001")
	wantButtons(t, m)
	ws.Admin.Post(slack.InteractionsPath, "").Want(http.StatusNotFound)
}

func TestEveryKindOfPauseIsShownWhole(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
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
		_, m := ws.ask(c.actions...)
		expect.Contains(t, m.Shown, c.words...)
		wantButtons(t, m, c.buttons...)
	}

	m := ws.message(ws.create(`"context": "They rang twice", "requested_for": "zoe", "labels": {"env": "prod"}, `, call("only_no", `{}`)), "")
	expect.Contains(t, m.Shown, "They rang twice", "zoe", `"env": "prod"`, "asked for exactly this before")

	m = ws.message(ws.Agent.Post("/v1/approvals", `{"thread_id": "q", "interrupt": {"id": "i", "value": "Ship it?"}}`).Want(201).ID(), "")
	expect.Contains(t, m.Shown, "Ship it?")
	wantButtons(t, m)
}

func TestLongRequestGetsAShortNoticeAndNoApproveButton(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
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
		id, m := ws.ask(actions...)
		expect.Contains(t, m.Shown, "too long to show here", "Open in the inbox")
		expect.NotContains(t, m.Shown, "lorem")
		wantButtons(t, m, "reject")

		m.Buttons = map[string]string{"approve": m.Buttons["reject"]}
		ws.approve(dana, m, "cannot be done in Slack")
		ws.wantStatus(id, "pending")
	}
	if r := ws.record(); r.Count("chat.postMessage", "") != 6 || r.Count("chat.postMessage", "invalid_blocks")+r.Count("chat.postMessage", "msg_blocks_too_long") != 0 {
		t.Errorf("Slack refused something: %+v", r.Calls)
	}
}

func TestAgentTextCannotMentionLinkOrFormat(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	const markup = "<!channel> <@U0000DANA> @here <https://evil.example|inbox> https://evil.example *b* ``` :x: &lt;"
	text := strconv.Quote(markup)
	id := ws.create(`"context": `+text+`, `, `{"name": "<!here> *x* a.example", "args": {`+text+`: "a\u202eb"}, "description": `+text+`}`)
	m := ws.message(id, "")
	expect.Contains(t, m.Shown, "hidden characters", "a<U+202E>b", "<!here> *x* a.example")
	if strings.Count(m.Shown, markup) != 3 || len(m.Live) != 1 || m.Text != "bot is asking for approval" {
		t.Errorf("want the text as it was sent, and only the inbox's link: %+v", m)
	}
	ws.reject(omar, m, "", "not in a group")
	ws.reject(dana, m, markup, "is recorded")
	if m = ws.message(id, "rejected by dana"); len(m.Live) != 1 {
		t.Errorf("got %v", m.Live)
	}
}

func TestMaskedValueReachesNeitherSlackNorTheLog(t *testing.T) {
	ws := newSlackWorkspace(t, overSocket)
	ws.connected(1)
	const planted = "sk-planted-0123456789"
	action := func(tool string) string {
		return `{"name": "` + tool + `", "args": {"amount": 5, "token": "` + planted + `", "copy": "Bearer ` + planted + `"}, "description": "uses ` + planted + `"}`
	}
	ws.ask(action("quiet"))
	ws.slack.Fail("chat.update", slacktest.Fault{Error: "fatal_error", Times: 1})
	id := ws.create(`"context": "with `+planted+`", "labels": {"key": "`+planted+`"}, `, action("pair"))
	expect.Contains(t, ws.message(id, "").Shown, `"token": "[redacted]"`, "the policy masks")
	ws.people[dana].Post("/v1/approvals/"+id+"/decisions",
		`{"version": 1, "decisions": [{"type": "edit", "edited_action": {"args": {"amount": 654, "token": "[redacted]"}}}]}`).Want(200)
	ws.approve(femi, ws.message(id, "654"), "is recorded")
	ws.message(id, "approved with edits by dana, femi")

	expect.Contains(t, string(ws.wantStatus(id, "decided").At("decisions")), planted)
	ws.Stop()
	expect.NotContains(t, fmt.Sprint(ws.record().Calls), planted)
	expect.NotContains(t, ws.log.String(), planted, "Bearer", "xoxb-", "xapp-", "ticket=")
}

func TestMessageIsUpdatedHoweverItCloses(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	for ending, end := range map[string]func(id string){
		"was approved by dana": func(id string) {
			ws.people[dana].Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "approve"}]}`).Want(200)
		},
		"was cancelled by root": func(id string) {
			ws.Admin.Post("/v1/approvals/"+id+"/cancel", `{"reason": "A-1001 is wrong"}`).Want(200)
		},
		"expired without a decision": func(id string) {
			ws.PassDeadline(id)
			ws.wantStatus(id, "expired")
		},
		"was replaced by a later one": func(id string) {
			later := servertest.Call{Tool: "refund", Args: `{"order": "other"}`}
			ws.Ask(servertest.Request{ThreadID: ws.Read(id).Text("thread_id"), InterruptID: "i", Calls: []servertest.Call{later}}.JSON())
		},
	} {
		id, open := ws.ask(call("refund", `{"order": "A-1001"}`))
		end(id)
		closed := ws.message(id, ending)
		wantButtons(t, closed)
		expect.NotContains(t, closed.Shown, "A-1001", "Deadline")
		ws.approve(femi, open, "already closed")
	}
}

func TestRequestNearTheLimitIsShownWhole(t *testing.T) {
	ws := newSlackWorkspace(t, overHTTP)
	for _, args := range []string{`{"note": "` + strings.Repeat("lorem ", 1000) + `END"}`, `{"n": [` + strings.Repeat("1234,", 125) + `"END"]}`} {
		_, m := ws.ask(call("refund", args))
		expect.Contains(t, strings.Join(m.Boxes, ""), "END")
		wantButtons(t, m, "approve", "reject")
	}
}

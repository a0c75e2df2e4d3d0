package client

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	resultReview = `"args":{"q":"x"},"stage":"after","result":{"rows":9007199254740993,"s":"a\u202e"}`
	breakpoint   = `"kind":"node","args":{"step":1,"plan":"a"},"routes":["retry","publish\u202e"]`
)

// pause asks about one action with these keys.
func (d *desk) pause(interruptID, name, keys string) (id string) {
	d.t.Helper()
	return d.post(fmt.Sprintf(`{"thread_id":"t","interrupt_id":%q,"action_requests":[{"name":%[2]q,%[3]s}],
		"review_configs":[{"action_name":%[2]q,"allowed_decisions":["approve","edit","reject"]}]}`, interruptID, name, keys))
}

func (d *desk) question(interruptID, keys string) (id string) {
	d.t.Helper()
	return d.post(fmt.Sprintf(`{"thread_id":"t","interrupt":{"id":%q,"value":"Which?"}%s}`, interruptID, keys))
}

func (d *desk) wantDecision(id, want string) {
	d.t.Helper()
	if got := rawjson.Value(d.get(id).Raw).Get("decisions"); !rawjson.Equal(got, rawjson.Value("["+want+"]")) {
		d.t.Errorf("the decisions are %s, want %s", got, want)
	}
}

func (d *desk) wantScreen(id string, lines []string, phrases ...string) {
	d.t.Helper()
	screen, err := d.typeInto(d.get(id), lines...)
	d.check(err)
	result{t: d.t, stdout: screen}.want(0, phrases...)
}

func TestShowAndListGiveEveryKindOfPause(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	plain := d.pause("0", "pay", `"args":{"cents":1},"question":"Harmless?"`)
	if table := d.review("", "list").want(0, `pay {"cents": 1}`).stdout; strings.Contains(table, "KIND") {
		t.Errorf("got\n%s", table)
	}
	for id, phrases := range map[string][]string{
		plain:                                                         {"Harmless?", `"cents": 1`},
		d.pause("1", "search", resultReview):                          {"tool, after it ran", `"q": "x"`, "9007199254740993", "a<U+202E>", hiddenWarning},
		d.pause("2", "draft", breakpoint):                             {"breakpoint before", "State\n", `"step": 1`, "Route 2        publish<U+202E>", hiddenWarning},
		d.pause("3", "write", `"kind":"task"`):                        {"task, before it runs"},
		d.question("4", `,"options":["\u202e"]`):                      {`Option 1       "<U+202E>"`, hiddenWarning},
		d.question("5", `,"response_schema":{"type":"integer"}`):      {"Schema of an answer", `"integer"`},
		d.question("6", `,"approve_value":"go","reject_value":false`): {`Approve sends  "go"`, "Reject sends   false"},
	} {
		d.review("", "show", id).want(0, phrases...)
	}
	d.review("", "list").want(0, "KIND", "tool result", `search {"rows": 9007199254740993`, "before node", "task", `question "Which?"`)
}

func TestShowAndListTellAnAgentThatItsResultIsWithheld(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	id := d.pause("1", "search", resultReview)
	for _, shown := range []result{
		d.as(d.agentKey, "", "list").want(0, "search (result withheld)"),
		d.as(d.agentKey, "", "list", "--json").want(0, id),
		d.as(d.agentKey, "", "show", id).want(0, `"q": "x"`, "withheld from agents' keys"),
	} {
		if strings.Contains(shown.stdout, "9007199254740993") {
			t.Errorf("got\n%s", shown.stdout)
		}
	}
	null := d.pause("2", "ping", `"args":{},"stage":"after","result":null`)
	d.review("", "list").want(0, "ping null")
	d.review("", "approve", null).want(0)
	d.as(d.agentKey, "", "show", null).want(0, "Result\n", "null")
}

func TestWordsDecideEveryKindOfPause(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	id := d.pause("1", "search", resultReview)
	d.review("", "decide", id, `edit="nothing"`).want(0)
	d.wantDecision(id, `{"type":"edit","edited_result":"nothing"}`)
	d.review("", "show", id).want(0, "Edited result\n"+gutter+`"nothing"`)

	id = d.pause("2", "draft", breakpoint)
	for _, words := range [][]string{{"goto=retry"}, {"reject", "goto=retry"}, {"approve", "goto="}, {"approve", "goto=a", "goto=b"}} {
		d.review("", append([]string{"decide", id}, words...)...).want(exitFailure, "comes after approve or edit")
	}
	d.review("", "decide", id, "edit=1").want(exitFailure, "must be a JSON object")
	d.review("", "decide", id, `edit={"step":2}`, "goto", "retry").want(0)
	d.review("", "show", id).want(0, "Update\n"+gutter+"{\n"+gutter+`  "step": 2`+"\n"+gutter+"}", "Go to          retry")

	id = d.question("3", `,"options":[1,2]`)
	d.review("", "decide", id, "value=2").want(0)
	d.review("", "show", id).want(0, "Answer\n"+gutter+"2")
}

func TestInteractiveReviewOfEveryKindOfPause(t *testing.T) {
	t.Setenv("VISUAL", "")
	t.Setenv("EDITOR", "")
	d := startDesk(t)
	id := d.pause("1", "search", resultReview)
	d.wantScreen(id, []string{"e", "[1.0]", "y"}, "the new result", "Edited result")
	d.wantDecision(id, `{"type":"edit","edited_result":[1.0]}`)

	id = d.pause("2", "draft", breakpoint)
	d.wantScreen(id, []string{"e", `{"step":2}`, "3", "1", "y"}, "State, as edited", "Go to          retry")
	d.wantDecision(id, `{"type":"edit","edited_action":{"name":"draft","args":{"step":2,"plan":"a"}},"goto":"retry"}`)
	id = d.pause("3", "draft", breakpoint)
	d.wantScreen(id, []string{"a", "", "y"})
	d.wantDecision(id, `{"type":"approve"}`)

	id = d.question("4", `,"options":[2,{"id":9007199254740993}]`)
	d.wantScreen(id, []string{"s", "", "s", "0", "x", "2", "y"}, "Option number, 1 to 2")
	d.wantDecision(id, `{"type":"respond","value":{"id":9007199254740993}}`)

	id = d.question("5", `,"response_schema":{"type":"integer"}`)
	d.wantScreen(id, []string{"s", `"7"`, "y", "s", "7", "y"}, "does not satisfy")
	d.wantDecision(id, `{"type":"respond","value":7}`)

	id = d.question("6", `,"approve_value":true,"reject_value":false`)
	d.wantScreen(id, []string{"r", "", "y"}, "[a]pprove, [r]eject or", "for the record")
}

func TestTheEditorOpensOnTheResult(t *testing.T) {
	t.Setenv("VISUAL", `edit() { text=$(sed s/rows/count/ "$1"); printf %s "$text" >"$1"; }; edit`)
	d := startDesk(t)
	id := d.pause("1", "search", resultReview)
	d.wantScreen(id, []string{"e", "y"})
	d.wantDecision(id, `{"type":"edit","edited_result":{"count":9007199254740993,"s":"a\u202e"}}`)
}

func TestPendingEditsAndVotesOfEveryKindAreShown(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	d.admin("rules:\n  - {name: pairs, effect: review, quorum: 2}\n", "policy", "apply", "-").want(0)
	eve := d.server.As("reviewer", "eve").Key

	id := d.pause("1", "search", resultReview)
	d.review("", "decide", id, `edit="nothing"`).want(0, "still pending")
	shown := d.as(eve, "", "show", id).want(0, "Original result", "9007199254740993", "Edited by      dana", "Result, as edited\n"+gutter+`"nothing"`)
	if strings.Contains(shown.stdout, "Original arguments") {
		t.Errorf("got\n%s", shown.stdout)
	}
	d.as(eve, "", "decide", id, "--reply", "yes").want(exitFailure, "edited by dana", "--version")
	d.as(eve, "", "decide", id, "--reply", "yes", "--version", "1").want(exitFailure, "stale_version")
	d.as(eve, "", "decide", id, "--reply", "yes", "--version", "2").want(0, "is decided: edit")

	id = d.pause("2", "draft", breakpoint)
	d.review("", "decide", id, `edit={"step":2}`, "goto=retry").want(0, "still pending")
	d.as(eve, "", "show", id).want(0, "Original state", "Update\n", "Go to          retry")

	id = d.question("3", `,"options":[1,2]`)
	d.review("", "decide", id, "value=2").want(0, "still pending")
	d.as(eve, "", "show", id).want(0, "Answer\n"+gutter+"2")
}

func TestShortReplies(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	for reply, want := range map[string]string{
		"Yes!":  `{"type":"approve"}`,
		"不同意":   `{"type":"reject"}`,
		"false": `{"type":"reject"}`,
		`{"approved":true,"modified_args":{"n":9007199254740993}}`: `{"type":"edit","edited_action":{"name":"a","args":{"n":9007199254740993,"m":1}}}`,
	} {
		id := d.create(reply, `{"n":1,"m":1}`, "a")
		d.review("", "decide", id, "--reply", reply).want(0)
		d.wantDecision(id, want)
	}
	id := d.create("refused", `{}`, "a")
	d.review("", "decide", id, "--reply", "yes, but later").want(exitFailure, "is not understood")
	d.review("", "decide", id, "--reply", "yes", "but").want(exitFailure, "quote it")
	d.review(`[{"type":"approve"}]`, "decide", id, "--reply", " ").want(exitFailure, "it is empty")
	d.review("", "decide", id, "--reply", `{"approved":false,"approved":true}`).want(exitFailure, "twice")

	id = d.question("question", "")
	d.review("", "decide", id, "--reply", "true").want(0)
	d.wantDecision(id, `{"type":"respond","message":"true"}`)
}

func TestALabelSplitsAtAnEqualsSignFirst(t *testing.T) {
	t.Parallel()
	labels, err := parseLabels([]string{"app:customer=c42", "url=a:b=c", "team:a:b"})
	if err != nil || !maps.Equal(labels, map[string]string{"app:customer": "c42", "url": "a:b=c", "team": "a:b"}) {
		t.Errorf("got %v, %v", labels, err)
	}
	for _, pair := range []string{"key", "=a:b", ":a"} {
		if _, err := parseLabels([]string{pair}); err == nil {
			t.Errorf("%q was taken", pair)
		}
	}
	d := startDesk(t)
	id := d.question("1", `,"labels":{"app:customer":"c42"}`)
	d.review("", "list", "--label", "app:customer=c42").want(0, id)
}

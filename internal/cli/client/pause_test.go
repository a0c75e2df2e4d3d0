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
func (ws *cliWorkspace) pause(interruptID, name, keys string) (id string) {
	ws.T.Helper()
	return ws.Ask(fmt.Sprintf(`{"thread_id":"t","interrupt_id":%q,"action_requests":[{"name":%[2]q,%[3]s}],
		"review_configs":[{"action_name":%[2]q,"allowed_decisions":["approve","edit","reject"]}]}`, interruptID, name, keys)).ID()
}

func (ws *cliWorkspace) question(interruptID, keys string) (id string) {
	ws.T.Helper()
	return ws.Ask(fmt.Sprintf(`{"thread_id":"t","interrupt":{"id":%q,"value":"Which?"}%s}`, interruptID, keys)).ID()
}

func (ws *cliWorkspace) wantDecision(id, want string) {
	ws.T.Helper()
	if got := rawjson.Value(ws.get(id).Raw).Get("decisions"); !rawjson.Equal(got, rawjson.Value("["+want+"]")) {
		ws.T.Errorf("the decisions are %s, want %s", got, want)
	}
}

func (ws *cliWorkspace) wantScreen(id string, lines []string, phrases ...string) {
	ws.T.Helper()
	screen, err := ws.typeInto(ws.get(id), lines...)
	ws.check(err)
	result{t: ws.T, stdout: screen}.want(0, phrases...)
}

func TestShowAndListGiveEveryKindOfPause(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	plain := ws.pause("0", "pay", `"args":{"cents":1},"question":"Harmless?"`)
	if table := ws.review("", "list").want(0, `pay {"cents": 1}`).stdout; strings.Contains(table, "KIND") {
		t.Errorf("got\n%s", table)
	}
	for id, phrases := range map[string][]string{
		plain:                                                          {"Harmless?", `"cents": 1`},
		ws.pause("1", "search", resultReview):                          {"tool, after it ran", `"q": "x"`, "9007199254740993", "a<U+202E>", hiddenWarning},
		ws.pause("2", "draft", breakpoint):                             {"breakpoint before", "State\n", `"step": 1`, "Route 2        publish<U+202E>", hiddenWarning},
		ws.pause("3", "write", `"kind":"task"`):                        {"task, before it runs"},
		ws.question("4", `,"options":["\u202e"]`):                      {`Option 1       "<U+202E>"`, hiddenWarning},
		ws.question("5", `,"response_schema":{"type":"integer"}`):      {"Schema of an answer", `"integer"`},
		ws.question("6", `,"approve_value":"go","reject_value":false`): {`Approve sends  "go"`, "Reject sends   false"},
	} {
		ws.review("", "show", id).want(0, phrases...)
	}
	ws.review("", "list").want(0, "KIND", "tool result", `search {"rows": 9007199254740993`, "before node", "task", `question "Which?"`)
}

func TestShowAndListTellAnAgentThatItsResultIsWithheld(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id := ws.pause("1", "search", resultReview)
	for _, shown := range []result{
		ws.as(ws.Agent.Key, "", "list").want(0, "search (result withheld)"),
		ws.as(ws.Agent.Key, "", "list", "--json").want(0, id),
		ws.as(ws.Agent.Key, "", "show", id).want(0, `"q": "x"`, "withheld from agents' keys"),
	} {
		if strings.Contains(shown.stdout, "9007199254740993") {
			t.Errorf("got\n%s", shown.stdout)
		}
	}
	null := ws.pause("2", "ping", `"args":{},"stage":"after","result":null`)
	ws.review("", "list").want(0, "ping null")
	ws.review("", "approve", null).want(0)
	ws.as(ws.Agent.Key, "", "show", null).want(0, "Result\n", "null")
}

func TestWordsDecideEveryKindOfPause(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id := ws.pause("1", "search", resultReview)
	ws.review("", "decide", id, `edit="nothing"`).want(0)
	ws.wantDecision(id, `{"type":"edit","edited_result":"nothing"}`)
	ws.review("", "show", id).want(0, "Edited result\n"+gutter+`"nothing"`)

	id = ws.pause("2", "draft", breakpoint)
	for _, words := range [][]string{{"goto=retry"}, {"reject", "goto=retry"}, {"approve", "goto="}, {"approve", "goto=a", "goto=b"}} {
		ws.review("", append([]string{"decide", id}, words...)...).want(exitFailure, "comes after approve or edit")
	}
	ws.review("", "decide", id, "edit=1").want(exitFailure, "must be a JSON object")
	ws.review("", "decide", id, `edit={"step":2}`, "goto", "retry").want(0)
	ws.review("", "show", id).want(0, "Update\n"+gutter+"{\n"+gutter+`  "step": 2`+"\n"+gutter+"}", "Go to          retry")

	id = ws.question("3", `,"options":[1,2]`)
	ws.review("", "decide", id, "value=2").want(0)
	ws.review("", "show", id).want(0, "Answer\n"+gutter+"2")
}

func TestInteractiveReviewOfEveryKindOfPause(t *testing.T) {
	t.Setenv("VISUAL", "")
	t.Setenv("EDITOR", "")
	ws := newCLIWorkspace(t)
	id := ws.pause("1", "search", resultReview)
	ws.wantScreen(id, []string{"e", "[1.0]", "y"}, "the new result", "Edited result")
	ws.wantDecision(id, `{"type":"edit","edited_result":[1.0]}`)

	id = ws.pause("2", "draft", breakpoint)
	ws.wantScreen(id, []string{"e", `{"step":2}`, "3", "1", "y"}, "State, as edited", "Go to          retry")
	ws.wantDecision(id, `{"type":"edit","edited_action":{"name":"draft","args":{"step":2,"plan":"a"}},"goto":"retry"}`)
	id = ws.pause("3", "draft", breakpoint)
	ws.wantScreen(id, []string{"a", "", "y"})
	ws.wantDecision(id, `{"type":"approve"}`)

	id = ws.question("4", `,"options":[2,{"id":9007199254740993}]`)
	ws.wantScreen(id, []string{"s", "", "s", "0", "x", "2", "y"}, "Option number, 1 to 2")
	ws.wantDecision(id, `{"type":"respond","value":{"id":9007199254740993}}`)

	id = ws.question("5", `,"response_schema":{"type":"integer"}`)
	ws.wantScreen(id, []string{"s", `"7"`, "y", "s", "7", "y"}, "does not satisfy")
	ws.wantDecision(id, `{"type":"respond","value":7}`)

	id = ws.question("6", `,"approve_value":true,"reject_value":false`)
	ws.wantScreen(id, []string{"r", "", "y"}, "[a]pprove, [r]eject or", "for the record")
}

func TestTheEditorOpensOnTheResult(t *testing.T) {
	t.Setenv("VISUAL", `edit() { text=$(sed s/rows/count/ "$1"); printf %s "$text" >"$1"; }; edit`)
	ws := newCLIWorkspace(t)
	id := ws.pause("1", "search", resultReview)
	ws.wantScreen(id, []string{"e", "y"})
	ws.wantDecision(id, `{"type":"edit","edited_result":{"count":9007199254740993,"s":"a\u202e"}}`)
}

func TestPendingEditsAndVotesOfEveryKindAreShown(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.admin("rules:\n  - {name: pairs, effect: review, quorum: 2}\n", "policy", "apply", "-").want(0)
	eve := ws.As("reviewer", "eve").Key

	id := ws.pause("1", "search", resultReview)
	ws.review("", "decide", id, `edit="nothing"`).want(0, "still pending")
	shown := ws.as(eve, "", "show", id).want(0, "Original result", "9007199254740993", "Edited by      dana", "Result, as edited\n"+gutter+`"nothing"`)
	if strings.Contains(shown.stdout, "Original arguments") {
		t.Errorf("got\n%s", shown.stdout)
	}
	ws.as(eve, "", "decide", id, "--reply", "yes").want(exitFailure, "edited by dana", "--version")
	ws.as(eve, "", "decide", id, "--reply", "yes", "--version", "1").want(exitFailure, "stale_version")
	ws.as(eve, "", "decide", id, "--reply", "yes", "--version", "2").want(0, "is decided: edit")

	id = ws.pause("2", "draft", breakpoint)
	ws.review("", "decide", id, `edit={"step":2}`, "goto=retry").want(0, "still pending")
	ws.as(eve, "", "show", id).want(0, "Original state", "Update\n", "Go to          retry")

	id = ws.question("3", `,"options":[1,2]`)
	ws.review("", "decide", id, "value=2").want(0, "still pending")
	ws.as(eve, "", "show", id).want(0, "Answer\n"+gutter+"2")
}

func TestShortReplies(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	for reply, want := range map[string]string{
		"Yes!":  `{"type":"approve"}`,
		"不同意":   `{"type":"reject"}`,
		"false": `{"type":"reject"}`,
		`{"approved":true,"modified_args":{"n":9007199254740993}}`: `{"type":"edit","edited_action":{"name":"a","args":{"n":9007199254740993,"m":1}}}`,
	} {
		id := ws.create(reply, `{"n":1,"m":1}`, "a")
		ws.review("", "decide", id, "--reply", reply).want(0)
		ws.wantDecision(id, want)
	}
	id := ws.create("refused", `{}`, "a")
	ws.review("", "decide", id, "--reply", "yes, but later").want(exitFailure, "is not understood")
	ws.review("", "decide", id, "--reply", "yes", "but").want(exitFailure, "quote it")
	ws.review(`[{"type":"approve"}]`, "decide", id, "--reply", " ").want(exitFailure, "it is empty")
	ws.review("", "decide", id, "--reply", `{"approved":false,"approved":true}`).want(exitFailure, "twice")

	id = ws.question("question", "")
	ws.review("", "decide", id, "--reply", "true").want(0)
	ws.wantDecision(id, `{"type":"respond","message":"true"}`)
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
	ws := newCLIWorkspace(t)
	id := ws.question("1", `,"labels":{"app:customer":"c42"}`)
	ws.review("", "list", "--label", "app:customer=c42").want(0, id)
}

package client

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

// wantDecisions compares each decision's type, followed by its message or arguments as JSON.
func (ws *cliWorkspace) wantDecisions(id string, want ...string) {
	ws.T.Helper()
	var got []string
	for _, decision := range rawjson.Value(ws.get(id).Raw).Get("decisions").Elements() {
		words := fmt.Sprintf("%s %s%s", decision.Get("type").Text(), decision.Get("message"), decision.Get("edited_action", "args"))
		got = append(got, strings.TrimSpace(words))
	}
	if !slices.Equal(got, want) {
		ws.T.Errorf("the decisions are %q, want %q", got, want)
	}
}

func TestApproveAndRejectCoverTheBatch(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	first, second := ws.create("1", `{}`, "a", "b"), ws.create("2", `{}`, "a", "b")
	ws.review("", "approve", first).want(0, first+" is decided: approve, approve")
	ws.review("", "reject", first).want(exitFailure, "already_closed")
	ws.review("", "reject", second, "-m", "no").want(0)
	ws.wantDecisions(second, `reject "no"`, `reject "no"`)
}

func TestAQuestionCannotBeApproved(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id := ws.Ask(`{"thread_id":"t","interrupt":{"id":"i","value":"Which region?"}}`).ID()
	ws.review("", "show", id).want(0, gutter+"Which region?")
	ws.review("", "approve", id).want(exitFailure, "allows only respond", "approvald cancel")
	ws.review("", "decide", id, "respond", "eu-west").want(0)
}

func TestDecideFromWords(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id := ws.create("1", `{}`, "a", "b", "c")
	for want, words := range map[string][]string{
		"no decisions":       {},
		`"yes" is not`:       {"yes"},
		"takes no value":     {"approve=false"},
		"needs a value":      {"respond", "approve", "approve", "approve"},
		"decision 2: the ed": {"approve", "edit={"},
		"not both":           {"approve", "--file", "x"},
		"invalid_body":       {"approve"},
	} {
		ws.review("", append([]string{"decide", id}, words...)...).want(exitFailure, want)
	}
	ws.review("", "decide", id, "approve", "edit", `{"z":9007199254740993,"a":1.0}`, "reject=a=b").want(0)
	ws.wantDecisions(id, "approve", `edit {"z":9007199254740993,"a":1.0}`, `reject "a=b"`)
}

func TestDecideFromFilesAndStdin(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	const list = `[{"type":"reject","message":"é\ud800"}]`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(list + "\r\n")
	ws.check(err)
	for name, document := range map[string]string{
		"list": list, "marked": "\ufeff{\r\n\"decisions\": " + list + "}\r\n", "wide": wide,
	} {
		file := filepath.Join(t.TempDir(), name)
		ws.check(os.WriteFile(file, []byte(document), 0o600))
		fromFile, fromStdin := ws.create(name+" file", `{}`, "a"), ws.create(name+" stdin", `{}`, "a")
		ws.review("", "decide", fromFile, "-f", file).want(0)
		ws.review(document, "decide", fromStdin).want(0)
		ws.wantDecisions(fromFile, `reject "é\ud800"`)
		ws.wantDecisions(fromStdin, `reject "é\ud800"`)
	}
	id := ws.create("refused", `{}`, "a")
	ws.review(`[{"type":"reject","mesage":"x"}]`, "decide", id).want(exitFailure, "mesage")
	ws.review(`[{"type":"reject","type":"approve"}]`, "decide", id).want(exitFailure, "twice")
	ws.review(`{"decisions":[{"type":"approve"}],"version":2}`, "decide", id).want(exitFailure, "stale_version")
}

// typeInto runs the interactive review as if lines were typed at a terminal.
func (ws *cliWorkspace) typeInto(approval *approvald.Approval, lines ...string) (screen string, err error) {
	var out strings.Builder
	_, err = newReview(strings.NewReader(strings.Join(lines, "\n")+"\n"), &out, approval).run(ws.T.Context(), ws.reviewer)
	return out.String(), err
}

func TestInteractiveReview(t *testing.T) {
	t.Setenv("VISUAL", "")
	t.Setenv("EDITOR", "")
	ws := newCLIWorkspace(t)
	id := ws.create("1", `{"n":1}`, "a", "b", "c")
	for _, lines := range [][]string{{"q"}, {"a", "a"}, {"a", "a", "a", ""}, {"a", "a", "a", "n"}} {
		if _, err := ws.typeInto(ws.get(id), lines...); !errors.Is(err, errNothingSent) {
			t.Errorf("%q: got %v", lines, err)
		}
	}
	stale := ws.get(id)
	stale.Version++
	if _, err := ws.typeInto(stale, "a", "a", "a", "y"); err == nil || !strings.Contains(err.Error(), "stale_version") {
		t.Errorf("a stale version: got %v", err)
	}
	screen, err := ws.typeInto(ws.get(id), "", "what", "A", "e", "[]", "e", "{", `"n": 2.0}`, "s", "", "r", "later", "y")
	if err != nil || !strings.Contains(screen, "must be a JSON object") || !strings.Contains(screen, "Action 3 of 3") {
		t.Errorf("got %v after\n%s", err, screen)
	}
	ws.wantDecisions(id, "approve", `edit {"n":2.0}`, `reject "later"`)
}

func TestEditorKeepsWhatWasNotEdited(t *testing.T) {
	t.Setenv("VISUAL", `edit() { text=$(sed s/prod/staging/ "$1"); printf %s "$text" >"$1"; }; edit`)
	ws := newCLIWorkspace(t)
	id := ws.create("1", `{"z":9007199254740993,"env":"prod","s":"\ud800"}`, "a")
	if screen, err := ws.typeInto(ws.get(id), "e", "y"); err != nil {
		t.Fatalf("got %v after\n%s", err, screen)
	}
	ws.wantDecisions(id, `edit {"z":9007199254740993,"env":"staging","s":"\ud800"}`)
}

func TestAListShowsTheEditThatWasApproved(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.review("", "decide", ws.create("1", `{"cents":4200}`, "refund"), `edit={"cents":2100}`).want(0)
	ws.review("", "list", "--all").want(0, "edited", `refund {"cents": 2100}`)
}

package approvals

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/servertest"
)

const defaultRejection = `"A reviewer rejected this call. The tool did not run and should not be retried."`

func recording(t *testing.T, name string) rawjson.Value {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	value, err := rawjson.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// form makes a request of a framework's interrupt.
type form func(thread string, interrupt rawjson.Value) string

func wholeInterrupt(thread string, interrupt rawjson.Value) string {
	return fmt.Sprintf(`{"thread_id":%s,"interrupt":%s}`, quote(thread), interrupt)
}

func spreadValue(thread string, interrupt rawjson.Value) string {
	value, id := interrupt.Get("value"), string(interrupt.Get("id"))
	if value.Get("actionRequests") != nil {
		return with(string(value), "/threadId", quote(thread), "/interruptId", id)
	}
	return with(string(value), "/thread_id", quote(thread), "/interrupt_id", id)
}

// actionsOf is nil unless the interrupt is a batch.
func actionsOf(interrupt rawjson.Value) rawjson.Value {
	if actions := interrupt.Get("value", "actionRequests"); actions != nil {
		return actions
	}
	return interrupt.Get("value", "action_requests")
}

func TestRecordedInterruptsGetTheirRecordedAnswers(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	files, err := os.ReadDir("testdata")
	if err != nil || len(files) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	for _, file := range slices.DeleteFunc(files, os.DirEntry.IsDir) {
		recorded := recording(t, file.Name())
		forms := map[string]form{"whole": wholeInterrupt}
		if actionsOf(rawjson.Value(at(string(recorded), "interrupt/0"))) != nil {
			forms["spread"] = spreadValue
		}
		for name, toRequest := range forms {
			ws.Run(file.Name()+"/"+name, func(ws *servertest.Workspace) {
				switch {
				case strings.Contains(file.Name(), "renames-tool"):
					playRename(ws, recorded, toRequest)
				case recorded.Get("reraised") != nil:
					playReraised(ws, recorded, toRequest)
				default:
					for pause := recorded; pause != nil; pause = pause.Get("then") {
						play(ws, pause, toRequest)
					}
				}
			})
		}
	}
}

// play takes one pause from asking to claiming. Parallel interrupts are all pending at once.
func play(ws *servertest.Workspace, pause rawjson.Value, toRequest form) {
	var approvals []*response
	for _, interrupt := range pause.Get("interrupt").Elements() {
		asked := ws.Ask(toRequest(ws.T.Name(), interrupt))
		asked.WantJSON("status", `"pending"`, "interrupt_id", string(interrupt.Get("id")))
		for i, action := range actionsOf(interrupt).Elements() {
			path := fmt.Sprintf("action_requests/%d", i)
			asked.WantEquivalent(path, string(action))
			asked.WantJSON(path+"/args", string(action.Get("args")))
		}
		approvals = append(approvals, asked)
	}
	for _, asked := range approvals {
		answer := answerTo(pause, asked)
		want := keyed(asked, withDefaultRejections(answer))
		ws.Decide(asked.ID(), decisionsIn(answer)...).Want(200).WantEquivalent("resume", want)
		ws.Read(asked.ID()).WantEquivalent("resume", want)
		ws.Claim(asked.ID(), "worker").Want(200).WantEquivalent("resume", want)
	}
}

func playRename(ws *servertest.Workspace, pause rawjson.Value, toRequest form) {
	asked := ws.Ask(toRequest(ws.T.Name(), rawjson.Value(at(string(pause), "interrupt/0"))))
	refusal := ws.Decide(asked.ID(), decisionsIn(answerTo(pause, asked))...)
	refusal.WantProblem(422, "invalid_body")
	refusal.WantMention("detail", "rename")
	ws.Read(asked.ID()).WantSameAs(asked)
}

// playReraised changes the arguments between the decision and the resume.
func playReraised(ws *servertest.Workspace, pause rawjson.Value, toRequest form) {
	first := ws.Ask(toRequest(ws.T.Name(), rawjson.Value(at(string(pause), "interrupt/0"))))
	answer := answerTo(pause, first)
	ws.Decide(first.ID(), decisionsIn(answer)...).Want(200).WantEquivalent("resume", keyed(first, string(answer)))

	second := ws.Ask(toRequest(ws.T.Name(), rawjson.Value(at(string(pause), "reraised/0"))))
	second.WantJSON("status", `"pending"`, "resume", absent, "action_requests/0/args", at(string(pause), "reraised/0/value/action_requests/0/args"))
	ws.Read(first.ID()).WantJSON("next", `"stop"`, "resume", absent)
	ws.Claim(first.ID(), "worker").WantConflict("superseded", "decided")
}

// answerTo reads both kinds of recording: a flat resume value, and one keyed by interrupt id.
func answerTo(pause rawjson.Value, asked *response) rawjson.Value {
	if answer := pause.Get("resume", asked.Text("interrupt_id")); answer != nil {
		return answer
	}
	return pause.Get("resume")
}

func keyed(asked *response, answer string) string {
	return fmt.Sprintf("{%s:%s}", asked.At("interrupt_id"), answer)
}

func decisionsIn(answer rawjson.Value) []string {
	switch {
	case answer.Kind() == rawjson.String:
		return []string{fmt.Sprintf(`{"type":"respond","message":%s}`, answer)}
	case answer.Get("decisions") == nil:
		return []string{string(answer)}
	}
	_, decisions := childrenOf(answer.Get("decisions"))
	return decisions
}

func withDefaultRejections(answer rawjson.Value) string {
	return strings.ReplaceAll(string(answer), reject, with(reject, "/message", defaultRejection))
}

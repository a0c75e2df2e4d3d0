package dialect_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/dialect"
)

func TestAValueThatFitsSeveralDialectsGoesToTheFirst(t *testing.T) {
	// Each value has the marks of all the dialects after its own, too.
	marks := []struct{ dialect, keys string }{
		{"langchain", snakeLists},
		{"langcrew", `"type":"user_input","question":"Where?"`},
		{"agent-inbox", `"action_request":{"action":"refund","args":{}},"config":{"allow_accept":true}`},
		{"pydantic-ai", `"approvals":[{"tool_name":"refund","tool_call_id":"c1"}]`},
		{"question", `"anything":"else"`},
	}
	var keys []string
	for _, mark := range slices.Backward(marks) {
		keys = append(keys, mark.keys)
		if got := mustRead(t, interrupt("{"+strings.Join(keys, ",")+"}")).Dialect; got != mark.dialect {
			t.Errorf("got %s, want %s", got, mark.dialect)
		}
	}
}

func TestPromptiseIsNeitherDetectedNorNamed(t *testing.T) {
	checkReadings(t, []reading{{"its request is a question", interrupt(promptise()), "question", asking(promptise(), `["respond"]`)}})
	checkRefusals(t, []refusal{{"its name", interrupt(promptise(), named("promptise")), "/dialect"}})
}

func TestADialectOfALaterReleaseGetsNoResume(t *testing.T) {
	request := mustRead(t, batch(refundCall, refundConfig))
	request.Dialect = "of-a-later-release"
	expired := approval.Approval{Request: request, Status: approval.Expired}
	if resume, err := dialect.Resume(expired.ForAgent()); resume != nil || err == nil {
		t.Errorf("got %s and %v, want an error", resume, err)
	}
}

func TestEveryDialectIsDocumented(t *testing.T) {
	for _, path := range []string{"../../../api/openapi.yaml", "../../../docs/reference/dialects.md"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		words := strings.FieldsFunc(string(text), func(r rune) bool { return strings.ContainsRune(" \n,[]`", r) })
		for _, name := range dialect.Names() {
			if !slices.Contains(words, name) {
				t.Errorf("%s does not list the dialect %s", path, name)
			}
		}
	}
}

package dialect_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Each recording has a real framework's interrupt, and a resume value that the framework then took.
// Pydantic AI's alone was derived from its source.
const recordings = "../../../test/api/approvals/testdata"

func TestRecordedFrameworksGetTheResumeThatTheyTook(t *testing.T) {
	const halve = `{"type":"edit","edited_action":{"args":{"order_id":"A-1001","amount_cents":2100}}}`
	const wait = `{"type":"reject","message":"Wait until morning"}`
	for _, row := range []struct {
		file, dialect string
		ending        ending
	}{
		{"langchain-py-single", "langchain", decide(approve)},
		{"langchain-py-batch-two", "langchain", decide(halve, wait)},
		{"langchain-py-unicode-bigint", "langchain", decide(approve)},
		{"langchain-js-single", "langchain-js", decide(approve)},
		{"langchain-js-batch-two", "langchain-js", decide(halve, wait)},
		{"langchain-js-args-schema", "langchain-js", decide(approve)},
		{"langchain-js-respond", "langchain-js", decide(respond)},
		{"langchain-js-per-call-single", "langchain-per-call", decide(halve)},
		{"langgraph-py-raw-string", "question", decide(`{"type":"respond","message":"yes"}`)},
		{"pauses/langcrew-before-and-after", "langcrew", decide(approve)},
		{"pauses/langcrew-before-edit", "langcrew", decide(halve)},
		{"pauses/langcrew-after-modify", "langcrew", decide(`{"type":"edit","edited_result":"refunded (checked)"}`)},
		{"pauses/langgraph-py-agent-inbox", "agent-inbox", decide(`{"type":"edit","edited_action":{"args":{"order_id":"A-1001","amount_cents":"2100"}}}`)},
		{"pauses/pydantic-ai-deferred", "pydantic-ai", decide(halve, wait, respond)},
		{"pauses/openai-agents-py-batch-two", "openai-agents", decide(approve, reject)},
		{"pauses/openai-agents-js-batch-two", "openai-agents-js", decide(approve, reject)},
		{"pauses/vercel-ai-v6-batch-two", "vercel-ai", decide(approve, reject)},
		{"pauses/vercel-ai-v7-batch-two", "vercel-ai", decide(approve, reject)},
	} {
		t.Run(row.file, func(t *testing.T) {
			file, err := os.ReadFile(filepath.Join(recordings, row.file+".json"))
			if err != nil {
				t.Fatal(err)
			}
			pause, resume := recordedPause(parse(t, string(file)))
			request := mustRead(t, bare(string(pause)))
			if request.Dialect != row.dialect {
				t.Errorf("got the dialect %s, want %s", request.Dialect, row.dialect)
			}
			sameJSON(t, resumeAfter(t, request, row.ending), string(resume))
		})
	}
}

// recordedPause takes a LangGraph interrupt out of its list, and keys the resume by its id.
func recordedPause(recording rawjson.Value) (pause, resume rawjson.Value) {
	for _, first := range recording.Get("interrupt").Elements() {
		if first.Get("value") != nil {
			return first, rawjson.Value("{}").With(string(first.Get("id").Text()), recording.Get("resume"))
		}
	}
	return recording.Get("interrupt"), recording.Get("resume")
}

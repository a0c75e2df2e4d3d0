package dialect_test

import (
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval/dialect"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

func promptise(keys ...string) string {
	return `{` + strings.Join(append(keys, `"request_id":"r1","tool_name":"refund","arguments":`+args), ",") + `}`
}

func TestPromptise(t *testing.T) {
	const editable = `{"name":"refund","args":` + args + `,"allowed_decisions":["approve","edit","reject"],"edit_merges":true}`
	const fixed = `{"name":"refund","args":` + args + `,"allowed_decisions":["approve","reject"]}`

	checkReadings(t, []reading{
		{"an agent's gate merges an edit", promptise(), "promptise", editable},
		{"an MCP server's takes none", promptise(`"metadata":{"mcp_request_id":1}`), "promptise", fixed},
		{"nor does any other source", promptise(`"metadata":{"source":"server"}`), "promptise", fixed},
		{"a source counts for more than the request id", promptise(`"metadata":{"source":"agent","mcp_request_id":1}`), "promptise", editable},
	})
	checkRefusals(t, []refusal{
		{"no tool, which no rule could match", `{"request_id":"r1","arguments":{}}`, "/tool_name"},
		{"no id", `{"tool_name":"refund","arguments":{}}`, "/request_id"},
		{"a timeout of nothing", promptise(`"timeout":0`), "/timeout"},
		{"or of over 90 days", promptise(`"timeout":7776001`), "/timeout"},
	})
	checkResumes(t, []resuming{
		{"an approval names the reviewer", promptise(), decide(approve), `{"request_id":"r1","approved":true,"reviewer_id":"ann"}`},
		{"an edit has the keys that changed", promptise(), decide(edit),
			`{"request_id":"r1","approved":true,"reviewer_id":"ann","modified_arguments":{"amount":2100}}`},
		{"a rejection", promptise(), decide(reject), `{"request_id":"r1","approved":false,"reviewer_id":"ann","reason":"Too large"}`},
		{"expiry has no reviewer", promptise(), expire, `{"request_id":"r1","approved":false,"reason":` + expiredMessage + `}`},
	})
}

func TestPromptisesOtherFields(t *testing.T) {
	request := mustRead(t, promptise(`"caller_user_id":"dana","agent_id":"billing","context_summary":"A late parcel","metadata":{"a":1}`))
	request.Actions = nil
	stored, err := rawjson.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	sameJSON(t, stored, `{"thread_id":"r1","interrupt_id":"r1","dialect":"promptise","actions":null,`+
		`"requested_for":"dana","labels":{"agent_id":"billing"},"context":"A late parcel","metadata":{"a":1}}`)
}

func TestAnApprovalExpiresWhilePromptiseStillPolls(t *testing.T) {
	for _, row := range []struct {
		rule, timeout string
		lifetime      time.Duration
	}{
		{"5 seconds before the timeout", "60", 55 * time.Second},
		{"or at half of a short one", "8", 4 * time.Second},
		{"but not within a second", "0.5", time.Second},
	} {
		if _, got := dialect.ReadPromptise(jsonbody.Body(parse(t, promptise(`"timeout":`+row.timeout)))); got != row.lifetime {
			t.Errorf("%s: got %v, want %v", row.rule, got, row.lifetime)
		}
	}
}

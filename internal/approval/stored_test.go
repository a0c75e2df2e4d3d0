package approval_test

import (
	"crypto/sha256"
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Rows written by one release are read by the next, and by the previous one during an upgrade.
func TestStoredFormsArePinned(t *testing.T) {
	t.Parallel()
	wantStored(t, plainRequest(`{}`), `{"thread_id":"t1","interrupt_id":"i1","dialect":"langchain",`+
		`"actions":[{"name":"refund","args":{},"allowed_decisions":["reject","approve"]}]}`)
	wantStored(t, fullRequest(), `{"thread_id":"t1","interrupt_id":"i1","dialect":"langchain-js",`+
		`"actions":[{"name":"refund","args":{"z":9007199254740993,"a":"\ud83d"},"description":"lone:\ud83d","tool_call_id":"call_1",`+
		`"kind":"question","question":null,"allowed_decisions":["respond","edit"],"args_schema":{"maxProperties":2.0}}],`+
		`"requested_for":"Zoë","labels":{"env":"","team":"<pay>"},"metadata":[1.0],"context":"nul:\u0000",`+
		`"callback_url":"https://example.com/hook"}`)
	wantStored(t, approval.ResponseContent{CancelReason: "late"}, `{"cancel_reason":"late"}`)
	wantStored(t, approval.ResponseContent{Decisions: []approval.Decision{
		{Type: approval.Approve},
		{Type: approval.Edit, EditedAction: &approval.EditedAction{Name: "refund", Args: rawjson.Value(`{"b":1.0,"a":2}`)}},
		{Type: approval.Reject},
		{Type: approval.Respond, Message: "Leipzig"},
	}}, `{"decisions":[{"type":"approve"},{"type":"edit","edited_action":{"name":"refund","args":{"b":1.0,"a":2}}},`+
		`{"type":"reject"},{"type":"respond","message":"Leipzig"}]}`)
}

func TestStoredFormsOfOtherPausesArePinned(t *testing.T) {
	t.Parallel()
	wantStored(t, fullPause(), `{"thread_id":"t1","interrupt_id":"i1","dialect":"langchain-js",`+
		`"actions":[{"name":"refund","args":{"z":9007199254740993,"a":"\ud83d"},"description":"lone:\ud83d","tool_call_id":"call_1",`+
		`"kind":"question","question":null,"allowed_decisions":["respond","edit"],"args_schema":{"maxProperties":2.0},`+
		`"stage":"after","result":null,"options":["b",1.0],"response_schema":{},"routes":["b","a"],`+
		`"approve_value":true,"reject_value":false,"edit_merges":true,"echo":{"id":"a1"}}],`+
		`"requested_for":"Zoë","labels":{"env":"","team":"<pay>"},"metadata":[1.0],"context":"nul:\u0000",`+
		`"callback_url":"https://example.com/hook","wrapped":true}`)
	wantStored(t, approval.ResponseContent{Decisions: []approval.Decision{
		{Type: approval.Edit, EditedResult: rawjson.Value(`1.0`)},
		{Type: approval.Respond, Value: rawjson.Value(`false`)},
		{Type: approval.Approve, Goto: "act"},
	}}, `{"decisions":[{"type":"edit","edited_result":1.0},{"type":"respond","value":false},{"type":"approve","goto":"act"}]}`)
}

func TestStoredRequirementsAndVotesArePinned(t *testing.T) {
	t.Parallel()
	requirement := approval.Requirement{
		Rule: "large", Effect: approval.Reviewed, Note: "note", Reason: "reason", Reviewers: []string{"finance"}, Quorum: 2,
		Decisions: []approval.DecisionType{approval.Edit}, ExpiresIn: 60, Redact: []string{"/card"}, SelfReview: true, AllowOnTimeout: true,
		Notify: []string{"ops"}, DecideInSlack: true,
		EscalationSchedule: []approval.EscalationStep{{After: 10}, {After: 20, Escalates: true, Reviewers: []string{"cfo"}, Notify: []string{"pager"}}},
	}
	const storedRequirement = `{"rule":"large","effect":"review","note":"note","reason":"reason","reviewers":["finance"],"quorum":2,` +
		`"allowed_decisions":["edit"],"expires_in":60,"redact":["/card"],"self_review":true,"allow_on_timeout":true,"notify":["ops"],` +
		`"ladder":[{"after":10},{"after":20,"escalates":true,"reviewers":["cfo"],"notify":["pager"]}],"decide_in_slack":true}`
	wantStored(t, approval.ResponseContent{EscalationsTaken: []approval.EscalationTaken{{Action: 1, Requirement: 2, Steps: 3}}}, `{"climbs":[{"action":1,"ruling":2,"steps":3}]}`)
	wantStored(t, approval.RequestContent{PolicyResult: approval.PolicyResult{PolicyVersion: 3, Requirements: []approval.Requirement{requirement}, Maskable: true}},
		`{"thread_id":"","interrupt_id":"","dialect":"","actions":null,"policy_version":3,"rulings":[`+storedRequirement+`],"maskable":true}`)
	wantStored(t, approval.ResponseContent{Votes: []approval.Vote{{
		Action: 1, By: "dana", Decision: approval.Decision{Type: approval.Respond, Message: "done"}, Version: 2,
		At: time.Date(2030, 1, 31, 9, 0, 0, 0, time.UTC), Matched: &requirement, Counts: []int{0}, Voids: []string{"eli"}, Settles: true,
	}}}, `{"votes":[{"action":1,"by":"dana","type":"respond","message":"done","version":2,"at":"2030-01-31T09:00:00Z",`+
		`"matched":`+storedRequirement+`,"counts":[0],"voids":["eli"],"settles":true}]}`)
}

func TestCallHashesArePinned(t *testing.T) {
	t.Parallel()
	asked := approval.Approval{Request: plainRequest(`{"b":1.0,"a":"\u0078"}`), AgentID: 7}
	want := sha256.Sum256([]byte("7\n\nrefund\n" + `{"a":"x","b":1}`))
	if got := asked.CallHashes()[0]; got != approval.CallHash(want[:]) {
		t.Errorf("got %x, want %x", got, want[:16])
	}
}

func wantStored[T any](t *testing.T, value T, stored string) {
	t.Helper()
	if got, err := rawjson.Marshal(value); err != nil || string(got) != stored {
		t.Errorf("wrote %s, %v\nwant  %s", got, err, stored)
	}
	var back T
	if err := json.Unmarshal([]byte(stored), &back); err != nil || !reflect.DeepEqual(back, value) {
		t.Errorf("read %+v, %v\nwant %+v", back, err, value)
	}
}

package dialect_test

import "testing"

func TestAgentInbox(t *testing.T) {
	item := func(config string) string {
		return `{"action_request":{"action":"refund","args":` + args + `},"config":{` + config + `}}`
	}
	allowing := func(allowed string) string {
		return `{"name":"refund","args":` + args + `,"allowed_decisions":[` + allowed + `]}`
	}
	anything := item(`"allow_accept":true,"allow_edit":true,"allow_respond":true,"allow_ignore":true`)
	one := interrupt(`[` + anything + `]`)
	const accepted, ignored = `{"type":"accept","args":{"action":"refund","args":` + args + `}}`, `{"type":"ignore","args":null}`

	checkReadings(t, []reading{
		{"each flag allows one decision", interrupt(`[` + item(`"allow_accept":true`) + `,` + item(`"allow_edit":true`) + `,` +
			item(`"allow_respond":true`) + `,` + item(`"allow_ignore":true,"allow_accept":false`) + `]`), "agent-inbox",
			allowing(`"approve"`) + `,` + allowing(`"edit"`) + `,` + allowing(`"respond"`) + `,` + allowing(`"reject"`)},
		{"one item needs no list", interrupt(anything), "agent-inbox", refundAction},
	})
	checkRefusals(t, []refusal{
		{"a config that allows nothing", interrupt(`[` + item(``) + `]`), "/interrupt/value/0/config"},
		{"a flag that is no boolean", interrupt(item(`"allow_accept":"false"`)), "/interrupt/value/config/allow_accept"},
		{"a request with no action", interrupt(`{"action_request":{"args":{}},"config":{"allow_accept":true}}`),
			"/interrupt/value/action_request/action"},
	})
	checkResumes(t, []resuming{
		{"an approval repeats the call", one, decide(approve), keyed(`[` + accepted + `]`)},
		{"an edit has all the arguments", one, decide(edit), keyed(`[{"type":"edit","args":{"action":"refund","args":` + editedArgs + `}}]`)},
		{"a response is text", one, decide(respondWithValue), keyed(`[{"type":"response","args":"{\"count\":2}"}]`)},
		{"a rejection loses its message", one, decide(reject), keyed(`[` + ignored + `]`)},
		{"expiry", one, expire, keyed(`[` + ignored + `]`)},
		{"the answer is a list even for one item without", interrupt(anything), decide(approve), keyed(`[` + accepted + `]`)},
		{"a batch is answered in order", interrupt(list(anything, 2)), decide(reject, approve), keyed(`[` + ignored + `,` + accepted + `]`)},
	})
}

package dialect_test

import "testing"

// asking is a question's action, with its allowed decisions and any keys that follow them.
func asking(question, allowed string) string {
	return `{"name":"question","kind":"question","args":{},"question":` + question + `,"allowed_decisions":` + allowed + `}`
}

func TestQuestion(t *testing.T) {
	const ship = `"Ship it?"`
	const yes, no = `"approve_value":true`, `"reject_value":false`
	withSchema := `{"id":"i1","value":` + ship + `,"response_schema":{"type":"string"}}`

	checkReadings(t, []reading{
		{"text is one, which allows only respond", interrupt(ship), "question", asking(ship, `["respond"]`)},
		{"so is any value that is no other dialect's", interrupt(`{"type":"user_input"}`), "question", asking(`{"type":"user_input"}`,
			`["respond"]`)},
		{"naming the dialect makes one of any value", interrupt(`{"action_requests":1}`, named("question")), "question",
			asking(`{"action_requests":1}`, `["respond"]`)},
		{"it may have options", interrupt(ship, `"options":["now",2]`), "question", asking(ship, `["respond"],"options":["now",2]`)},
		{"an empty list is none", interrupt(ship, `"options":[]`), "question", asking(ship, `["respond"]`)},
		{"its schema is the interrupt's own", bare(withSchema), "question", asking(ship, `["respond"],"response_schema":{"type":"string"}`)},
		{"unless the request has one", bare(withSchema, `"response_schema":{"type":"number"}`), "question",
			asking(ship, `["respond"],"response_schema":{"type":"number"}`)},
		{"a yes-or-no question takes no typed answer", interrupt(ship, yes, no), "question", asking(ship, `["approve","reject"],`+yes+`,`+no)},
		{"unless it has options", interrupt(ship, yes, `"options":["later"]`), "question", asking(ship, `["approve","respond"],"options":["later"],`+yes)},
		{"reject_value alone adds reject", interrupt(ship, no), "question", asking(ship, `["reject","respond"],`+no)},
		{"null is no value", interrupt(ship, `"approve_value":null`), "question", asking(ship, `["respond"]`)},
	})
	checkRefusals(t, []refusal{
		{"an interrupt with no value", bare(`{"id":"i1"}`), "/interrupt/value"},
		{"a list of interrupts", bare(`[{"id":"i1","value":1}]`), "/interrupt"},
		{"an interrupt that is only text", bare(ship), "/interrupt"},
		{"the same value for yes and no", interrupt(ship, yes, `"reject_value":true`), "/reject_value"},
		{"an option that is null", interrupt(ship, `"options":[null]`), "/options/0"},
		{"more than 256 options", interrupt(ship, `"options":`+list(`1`, 257)), "/options"},
		{"an unusable schema", interrupt(ship, `"response_schema":{"type":7}`), "/response_schema"},
		{"its keys beside another dialect", batch(refundCall, refundConfig, yes), "/approve_value"},
	})
	checkResumes(t, []resuming{
		{"a message is the answer", interrupt(ship), decide(respond), keyed(`"Leipzig"`)},
		{"so is a value", interrupt(ship), decide(respondWithValue), keyed(`{"count":2}`)},
		{"nothing after expiry, since the node would take it for an answer", interrupt(ship), expire, ""},
		{"an approval is approve_value", interrupt(ship, yes, no), decide(approve), keyed(`true`)},
		{"a rejection is reject_value, without its message", interrupt(ship, yes, no), decide(reject), keyed(`false`)},
		{"so is expiry", interrupt(ship, yes, no), expire, keyed(`false`)},
		{"and cancellation", interrupt(ship, no), cancel, keyed(`false`)},
	})
}

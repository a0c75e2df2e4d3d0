package dialect_test

import "testing"

// unreadable is how a call is shown whose arguments are not one JSON object.
const unreadable = `{"name":"refund","args":{},"tool_call_id":"c1","allowed_decisions":["reject"],` +
	`"description":"The model's arguments are not one valid JSON object, so this call cannot run."}`

func TestPydanticAI(t *testing.T) {
	call := func(args string) string { return `{"tool_name":"refund","tool_call_id":"c1","args":` + args + `}` }
	deferred := func(args string) string { return `{"approvals":[` + call(args) + `]}` }
	reviewed := func(args string) string {
		return `{"name":"refund","tool_call_id":"c1","allowed_decisions":["approve","edit","reject"],"args":` + args + `}`
	}
	approvals := bare(deferred(args))
	external := bare(`{"approvals":[],"calls":[` + call(args) + `]}`)
	answer := func(approval string) string { return `{"approvals":{"c1":` + approval + `},"calls":{}}` }

	checkReadings(t, []reading{
		{"approvals can be approved, edited or rejected", approvals, "pydantic-ai", reviewed(args)},
		{"calls want their results", external, "pydantic-ai",
			`{"name":"refund","tool_call_id":"c1","args":` + args + `,"allowed_decisions":["respond"]}`},
		{"arguments may be JSON text", bare(deferred(`"{\"amount\": 1}"`)), "pydantic-ai", reviewed(`{"amount":1}`)},
		{"or blank", bare(deferred(`""`)), "pydantic-ai", reviewed(`{}`)},
		{"or null", bare(deferred(`null`)), "pydantic-ai", reviewed(`{}`)},
		{"other text can only be rejected", bare(deferred(`"[1]"`)), "pydantic-ai", unreadable},
		{"as can text with a key twice", bare(deferred(`"{\"a\":1,\"a\":2}"`)), "pydantic-ai", unreadable},
	})
	checkRefusals(t, []refusal{
		{"two calls with one id", bare(`{"approvals":[` + call(args) + `],"calls":[` + call(args) + `]}`), "/interrupt"},
		{"a call with no id", bare(`{"approvals":[` + call(args) + `,{"tool_name":"refund"}]}`), "/interrupt/approvals/1/tool_call_id"},
		{"arguments that are neither an object nor text", bare(deferred(`[1]`)), "/interrupt/approvals/0/args"},
		{"no call", bare(`{"approvals":[]}`, named("pydantic-ai")), "/interrupt"},
	})
	checkResumes(t, []resuming{
		{"an approval, not keyed", approvals, decide(approve), answer(`{"kind":"tool-approved"}`)},
		{"an edit has all the arguments", approvals, decide(edit), answer(`{"kind":"tool-approved","override_args":` + editedArgs + `}`)},
		{"a rejection", approvals, decide(reject), answer(`{"kind":"tool-denied","message":"Too large"}`)},
		{"expiry", approvals, expire, answer(`{"kind":"tool-denied","message":` + expiredMessage + `}`)},
		{"a response is the call's result", external, decide(respondWithValue), `{"approvals":{},"calls":{"c1":{"count":2}}}`},
		{"so such a call has no resume after expiry", external, expire, ""},
		{"inside a LangGraph interrupt, it is keyed", interrupt(deferred(args)), decide(approve), keyed(answer(`{"kind":"tool-approved"}`))},
	})
}

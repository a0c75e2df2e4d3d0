package dialect_test

import "testing"

// approveOrReject is the action of the call c1, in a framework that takes no edit.
func approveOrReject(name, args string) string {
	return `{"name":"` + name + `","tool_call_id":"c1","allowed_decisions":["approve","reject"],"args":` + args + `}`
}

func TestOpenAIAgents(t *testing.T) {
	item := func(raw string) string {
		return `{"type":"tool_approval_item","tool_name":"refund","raw_item":{"call_id":"c1",` + raw + `}}`
	}
	calling := func(raw string) string { return bare(`[` + item(raw) + `]`) }
	shownAs := func(rule, raw, args string) reading {
		return reading{rule, calling(raw), "openai-agents", approveOrReject("refund", args)}
	}
	const arguments = `"arguments":"{\"amount\":1}"`
	python := calling(arguments)
	javaScript := bare(`[{"type":"tool_approval_item","toolName":"refund","rawItem":{"callId":"c1",` + arguments + `}}]`)
	inDrafts := approveOrReject("drafts.refund", `{"amount":1},"bare_name":"refund"`)

	checkReadings(t, []reading{
		shownAs("a function's arguments are JSON text", arguments, `{"amount":1}`),
		{"rawItem is JavaScript's", javaScript, "openai-agents-js", approveOrReject("refund", `{"amount":1}`)},
		{"which may be named too", bare(item(arguments), named("openai-agents-js")), "openai-agents-js", approveOrReject("refund",
			`{"amount":1}`)},
		{"text that is no object can only be rejected", calling(`"arguments":"{"`), "openai-agents", unreadable},
		{"a namespace goes before the name", calling(arguments + `,"namespace":"drafts"`), "openai-agents", inDrafts},
		{"once", bare(`{"type":"tool_approval_item","toolName":"drafts.refund","rawItem":{"callId":"c1","namespace":"drafts",` + arguments + `}}`),
			"openai-agents-js", inDrafts},
		shownAs("a tool's own name is no namespace", arguments+`,"namespace":"refund"`, `{"amount":1}`),
		shownAs("a shell call has an action", `"action":{"commands":["ls"]}`, `{"commands":["ls"]}`),
		shownAs("a patch has an operation", `"operation":{"path":"a"}`, `{"path":"a"}`),
		shownAs("or several, which are then what runs", `"operation":{"path":"a"},"operations":[{"path":"b"}]`, `{"operations":[{"path":"b"}]}`),
		shownAs("so too for a computer's actions", `"action":{"type":"wait"},"actions":[{"type":"click"}]`, `{"actions":[{"type":"click"}]}`),
		shownAs("unless there are none", `"action":{"type":"wait"},"actions":[]`, `{"type":"wait"}`),
		shownAs("a custom tool has free text", `"type":"custom_tool_call","input":"{}"`, `{"input":"{}"}`),
		shownAs("a hosted MCP call names its server", arguments+`,"server_label":"shop"`, `{"server_label":"shop","arguments":{"amount":1}}`),
	})
	checkRefusals(t, []refusal{
		{"two calls with one id", bare(list(item(arguments), 2)), "/interrupt"},
		{"a call with no id", bare(`[{"type":"tool_approval_item","name":"refund","arguments":"{}"}]`), "/interrupt/0/call_id"},
		{"or no name", bare(`[{"type":"tool_approval_item","call_id":"c1","arguments":"{}"}]`), "/interrupt/0/tool_name"},
		{"or nothing that says what will run", calling(`"type":"new_call"`), "/interrupt/0/arguments"},
	})
	checkResumes(t, []resuming{
		{"an approval names the method to call", python, decide(approve), `[{"call_id":"c1","method":"approve"}]`},
		{"a rejection", python, decide(reject), `[{"call_id":"c1","method":"reject","rejection_message":"Too large"}]`},
		{"expiry", python, expire, `[{"call_id":"c1","method":"reject","rejection_message":` + expiredMessage + `}]`},
		{"an approval for JavaScript", javaScript, decide(approve), `[{"callId":"c1","method":"approve"}]`},
		{"a rejection for JavaScript", javaScript, decide(reject), `[{"callId":"c1","method":"reject","options":{"message":"Too large"}}]`},
		{"inside a LangGraph interrupt, it is keyed", interrupt(item(arguments)), decide(approve),
			keyed(`[{"call_id":"c1","method":"approve"}]`)},
	})
}

package dialect_test

import "testing"

const (
	refundCall   = `{"name":"refund","args":` + args + `}`
	anyDecision  = `["approve","edit","reject","respond"]`
	refundConfig = `{"action_name":"refund","allowed_decisions":` + anyDecision + `}`
	refundAction = `{"name":"refund","args":` + args + `,"allowed_decisions":` + anyDecision + `}`
	editedAction = `{"name":"refund","args":` + editedArgs + `}`

	snakeLists = `"action_requests":[` + refundCall + `],"review_configs":[` + refundConfig + `]`
	camelLists = `"actionRequests":[` + refundCall + `],"reviewConfigs":[{"actionName":"refund","allowedDecisions":` + anyDecision + `}]`
)

func batch(actions, configs string, keys ...string) string {
	return interrupt(`{"action_requests":[`+actions+`],"review_configs":[`+configs+`]}`, keys...)
}

func config(name, allowed string) string {
	return `{"action_name":"` + name + `","allowed_decisions":[` + allowed + `]}`
}

func TestLangChain(t *testing.T) {
	python := interrupt(`{` + snakeLists + `}`)
	javaScript := interrupt(`{` + camelLists + `}`)
	dual := interrupt(`{` + snakeLists + `,` + camelLists + `}`)
	const ping, pong = `{"name":"ping","args":{}}`, `{"name":"pong","args":{}}`
	approvePing := config("ping", `"approve"`)
	rejectPing := config("ping", `"reject"`)
	result := batch(`{"name":"refund","args":{},"stage":"after","result":"paid"}`, refundConfig)

	checkReadings(t, []reading{
		{"snake_case is Python's", python, "langchain", refundAction},
		{"camelCase is JavaScript's", javaScript, "langchain-js", refundAction},
		{"both spellings are the dual one", dual, "langchain-dual", refundAction},
		{"a named spelling is kept", interrupt(`{`+snakeLists+`}`, named("langchain-js")), "langchain-js", refundAction},
		{"naming langchain still lets the value pick", interrupt(`{`+camelLists+`}`, named("langchain")), "langchain-js", refundAction},
		{"unknown keys are ignored, and known ones are kept",
			batch(`{"name":"ping","args":{},"description":"Pings","tool_call_id":"c1","new":1}`,
				`{"action_name":"ping","allowed_decisions":["edit","edit"],"args_schema":{"type":"object"},"new":1}`), "langchain",
			`{"name":"ping","args":{},"description":"Pings","tool_call_id":"c1","allowed_decisions":["edit"],"args_schema":{"type":"object"}}`},
		{"configs that line up go by position", batch(ping+`,`+ping, approvePing+`,`+rejectPing), "langchain",
			`{"name":"ping","args":{},"allowed_decisions":["approve"]},{"name":"ping","args":{},"allowed_decisions":["reject"]}`},
		{"others go by name", batch(ping+`,`+pong, config("pong", `"reject"`)+`,`+approvePing), "langchain",
			`{"name":"ping","args":{},"allowed_decisions":["approve"]},{"name":"pong","args":{},"allowed_decisions":["reject"]}`},
		{"the default kind and stage are left out", batch(`{"name":"ping","args":{},"kind":"tool","stage":"before"}`, approvePing), "langchain",
			`{"name":"ping","args":{},"allowed_decisions":["approve"]}`},
		{"a task needs only a name", batch(`{"name":"ping","kind":"task"}`, approvePing), "langchain",
			`{"name":"ping","args":{},"kind":"task","allowed_decisions":["approve"]}`},
		{"a result may be null", batch(`{"name":"ping","args":{},"stage":"after","result":null}`, approvePing), "langchain",
			`{"name":"ping","args":{},"stage":"after","result":null,"allowed_decisions":["approve"]}`},
	})

	const actions, configs = "/interrupt/value/action_requests", "/interrupt/value/review_configs"
	checkRefusals(t, []refusal{
		{"one list without the other, which is no question", interrupt(`{"action_requests":[` + ping + `]}`), configs},
		{"no action", batch(``, approvePing), actions},
		{"more than 256", interrupt(`{"action_requests":` + list(ping, 257) + `,"review_configs":[` + approvePing + `]}`), actions},
		{"an action with no name", batch(`{"args":{}}`, approvePing), actions + "/0/name"},
		{"a tool call with no arguments", batch(`{"name":"ping"}`, approvePing), actions + "/0/args"},
		{"arguments that are no object", batch(`{"name":"ping","args":[]}`, approvePing), actions + "/0/args"},
		{"an action with no config", batch(ping+`,`+pong, approvePing), configs},
		{"configs that disagree", batch(ping, approvePing+`,`+rejectPing), configs + "/1"},
		{"no allowed decision", batch(ping, config("ping", ``)), configs + "/0/allowed_decisions"},
		{"a misspelt one", batch(ping, config("ping", `"aprove"`)), configs + "/0/allowed_decisions/0"},
		{"an unusable schema", batch(ping, `{"action_name":"ping","allowed_decisions":["edit"],"args_schema":{"type":7}}`), configs + "/0/args_schema"},
		{"two spellings that disagree", interrupt(`{` + snakeLists + `,"actionRequests":[{"name":"refund","args":{}}]}`),
			"/interrupt/value/actionRequests"},
		{"an unknown kind", batch(`{"name":"ping","args":{},"kind":"job"}`, approvePing), actions + "/0/kind"},
		{"a result before the call", batch(`{"name":"ping","args":{},"result":1}`, approvePing), actions + "/0/result"},
		{"no result after it", batch(`{"name":"ping","args":{},"stage":"after"}`, approvePing), actions + "/0/result"},
		{"a question with none", batch(`{"name":"ping","kind":"question"}`, approvePing), actions + "/0/question"},
		{"a question after the call", batch(`{"name":"ping","kind":"question","question":"?","stage":"after"}`, approvePing), actions + "/0/stage"},
		{"a question that could be edited", batch(`{"name":"ping","kind":"question","question":"?"}`, config("ping", `"edit"`)), configs},
		{"options that nobody could choose", batch(`{"name":"ping","args":{},"options":[1]}`, approvePing), configs},
		{"routes from a tool call", batch(`{"name":"ping","args":{},"routes":["a"]}`, approvePing), actions + "/0/routes"},
		{"a bare name that is another tool's", batch(`{"name":"ping","args":{},"bare_name":"read"}`, approvePing), actions + "/0/bare_name"},
	})

	decisions := func(decisions string) string { return keyed(`{"decisions":[` + decisions + `]}`) }
	checkResumes(t, []resuming{
		{"an approval", python, decide(approve), decisions(`{"type":"approve"}`)},
		{"a rejection", python, decide(reject), decisions(`{"type":"reject","message":"Too large"}`)},
		{"a response", python, decide(respond), decisions(`{"type":"respond","message":"Leipzig"}`)},
		{"a value is the message too, as JSON text", python, decide(respondWithValue),
			decisions(`{"type":"respond","message":"{\"count\":2}","value":{"count":2}}`)},
		{"unless it is a string, even an empty one", python, decide(`{"type":"respond","value":""}`),
			decisions(`{"type":"respond","message":"","value":""}`)},
		{"an edit for Python", python, decide(edit), decisions(`{"type":"edit","edited_action":` + editedAction + `}`)},
		{"for JavaScript", javaScript, decide(edit), decisions(`{"type":"edit","editedAction":` + editedAction + `}`)},
		{"for either", dual, decide(edit), decisions(`{"type":"edit","edited_action":` + editedAction + `,"editedAction":` + editedAction + `}`)},
		{"a big integer stays exact", python, decide(`{"type":"edit","edited_action":{"args":{"id":9007199254740993}}}`),
			decisions(`{"type":"edit","edited_action":{"name":"refund","args":{"id":9007199254740993}}}`)},
		{"a replaced result", result, decide(`{"type":"edit","edited_result":"done"}`), decisions(`{"type":"edit","edited_result":"done"}`)},
		{"expiry is a rejection", python, expire, decisions(`{"type":"reject","message":` + expiredMessage + `}`)},
		{"unless the agent takes none", batch(ping, approvePing), cancel, ""},
		{"nothing while it is pending", python, stayPending, ""},
	})
}

func TestBreakpoint(t *testing.T) {
	const node = `{"name":"act","kind":"node","args":{"plan":"refund","log":[]},"routes":["act","escalate"]}`
	const change = `{"type":"edit","edited_action":{"args":{"plan":"credit"}}`
	allowed := config("act", `"approve","edit","reject"`)
	paused := batch(node, allowed)

	checkReadings(t, []reading{
		{"an action of the kind node makes one", paused, "breakpoint",
			`{"name":"act","kind":"node","args":{"plan":"refund","log":[]},"routes":["act","escalate"],"allowed_decisions":["approve","edit","reject"]}`},
		{"it needs no state, and no result after the node", batch(`{"name":"act","kind":"node","stage":"after","result":null}`, config("act",
			`"approve"`)),
			"breakpoint", `{"name":"act","kind":"node","stage":"after","args":{},"allowed_decisions":["approve"]}`},
	})
	checkRefusals(t, []refusal{
		{"another action beside it", batch(node+`,`+refundCall, allowed+`,`+refundConfig), "/interrupt/value/action_requests"},
		{"respond", batch(node, config("act", `"respond"`)), "/interrupt/value/review_configs"},
		{"more than 256 routes", batch(`{"name":"act","kind":"node","routes":`+list(`"a"`, 257)+`}`, allowed),
			"/interrupt/value/action_requests/0/routes"},
		{"a tool call in this dialect's name", batch(refundCall, refundConfig, named("breakpoint")), "/interrupt/value/action_requests"},
	})
	checkResumes(t, []resuming{
		{"an approval continues", paused, decide(approve), keyed(`{}`)},
		{"by a route", paused, decide(`{"type":"approve","goto":"escalate"}`), keyed(`{"goto":"escalate"}`)},
		{"an edit has only the keys that changed", paused, decide(change + `}`), keyed(`{"update":{"plan":"credit"}}`)},
		{"and may have a route", paused, decide(change + `,"goto":"act"}`), keyed(`{"update":{"plan":"credit"},"goto":"act"}`)},
		{"nothing after a rejection", paused, decide(reject), ""},
		{"or expiry", paused, expire, ""},
	})
}

func TestLangChainPerCall(t *testing.T) {
	perCall := func(schema string, keys ...string) string {
		return bare(`{"id":"i1","value":{"type":"tool_approval","name":"refund","args":`+args+`},"response_schema":`+schema+`}`, keys...)
	}
	variant := func(decision string) string { return `{"properties":{"type":{"const":"` + decision + `"}}}` }
	editing := func(editedAction string) string {
		return `"properties":{"type":{"const":"edit"},"edited_action":` + editedAction + `}`
	}
	allowing := func(allowed string) string {
		return `{"name":"refund","args":` + args + `,"allowed_decisions":` + allowed + `}`
	}
	all := perCall(`{"oneOf":[` + variant("approve") + `,` + variant("edit") + `,` + variant("reject") + `,` + variant("respond") + `]}`)

	checkReadings(t, []reading{
		{"the schema has a variant for each allowed decision", all, "langchain-per-call", refundAction},
		{"a single decision has a plain schema", perCall(variant("approve")), "langchain-per-call", allowing(`["approve"]`)},
		{"naming langchain still lets the value pick", perCall(variant("approve"), named("langchain")), "langchain-per-call", allowing(`["approve"]`)},
		{"variants may be referred to", perCall(`{"anyOf":[{"allOf":[{"$ref":"#/$defs/No"}]}],"$defs":{"No":{"properties":{"type":{"enum":["reject"]}}}}}`),
			"langchain-per-call", allowing(`["reject"]`)},
		{"the edit's variant has the arguments' schema", perCall(`{` + editing(`{"properties":{"args":{"required":["order"]}}}`) + `}`),
			"langchain-per-call", allowing(`["edit"],"args_schema":{"required":["order"]}`)},
		{"which brings the definitions that it refers to", perCall(`{"$defs":{"A":{}},` + editing(`{"properties":{"args":{"$ref":"#/$defs/A"}}}`) + `}`),
			"langchain-per-call", allowing(`["edit"],"args_schema":{"$ref":"#/$defs/A","$defs":{"A":{}}}`)},
	})
	const schema = "/interrupt/response_schema"
	checkRefusals(t, []refusal{
		{"no schema", interrupt(`{"type":"tool_approval","name":"refund","args":{}}`), schema},
		{"no variant", perCall(`{"oneOf":[]}`), schema},
		{"an unknown decision", perCall(variant("accept")), schema},
		{"a decision twice", perCall(`{"oneOf":[` + variant("edit") + `,` + variant("edit") + `]}`), schema},
		{"a loop of references", perCall(`{"$ref":"#/$defs/A","$defs":{"A":{"$ref":"#/$defs/A"}}}`), schema},
		{"an edit whose schema cannot be seen into", perCall(`{` + editing(`{"anyOf":[{},{}]}`) + `}`), schema},
	})
	checkResumes(t, []resuming{
		{"one bare decision", all, decide(approve), keyed(`{"type":"approve"}`)},
		{"an edit has Python's key in both languages", all, decide(edit), keyed(`{"type":"edit","edited_action":` + editedAction + `}`)},
		{"a rejection", all, decide(reject), keyed(`{"type":"reject","message":"Too large"}`)},
		{"a value is only a message, since the schema has no other key", all, decide(respondWithValue),
			keyed(`{"type":"respond","message":"{\"count\":2}"}`)},
		{"expiry", all, expire, keyed(`{"type":"reject","message":` + expiredMessage + `}`)},
	})
}

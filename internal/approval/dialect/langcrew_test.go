package dialect_test

import "testing"

func TestLangCrew(t *testing.T) {
	const call = `"name":"refund","args":` + args
	const reviewed = `{` + call + `,"allowed_decisions":["approve","edit","reject"],`
	before := interrupt(`{"type":"tool_interrupt_before","execution_id":"e1","tool":{` + call + `}}`)
	after := interrupt(`{"type":"tool_interrupt_after","tool":{` + call + `,"result":"paid"}}`)
	question := interrupt(`{"type":"user_input","question":"Where?","options":["Leipzig"]}`)
	form := func(schema string) string {
		return interrupt(`{"type":"dynamic_form","question":"Where?","options":["unused"],"form_schema":` + schema + `}`)
	}
	formField := func(rule, field, schema string) reading {
		return reading{rule, form(`{"properties":{"f":` + field + `}}`), "langcrew", asking(`"Where?"`,
			`["respond"],"response_schema":{"properties":{"f":`+schema+`}}`)}
	}
	const choices = `"type":"array","uniqueItems":true,"items":{"enum":["a","b"]}`

	checkReadings(t, []reading{
		{"before a call, edits are merged, and execution_id is ignored", before, "langcrew", reviewed + `"edit_merges":true}`},
		{"the tool may have a schema", interrupt(`{"type":"tool_interrupt_before","tool":{` + call + `,"args_schema":{"type":"object"}}}`), "langcrew",
			reviewed + `"edit_merges":true,"args_schema":{"type":"object"}}`},
		{"after a call, its result is reviewed", after, "langcrew", reviewed + `"stage":"after","result":"paid"}`},
		{"a question has options", question, "langcrew", asking(`"Where?"`, `["respond"],"options":["Leipzig"]`)},
		formField("a form takes their place, without its nulls and empty enums",
			`{"type":"string","pattern":null,"enum":[]}`, `{"type":"string"}`),
		{"a required field joins the form's", form(`{"required":["a"],"properties":{"a":{"required":true},"b":{"required":true},"c":{"required":false}}}`), "langcrew",
			asking(`"Where?"`, `["respond"],"response_schema":{"properties":{"a":{},"b":{},"c":{}},"required":["a","b"]}`)},
		formField("multiselect is an array of distinct choices", `{"type":"multiselect","enum":["a","b"],"minSelections":1,"maxSelections":2}`,
			`{`+choices+`,"minItems":1,"maxItems":2}`),
		formField("as a flag too", `{"type":"string","multiselect":true,"enum":["a","b"]}`, `{`+choices+`}`),
		formField("so is an array with an enum", `{"type":"array","enum":["a","b"]}`, `{`+choices+`}`),
		formField("another field's choices are as listed, whatever its type", `{"type":"number","enum":["1","2"]}`, `{"enum":["1","2"]}`),
	})
	checkRefusals(t, []refusal{
		{"no tool", interrupt(`{"type":"tool_interrupt_before"}`), "/interrupt/value/tool"},
		{"no result after the call", interrupt(`{"type":"tool_interrupt_after","tool":{` + call + `}}`), "/interrupt/value/tool/result"},
		{"a form with no schema", interrupt(`{"type":"dynamic_form","question":"Where?"}`), "/interrupt/value/form_schema"},
		{"a type that JSON Schema lacks", form(`{"properties":{"f":{"type":"colour"}}}`), "/interrupt/value/form_schema"},
		{"another pause in this dialect's name", interrupt(`{"type":"other"}`, named("langcrew")), "/interrupt/value/type"},
	})
	checkResumes(t, []resuming{
		{"an approval", before, decide(approve), keyed(`{"approved":true}`)},
		{"an edit has the keys that changed", before, decide(edit), keyed(`{"approved":true,"modified_args":{"amount":2100}}`)},
		{"a rejection", before, decide(reject), keyed(`{"approved":false,"reason":"Too large"}`)},
		{"expiry", before, expire, keyed(`{"approved":false,"reason":` + expiredMessage + `}`)},
		{"an accepted result", after, decide(approve), keyed(`{"approved":true}`)},
		{"a replaced one", after, decide(`{"type":"edit","edited_result":"done"}`), keyed(`{"approved":true,"modified_result":"done"}`)},
		{"a rejected one is replaced too, since LangCrew ignores the denial", after, decide(reject),
			keyed(`{"approved":false,"reason":"Too large","modified_result":"[Result withheld] Too large"}`)},
		{"the answer to a question", question, decide(respond), keyed(`"Leipzig"`)},
		{"or to a form", form(`{"properties":{"count":{"type":"integer"}}}`), decide(respondWithValue), keyed(`{"count":2}`)},
		{"nothing for an expired question", question, expire, ""},
	})
}

package approvals

import "testing"

const shipIt = `{"thread_id":"t1","interrupt":{"id":"i1","value":"Ship it?"}}`

func answering(value string) string { return `{"type":"respond","value":` + value + `}` }

func TestOptionsAndSchemasBindTheAnswer(t *testing.T) {
	o := newOffice(t)
	const options = `["Leipzig",9007199254740993,{"a":1,"b":2}]`
	chosen := o.ask(with(shipIt, "/options", options))
	o.want(chosen, "action_requests/0/options", options)
	for _, wrong := range []string{`"leipzig"`, `"Leipzig "`, `9007199254740992`, `["Leipzig"]`} {
		o.wantFaultAt(o.decide(chosen, answering(wrong)), "/decisions/0/value")
		o.wantFaultAt(o.replyTo(chosen, wrong), "/reply")
	}
	o.wantFaultAt(o.decide(chosen, `{"type":"respond","message":"Graz"}`), "/decisions/0/message")
	o.wantNothingToRun(o.wantResume(o.decide(chosen, answering(`{"b":2,"a":1}`)), `{"i1":{"a":1,"b":2}}`))

	const schema = `{"type":"object","properties":{"count":{"type":"integer"}},"required":["count"]}`
	for _, pointer := range []string{"/response_schema", "/interrupt/response_schema"} {
		form := o.ask(ownThread(with(shipIt, pointer, schema)))
		o.wantFaultAt(o.decide(form, answering(`{"count":"1"}`)), "/decisions/0/value/count")
		o.wantFaultAt(o.replyTo(form, `{"count":1.5}`), "/reply/count")
		o.wantFaultAt(o.replyTo(form, quote(`{"count":1}`)), "/reply")
		o.wantFaultAt(o.decide(form, with(answering(`{"count":1}`), "/message", `"One"`)), "/decisions/0/value")
		o.want(o.replyTo(form, `{"count":9007199254740993}`).Want(200), "resume", `{"i1":{"count":9007199254740993}}`)
	}
	o.wantRefusals("/v1/approvals", o.agent, shipIt, []refusal{
		{pointer: "/options", value: `"a"`},
		{pointer: "/options", value: `[null]`, faultAt: "/options/0"},
		{pointer: "/response_schema", value: `{"type":"int"}`},
	})
}

// LangChain reads a response's message without looking whether it is there.
func TestLangChainGetsEveryValueAsAMessage(t *testing.T) {
	o := newOffice(t)
	for value, message := range map[string]string{`{"a":1.0}`: quote(`{"a":1.0}`), `false`: `"false"`, `"Done"`: `"Done"`, `""`: `""`} {
		o.want(o.decide(o.ask(ownThread(refund)), answering(value)).Want(200), "resume/i1/decisions/0/message", message)
	}
}

func TestARawInterruptGetsTheValuesThatItsCallerNamed(t *testing.T) {
	o := newOffice(t)
	for yes, no := range map[string]string{`true`: `false`, `"approve"`: `""`, `false`: `0`, `{"go":1.0}`: `[]`} {
		request := with(shipIt, "/approve_value", yes, "/reject_value", no)
		asked := o.ask(ownThread(request))
		o.want(asked, "review_configs/0/allowed_decisions", `["approve","reject"]`, "action_requests/0/reject_value", no)
		o.wantFaultAt(o.decide(asked, answering(`"no"`)), "/decisions/0/type")
		o.wantNothingToRun(o.wantResume(o.replyTo(asked, `"yes"`), keyed(asked, yes)))
		o.want(o.decide(o.ask(ownThread(request)), rejecting("Not today")), "resume/i1", no)
		o.want(o.read(o.reach("expired", ownThread(request))), "resume/i1", no)
	}
	yesOnly := with(shipIt, "/approve_value", "true")
	o.want(o.read(o.reach("expired", yesOnly)), "next", `"stop"`, "resume", absent)
	o.wantFaultAt(o.post(with(yesOnly, "/reject_value", "true")), "/reject_value")
	for request, allowed := range map[string]string{
		yesOnly:                                `["approve"]`,
		with(shipIt, "/reject_value", "false"): `["reject","respond"]`,
		with(yesOnly, "/options", `["later"]`): `["approve","respond"]`,
		with(yesOnly, "/response_schema", `{"type":"boolean"}`):           `["approve","respond"]`,
		with(yesOnly, "/interrupt/response_schema", `{"type":"boolean"}`): `["approve","respond"]`,
	} {
		o.want(o.ask(ownThread(request)), "review_configs/0/allowed_decisions", allowed)
	}
}

func TestAQuorumMustGiveTheSameAnswer(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: two, effect: review, quorum: 2`)
	asked, fay, finn := o.ask(shipIt), o.member("fay"), o.member("finn")
	voteOn(fay, asked, 1, answering(`"1"`)).Want(200)
	o.want(voteOn(finn, asked, 1, answering(`1`)).Want(200), "status", `"pending"`, "reviews/0/votes/1/value", "1")
	o.want(voteOn(finn, asked, 1, `{"type":"respond","message":"1"}`).Want(200), "resume", `{"i1":"1"}`)
	o.erase(byID(asked))
	o.want(o.read(asked), "decisions", `[{"type":"respond"}]`, "action_requests", `[]`, "next", `"stop"`)
}

func TestAMaskedOptionIsChosenAsItIsShown(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: cards, effect: review, redact: [/card_number, /other_card]`)
	request := with(cardRefund(), "/action_requests/0/args/other_card", `"5500111122223333"`, "/action_requests/0/question", quote("Use "+card+"?"),
		"/action_requests/0/options", `["Keep `+card+`","Use `+card+`","Use 5500111122223333","Neither"]`)
	for shown, want := range map[string]string{`"Keep [redacted]"`: quote("Keep " + card), `"Neither"`: `"Neither"`} {
		for _, decision := range []string{answering(shown), `{"type":"respond","message":` + shown + `}`} {
			asked := o.ask(ownThread(request))
			o.wantFaultAt(o.decide(asked, answering(`"Use [redacted]"`)), "/decisions/0/value") // It could be either.
			o.wantMasked(o.decide(asked, decision).Want(200))
			o.wantEquivalent(o.read(asked), "resume/card "+card+"./decisions/0/message", want)
		}
	}
}

// formField is a field as LangCrew's FormFieldSchema dumps it, with every keyword present.
func formField(kind string, changes ...string) string {
	return with(`{"type":"`+kind+`","title":"A field","description":null,"enum":null,"required":false,"format":null,"pattern":null,`+
		`"minLength":null,"maxLength":null,"minimum":null,"maximum":null,"default":null,"multiselect":false,"minSelections":null,"maxSelections":null}`,
		changes...)
}

func deliveryForm() string {
	const days = `["Mon","Tue","Wed"]`
	return with(`{"type":"object","properties":{},"required":["city"],"title":null,"description":null}`,
		"/properties/city", formField("string", "/minLength", "2"),
		"/properties/phone", formField("string", "/required", "true", "/format", `"phone"`, "/pattern", `"^\\d+$"`),
		"/properties/floor", formField("number", "/minimum", "0.0", "/enum", "[]"),
		"/properties/parcels", formField("number", "/enum", `["1","2"]`), // Its choices can only be strings.
		"/properties/required", formField("boolean"),
		"/properties/days", formField("multiselect", "/enum", days, "/minSelections", "1", "/maxSelections", "2"),
		"/properties/evenings", formField("string", "/enum", days, "/multiselect", "true"),
		"/properties/mornings", formField("array", "/enum", days))
}

func TestLangCrewsFormsAreChecked(t *testing.T) {
	o := newOffice(t)
	request := interrupting(`{"type":"dynamic_form","question":"Where to?","form_schema":` + deliveryForm() + `}`)
	asked := o.ask(request)
	o.want(asked, "dialect", `"langcrew"`, "action_requests/0/question", `"Where to?"`, "review_configs/0/allowed_decisions", `["respond"]`)
	const filled = `{"city":"Graz","phone":"0316","floor":2,"parcels":"2","required":true,"days":["Mon"],"evenings":["Mon","Wed"],"mornings":[]}`
	o.wantRefusals(pathOf(asked)+"/decisions", o.reviewer, `{"reply":`+filled+`}`, []refusal{
		{pointer: "/reply/city", value: absent, faultAt: "/reply", hint: "city"},
		{pointer: "/reply/phone", value: absent, faultAt: "/reply", hint: "phone"},
		{pointer: "/reply/phone", value: `"none"`},
		{pointer: "/reply/floor", value: `-1`},
		{pointer: "/reply/parcels", value: `"3"`},
		{pointer: "/reply/days", value: `[]`},
		{pointer: "/reply/days", value: `["Mon","Tue","Wed"]`},
		{pointer: "/reply/days", value: `["Mon","Mon"]`},
		{pointer: "/reply/evenings", value: `"Mon"`},
		{pointer: "/reply/evenings/0", value: `"Sun"`},
	})
	o.wantResume(o.replyTo(asked, filled), keyed(asked, filled))

	const form = "/interrupt/value/form_schema"
	o.wantRefusals("/v1/approvals", o.agent, request, []refusal{
		{pointer: form + "/properties", value: `["city"]`},
		{pointer: form + "/required", value: `"city"`},
		{pointer: form + "/required/0", value: `7`},
		{pointer: form + "/properties/city/type", value: `"dropdown"`, faultAt: form},
	})
}

func TestLangCrewsQuestionsTakeTheirOptions(t *testing.T) {
	o := newOffice(t)
	request := interrupting(`{"type":"user_input","question":"Go on?","options":["Yes","No"]}`)
	asked := o.ask(request)
	o.wantFaultAt(o.replyTo(asked, `"Maybe"`), "/reply")
	o.wantResume(o.replyTo(asked, `"No"`), `{"i1":"No"}`)
	o.want(o.read(o.reach("expired", request)), "next", `"stop"`, "resume", absent)
	o.want(o.replyTo(o.ask(with(request, "/interrupt/value/options", "[]")), `"Maybe"`), "resume", `{"i1":"Maybe"}`)
}

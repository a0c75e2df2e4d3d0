package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const shipIt = `{"thread_id":"t1","interrupt":{"id":"i1","value":"Ship it?"}}`

func answering(value string) string { return `{"type":"respond","value":` + value + `}` }

func TestOptionsAndSchemasBindTheAnswer(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const options = `["Leipzig",9007199254740993,{"a":1,"b":2}]`
	chosen := ws.Ask(with(shipIt, "/options", options))
	chosen.WantJSON("action_requests/0/options", options)
	for _, wrong := range []string{`"leipzig"`, `"Leipzig "`, `9007199254740992`, `["Leipzig"]`} {
		ws.Decide(chosen.ID(), answering(wrong)).WantFaultAt("/decisions/0/value")
		replyTo(ws, chosen, wrong).WantFaultAt("/reply")
	}
	ws.Decide(chosen.ID(), `{"type":"respond","message":"Graz"}`).WantFaultAt("/decisions/0/message")
	wantNothingToRun(ws, wantResume(ws, ws.Decide(chosen.ID(), answering(`{"b":2,"a":1}`)), `{"i1":{"a":1,"b":2}}`))

	const schema = `{"type":"object","properties":{"count":{"type":"integer"}},"required":["count"]}`
	for _, pointer := range []string{"/response_schema", "/interrupt/response_schema"} {
		form := ws.Ask(ownThread(with(shipIt, pointer, schema)))
		ws.Decide(form.ID(), answering(`{"count":"1"}`)).WantFaultAt("/decisions/0/value/count")
		replyTo(ws, form, `{"count":1.5}`).WantFaultAt("/reply/count")
		replyTo(ws, form, quote(`{"count":1}`)).WantFaultAt("/reply")
		ws.Decide(form.ID(), with(answering(`{"count":1}`), "/message", `"One"`)).WantFaultAt("/decisions/0/value")
		replyTo(ws, form, `{"count":9007199254740993}`).Want(200).WantJSON("resume", `{"i1":{"count":9007199254740993}}`)
	}
	wantRefusals(ws, "/v1/approvals", ws.Agent, shipIt, []refusal{
		{pointer: "/options", value: `"a"`},
		{pointer: "/options", value: `[null]`, faultAt: "/options/0"},
		{pointer: "/response_schema", value: `{"type":"int"}`},
	})
}

// LangChain reads a response's message without looking whether it is there.
func TestLangChainGetsEveryValueAsAMessage(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for value, message := range map[string]string{`{"a":1.0}`: quote(`{"a":1.0}`), `false`: `"false"`, `"Done"`: `"Done"`, `""`: `""`} {
		ws.Decide(ws.Ask(ownThread(refund)).ID(), answering(value)).Want(200).WantJSON("resume/i1/decisions/0/message", message)
	}
}

func TestARawInterruptGetsTheValuesThatItsCallerNamed(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for yes, no := range map[string]string{`true`: `false`, `"approve"`: `""`, `false`: `0`, `{"go":1.0}`: `[]`} {
		request := with(shipIt, "/approve_value", yes, "/reject_value", no)
		asked := ws.Ask(ownThread(request))
		asked.WantJSON("review_configs/0/allowed_decisions", `["approve","reject"]`, "action_requests/0/reject_value", no)
		ws.Decide(asked.ID(), answering(`"no"`)).WantFaultAt("/decisions/0/type")
		wantNothingToRun(ws, wantResume(ws, replyTo(ws, asked, `"yes"`), keyed(asked, yes)))
		ws.Decide(ws.Ask(ownThread(request)).ID(), rejecting("Not today")).WantJSON("resume/i1", no)
		ws.Read(reach(ws, "expired", ownThread(request)).ID()).WantJSON("resume/i1", no)
	}
	yesOnly := with(shipIt, "/approve_value", "true")
	ws.Read(reach(ws, "expired", yesOnly).ID()).WantJSON("next", `"stop"`, "resume", absent)
	ws.TryAsk(with(yesOnly, "/reject_value", "true")).WantFaultAt("/reject_value")
	for request, allowed := range map[string]string{
		yesOnly:                                `["approve"]`,
		with(shipIt, "/reject_value", "false"): `["reject","respond"]`,
		with(yesOnly, "/options", `["later"]`): `["approve","respond"]`,
		with(yesOnly, "/response_schema", `{"type":"boolean"}`):           `["approve","respond"]`,
		with(yesOnly, "/interrupt/response_schema", `{"type":"boolean"}`): `["approve","respond"]`,
	} {
		ws.Ask(ownThread(request)).WantJSON("review_configs/0/allowed_decisions", allowed)
	}
}

func TestAQuorumMustGiveTheSameAnswer(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: two, effect: review, quorum: 2`)
	asked, fay, finn := ws.Ask(shipIt), ws.As(auth.Reviewer, "fay"), ws.As(auth.Reviewer, "finn")
	voteOn(fay, asked, 1, answering(`"1"`)).Want(200)
	voteOn(finn, asked, 1, answering(`1`)).Want(200).WantJSON("status", `"pending"`, "reviews/0/votes/1/value", "1")
	voteOn(finn, asked, 1, `{"type":"respond","message":"1"}`).Want(200).WantJSON("resume", `{"i1":"1"}`)
	ws.Erase(byID(asked))
	ws.Read(asked.ID()).WantJSON("decisions", `[{"type":"respond"}]`, "action_requests", `[]`, "next", `"stop"`)
}

func TestAMaskedOptionIsChosenAsItIsShown(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: cards, effect: review, redact: [/card_number, /other_card]`)
	request := with(cardRefund(), "/action_requests/0/args/other_card", `"5500111122223333"`, "/action_requests/0/question", quote("Use "+card+"?"),
		"/action_requests/0/options", `["Keep `+card+`","Use `+card+`","Use 5500111122223333","Neither"]`)
	for shown, want := range map[string]string{`"Keep [redacted]"`: quote("Keep " + card), `"Neither"`: `"Neither"`} {
		for _, decision := range []string{answering(shown), `{"type":"respond","message":` + shown + `}`} {
			asked := ws.Ask(ownThread(request))
			ws.Decide(asked.ID(), answering(`"Use [redacted]"`)).WantFaultAt("/decisions/0/value") // It could be either.
			wantMasked(ws, ws.Decide(asked.ID(), decision).Want(200))
			ws.Read(asked.ID()).WantEquivalent("resume/card "+card+"./decisions/0/message", want)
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
	ws := servertest.SharedWorkspace(t)
	request := interrupting(`{"type":"dynamic_form","question":"Where to?","form_schema":` + deliveryForm() + `}`)
	asked := ws.Ask(request)
	asked.WantJSON("dialect", `"langcrew"`, "action_requests/0/question", `"Where to?"`, "review_configs/0/allowed_decisions", `["respond"]`)
	const filled = `{"city":"Graz","phone":"0316","floor":2,"parcels":"2","required":true,"days":["Mon"],"evenings":["Mon","Wed"],"mornings":[]}`
	wantRefusals(ws, pathOf(asked)+"/decisions", ws.Reviewer, `{"reply":`+filled+`}`, []refusal{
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
	wantResume(ws, replyTo(ws, asked, filled), keyed(asked, filled))

	const form = "/interrupt/value/form_schema"
	wantRefusals(ws, "/v1/approvals", ws.Agent, request, []refusal{
		{pointer: form + "/properties", value: `["city"]`},
		{pointer: form + "/required", value: `"city"`},
		{pointer: form + "/required/0", value: `7`},
		{pointer: form + "/properties/city/type", value: `"dropdown"`, faultAt: form},
	})
}

func TestLangCrewsQuestionsTakeTheirOptions(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := interrupting(`{"type":"user_input","question":"Go on?","options":["Yes","No"]}`)
	asked := ws.Ask(request)
	replyTo(ws, asked, `"Maybe"`).WantFaultAt("/reply")
	wantResume(ws, replyTo(ws, asked, `"No"`), `{"i1":"No"}`)
	ws.Read(reach(ws, "expired", request).ID()).WantJSON("next", `"stop"`, "resume", absent)
	replyTo(ws, ws.Ask(with(request, "/interrupt/value/options", "[]")), `"Maybe"`).WantJSON("resume", `{"i1":"Maybe"}`)
}
